//go:build js && wasm

package main

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// root holds what needs no session. An engine's config makes a World, and nil a Session.
func root() table {
	return table{
		"join": func(url string, cfg peer.Config, engine *physics.Config) slow {
			return func() (any, error) {
				s, err := peer.Join(context.Background(), url, cfg)
				if err != nil {
					return nil, err
				}
				return open(s, engine)
			}
		},
		"new": func(self peer.ID, wires js.Value, cfg peer.Config, engine *physics.Config) (table, error) {
			s, err := peer.New(&transport{self: self, wires: wires}, cfg)
			if err != nil {
				return nil, err
			}
			return open(s, engine)
		},
		"fixed": physics.FixedJoint, "ball": physics.BallJoint, "hinge": physics.HingeJoint,
		"slider": physics.SliderJoint, "distance": physics.DistanceJoint,
	}
}

func open(s *peer.Session, engine *physics.Config) (table, error) {
	if engine == nil {
		return merged(roomTable(s.Room), engineTable(s)), nil
	}
	w, err := peer.NewWorld(s, *engine)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return merged(roomTable(s.Room), worldTable(w)), nil
}

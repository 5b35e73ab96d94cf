//go:build js && wasm

package main

import (
	"bytes"
	"errors"
	"reflect"
	"syscall/js"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// gameTable holds what a game shares besides its objects' motion.
func gameTable(s *peer.Room) table {
	var (
		avatars []peer.Avatar
		parts   []row
	)
	return table{
		"setProperty": s.SetProperty, "property": s.Property,
		"properties": func(scope peer.Scope) []string { return s.Properties(scope, nil) },
		"send":       s.Send, "messages": all(s.Messages), "setCooldown": s.SetCooldown,
		"inbox": func(prefix string) table {
			in := s.Inbox(prefix)
			return table{"messages": all(in.Messages), "close": in.Close}
		},
		"setAvatar": s.SetAvatar, "move": s.Move, "walk": s.Walk, "walkTo": s.WalkTo,
		"avatars": func(to js.Value, displayTime time.Time) int {
			avatars, parts = s.Avatars(displayTime, avatars[:0]), parts[:0]
			for _, a := range avatars {
				for _, pose := range [...]geom.Pose{a.Head, a.Left, a.Right} {
					parts = append(parts, row{owner: a.Peer, state: geom.State{Pose: pose}})
				}
			}
			return give(to, parts, func(r *row) row { return *r })
		},
		"kick": s.Kick, "preside": s.Preside,
		"referee": func() (r referee) {
			r.Peer, r.Term = s.Referee()
			return r
		},
		"scene": s.Scene,
		"save": func() ([]byte, error) {
			save, err := s.Save()
			if err != nil {
				return nil, err
			}
			var file bytes.Buffer
			_, err = save.WriteTo(&file)
			return file.Bytes(), err
		},
		"load": func(file []byte) error {
			save, err := peer.ReadSave(bytes.NewReader(file))
			if err != nil {
				return err
			}
			return s.Load(save)
		},
		"changeScene": func(name string, file []byte) (err error) {
			var save *peer.Save
			if file != nil {
				if save, err = peer.ReadSave(bytes.NewReader(file)); err != nil {
					return err
				}
			}
			return s.ChangeScene(name, save)
		},
	}
}

type referee struct {
	Peer peer.ID
	Term uint64
}

// rule returns a game's check as Go's. It objects by returning a string.
func rule(check js.Value) func(peer.StateUpdate) error {
	return func(u peer.StateUpdate) error {
		if objection := check.Invoke(write(reflect.ValueOf(u))); is(objection, js.TypeString) {
			return errors.New(objection.String())
		}
		return nil
	}
}

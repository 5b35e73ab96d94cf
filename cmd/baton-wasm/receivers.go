//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"syscall/js"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// What the manifest's calls are on. Each has the methods of Go's type, and those
// that this file adds or overrides.
type (
	library struct{}
	room    struct{ *peer.Room }
	session struct{ *peer.Session }
	world   struct{ *peer.World }
	engine  struct{ *physics.World }
	hand    struct{ *peer.Hand }
)

// root holds what needs no room.
func root() table {
	return library{}.table().and(table{
		"fixed": physics.FixedJoint, "ball": physics.BallJoint, "hinge": physics.HingeJoint,
		"slider": physics.SliderJoint, "distance": physics.DistanceJoint, "cone": physics.ConeJoint, "wheel": physics.WheelJoint,
	})
}

func (t table) and(more table) table {
	maps.Copy(t, more)
	return t
}

// under puts a prefix before each name, so that none hides another table's.
func (t table) under(prefix string) table {
	renamed := table{}
	for name, f := range t {
		renamed[prefix+name] = f
	}
	return renamed
}

// open makes a World with an engine's config, and a Session with nil.
func open(s *peer.Session, config *physics.Config) (table, error) {
	if config == nil {
		return room{s.Room}.table().and(session{s}.table()), nil
	}
	if config.Workers != 0 {
		return nil, errors.Join(fmt.Errorf("%w: a page has one thread, and so no workers", peer.ErrInvalid), s.Close())
	}
	w, err := peer.NewWorld(s, *config)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return room{s.Room}.table().and(engine{w.Physics()}.table().under("physics.")).and(world{w}.table()), nil
}

func (library) Join(url string, cfg peer.Config, engine *physics.Config) slow {
	return enter(engine, func() (*peer.Session, error) { return peer.Join(context.Background(), url, cfg) })
}

func (library) CreateRoom(url string, listing peer.Listing, cfg peer.Config, engine *physics.Config) slow {
	return enter(engine, func() (*peer.Session, error) { return peer.CreateRoom(context.Background(), url, listing, cfg) })
}

func (library) JoinCode(url, code string, cfg peer.Config, engine *physics.Config) slow {
	return enter(engine, func() (*peer.Session, error) { return peer.JoinCode(context.Background(), url, code, cfg) })
}

func (library) QuickMatch(url string, query peer.RoomQuery, cfg peer.Config, engine *physics.Config) slow {
	return enter(engine, func() (*peer.Session, error) { return peer.QuickMatch(context.Background(), url, query, cfg) })
}

func (library) ListRooms(url string, query peer.RoomQuery, cfg peer.Config) slow {
	return func() (any, error) { return peer.ListRooms(context.Background(), url, query, cfg) }
}

// enter takes one of the ways into a room.
func enter(engine *physics.Config, way func() (*peer.Session, error)) slow {
	return func() (any, error) {
		s, err := way()
		if err != nil {
			return nil, err
		}
		return open(s, engine)
	}
}

func (library) New(self peer.ID, wires js.Value, cfg peer.Config, engine *physics.Config) (table, error) {
	s, err := peer.New(&transport{self: self, wires: wires}, cfg)
	if err != nil {
		return nil, err
	}
	return open(s, engine)
}

func (r room) Close() slow { return func() (any, error) { return nil, r.Room.Close() } }

func (r room) Inbox(prefix string) table {
	in := r.Room.Inbox(prefix)
	return table{"messages": all(in.Messages), "close": in.Close}
}

func (r room) Save() ([]byte, error) {
	save, err := r.Room.Save()
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	_, err = save.WriteTo(&file)
	return file.Bytes(), err
}

func (r room) Load(file []byte) error {
	save, err := peer.ReadSave(bytes.NewReader(file))
	if err != nil {
		return err
	}
	return r.Room.Load(save)
}

func (r room) ChangeScene(name string, file []byte) (err error) {
	var save *peer.Save
	if file != nil {
		if save, err = peer.ReadSave(bytes.NewReader(file)); err != nil {
			return err
		}
	}
	return r.Room.ChangeScene(name, save)
}

func (e engine) States(bodies []physics.BodyID, dst []geom.State) []geom.State {
	for _, body := range bodies {
		dst = append(dst, e.State(body))
	}
	return dst
}

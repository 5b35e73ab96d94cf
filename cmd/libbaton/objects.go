package main

// #include "bridge.h"
import "C"

import (
	"fmt"

	"github.com/batonphys/baton/peer"
)

//export baton_declare
func baton_declare(h C.BatonSession, name *C.InChar, def *C.InDef, out *C.BatonObject) C.BatonResult {
	return withSession(h, func(s *session) error {
		need(out, "object")
		o, err := s.Declare(text(name, "name"), goDef(def))
		*out = cObject(o)
		return err
	})
}

//export baton_spawn
func baton_spawn(h C.BatonSession, def *C.InDef, out *C.BatonObject) C.BatonResult {
	return withSession(h, func(s *session) error {
		need(out, "object")
		o, err := s.Spawn(goDef(def))
		*out = cObject(o)
		return err
	})
}

//export baton_despawn
func baton_despawn(h C.BatonSession, o C.BatonObject) C.BatonResult {
	return withSession(h, func(s *session) error { return s.actor.Despawn(goObject(o)) })
}

//export baton_describe
func baton_describe(h C.BatonSession, o C.BatonObject, out *C.BatonDef) C.BatonResult {
	return withSession(h, func(s *session) error {
		def, err := s.Describe(goObject(o))
		put(need(out, "def"), cDef(s.lent[forDescribe].reset(), &def))
		return err
	})
}

//export baton_push
func baton_push(h C.BatonSession, o C.BatonObject, velocity, spin C.BatonVec3) C.BatonResult {
	return withSession(h, func(s *session) error { return s.Push(goObject(o), goVec(velocity), goVec(spin)) })
}

//export baton_teleport
func baton_teleport(h C.BatonSession, o C.BatonObject, pose *C.InPose) C.BatonResult {
	return withSession(h, func(s *session) error { return s.actor.Teleport(goObject(o), goPose(pose)) })
}

//export baton_holds
func baton_holds(h C.BatonSession, o C.BatonObject, out *C.bool) C.BatonResult {
	return withSession(h, func(s *session) error {
		*need(out, "holds") = C.bool(s.Holds(goObject(o)))
		return nil
	})
}

//export baton_move
func baton_move(h C.BatonSession, o C.BatonObject, pose *C.InPose) C.BatonResult {
	return withSession(h, func(s *session) error { return s.actor.Move(goObject(o), goPose(pose)) })
}

//export baton_walk_to
func baton_walk_to(h C.BatonSession, o C.BatonObject, destination C.BatonVec3, speed C.float) C.BatonResult {
	return withSession(h, func(s *session) error { return s.actor.WalkTo(goObject(o), goVec(destination), float32(speed)) })
}

//export baton_walk
func baton_walk(h C.BatonSession, o C.BatonObject, velocity C.BatonVec3) C.BatonResult {
	return withSession(h, func(s *session) error { return s.actor.Walk(goObject(o), goVec(velocity)) })
}

func cView(v *peer.View) C.BatonView {
	return C.BatonView{
		object: cObject(v.Object), owner: C.BatonPeer(v.Owner), time: cSeconds(v.Time), state: cState(v.State),
		held: C.bool(v.Held), resting: C.bool(v.Resting),
	}
}

func exists(o C.BatonObject, ok bool) error {
	if ok {
		return nil
	}
	return fmt.Errorf("%w: %v", peer.ErrUnknown, goObject(o))
}

//export baton_draw
func baton_draw(h C.BatonSession, displayTime C.double, out *C.BatonView, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withSession(h, func(s *session) error {
		s.views = s.actor.Draw(goTime(displayTime), s.views[:0])
		return give(listOf(out, capacity, count), s.views, cView)
	})
}

//export baton_view
func baton_view(h C.BatonSession, o C.BatonObject, displayTime C.double, out *C.BatonView) C.BatonResult {
	return withSession(h, func(s *session) error {
		view, ok := s.actor.View(goObject(o), goTime(displayTime))
		*need(out, "view") = cView(&view)
		return exists(o, ok)
	})
}

//export baton_inspect
func baton_inspect(h C.BatonSession, o C.BatonObject, out *C.BatonView) C.BatonResult {
	return withSession(h, func(s *session) error {
		i, ok := s.Inspect(goObject(o))
		*need(out, "view") = cView(&peer.View{
			Object: goObject(o), Owner: i.Record.Owner(), Held: i.Record.Held, Resting: i.Record.Resting, State: i.State,
		})
		return exists(o, ok)
	})
}

package main

// #include "bridge.h"
import "C"

import (
	"fmt"

	"github.com/batonphys/baton/peer"
)

//export baton_declare
func baton_declare(h C.BatonRoom, name *C.InChar, def *C.InDef, out *C.BatonObjectId) C.BatonResult {
	return withRoom(h, func(r *room) error {
		need(out, "object")
		o, err := r.Declare(text(name, "name"), goDef(def))
		*out = cObject(o)
		return err
	})
}

//export baton_spawn
func baton_spawn(h C.BatonRoom, def *C.InDef, out *C.BatonObjectId) C.BatonResult {
	return withRoom(h, func(r *room) error {
		need(out, "object")
		o, err := r.Spawn(goDef(def))
		*out = cObject(o)
		return err
	})
}

//export baton_despawn
func baton_despawn(h C.BatonRoom, o C.BatonObjectId) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Despawn(goObject(o)) })
}

//export baton_describe
func baton_describe(h C.BatonRoom, o C.BatonObjectId, out *C.BatonDef) C.BatonResult {
	return withRoom(h, func(r *room) error {
		def, err := r.Describe(goObject(o))
		put(need(out, "def"), cDef(r.lent[forDescribe].reset(), &def))
		return err
	})
}

//export baton_push
func baton_push(h C.BatonRoom, o C.BatonObjectId, velocity, spin C.BatonVec3) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Push(goObject(o), goVec(velocity), goVec(spin)) })
}

//export baton_teleport
func baton_teleport(h C.BatonRoom, o C.BatonObjectId, pose *C.InPose) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Teleport(goObject(o), goPose(pose)) })
}

//export baton_holds
func baton_holds(h C.BatonRoom, o C.BatonObjectId, out *C.bool) C.BatonResult {
	return withRoom(h, func(r *room) error {
		*need(out, "holds") = C.bool(r.Holds(goObject(o)))
		return nil
	})
}

//export baton_move
func baton_move(h C.BatonRoom, o C.BatonObjectId, pose *C.InPose) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Move(goObject(o), goPose(pose)) })
}

//export baton_walk_to
func baton_walk_to(h C.BatonRoom, o C.BatonObjectId, destination C.BatonVec3, speed C.float) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.WalkTo(goObject(o), goVec(destination), float32(speed)) })
}

//export baton_walk
func baton_walk(h C.BatonRoom, o C.BatonObjectId, velocity C.BatonVec3) C.BatonResult {
	return withRoom(h, func(r *room) error { return r.Walk(goObject(o), goVec(velocity)) })
}

func cView(v *peer.View) C.BatonView {
	return C.BatonView{
		object: cObject(v.Object), owner: C.BatonPeerId(v.Owner), time: cSeconds(v.Time), state: cState(v.State),
		held: C.bool(v.Held), resting: C.bool(v.Resting),
	}
}

func exists(o C.BatonObjectId, ok bool) error {
	if ok {
		return nil
	}
	return fmt.Errorf("%w: %v", peer.ErrNotFound, goObject(o))
}

//export baton_draw
func baton_draw(h C.BatonRoom, displayTime C.double, out *C.BatonView, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withRoom(h, func(r *room) error {
		r.views = r.Draw(goTime(displayTime), r.views[:0])
		return give(listOf(out, capacity, count), r.views, cView)
	})
}

//export baton_view
func baton_view(h C.BatonRoom, o C.BatonObjectId, displayTime C.double, out *C.BatonView) C.BatonResult {
	return withRoom(h, func(r *room) error {
		view, ok := r.View(goObject(o), goTime(displayTime))
		*need(out, "view") = cView(&view)
		return exists(o, ok)
	})
}

//export baton_inspect
func baton_inspect(h C.BatonRoom, o C.BatonObjectId, out *C.BatonView) C.BatonResult {
	return withRoom(h, func(r *room) error {
		view, ok := r.Inspect(goObject(o))
		*need(out, "view") = cView(&view)
		return exists(o, ok)
	})
}

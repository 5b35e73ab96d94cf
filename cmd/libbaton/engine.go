package main

// #include "bridge.h"
import "C"

import (
	"github.com/batonphys/baton/peer"
)

//export baton_tick
func baton_tick(h C.BatonRoom, now C.double) C.BatonResult {
	return withEngine(h, func(r *room) error {
		at := goTime(now)
		r.updates, r.taken = r.updates[:0], r.taken[:0]
		r.Tick(at)
		return nil
	})
}

//export baton_sweeps
func baton_sweeps(h C.BatonRoom, out *C.BatonSweep, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withEngine(h, func(r *room) error {
		r.sweeps = r.Sweeps(r.sweeps[:0])
		return give(listOf(out, capacity, count), r.sweeps, func(w *peer.Sweep) C.BatonSweep {
			return C.BatonSweep{object: cObject(w.Object), from: cPose(w.From), to: cState(w.To)}
		})
	})
}

//export baton_stop_sweeps
func baton_stop_sweeps(h C.BatonRoom, sweeps *C.InSweep, count C.size_t) C.BatonResult {
	return withEngine(h, func(r *room) error {
		r.sweeps = r.sweeps[:0]
		for _, w := range items(sweeps, count, "sweeps") {
			unused(w.reserved[:], "sweep")
			r.sweeps = append(r.sweeps, peer.Sweep{Object: goObject(w.object), From: goPose(&w.from), To: goState(&w.to)})
		}
		return r.StopSweeps(r.sweeps)
	})
}

//export baton_contacts
func baton_contacts(h C.BatonRoom, pairs *C.InPair, pairCount C.size_t, out *C.BatonObjectId, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withEngine(h, func(r *room) error {
		r.pairs = r.pairs[:0]
		for _, p := range items(pairs, pairCount, "pairs") {
			r.pairs = append(r.pairs, peer.Pair{A: goObject(p.a), B: goObject(p.b)})
		}
		if count == nil {
			r.taken = r.Contacts(r.pairs, r.taken)[:0]
			return nil
		}
		to := listOf(out, capacity, count)
		r.taken = r.Contacts(r.pairs, r.taken)
		return drain(to, &r.taken, nothingMore, func(o *peer.ObjectID) C.BatonObjectId { return cObject(*o) })
	})
}

//export baton_changes
func baton_changes(h C.BatonRoom, out *C.BatonChange, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withEngine(h, func(r *room) error {
		return drain(listOf(out, capacity, count), &r.changes, r.Changes, func(c *peer.Change) C.BatonChange {
			return C.BatonChange{
				object: cObject(c.Object), action: C.uint32_t(c.Action), state: cState(c.State), ours: C.bool(c.Ours), held: C.bool(c.Held),
			}
		})
	})
}

//export baton_commit
func baton_commit(h C.BatonRoom, awake *C.InMotion, count C.size_t) C.BatonResult {
	return withEngine(h, func(r *room) error {
		r.motions = r.motions[:0]
		for _, m := range items(awake, count, "awake") {
			unused(m.reserved[:], "motion")
			r.motions = append(r.motions, peer.Motion{Object: goObject(m.object), State: goState(&m.state)})
		}
		return r.Commit(r.motions)
	})
}

//export baton_grab
func baton_grab(h C.BatonRoom, o C.BatonObjectId, side C.uint32_t) C.BatonResult {
	return withEngine(h, func(r *room) error {
		return r.Grab(goObject(o), small[peer.Side](side, "the side"))
	})
}

//export baton_release
func baton_release(h C.BatonRoom, o C.BatonObjectId, velocity, spin C.BatonVec3) C.BatonResult {
	return withEngine(h, func(r *room) error { return r.Release(goObject(o), goVec(velocity), goVec(spin)) })
}

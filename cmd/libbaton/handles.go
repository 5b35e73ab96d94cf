package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/batonphys/baton/peer"
)

// All kinds of handle share one count, so that none passes for another.
var (
	handles    sync.Map
	lastHandle atomic.Uint64
)

func register(thing any) C.uint64_t {
	h := C.uint64_t(lastHandle.Add(1))
	handles.Store(h, thing)
	return h
}

func lookup[T any](h C.uint64_t, kind string) *T {
	entry, _ := handles.Load(h)
	thing, ok := entry.(*T)
	if !ok {
		refuse(errStale, "%d is not an open %s", h, kind)
	}
	return thing
}

// unregister is lookup for the one caller that frees the handle.
func unregister[T any](h C.uint64_t, kind string) *T {
	thing := lookup[T](h, kind)
	if !handles.CompareAndDelete(h, thing) {
		refuse(errStale, "%d is not an open %s", h, kind)
	}
	return thing
}

// use runs f in its turn on a room that has joined.
func (r *room) use(f func(*room) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unusable != nil {
		return r.unusable
	}
	err := attempt(func() error { return f(r) })
	if errors.Is(err, errInternal) {
		r.unusable = err // it may have been left half changed
	}
	return err
}

func withRoom(h C.BatonRoom, f func(*room) error) C.BatonResult {
	return guard(func() error { return lookup[room](h, "room").use(f) })
}

func withWorld(h C.BatonRoom, f func(*room) error) C.BatonResult {
	return withRoom(h, func(r *room) error {
		if r.world == nil {
			refuse(peer.ErrInvalid, "this call is for a world; join with a BatonPhysicsConfig")
		}
		return f(r)
	})
}

func withEngine(h C.BatonRoom, f func(*room) error) C.BatonResult {
	return withRoom(h, func(r *room) error {
		if r.world != nil {
			refuse(peer.ErrInvalid, "this call is for a game's own engine; a world has baton_update and hands")
		}
		return f(r)
	})
}

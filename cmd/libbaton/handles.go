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

// use runs f in its turn on a session that has joined.
func (s *session) use(f func(*session) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unusable != nil {
		return s.unusable
	}
	err := attempt(func() error { return f(s) })
	if errors.Is(err, errInternal) {
		s.unusable = err // it may have been left half changed
	}
	return err
}

func withSession(h C.BatonRoom, f func(*session) error) C.BatonResult {
	return guard(func() error { return lookup[session](h, "session").use(f) })
}

func withWorld(h C.BatonRoom, f func(*session) error) C.BatonResult {
	return withSession(h, func(s *session) error {
		if s.world == nil {
			refuse(peer.ErrInvalid, "this call is for a world; join with a BatonPhysicsConfig")
		}
		return f(s)
	})
}

func withEngine(h C.BatonRoom, f func(*session) error) C.BatonResult {
	return withSession(h, func(s *session) error {
		if s.world != nil {
			refuse(peer.ErrInvalid, "this call is for a game's own engine; a world has baton_update and hands")
		}
		return f(s)
	})
}

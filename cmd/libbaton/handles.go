package main

import (
	"sync"
	"sync/atomic"
)

type (
	roomHandle   uint64
	handHandle   uint64
	saveHandle   uint64
	searchHandle uint64
)

// All kinds of handle share one count, so that none passes for another.
var (
	handles    sync.Map
	lastHandle atomic.Uint64
)

func register(thing any) uint64 {
	h := lastHandle.Add(1)
	handles.Store(h, thing)
	return h
}

func lookup[T any, H ~uint64](h H, kind string) *T {
	entry, _ := handles.Load(uint64(h))
	thing, ok := entry.(*T)
	if !ok {
		refuse(errStale, "%d is not an open %s", h, kind)
	}
	return thing
}

// unregister is lookup for the one caller that frees the handle.
func unregister[T any, H ~uint64](h H, kind string) *T {
	thing := lookup[T](h, kind)
	if !handles.CompareAndDelete(uint64(h), thing) {
		refuse(errStale, "%d is not an open %s", h, kind)
	}
	return thing
}

package main

// #include "bridge.h"
import "C"

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// These are package peer's, with a list in place of each map.
type (
	listingProperty struct{ Key, Value string }
	listing         struct {
		peer.Listing
		Properties []listingProperty
	}
	query struct {
		peer.RoomQuery
		Properties []listingProperty
	}
	page struct {
		peer.RoomPage
		Rooms []listing
	}
)

func flatListing(l peer.Listing) listing {
	flat := listing{Listing: l}
	for _, key := range slices.Sorted(maps.Keys(l.Properties)) {
		flat.Properties = append(flat.Properties, listingProperty{key, l.Properties[key]})
	}
	return flat
}

func mapOf(properties []listingProperty) map[string]string {
	all := map[string]string{}
	for _, p := range properties {
		all[p.Key] = p.Value
	}
	return all
}

func (l listing) whole() peer.Listing {
	l.Listing.Properties = mapOf(l.Properties)
	return l.Listing
}

func (q query) whole() peer.RoomQuery {
	q.RoomQuery.Properties = mapOf(q.Properties)
	return q.RoomQuery
}

func (library) CreateRoom(url string, l listing, config peer.Config, engine *physics.Config) roomHandle {
	return enter(config, engine, func(ctx context.Context, config peer.Config) (*peer.Session, error) {
		return peer.CreateRoom(ctx, url, l.whole(), config)
	})
}

func (library) JoinCode(url, code string, config peer.Config, engine *physics.Config) roomHandle {
	return enter(config, engine, func(ctx context.Context, config peer.Config) (*peer.Session, error) {
		return peer.JoinCode(ctx, url, code, config)
	})
}

func (library) QuickMatch(url string, q query, config peer.Config, engine *physics.Config) roomHandle {
	return enter(config, engine, func(ctx context.Context, config peer.Config) (*peer.Session, error) {
		return peer.QuickMatch(ctx, url, q.whole(), config)
	})
}

func (r room) Listing() listing { return flatListing(r.Room.Listing()) }

func (r room) SetListing(l listing) error { return r.Room.SetListing(l.whole()) }

// search is what a BatonRoomSearch names. Its methods run with the lock held.
type search struct{ *searchState }

type searchState struct {
	cancel context.CancelFunc

	mu    sync.Mutex
	found peer.RoomPage
	err   error
	lent  arenas
}

func withSearch(h searchHandle, f func(search search) error) C.BatonResult {
	return guard(func() error {
		s := lookup[searchState](h, "search")
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.err != nil {
			return s.err
		}
		return f(search{s})
	})
}

func (library) ListRooms(url string, q query, config peer.Config) searchHandle {
	ctx, cancel := context.WithCancel(context.Background())
	s := &searchState{cancel: cancel, err: errJoining}
	go func() {
		var found peer.RoomPage
		err := attempt(func() (err error) {
			found, err = peer.ListRooms(ctx, url, q.whole(), config)
			return err
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		if ctx.Err() == nil {
			s.found, s.err = found, err
		}
	}()
	return searchHandle(register(s))
}

func (s search) Page() page { return page{s.found, gather(nil, s.found.Rooms, flatListing)} }

func (library) SearchFree(h searchHandle) {
	s := unregister[searchState](h, "search")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel()
	s.err = errStale
	for _, a := range s.lent {
		a.shrink(0)
	}
}

package peer

import (
	"context"
	"errors"
	"fmt"

	"github.com/batonphys/baton/internal/net/rendezvous"
	"github.com/batonphys/baton/internal/net/rtc"
)

// Listing describes a room of a lobby's. A lobby has the URL of a room, such as
// "wss://example.org/rooms/darts", and a token for that name opens it and all its rooms.
type Listing struct {
	// Code is like "K7WM-4RXH", and made to be read aloud. The server sets it, and the two counts.
	Code              string
	Players, Watchers int
	// Size is the most players, from 2 to 256, and never changes. The default is the most that
	// the server lets a room have with no hub: 16, unless it was told otherwise.
	Size int
	// Listed makes the room public: it is in lists, and found by quick match. Otherwise it takes the code to find it.
	Listed bool
	// Locked lets nobody else in. Those who are in can still reconnect.
	Locked bool
	// Properties are the game's own, for a list to show and a [RoomQuery] to pick by: up to 16, with
	// 1,024 bytes of text in all. They have nothing to do with [Room.SetProperty].
	Properties map[string]string
}

// RoomQuery picks among a lobby's public rooms that have our [Network.Game] and [Config.Protocol].
// The zero value takes them all.
type RoomQuery struct {
	// Size, unless it is zero, and each of the Properties must be the room's. It may have more.
	Size       int
	Properties map[string]string

	// The rest are for [ListRooms]. Vacant leaves out the rooms that are full or locked.
	Vacant bool
	// After is the Next of the page before.
	After string
	// Limit is the most rooms on a page: up to 50, and 20 by default.
	Limit int
}

// RoomPage is some of the rooms that a [RoomQuery] picks, in the order of their codes.
type RoomPage struct {
	Rooms []Listing
	// Total counts those on all pages.
	Total int
	// Next is empty on the last page.
	Next string
}

// CreateRoom is [Join] for a new room in the lobby at url. [Room.Listing] has its code. The room
// lasts for as long as anyone is in it. A server that has no lobby gives [ErrVersion], as it
// does for each call below.
func CreateRoom(ctx context.Context, url string, listing Listing, cfg Config) (*Session, error) {
	listing.Code = ""
	return enter(ctx, url, rendezvous.Seek{Way: rendezvous.Create, Listing: rendezvous.Listing(listing)}, cfg)
}

// JoinCode is [Join] for the room that has a code, as a player typed it: case, spaces and dashes
// do not matter. A wrong one gives [ErrNoRoom], and too many of those [ErrRefused] for a while.
func JoinCode(ctx context.Context, url, code string, cfg Config) (*Session, error) {
	return enter(ctx, url, rendezvous.Seek{Way: rendezvous.ByCode, Listing: rendezvous.Listing{Code: code}}, cfg)
}

// QuickMatch is [Join] for the fullest public room that fits the query, is not locked and has a
// seat. If there is none, it creates one with the query's Size and Properties.
func QuickMatch(ctx context.Context, url string, query RoomQuery, cfg Config) (*Session, error) {
	return enter(ctx, url, rendezvous.Seek{Way: rendezvous.Match, Query: rendezvous.Query{Size: query.Size, Properties: query.Properties}}, cfg)
}

// ListRooms asks the lobby at url for a page of its public rooms. It waits and fails as [Join] does,
// and takes the same config.
func ListRooms(ctx context.Context, url string, query RoomQuery, cfg Config) (RoomPage, error) {
	protocol, err := cfg.newest()
	if err != nil {
		return RoomPage{}, err
	}
	found, err := rtc.List(ctx, url, cfg.Network.resolve(rendezvous.Seek{Query: rendezvous.Query(query)}, protocol))
	page := RoomPage{Total: found.Total, Next: found.Next}
	for _, l := range found.Rooms {
		page.Rooms = append(page.Rooms, Listing(l))
	}
	return page, asInvalid(err)
}

// Listing returns a copy of the room's, with our own changes. It is zero unless the room is a lobby's.
func (r *Room) Listing() Listing {
	if r.core.mesh != nil {
		if l := r.core.mesh.Listing(); l.Code != "" {
			return Listing(l)
		}
	}
	return Listing{}
}

// SetListing changes whichever of Listed, Locked and the Properties differ from [Room.Listing].
// It does not wait, and may be called in every frame; [Room.Flushed] says when the server has it.
//
// The room's founder may do so, as may every player who may kick. If the server refuses, a
// [Problem] wraps [ErrRefused], and the change is undone.
func (r *Room) SetListing(listing Listing) error {
	switch err := r.core.Local.MayWrite(); {
	case err != nil && !errors.Is(err, ErrNotReady):
		return err
	case r.core.mesh == nil:
		return fmt.Errorf("%w: a room on the game's own transport has no listing", ErrInvalid)
	}
	if err := r.core.mesh.SetListing(rendezvous.Listing(listing)); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

package replay

import (
	"github.com/fxamacker/cbor/v2"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// opening is a recording's first entry.
type opening struct {
	Self    peer.ID  `cbor:"1,keyasint"`
	Session settings `cbor:"2,keyasint"`
	// Physics is nil if the game brought its own engine. There are then no calls.
	Physics *physics.Config `cbor:"3,keyasint,omitempty"`
	Member  member          `cbor:"4,keyasint"`
	// From format 2, these are the columns of the pictures' tables.
	Objects  []column `cbor:"5,keyasint,omitempty"`
	Avatars  []column `cbor:"6,keyasint,omitempty"`
	Controls []column `cbor:"7,keyasint,omitempty"`
}

// settings is the part of a peer.Config that decides what a session does.
type settings struct {
	TickRate, SendRate, LinkBudget, TotalBudget int
	PositionPrecision, RotationPrecision        float32
	Gravity                                     geom.Vec3
	Spectator                                   bool
	Game                                        string `cbor:",omitempty"`
	Protocol                                    int    `cbor:",omitempty"` // format 1 has none, and means 1
}

func (s settings) config() peer.Config {
	return peer.Config{
		TickRate: s.TickRate, SendRate: s.SendRate, LinkBudget: s.LinkBudget, TotalBudget: s.TotalBudget,
		PositionPrecision: s.PositionPrecision, RotationPrecision: s.RotationPrecision,
		Gravity: s.Gravity, NoGravity: s.Gravity == geom.Vec3{}, Spectator: s.Spectator, Network: peer.Network{Game: s.Game},
		Protocol: s.Protocol,
	}
}

func toSettings(c peer.Config) settings {
	return settings{c.TickRate, c.SendRate, c.LinkBudget, c.TotalBudget, c.PositionPrecision, c.RotationPrecision, c.Gravity, c.Spectator, c.Network.Game, c.Protocol}
}

// entry is each of the others on the main track: a call that the game made.
type entry[Arg any] struct {
	Call string `cbor:"1,keyasint"`
	Args []Arg  `cbor:"2,keyasint,omitempty"`
	// Handle numbers the hand or inbox that was called, from 1.
	Handle  int     `cbor:"3,keyasint,omitempty"`
	Traffic traffic `cbor:"4,keyasint,omitzero"`
	// Hash covers the physics after an update, and every packet sent up to then.
	Hash uint64 `cbor:"5,keyasint,omitempty"`
}

type (
	written = entry[any]
	read    = entry[cbor.RawMessage]
)

// traffic is what the transport answered during a call.
type traffic struct {
	// Rosters has one for each call of Members, or nil if it had not changed.
	Rosters [][]member `cbor:"1,keyasint,omitempty"`
	// Packets has one for each call of Receive, with nil Data if there was none.
	Packets []packet `cbor:"2,keyasint,omitempty"`
	// Failed lists the sends that did, counting from the recording's first.
	Failed []uint64 `cbor:"3,keyasint,omitempty"`
}

type packet struct {
	_    struct{} `cbor:",toarray"`
	From peer.ID
	Data []byte
}

type member struct {
	_          struct{} `cbor:",toarray"`
	ID         peer.ID
	Name       string
	Referee    bool
	Route      peer.Route
	Backlogged bool
	WireBytes  uint64
}

// These are added to the Route, since a member is a row of a fixed length.
const hubRoute, watcherRoute, noKickRoute = 1 << 7, 1 << 6, 1 << 5

func toMember(m peer.Member) member {
	if m.Hub {
		m.Route |= hubRoute
	}
	if m.Watcher {
		m.Route |= watcherRoute
	}
	if m.NoKick {
		m.Route |= noKickRoute
	}
	return member{ID: m.ID, Name: m.Name, Referee: m.Referee, Route: m.Route, Backlogged: m.Backlogged, WireBytes: m.WireBytes}
}

func (m member) restore() peer.Member {
	return peer.Member{
		ID: m.ID, Name: m.Name, Referee: m.Referee, Route: m.Route % noKickRoute, Backlogged: m.Backlogged, WireBytes: m.WireBytes,
		Hub: m.Route&hubRoute != 0, Watcher: m.Route&watcherRoute != 0, NoKick: m.Route&noKickRoute != 0,
	}
}

package peer

import (
	"time"

	"github.com/batonphys/baton/internal/replica"
)

// Stats counts what has happened since the session began.
type Stats struct {
	// Objects is how many there are now.
	Objects int
	Ticks   uint64
	// Transfers counts the objects that we took or adopted from another peer.
	Transfers uint64
	// ContestedClaims counts our claims that were outranked by one made without
	// knowledge of them, and ContestedGrabs those where both were grabs.
	ContestedClaims, ContestedGrabs uint64
	// Damaged counts packets that could not be read. Refused counts packets,
	// records and messages that were impossible, or over a limit.
	Damaged, Refused uint64
}

// Stats returns the session's counts.
func (r *Room) Stats() Stats {
	c := r.replica.Counters()
	return Stats{r.replica.Len(), c.Ticks, c.Transfers, c.ContestedClaims, c.ContestedGrabs, c.Damaged, c.Refused}
}

// Link describes another player, and our link to that player.
type Link struct {
	Peer ID
	// Name and Referee come from the player's room token, or else from its
	// [Network]. Two players may have the same name.
	Name    string
	Referee bool
	Route   Route

	RoundTrip time.Duration
	// Buffer is how long its motion waits here, beyond the network's delay.
	Buffer time.Duration
	// Drawn is the room time at which its objects were drawn at the last tick.
	Drawn time.Duration
	// Loss is the share of our recent packets that did not arrive.
	Loss float32
	// SendRate and ReceiveRate cover the last second. Allowed is the lower of the
	// budget and what the path will carry, or Unlimited. All are in bits a second
	// on the wire.
	SendRate, ReceiveRate, Allowed int
	// Backlog counts the objects that it is still to be sent, as when it joins.
	Backlog int
	// Unsent is the bytes of unreliable messages that wait for room on the link.
	// When each message of a stream replaces the last, send the next only while
	// this is zero: a narrow link then gets fewer, not older ones.
	Unsent int
}

// Links appends a link for each other player who is here, in order of id.
func (r *Room) Links(dst []Link) []Link {
	r.replica.Links(func(l replica.Link) {
		m := r.Member(l.Peer)
		if l.Forwarded {
			m.Route = Forwarded
		}
		dst = append(dst, Link{
			Peer: l.Peer, Name: m.Name, Referee: m.Referee, Route: m.Route,
			RoundTrip: l.RTT, Buffer: l.Buffer, Drawn: l.Drawn, Loss: float32(l.Loss),
			SendRate: l.SendRate, ReceiveRate: l.ReceiveRate, Allowed: l.Allowed, Backlog: l.Backlog, Unsent: l.Unsent,
		})
	})
	return dst
}

package mesh

import (
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
)

// Peer is another peer. Only this package writes its fields, but for Unsynced and Fetching.
type Peer struct {
	ID model.ID
	// Founder says that it was here when we began to serve a room that we lacked, and has yet to give
	// us its part. It knows what others have spawned better than we do. Likewise, setsTime says
	// that its room time counts for more than ours, once. keptTime says that it has ever had ours.
	Founder, setsTime, keptTime bool
	// strayedAt is when it greeted us from another scene, or zero if it has sent data since.
	strayedAt time.Duration
	// Index is below MaxKnown, and no other peer's until it is forgotten.
	Index int
	bit   uint64 // stands for it in gossip

	// These are the transport's word. Of a Watcher we take nothing but questions and mail: no
	// news of the room or of who is in it, no room time, and no packet in another's name.
	Listed, MayReferee, MayKick, Hub, Watcher bool
	// Live says that its tick advances, by anyone's report. One that has said
	// goodbye, been kicked or been refused is never live again.
	Live                  bool
	gone, kicked, refused bool
	Spectator             bool
	apart                 bool // we want no link to it
	proto.Progress             // in our scene

	Tick      uint64 // the newest, by anyone's report
	Rate      int
	Viewpoint proto.Viewpoint
	// Duty is what it has said of hubs on this link, if hasDuty, and term the last that it named.
	Duty    proto.Duty
	hasDuty bool
	term    uint64
	// Unsynced is set whenever it may have news that we missed. Repair clears it.
	Unsynced bool

	// Link and Sender are nil until its first hello, and again once it has gone.
	Link   *link.Link
	Sender *stream.Sender
	// Flow fills its packets: the Sender alone, or at a hub the Bundle that has it.
	Flow   Flow
	Bundle *stream.Bundle
	// Fetching says that it waits for a save. A hub sets it.
	Fetching bool
	// Stamp is the newest tick that it put on a packet of its own.
	Stamp uint64

	created  time.Duration
	advanced time.Duration // when Tick was new
	direct   time.Duration // when a packet last came straight from it
	via      *Peer         // the next hop to it, which is itself if there is no better
	gossip
	connection
	lull
	vouched vouched
	samples clockSamples
	rows    []any // one for each table
}

// Whole reports whether it has all of the present scene.
func (p *Peer) Whole() bool { return p.HasRoom && !p.Partial }

// Shut reports whether it has said goodbye, been kicked or been refused.
func (p *Peer) Shut() bool { return p.gone || p.refused }

// Direct reports whether our packets go straight to it.
func (p *Peer) Direct() bool { return p.via == p }

// Open reports whether we are sending to it.
func (p *Peer) Open() bool { return p.Link != nil && p.sought() }

func (p *Peer) sought() bool { return !p.gone && !p.apart && (p.Listed || p.Live) }

// Parting reports whether it has said goodbye, and its last words are still to be read.
func (p *Peer) Parting() bool { return p.gone && !p.kicked && p.Link != nil }

// HeardSince reports whether its tick has advanced since a time.
func (p *Peer) HeardSince(t time.Duration) bool { return p.advanced >= t }

// RoomOffset returns its room time, less the time of its tick.
func (p *Peer) RoomOffset() time.Duration { return p.samples.roomOffset }

// OneWay returns half the round trip, by way of the hub if there is one.
func (p *Peer) OneWay() time.Duration {
	if p.Link == nil || p.vouched.oneWay != 0 {
		return p.vouched.oneWay
	}
	return p.Link.Stats().RTT / 2
}

// advance notes a report of its tick, made at the given time.
func (p *Peer) advance(tick uint64, ready bool, at time.Duration) {
	if tick > p.Tick {
		p.Tick, p.Ready, p.advanced = tick, ready, max(p.advanced, at)
	}
}

// Lifetime says when a [Table] empties a peer's row.
type Lifetime uint8

const (
	// WhileKnown keeps it until the peer is forgotten.
	WhileKnown Lifetime = iota
	// WhileLinked keeps it until the peer has gone.
	WhileLinked
	// WhileStreaming keeps it until the link or the scene starts afresh.
	WhileStreaming
)

// Table holds what one part of a replica keeps about each peer.
type Table[Row any] struct{ index int }

// NewTable returns a table for a roster that has no peers yet.
func NewTable[Row any](r *Roster, l Lifetime) Table[Row] {
	r.tables = append(r.tables, l)
	return Table[Row]{len(r.tables) - 1}
}

// Of returns a peer's row, which starts at zero.
func (t Table[Row]) Of(p *Peer) *Row {
	row, ok := p.rows[t.index].(*Row)
	if !ok {
		row = new(Row)
		p.rows[t.index] = row
	}
	return row
}

// Package repair finds what a peer has missed, and sends it.
//
// Owners send every change until it is acknowledged, so repair has work only after
// a join, a crash or a partition. All three take the same round:
//
//	asker                                    answerer
//	  <-- status: the root digest differs ---
//	  --- Ask: my sums, by bucket ---------->
//	  <-- all it has in buckets that differ -
//	  <-- Done ------------------------------
//
// In a busy room digests nearly always differ, by what is in flight. So a round is
// quick when the room is quiet, and otherwise rare, and mostly leaves out the
// buckets that have just changed. A hub keeps no digest of each player's view, so
// its players ask every few seconds.
//
// It may import entries, outbox, objects, definitions, digest, mesh, stream, proto and model.
package repair

import (
	"math/bits"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
)

const (
	settleMargin = 200 * time.Millisecond
	quietRounds  = 300 * time.Millisecond
	busyRounds   = 1500 * time.Millisecond
	// thoroughEvery says how many busy rounds make one that leaves nothing out.
	thoroughEvery = 4
	// On a hub, rounds are busyRounds apart, and a second more for so many objects.
	hubPace = 2000
	// answerEvery bounds what a peer that keeps asking can cost.
	answerEvery = 100 * time.Millisecond
)

// Rounds asks and answers.
type Rounds struct {
	local   *model.Local
	roster  *mesh.Roster
	table   *objects.Table
	defs    *definitions.Store
	entries *entries.Store
	digest  *digest.Digest
	outbox  *outbox.Outbox
	states  mesh.Table[State]
}

// State is where repair stands with one peer. A round is named by the asker's tick.
type State struct {
	Differs      bool
	differsSince time.Duration
	// Asked is the round that we await, or zero. AskedForAll says that it leaves
	// nothing out, and that the peer was not known to lack any of the room.
	Asked       uint64
	AskedForAll bool
	askedAt     time.Duration
	hasty       int // rounds since the last thorough one

	question   *proto.Ask // until we answer
	answering  uint64     // the round whose records are on their way, or zero
	answeredAt time.Duration
}

// New returns the rounds for a room.
func New(l *model.Local, r *mesh.Roster, t *objects.Table, defs *definitions.Store, s *entries.Store, d *digest.Digest, out *outbox.Outbox) *Rounds {
	return &Rounds{l, r, t, defs, s, d, out, mesh.NewTable[State](r, mesh.WhileStreaming)}
}

// With returns where repair stands with a peer.
func (r *Rounds) With(p *mesh.Peer) *State { return r.states.Of(p) }

// Busy reports whether a thorough round with a peer is due, or under way either way.
func (r *Rounds) Busy(p *mesh.Peer) bool {
	s := r.With(p)
	return p.Unsynced || s.Asked != 0 && s.hasty == 0 || s.question != nil && s.question.Thorough
}

// Answered reports whether we have answered a peer on this link, and all the records have arrived.
func (r *Rounds) Answered(p *mesh.Peer) bool {
	s := r.With(p)
	return s.answeredAt != 0 && s.answering == 0 && s.question == nil
}

// Compare takes the root digest in a peer's status.
func (r *Rounds) Compare(p *mesh.Peer, theirs uint32) {
	s, differs := r.With(p), p.Ready && (p.Hub || theirs != r.digest.Root())
	if differs && !s.Differs {
		s.differsSince = r.local.Now
	}
	s.Differs = differs
}

// settledBy returns the time before which a change should have reached p.
func (r *Rounds) settledBy(p *mesh.Peer) time.Duration {
	return r.local.Now - 2*p.OneWay() - settleMargin
}

// Tick answers and begins the rounds that are due.
func (r *Rounds) Tick() {
	now := r.local.Now
	for _, p := range r.roster.Peers {
		if !r.roster.Feeds(p) || !p.Live {
			continue
		}
		// We may be waiting for a hub that lacks the room which we have.
		s, gives := r.With(p), r.local.Ready || p.Hub && !p.Ready && r.local.HasRoom
		if s.question != nil && gives && (s.answeredAt == 0 || now-s.answeredAt >= answerEvery) {
			r.answer(p, *s.question)
			s.question, s.answering, s.answeredAt = nil, s.question.Round, now
		}
		switch waited := now - max(s.askedAt, s.differsSince); {
		case !r.local.Ready || !p.Ready || p.Watcher:
		case p.Unsynced, r.local.Partial && p.Whole() && s.Asked == 0 && now-s.askedAt > busyRounds:
			r.Ask(p, true)
		case s.Asked != 0 || !s.Differs:
		case p.Hub:
			if objects, _ := r.table.Len(); waited > busyRounds+time.Duration(objects)*time.Second/hubPace {
				r.Ask(p, false)
			}
		case waited > quietRounds && r.digest.Changed < r.settledBy(p)-mesh.StatusEvery,
			waited > max(busyRounds, time.Duration(len(r.roster.Peers))*quietRounds):
			r.Ask(p, s.hasty >= thoroughEvery-1)
		}
	}
}

func (r *Rounds) summary(p *mesh.Peer, buckets int, thorough bool) []uint32 {
	if thorough {
		return r.digest.Summary(buckets, r.local.Now)
	}
	return r.digest.Summary(buckets, r.settledBy(p))
}

// Ask begins a round.
func (r *Rounds) Ask(p *mesh.Peer, thorough bool) {
	s := r.With(p)
	if s.hasty++; thorough {
		s.hasty = 0
	}
	objects, _ := r.table.Len()
	entries, _ := r.entries.Len()
	buckets := BucketsFor(objects + entries + len(r.table.Tombstones.Ranges()))
	if r.outbox.Request(p, proto.Ask{Round: r.local.Tick, Thorough: thorough, Sums: r.summary(p, buckets, thorough)}) {
		s.Asked, s.askedAt, s.AskedForAll, p.Unsynced = r.local.Tick, r.local.Now, thorough && (!p.HasRoom || !p.Partial), false
	}
}

// BucketsFor returns how many sums to compare for so many things.
func BucketsFor(things int) int { return min(proto.Buckets, 1<<bits.Len(uint(things)/6)) }

// Differs returns a test of whether a bucket has other sums than those of a question.
func Differs(q proto.Ask, ours []uint32) func(bucket int) bool {
	return func(bucket int) bool {
		a, b := ours[bucket%len(ours)], q.Sums[bucket%len(ours)]
		return a != b && (q.Thorough || a != digest.Unsettled && b != digest.Unsettled)
	}
}

// Question takes a peer's Ask, in place of any that waits.
func (r *Rounds) Question(p *mesh.Peer, q proto.Ask) { r.With(p).question = &q }

// Size returns roughly how many bytes our room takes to send. Peers that have the same
// room agree on it, but for definitions that are out of use.
func (r *Rounds) Size() int {
	const perRange = 14
	objects, _ := r.table.Len()
	count, bytes := r.entries.Len()
	return SizeOf(objects, count, bytes) + perRange*len(r.table.Tombstones.Ranges()) + r.defs.Bytes()
}

// SizeOf is Size for some objects, and some entries that count so many bytes in their store.
func SizeOf(objects, count, bytes int) int {
	const perObject, perEntry = 18, 32
	return perObject*objects + bytes + count*(perEntry-entries.Size(&model.Entry{}))
}

func (r *Rounds) answer(p *mesh.Peer, q proto.Ask) {
	if !p.Ready && r.local.Protocol.Allows(model.Sizes) {
		r.outbox.Request(p, proto.Size(r.Size()))
	}
	differs := Differs(q, r.summary(p, len(q.Sums), q.Thorough))
	for _, span := range r.table.Tombstones.Ranges() {
		if p.Hub && q.Thorough || !p.Hub && differs(digest.BucketOfRange(span)) {
			r.Bury(p, span)
		}
	}
	// A peer wrote every record that names it as the owner, so it has those, unless
	// they are from a save or it shed them in a flood. A quiet room can afford to doubt it.
	doubt := q.Thorough && r.digest.Changed < r.settledBy(p)
	for o := range r.table.All(objects.Present) {
		if (o.Record.Owner() != p.ID || o.Restored || doubt) && differs(digest.BucketOf(o.Record.ID)) {
			r.outbox.Record(p, o, stream.Backlog)
		}
	}
	for e, bucket := range r.entries.Present() {
		if differs(bucket) {
			r.outbox.Add(p, e.Key)
		}
	}
}

// Bury queues tombstones for a peer, behind word of the joints among them that broke.
func (r *Rounds) Bury(p *mesh.Peer, span tombstone.Range) {
	r.TellBroken(p, span)
	r.outbox.Add(p, proto.Tombstones(span))
}

// TellBroken tells a peer which of some ids were joints that broke. That goes before word of their end.
func (r *Rounds) TellBroken(p *mesh.Peer, span tombstone.Range) {
	for _, broken := range r.table.Tombstones.Broken(span) {
		r.outbox.Add(p, proto.Broken{Spawner: span.Spawner, First: max(broken.First, span.First), Last: min(broken.Last, span.Last)})
	}
}

// Finish says that a round is over once its records have arrived. That goes
// behind its other parts, on the same ordered channel.
func (r *Rounds) Finish(p *mesh.Peer) {
	if s := r.With(p); s.answering != 0 && p.Sender.Backlog() == 0 {
		r.outbox.Add(p, proto.Done(s.answering))
		s.answering = 0
	}
}

// Done takes a peer's Done, and reports whether that is the round that we await.
func (r *Rounds) Done(p *mesh.Peer, round uint64) bool {
	s := r.With(p)
	if r.roster.Unheard {
		s.Asked, s.AskedForAll = round, s.AskedForAll || !r.local.Ready // a joiner asks for all
	}
	if round != s.Asked || round == 0 {
		return false
	}
	s.Asked, s.askedAt = 0, r.local.Now
	return true
}

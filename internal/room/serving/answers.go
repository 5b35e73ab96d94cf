package serving

import (
	"iter"
	"math"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/savefile"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/repair"
)

const (
	// answerEvery bounds what a player who keeps asking can cost, and saveEvery what all who fetch can.
	answerEvery, saveEvery = 500 * time.Millisecond, 2 * time.Second
	// settleMargin is how long past a round trip a change may yet be on its way.
	settleMargin = 400 * time.Millisecond
	// fetchChunk is the bytes of a save that go in one message.
	fetchChunk = 16 << 10
)

// round is where repair stands with a viewer. It covers the view, and no more:
//
//	player                                   hub
//	  --- Declared, Ask --------------------->
//	  <-- what is in view, where sums differ -
//	  <-- Wanted, Done, Ask ------------------
//	  --- all it has, where sums differ ----->  which the hub merges, or hides
type round struct {
	question *proto.Ask
	declared *proto.Declared
	// answering is the round whose records are on their way, and filling the same if it is thorough.
	answering, filling uint64
	// gave says that it has answered a round of ours, and so has given us all that is its own.
	askBack, gave bool
	gaveUntouched bool   // it has sent us a scene object that is as it was declared
	askedAll      uint64 // our last thorough round, if it was known to have all of the room
	answerAt      time.Duration
}

// fetch is a save on its way to a player, who asked at a time that is not zero.
type fetch struct {
	askedAt time.Duration
	unsent  []byte
}

// Answers answers what viewers ask for.
type Answers struct {
	*Views
	// Opened is told of each viewer that asks for the first time.
	Opened func(*mesh.Peer)
	Save   func() (*model.Save, error)

	saved   []byte
	savedAt time.Duration
}

// Take takes a question, in place of any like it that waits, and reports whether it was one.
func (a *Answers) Take(p *mesh.Peer, message proto.Message) bool {
	switch w := a.of(p); m := message.(type) {
	case proto.Ask:
		w.question = &m
	case proto.Done:
		if w.gave, p.Founder = true, p.Founder && !w.open; uint64(m) == w.askedAll && m != 0 && p.Whole() {
			a.Local.Partial = false
		}
	case proto.Declared:
		w.declared = &m
	case proto.Fetch:
		if w.unsent == nil {
			w.askedAt = a.Local.Now
		}
	case proto.WantSpec:
		if a.Defs.Get(uint64(m)) != nil && a.mayHaveSpec(w, uint64(m)) {
			a.Outbox.Add(p, outbox.SpecHash(m))
		}
	default:
		return false
	}
	return true
}

// Tick answers what is due.
func (a *Answers) Tick() {
	for _, w := range a.viewers {
		if !a.serves() || !w.current() {
			continue
		}
		if q := w.question; q != nil && a.Local.Now >= w.answerAt {
			w.question, w.answerAt = nil, a.Local.Now+answerEvery
			a.answer(w, *q)
		}
		if w.open && w.declared != nil && w.peer.Sender.Backlog() == 0 {
			a.sweep(w, true) // it will drop what it has not been shown
		}
		if w.open && w.question == nil && w.peer.Sender.Backlog() == 0 {
			a.finish(w)
		}
		a.sendSave(w)
	}
	if a.Local.Now-a.savedAt > saveEvery {
		a.saved = nil
	}
}

func (a *Answers) answer(w *viewer, q proto.Ask) {
	p := w.peer
	if !w.open {
		w.open = true
		a.Opened(p)
		q.Thorough = true
	}
	if q.Thorough {
		w.filling = q.Round
		a.sweep(w, false)
	} else if w.filling != 0 {
		w.filling = q.Round
	}
	differs, objectCount, entryCount, bytes := repair.Differs(q, a.summary(w, len(q.Sums), q.Thorough)), 0, 0, 0
	for bucket := range q.Sums {
		w.askBack = w.askBack || differs(bucket)
	}
	lacks := func(bucket int) bool { return !p.HasRoom || differs(bucket) }
	for o := range a.view(w) {
		// A player drops the scene objects that it has only declared, unless we send them.
		untouched := q.Thorough && o.Record.Version == authority.Version{}
		if objectCount++; (untouched || lacks(digest.BucketOf(o.Record.ID))) && a.allowed(p, o) {
			a.Outbox.Record(p, o, stream.Backlog)
		}
	}
	for e, bucket := range a.entries(w) {
		if entryCount, bytes = entryCount+1, bytes+entries.Size(e); lacks(bucket) {
			a.Outbox.Add(p, e.Key)
		}
	}
	for i := 0; p.Hub && q.Thorough && i < len(a.Table.Tombstones.Ranges()); i++ {
		a.Rounds.Bury(p, a.Table.Tombstones.Ranges()[i])
	}
	if w.answering = q.Round; !p.Ready {
		a.Outbox.Request(p, proto.Size(repair.SizeOf(objectCount, entryCount, bytes)))
	}
}

// finish says that a viewer has all that it was owed.
func (a *Answers) finish(w *viewer) {
	if w.declared != nil {
		a.Outbox.Add(w.peer, a.wantedOf(w, w.declared.Sums))
		w.declared = nil
	}
	if w.answering == 0 {
		return
	}
	a.Outbox.Add(w.peer, proto.Done(w.answering))
	if thorough := w.filling != 0; thorough || w.askBack {
		if thorough && w.peer.Whole() {
			w.askedAll = a.Local.Tick
		}
		count := 0
		for range a.view(w) {
			count++
		}
		a.Outbox.Add(w.peer, &proto.Ask{Round: a.Local.Tick, Thorough: thorough, Sums: a.summary(w, repair.BucketsFor(count), thorough)})
	}
	w.answering, w.filling, w.askBack = 0, 0, false
}

// view yields the objects that a viewer has.
func (a *Answers) view(w *viewer) iter.Seq[*objects.Object] {
	return func(yield func(*objects.Object) bool) {
		for slot, m := range w.marks[:min(len(w.marks), len(a.atlas.spots))] {
			if m&shown != 0 && a.atlas.spots[slot].object != nil && !yield(a.atlas.spots[slot].object) {
				return
			}
		}
	}
}

// entries yields the entries that it has, with their buckets.
func (a *Answers) entries(w *viewer) iter.Seq2[*model.Entry, int] {
	return func(yield func(*model.Entry, int) bool) {
		for e, bucket := range a.Entries.Present() {
			if (e.Scope.Counter == 0 || w.shows(a.Table.Get(e.Scope))) && !yield(e, bucket) {
				return
			}
		}
	}
}

// summary is [digest.Digest.Summary] for a view.
func (a *Answers) summary(w *viewer, n int, thorough bool) []uint32 {
	sums := make([]uint32, n)
	for o := range a.view(w) {
		sums[digest.BucketOf(o.Record.ID)%n] ^= uint32(o.Hash())
	}
	for e, bucket := range a.entries(w) {
		sums[bucket%n] ^= uint32(a.Entries.Hash(e.Key))
	}
	// What is far may wait for its turn.
	recent := uint32(a.ticks(2*w.peer.OneWay()+settleMargin) + paces[remote].every)
	for bucket, at := range w.touched {
		if !thorough && at != 0 && uint32(a.Local.Tick)-at <= recent {
			sums[bucket%n] = digest.Unsettled
		}
	}
	return sums
}

// wantedOf compares a player's scene objects with all that the room has, or has had. The player drops
// those that match, unless we have sent them. We never send back what it gave us,
// so those that it may have given are left out, and do not match.
func (a *Answers) wantedOf(w *viewer, theirs []uint32) proto.Wanted {
	ours := make([]uint32, len(theirs))
	for o := range a.Table.All(objects.Present) {
		if o.Record.ID.Spawner == 0 && (!w.gaveUntouched || !w.shows(o) || o.Record.Version != authority.Version{}) {
			digest.AddID(ours, o.Record.ID)
		}
	}
	for _, span := range a.Table.Tombstones.Meeting(tombstone.Range{First: 1, Last: math.MaxUint64}) {
		digest.AddID(ours, model.ObjectID{Counter: span.First}) // hashes of names are never neighbours
	}
	bits := make([]byte, (len(theirs)+7)/8)
	for i := range ours {
		if ours[i] != theirs[i] {
			bits[i/8] |= 1 << (i % 8)
		}
	}
	return proto.Wanted{Bits: string(bits)}
}

// sendSave sends the next of a save that is no older than the player's asking.
func (a *Answers) sendSave(w *viewer) {
	p, now := w.peer, a.Local.Now
	if w.askedAt != 0 && a.savedAt < w.askedAt && (a.savedAt == 0 || now-a.savedAt >= saveEvery) {
		a.saved, a.savedAt = nil, now
		if save, err := a.Save(); err == nil && a.cfg.Rule == nil {
			a.saved, _ = savefile.Encode(save) // nil is a refusal
		}
	}
	if w.askedAt != 0 && a.savedAt >= w.askedAt {
		if w.askedAt, w.unsent = 0, a.saved; w.unsent == nil {
			a.Outbox.Add(p, new(proto.Fetched))
		}
	}
	for w.unsent != nil && len(a.Outbox.Waiting(p)) < 4 {
		n := min(len(w.unsent), fetchChunk)
		a.Outbox.Add(p, &proto.Fetched{Left: uint64(len(w.unsent) - n), Data: w.unsent[:n]})
		if w.unsent, p.Fetching = w.unsent[n:], true; len(w.unsent) == 0 {
			w.unsent = nil
		}
	}
	p.Fetching = p.Fetching && (w.unsent != nil || len(a.Outbox.Waiting(p))+p.Link.Queued(link.Data) > 0)
}

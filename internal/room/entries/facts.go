package entries

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/objects"
)

const maxPendingFacts = 4096

// Announcer holds a fact back until any claim that would undo it has had time to arrive.
type Announcer struct {
	store   *Store
	lag     func() time.Duration
	pending []pendingFact
}

type pendingFact struct {
	model.Entry
	witness *objects.Object
	due     time.Duration
	outbid  bool // the witness was another's in the last tick
}

// NewAnnouncer returns an announcer. lag says how old the oldest of what another peer draws is.
func NewAnnouncer(s *Store, lag func() time.Duration) *Announcer {
	return &Announcer{store: s, lag: lag}
}

// Announce states a fact, unless the room has it already. With a witness, which
// must be ours, it waits a round trip and is dropped if we lose that object.
func (a *Announcer) Announce(key string, value []byte, witness model.ObjectID) (err error) {
	l := a.store.local
	f := pendingFact{Entry: model.Entry{
		Key:     model.Key{Kind: model.FactEntry, Name: key},
		Version: authority.Version{Claim: authority.Claim{At: l.At(), Peer: l.Self}},
		Value:   slices.Clone(value),
	}}
	if err := cmp.Or(l.MayWrite(), f.Check()); err != nil {
		return err
	}
	if a.store.Get(f.Key) != nil || slices.ContainsFunc(a.pending, func(g pendingFact) bool { return g.Key == f.Key && g.witness.Record.ID == witness && !g.outbid }) {
		return nil
	}
	if witness == (model.ObjectID{}) {
		return a.store.Publish(f.Entry)
	}
	switch f.witness, err = a.store.table.Find(witness); {
	case err != nil:
		return err
	case !f.witness.Ours():
		return fmt.Errorf("%w: only %v may announce what %v did", model.ErrNotOwner, f.witness.Record.Owner(), f.witness)
	case len(a.pending) >= maxPendingFacts:
		return fmt.Errorf("%w: %d facts are waiting to be announced", model.ErrLimit, maxPendingFacts)
	}
	a.wait(&f)
	a.pending = append(a.pending, f)
	return nil
}

// wait starts a fact's wait. The other peer acts on what it draws, and we hear of that as late again.
func (a *Announcer) wait(f *pendingFact) { f.due = a.store.local.Now + 2*a.lag() }

// Tick publishes the facts that are due.
func (a *Announcer) Tick() {
	waiting := a.pending[:0]
	for _, f := range a.pending {
		if a.waits(&f) {
			waiting = append(waiting, f)
		}
	}
	clear(a.pending[len(waiting):])
	a.pending = waiting
}

// waits publishes a fact if it is due, and reports whether it is still pending. A witness that
// we take back in the tick that we lose it goes on from our own state, so what it did stands.
func (a *Announcer) waits(f *pendingFact) bool {
	l, wasOutbid := a.store.local, f.outbid
	if f.outbid = f.witness.Record.Owner() != l.Self; f.outbid {
		return !wasOutbid
	}
	if wasOutbid {
		a.wait(f)
	}
	if l.Now < f.due || !l.Ready {
		return true
	}
	if err := a.store.Publish(f.Entry); err != nil {
		l.Emit(model.Event{Kind: model.Problem, Key: f.Name, Err: err})
	}
	return false
}

// Idle reports whether no fact is waiting.
func (a *Announcer) Idle() bool { return len(a.pending) == 0 }

// Clear drops the facts that are waiting, for a new scene.
func (a *Announcer) Clear() { a.pending = nil }

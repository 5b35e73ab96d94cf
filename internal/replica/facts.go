package replica

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
)

const maxPendingFacts = 4096

// Fact is a once-only event. Package peer documents the fields.
type Fact struct {
	Key   string
	Value []byte
	Peer  authority.PeerID
	At    time.Duration
}

// pendingFact waits until any claim that would undo it has had time to arrive.
type pendingFact struct {
	entry
	witness *object
	due     time.Duration
}

// Announce states a fact, unless the room has it already. With a witness, which
// must be ours, it waits a round trip and is dropped if we lose that object.
func (r *Replica) Announce(key string, value []byte, witness objectID) error {
	f := pendingFact{entry: entry{
		Key:     Key{Kind: kindFact, Name: key},
		version: authority.Version{Claim: authority.Claim{At: r.at(), Peer: r.self}},
		value:   slices.Clone(value),
	}}
	if err := cmp.Or(r.mayWrite(), f.check()); err != nil {
		return err
	}
	if r.entries.byKey[f.Key] != nil || slices.ContainsFunc(r.facts, func(g pendingFact) bool { return g.Key == f.Key && g.witness.rec.ID == witness }) {
		return nil
	}
	if witness == (objectID{}) {
		return r.publish(f.entry)
	}
	var err error
	switch f.witness, err = r.find(witness); {
	case err != nil:
		return err
	case !f.witness.mine:
		return fmt.Errorf("%w: only %v may announce what %v did", ErrNotOwner, f.witness.rec.Owner(), f.witness)
	case len(r.facts) >= maxPendingFacts:
		return fmt.Errorf("%w: %d facts are waiting to be announced", ErrLimit, maxPendingFacts)
	}
	f.due = r.now
	for _, p := range r.remotes {
		if p.live {
			// The other peer acts on what it draws, which is two buffers behind.
			f.due = max(f.due, r.now+2*(p.oneWay()+p.buffer.Delay()))
		}
	}
	r.facts = append(r.facts, f)
	return nil
}

func (r *Replica) announceFacts() {
	r.facts = slices.DeleteFunc(r.facts, func(f pendingFact) bool {
		if f.witness.rec.Owner() != r.self {
			return true
		}
		if r.now < f.due || !r.ready {
			return false
		}
		if err := r.publish(f.entry); err != nil {
			r.Emit(Event{Kind: Problem, Key: f.Name, Err: err})
		}
		return true
	})
}

// Facts yields the room's facts, in no set order. Values must not be changed.
func (r *Replica) Facts(yield func(Fact)) {
	for _, e := range r.entries.list {
		if e.Kind == kindFact && e.scope.visible {
			yield(e.fact())
		}
	}
}

// Fact returns one fact, if the room has it. Its value must not be changed.
func (r *Replica) Fact(key string) (Fact, bool) {
	if e := r.entries.byKey[Key{Kind: kindFact, Name: key}]; e != nil && e.scope.visible {
		return e.fact(), true
	}
	return Fact{}, false
}

func (e *entry) fact() Fact {
	c := e.version.Claim
	return Fact{Key: e.Name, Value: e.value, Peer: c.Peer, At: time.Duration(c.At) * time.Millisecond}
}

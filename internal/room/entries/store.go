// Package entries keeps the room's shared values that are not motion: facts,
// properties, walks, the referee's term, kicks and the scene's name.
//
// It may import outbox, objects, policy, digest, mesh and model.
package entries

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/policy"
)

const (
	// MaxBytes bounds all the entries in a room.
	MaxBytes = 128 << 20
	// reserve lies beyond MaxBytes, so that a room whose entries have been flooded
	// can still kick, elect a referee and change scene.
	reserve = 1 << 20
	// overtaking is how long an entry may come before the claim under which it was written.
	overtaking = time.Second
)

// Size returns what an entry counts against MaxBytes.
func Size(e *model.Entry) int { return len(e.Name) + len(e.Value) + 256 }

type entry struct {
	model.Entry
	hash   uint64 // in the digest while its scope is present
	bucket int
	scope  *scope
	index  int           // in the store's list
	at     time.Duration // when it was merged
}

// Store holds the highest version of each entry.
type Store struct {
	// Decrees are the entries that say who referees, and who is kicked.
	Decrees Decrees

	local  *model.Local
	roster *mesh.Roster
	table  *objects.Table
	digest *digest.Digest
	outbox *outbox.Outbox

	byKey  map[model.Key]*entry
	list   []*entry
	bytes  int
	scopes map[model.ObjectID]*scope // each has an entry
	absent []*scope                  // those that are not present, and perhaps others
}

// New returns an empty store for the entries of a table's objects, the players and the room.
func New(l *model.Local, r *mesh.Roster, t *objects.Table, rules *policy.Rules, d *digest.Digest, out *outbox.Outbox) *Store {
	s := &Store{local: l, roster: r, table: t, digest: d, outbox: out, byKey: map[model.Key]*entry{}, scopes: map[model.ObjectID]*scope{}}
	s.Decrees = Decrees{s, rules}
	t.Notify(s)
	return s
}

// Len returns the number of entries, and how much of MaxBytes they take.
func (s *Store) Len() (entries, bytes int) { return len(s.list), s.bytes }

// Get returns an entry, which must not be changed, or nil.
func (s *Store) Get(key model.Key) *model.Entry {
	if e := s.byKey[key]; e != nil {
		return &e.Entry
	}
	return nil
}

// Present yields the entries that are in the digest, with their buckets.
func (s *Store) Present() iter.Seq2[*model.Entry, int] {
	return func(yield func(*model.Entry, int) bool) {
		for _, e := range s.list {
			if e.scope.present && !yield(&e.Entry, e.bucket) {
				return
			}
		}
	}
}

// Hash returns what an entry that is in the store adds to the digest.
func (s *Store) Hash(key model.Key) uint64 { return s.byKey[key].hash }

// Publish merges an entry of our own, and sends it if it stands.
func (s *Store) Publish(e model.Entry) error {
	if err := e.Check(); err != nil {
		return err
	}
	kept, err := s.merge(e)
	if kept {
		s.outbox.Post(e.Key)
	}
	return err
}

// Overwrite publishes an entry at its version, or just above the one that we have. But if that
// has just come from a claim that outranks ours, the claim is on its way, and our write loses with ours.
func (s *Store) Overwrite(e model.Entry) error {
	if have := s.byKey[e.Key]; have != nil && e.Version.Compare(have.Version) <= 0 {
		if by := have.Version.Owner(); e.Scope.Counter != 0 && by != s.local.Self && s.roster.Live(by) && s.local.Now-have.at < overtaking {
			return e.Check()
		}
		e.Version = have.Version
		e.Version.Seq++
	}
	return s.Publish(e)
}

// Receive merges a peer's checked entry, and reports whether it now stands.
func (s *Store) Receive(from *mesh.Peer, e model.Entry) bool {
	var known authority.Version
	if have := s.byKey[e.Key]; have != nil {
		known = have.Version
	}
	if o := s.table.Get(e.Scope); e.Version.Plausible(known) && s.Decrees.allow(from, &e) && (o == nil || o.Rule.Obeys(from)) {
		if kept, err := s.merge(e); err == nil {
			return kept
		}
	}
	s.local.Refused++
	return false
}

// merge keeps in if it is new or wins, and reports whether it did.
func (s *Store) merge(in model.Entry) (bool, error) {
	e, grows, limit := s.byKey[in.Key], Size(&in), MaxBytes
	if e != nil {
		if cmp.Or(in.Version.Compare(e.Version), bytes.Compare(in.Value, e.Value)) <= 0 {
			return false, nil
		}
		grows -= Size(&e.Entry)
	} else if s.table.Tombstones.Contains(in.Scope) {
		return false, nil
	}
	if in.OfPlayers() || in.Kind == model.SceneEntry {
		limit += reserve
	}
	if grows > 0 && s.bytes+grows > limit {
		return false, fmt.Errorf("%w: the room's facts and properties take over %d MiB", model.ErrLimit, MaxBytes>>20)
	}
	if e == nil {
		e = &entry{scope: s.scope(in.Scope), index: len(s.list)}
		s.byKey[in.Key], s.list, e.scope.entries = e, append(s.list, e), append(e.scope.entries, e)
	}
	old, oldHash := e.Value, e.hash
	e.Entry, e.at, s.bytes = in, s.local.Now, s.bytes+grows
	if e.bucket, e.hash = digest.OfEntry(&in); e.scope.present {
		s.digest.Toggle(e.bucket, e.hash^oldHash)
	}
	s.Decrees.obey(&in)
	if o := s.table.Get(in.Scope); o != nil && in.Kind != model.PropertyEntry {
		s.table.Settle(o) // it says how the object moves
	}
	if e.scope.visible {
		s.tell(e, old)
	}
	return true, nil
}

// tell tells the game of an entry's new value.
func (s *Store) tell(e *entry, old []byte) {
	switch by := e.Version.Claim.Peer; {
	case e.Kind == model.FactEntry:
		s.local.Emit(model.Event{Kind: model.Announced, Peer: by, Key: e.Name, Value: slices.Clone(e.Value)})
	case e.Kind == model.TermEntry:
		s.local.Emit(model.Event{Kind: model.RefereeChanged, Peer: by})
	case e.Kind == model.PropertyEntry && !bytes.Equal(old, e.Value):
		event := model.Event{Kind: model.PropertyChanged, Object: e.Scope, Key: e.Name, Value: cloneValue(e.Value), Old: cloneValue(old)}
		if e.Scope.Counter == 0 {
			event.Peer, event.Object = e.Scope.Spawner, model.ObjectID{}
		}
		s.local.Emit(event)
	}
}

// cloneValue copies a property's value. An empty one is a deletion.
func cloneValue(v []byte) []byte { return append([]byte(nil), v...) }

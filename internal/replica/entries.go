package replica

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/batonphys/baton/authority"
)

// The limits on entries.
const (
	MaxKey   = 256
	MaxValue = 16 << 10

	maxEntryBytes = 128 << 20
	entryOverhead = 256
)

// Kinds of entry.
const (
	kindFact byte = iota + 1
)

// Key names an entry.
type Key struct {
	Kind  byte
	Scope authority.ObjectID
	Name  string
}

// entry is a shared value that is not motion. Like a record, it is replaced by
// a higher version, whoever sends that, and repair finds what was missed.
type entry struct {
	Key
	version authority.Version
	value   []byte
	hash    uint64
	bucket  int
}

type entryStore struct {
	byKey map[Key]*entry
	list  []*entry // in order of arrival
	bytes int
}

func (e *entry) size() int { return len(e.Name) + len(e.value) + entryOverhead }

func (e *entry) check() error {
	switch {
	case e.Name == "":
		return fmt.Errorf("%w: the key is empty", ErrInvalid)
	case len(e.Name) > MaxKey:
		return fmt.Errorf("%w: the key has %d bytes, and the most is %d", ErrLimit, len(e.Name), MaxKey)
	case len(e.value) > MaxValue:
		return fmt.Errorf("%w: the value has %d bytes, and the most is %d", ErrLimit, len(e.value), MaxValue)
	}
	return nil
}

// mergeEntry keeps in if it is new or wins, and reports whether it did.
func (r *Replica) mergeEntry(in entry) (bool, error) {
	store := &r.entries
	e, grows := store.byKey[in.Key], in.size()
	if e != nil {
		if cmp.Or(in.version.Compare(e.version), bytes.Compare(in.value, e.value)) <= 0 {
			return false, nil
		}
		grows -= e.size()
	}
	if store.bytes+grows > maxEntryBytes {
		return false, fmt.Errorf("%w: the room's facts and properties take over %d MiB", ErrLimit, maxEntryBytes>>20)
	}
	if e == nil {
		e = new(entry)
		store.byKey[in.Key] = e
		store.list = append(store.list, e)
	}
	name := hashOf(uint64(in.Kind), uint64(in.Scope.Spawner), in.Scope.Counter, hashBytes([]byte(in.Name)))
	in.bucket, in.hash = int(name%buckets), hashOf(name, hashVersion(in.version), hashBytes(in.value))
	r.digest.toggle(in.bucket, e.hash^in.hash, r.now)
	store.bytes += grows
	*e = in
	r.Emit(Event{Kind: Announced, Peer: e.version.Claim.Peer, Key: e.Name, Value: slices.Clone(e.value)})
	return true, nil
}

// publish merges an entry of our own, and sends it if it stands.
func (r *Replica) publish(e entry) error {
	kept, err := r.mergeEntry(e)
	if kept {
		r.post(parcel{kind: msgEntry, key: e.Key})
	}
	return err
}

func (e *entry) append(dst []byte) []byte {
	c, a := e.version.Claim, e.version.Adoption
	dst = appendUvarints(append(dst, e.Kind), uint64(e.Scope.Spawner), e.Scope.Counter)
	dst = appendUvarints(dst, c.Hold, c.Touch, uint64(c.Peer), e.version.Seq, a.Gen, uint64(a.Heir), a.Seq)
	dst = binary.AppendUvarint(binary.AppendVarint(dst, c.At), uint64(len(e.Name)))
	return append(append(dst, e.Name...), e.value...)
}

func readEntry(c *cursor) (e entry) {
	e.Kind, e.Scope = c.u8(), objectID{Spawner: peerID(c.uvarint()), Counter: c.uvarint()}
	v := &e.version
	v.Claim = authority.Claim{Hold: c.uvarint(), Touch: c.uvarint(), Peer: peerID(c.uvarint())}
	v.Seq, v.Adoption = c.uvarint(), authority.Adoption{Gen: c.uvarint(), Heir: peerID(c.uvarint()), Seq: c.uvarint()}
	v.Claim.At = c.varint()
	e.Name = string(c.bytes(c.uvarint()))
	e.value = slices.Clone(c.data)
	return e
}

func (r *Replica) receiveEntry(c *cursor) {
	e := readEntry(c)
	if c.bad || e.Kind != kindFact || e.Scope != (objectID{}) || e.check() != nil || !e.version.Plausible(authority.Version{}) {
		r.counters.Refused++
	} else if _, err := r.mergeEntry(e); err != nil {
		r.counters.Refused++
	}
}

package proto

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/splitmix"
	"github.com/batonphys/baton/internal/model/tombstone"
)

// Buckets is the most sums in an [Ask].
const Buckets = 512

// Message is a reliable message between replicas. It is sent after its kind and a
// tag for its scene.
type Message interface {
	kind() byte
	append(b []byte) []byte
}

type (
	// Ask begins a round of repair. The number of its sums is a power of two.
	Ask struct {
		Round    uint64
		Thorough bool
		Sums     []uint32
	}
	// WantSpec asks for the spec with this hash.
	WantSpec uint64
	// Done ends this round of repair.
	Done uint64
	// Size is roughly how many bytes the sender's room takes to send.
	Size uint32
	// Spec is an object's definition.
	Spec []byte
	// Tombstones are objects that have been despawned.
	Tombstones tombstone.Range
	// Broken are joints that broke. It goes ahead of their tombstones.
	Broken tombstone.Range
	// Despawn is one object's tombstone, with the first of its sender's ticks that lacks it.
	Despawn struct {
		Object model.ObjectID
		Tick   uint64
	}
	// Entry is a fact, a property or the like.
	Entry model.Entry
)

const (
	kindAsk byte = iota + 1
	kindWantSpec
	kindDone
	kindSpec
	kindTombstones
	kindEntry
	kindImpulses
	kindSize
	kindDespawn
	kindBroken
	kindRelay
	kindHide
	kindBequest
	kindDeclared
	kindWanted
	kindFetch
	kindFetched
	// From here on, a message counts in any scene.
	kindPresence
	kindMeet
	kindConfirm
	kindHearing
)

func (Ask) kind() byte        { return kindAsk }
func (WantSpec) kind() byte   { return kindWantSpec }
func (Done) kind() byte       { return kindDone }
func (Size) kind() byte       { return kindSize }
func (Spec) kind() byte       { return kindSpec }
func (Tombstones) kind() byte { return kindTombstones }
func (Despawn) kind() byte    { return kindDespawn }
func (Broken) kind() byte     { return kindBroken }
func (Entry) kind() byte      { return kindEntry }

func (m WantSpec) append(b []byte) []byte { return binary.LittleEndian.AppendUint64(b, uint64(m)) }
func (m Done) append(b []byte) []byte     { return binary.AppendUvarint(b, uint64(m)) }
func (m Size) append(b []byte) []byte     { return binary.LittleEndian.AppendUint32(b, uint32(m)) }
func (m Broken) append(b []byte) []byte   { return Tombstones(m).append(b) }
func (m Spec) append(b []byte) []byte     { return append(b, m...) }

func (m Ask) append(b []byte) []byte {
	return appendSums(append(binary.AppendUvarint(b, m.Round), flagIf(m.Thorough, byte(1))), m.Sums)
}

func appendSums(b []byte, sums []uint32) []byte {
	for _, sum := range sums {
		b = binary.LittleEndian.AppendUint32(b, sum)
	}
	return b
}

// sums reads the rest, which must be a power of two of them, up to Buckets.
func (c *cursor) sums() (sums []uint32) {
	n := len(c.data) / 4
	for range min(n, Buckets) {
		sums = append(sums, c.u32())
	}
	c.bad = c.bad || n > Buckets || bits.OnesCount(uint(n)) != 1
	return sums
}

func (m Tombstones) append(b []byte) []byte {
	return appendUvarints(binary.LittleEndian.AppendUint64(b, uint64(m.Spawner)), m.First, m.Last-m.First)
}

func (m Despawn) append(b []byte) []byte {
	return binary.AppendUvarint(appendObject(b, m.Object), m.Tick)
}

func (m Entry) append(b []byte) []byte {
	c, a := m.Version.Claim, m.Version.Adoption
	b = appendUvarints(appendObject(append(b, m.Kind), m.Scope), c.Hold, c.Touch, uint64(c.Peer), m.Version.Seq, a.Gen, uint64(a.Heir), a.Seq)
	b = binary.AppendUvarint(binary.AppendVarint(b, c.At), uint64(len(m.Name)))
	return append(append(b, m.Name...), m.Value...)
}

// tag is a short name for a scene: zero for the first.
func tag(s model.SceneID) uint64 {
	if s == (model.SceneID{}) {
		return 0
	}
	return splitmix.Hash(s.Count, uint64(s.By))>>36 | 1
}

// AppendMessage appends a message of a scene.
func AppendMessage(b []byte, m Message, scene model.SceneID, _ model.Protocol) []byte {
	return m.append(binary.AppendUvarint(append(b, m.kind()), tag(scene)))
}

// ParseMessage returns a message that shares no bytes with b, or nil if it is of
// another scene.
func ParseMessage(b []byte, scene model.SceneID, v model.Protocol) (Message, error) {
	c := cursor{data: b}
	kind := c.u8()
	if c.uvarint() != tag(scene) && (kind < kindPresence || kind > kindHearing) {
		return nil, nil
	}
	return c.message(kind, v)
}

func (c *cursor) message(kind byte, v model.Protocol) (Message, error) {
	switch kind {
	case kindAsk:
		m := Ask{Round: c.uvarint(), Thorough: c.u8() == 1, Sums: c.sums()}
		return m, c.done(m.Round != 0)
	case kindWantSpec:
		return WantSpec(c.u64()), c.done(true)
	case kindDone:
		return Done(c.uvarint()), c.done(true)
	case kindSize:
		m := Size(c.u32())
		return m, c.done(m <= math.MaxInt32 && v.Allows(model.Sizes))
	case kindSpec:
		return Spec(slices.Clone(c.data)), c.done(len(c.data) >= model.PolicySize)
	case kindTombstones, kindBroken:
		m := Tombstones{Spawner: model.ID(c.u64()), First: c.uvarint()}
		if m.Last = m.First + c.uvarint(); kind == kindBroken {
			return Broken(m), c.done(m.Last >= m.First && v.Allows(model.Mechanisms))
		}
		return m, c.done(m.Last >= m.First)
	case kindEntry:
		e := model.Entry{Key: model.Key{Kind: c.u8(), Scope: c.object()}}
		known := e.Kind != model.FingersEntry || v.Allows(model.Skeletons)
		v := &e.Version
		v.Claim = authority.Claim{Hold: c.uvarint(), Touch: c.uvarint(), Peer: model.ID(c.uvarint())}
		v.Seq, v.Adoption = c.uvarint(), authority.Adoption{Gen: c.uvarint(), Heir: model.ID(c.uvarint()), Seq: c.uvarint()}
		v.Claim.At, e.Name = c.varint(), string(c.bytes(c.uvarint()))
		e.Value = slices.Clone(c.data)
		return Entry(e), c.done(e.Check() == nil && known)
	case kindHearing:
		return c.hearing(), c.done(v.Allows(model.Voice))
	case kindDespawn:
		m := Despawn{Object: c.object(), Tick: c.uvarint()}
		return m, c.done(v.Allows(model.Together) && m.Tick <= MaxTick)
	case kindImpulses:
		m := parseImpulses(c)
		return m, c.done(v.Allows(model.Together))
	}
	m := c.hubMessage(kind, v)
	return m, c.done(m != nil && v.Allows(model.Hubs))
}

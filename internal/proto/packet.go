package proto

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/batonphys/baton/internal/model"
)

// Kind is the low two bits of a packet's first byte. The rest are flags.
type Kind byte

// The kinds of packet.
const (
	KindHello Kind = iota + 1
	KindData
	KindForward
)

// KindOf returns the kind of a packet that is not empty.
func KindOf(packet []byte) Kind { return Kind(packet[0] & 3) }

// Progress is how far the sender of a hello or of data has got with the room.
type Progress struct{ Ready, HasRoom, Partial bool }

const flagReady, flagHasRoom, flagPartial byte = 1 << 2, 1 << 6, 1 << 7

func (p Progress) first(k Kind) byte {
	return byte(k) | flagIf(p.Ready, flagReady) | flagIf(p.HasRoom, flagHasRoom) | flagIf(p.Partial, flagPartial)
}

func progressIn(first byte) Progress {
	return Progress{first&flagReady != 0, first&flagHasRoom != 0, first&flagPartial != 0}
}

// ChecksumSize is what Seal adds.
const ChecksumSize = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Seal appends the checksum of packet[start:].
func Seal(packet []byte, start int, seed uint32) []byte {
	return binary.LittleEndian.AppendUint32(packet, crc32.Update(seed, castagnoli, packet[start:]))
}

// Unseal returns a packet without its checksum, or nil if that is wrong.
func Unseal(packet []byte, seed uint32) []byte {
	n := len(packet) - ChecksumSize
	if n < 1 || crc32.Update(seed, castagnoli, packet[:n]) != binary.LittleEndian.Uint32(packet[n:]) {
		return nil
	}
	return packet[:n]
}

// Forward goes in front of a packet that travels by way of other peers. It is the
// same in every version, but that version 1 has no watchers.
type Forward struct {
	Hops     byte // that are left, up to MaxHops
	From, To model.ID
	// Watcher says that From is one, for a receiver whose transport does not list it.
	Watcher bool
}

const flagWatcher byte = 1 << 7

// MaxHops is how far a packet may be forwarded.
const MaxHops = 15

// Append appends the header.
func (f Forward) Append(b []byte) []byte {
	b = binary.LittleEndian.AppendUint64(append(b, byte(KindForward)|f.Hops<<2|flagIf(f.Watcher, flagWatcher)), uint64(f.From))
	return binary.LittleEndian.AppendUint64(b, uint64(f.To))
}

// Parse reads the header, and returns the packet inside.
func (f *Forward) Parse(b []byte) (inner []byte, err error) {
	c := cursor{data: b}
	first := c.u8()
	*f = Forward{Hops: first &^ flagWatcher >> 2, Watcher: first&flagWatcher != 0, From: model.ID(c.u64()), To: model.ID(c.u64())}
	return c.data, c.done(len(c.data) > 0)
}

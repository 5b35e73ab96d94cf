package replica

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// The low two bits of a packet's first byte are its kind. The rest are flags.
const (
	kindHello   byte = 1
	kindData    byte = 2
	kindForward byte = 3
	kindMask    byte = 3

	flagReady   byte = 1 << 2
	flagHasRoom byte = 1 << 6 // it has been ready, or has loaded a save
	flagStatus  byte = 1 << 3 // in data
	// These are in a hello.
	flagGoodbye   byte = 1 << 3
	flagSpectator byte = 1 << 4
	flagKicked    byte = 1 << 5 // the receiver is

	checksumSize = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// seal appends the checksum of packet[start:].
func seal(packet []byte, start int, seed uint32) []byte {
	return binary.LittleEndian.AppendUint32(packet, crc32.Update(seed, castagnoli, packet[start:]))
}

// unseal returns a packet without its checksum, if that is right.
func unseal(packet []byte, seed uint32) (body []byte, ok bool) {
	n := len(packet) - checksumSize
	if n < 1 || crc32.Update(seed, castagnoli, packet[:n]) != binary.LittleEndian.Uint32(packet[n:]) {
		return nil, false
	}
	return packet[:n], true
}

// dataSeed ties a data packet to what is not spelt out in it: who sent it to
// whom, on which life of their link, at which whole tick, and in which scene.
func (r *Replica) dataSeed(from, to peerID, fromBirth, toBirth, tick uint64) uint32 {
	return uint32(hashOf(uint64(from), uint64(to), fromBirth, toBirth, tick, r.scene.Count, uint64(r.scene.By)))
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func hashOf(words ...uint64) uint64 {
	var h uint64
	for _, w := range words {
		h = mix(h + w + 0x9e3779b97f4a7c15)
	}
	return h
}

// cursor reads little-endian fields. Past the end it reads zeros and sets bad.
type cursor struct {
	data []byte
	bad  bool
}

func (c *cursor) fixed(n int) (v uint64) {
	for i, b := range c.bytes(uint64(n)) {
		v |= uint64(b) << (8 * i)
	}
	return v
}

func (c *cursor) bytes(n uint64) []byte {
	if n > uint64(len(c.data)) {
		c.data, c.bad = nil, true
		return nil
	}
	b := c.data[:n]
	c.data = c.data[n:]
	return b
}

func (c *cursor) u8() byte     { return byte(c.fixed(1)) }
func (c *cursor) u32() uint32  { return uint32(c.fixed(4)) }
func (c *cursor) u64() uint64  { return c.fixed(8) }
func (c *cursor) f32() float32 { return math.Float32frombits(c.u32()) }

func (c *cursor) uvarint() uint64 {
	v, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.data, c.bad = nil, true
		return 0
	}
	c.data = c.data[n:]
	return v
}

func (c *cursor) varint() int64 {
	v := c.uvarint()
	return int64(v>>1) ^ -int64(v&1)
}

func appendFloats(dst []byte, values ...float32) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(v))
	}
	return dst
}

func appendUvarints(dst []byte, values ...uint64) []byte {
	for _, v := range values {
		dst = binary.AppendUvarint(dst, v)
	}
	return dst
}

package predict

import (
	"encoding/binary"
	"fmt"

	"github.com/batonphys/baton/peer"
)

// Every message is the sender's fingerprint and a term, and then:
//
//	inputs  the first one's number; runs of (count, actions, size, data)
//	state   tick, last input applied, inputs waiting, surplus; a checkpoint's data
//	stand   nothing
//	vote    the term and tick of the voter's checkpoint; its data
//
// Numbers are uvarints. Topics are short because one rides in every packet.
const (
	protocolVersion = 1

	topicPrefix = "@p/"
	topicInputs = topicPrefix + "i"
	topicState  = topicPrefix + "s"
	topicStand  = topicPrefix + "c"
	topicVote   = topicPrefix + "v"

	// maxNumber keeps sums from wrapping.
	maxNumber = 1 << 48
)

// cursor reads a message. After a fault it gives zeros, and stays bad.
type cursor struct {
	data []byte
	bad  bool
}

func (c *cursor) number() uint64 {
	v, n := binary.Uvarint(c.data)
	if c.bad = c.bad || n <= 0 || v >= maxNumber; c.bad {
		return 0
	}
	c.data = c.data[n:]
	return v
}

func (c *cursor) bytes(n uint64) (b []byte) {
	if c.bad = c.bad || n > uint64(len(c.data)); !c.bad {
		b, c.data = c.data[:n], c.data[n:]
	}
	return b
}

// fixed reads a little-endian number of up to eight bytes.
func (c *cursor) fixed(size uint64) uint64 {
	var b [8]byte
	copy(b[:], c.bytes(size))
	return binary.LittleEndian.Uint64(b[:])
}

func appendNumbers(dst []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, n)
	}
	return dst
}

// begin starts a message in m.packet.
func (m *Match) begin(term uint64, numbers ...uint64) {
	m.packet = appendNumbers(binary.AppendUvarint(binary.LittleEndian.AppendUint32(m.packet[:0], m.fingerprint), term), numbers...)
}

// send sends m.packet. Whatever cannot be queued is soon said again.
func (m *Match) send(to peer.ID, topic string) {
	unreliable := topic == topicInputs || topic == topicState
	_ = m.room.Send(peer.Message{To: to, Topic: topic, Data: m.packet, Unreliable: unreliable})
}

func (m *Match) receive() {
	m.messages = m.inbox.Messages(m.messages[:0])
	fresh := false
	for i := range m.messages {
		from, c := m.messages[i].From, cursor{data: m.messages[i].Data}
		fingerprint, term := c.fixed(4), c.number()
		switch topic := m.messages[i].Topic; {
		case c.bad || !m.here(from) || !m.votes(from):
		case uint32(fingerprint) != m.fingerprint:
			m.reportProblem(from, fmt.Errorf("%w: %v has another predict version, Game, tick rate or Cooldowns", peer.ErrIncompatible, from))
		case topic == topicInputs && term == m.term && m.referee == m.self:
			m.takeInputs(from, &c)
		case topic == topicState && term == m.term && from == m.referee:
			fresh = m.takeState(&c) || fresh
		case topic == topicStand:
			m.takeCandidacy(from, term)
		case topic == topicVote:
			m.takeVote(from, term, &c)
		}
		if c.bad {
			m.stats.Damaged++
		}
	}
	if fresh {
		m.rewind()
	}
}

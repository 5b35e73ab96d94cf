package link

import (
	"errors"
	"fmt"
	"time"
)

// Channel is a queue of messages. No channel holds up another.
type Channel uint8

// Control, Data and Game are each reliable and ordered, and are served in that
// order of priority. A Loose message arrives at most once, in any order.
const (
	Control Channel = iota
	Data
	Game
	Loose

	channels = 4
)

const (
	// MaxMessage is the most bytes in one message.
	MaxMessage = 257 << 10
	// maxQueue is the most bytes that one channel keeps for sending.
	maxQueue = 1<<20 + 8<<10
	// maxPrefix is the most bytes that a message's length takes.
	maxPrefix = 3
	// maxSentFrames is the most frames of reliable channels in one packet.
	maxSentFrames = 6
	// maxPassed is how many packets in a row can leave a waiting channel out.
	maxPassed = 5
)

var (
	// ErrFull means that the peer is not taking messages as fast as they are sent.
	ErrFull = errors.New("the message queue is full")
	// ErrTooLarge marks a message of over MaxMessage bytes.
	ErrTooLarge = errors.New("message too large")
)

// sentFrame is a reliable frame that a packet carried. A length of 0 is credit.
type sentFrame struct {
	offset  uint64
	length  uint16
	channel Channel
}

// messages shares each packet among the channels.
type messages struct {
	out      [Loose]sender
	in       [Loose]receiver
	looseOut looseSender
	looseIn  looseReceiver
	passed   [channels]int
	fresh    bool // a message with nothing ahead of it awaits its first packet
}

func newMessages() (m messages) {
	for c := range Loose {
		m.out[c].credit, m.in[c].granted = receiveWindow, receiveWindow
	}
	return m
}

// Send queues a copy of message.
func (l *Link) Send(c Channel, message []byte) error {
	m := &l.messages
	switch {
	case c >= channels:
		return fmt.Errorf("there is no channel %d", c)
	case len(message) > MaxMessage:
		return fmt.Errorf("%w: %d bytes is over the limit of %d", ErrTooLarge, len(message), MaxMessage)
	case m.kept(c)+maxPrefix+len(message) > maxQueue:
		return ErrFull
	}
	first := m.waiting(c) == 0
	if c == Loose {
		m.looseOut.queue.push(message)
	} else {
		m.out[c].queue.push(message)
	}
	m.fresh = m.fresh || first && m.waiting(c) > 0
	return nil
}

// Room returns the size of the largest message that Send would take now.
func (l *Link) Room(c Channel) int {
	if c >= channels {
		return 0
	}
	return min(max(maxQueue-maxPrefix-l.messages.kept(c), 0), MaxMessage)
}

// Queued returns how many bytes are not yet acknowledged or, for Loose, not yet
// sent. A message counts up to 3 bytes more than its size.
func (l *Link) Queued(c Channel) int {
	switch {
	case c < Loose:
		return l.messages.out[c].unacknowledged()
	case c == Loose:
		return l.messages.kept(c)
	}
	return 0
}

// kept returns how many bytes a channel holds, which includes what has arrived behind a gap.
func (m *messages) kept(c Channel) int {
	if c == Loose {
		return len(m.looseOut.queue.bytes())
	}
	return len(m.out[c].queue.bytes())
}

// Receive returns the next message, which is valid until the next Receive on
// that channel. A reliable channel that is not read holds its sender back.
func (l *Link) Receive(c Channel) (message []byte, ok bool) {
	switch {
	case c < Loose:
		return l.messages.in[c].next()
	case c == Loose:
		return l.messages.looseIn.queue.pop()
	}
	return nil, false
}

// waiting returns how many bytes a channel could send now.
func (m *messages) waiting(c Channel) int {
	if c == Loose {
		return len(m.looseOut.queue.bytes()) - m.looseOut.offset
	}
	return m.out[c].waiting()
}

func (m *messages) backlog() (bytes int) {
	for c := range Channel(channels) {
		bytes += m.waiting(c)
	}
	return bytes
}

func (m *messages) repeatDue(now, every time.Duration) bool {
	for c := range m.out {
		if m.out[c].repeatDue(now, every) {
			return true
		}
	}
	return false
}

func (m *messages) repeat(now, every time.Duration) {
	for c := range m.out {
		if s := &m.out[c]; s.repeatDue(now, every) {
			s.lost(span{s.acked.prefix(), s.next})
		}
	}
}

// write appends the frames that there is room for, and notes them in r.
func (m *messages) write(w *framer, now time.Duration, looseFirst bool, r *record) {
	room := w.room()
	m.fresh = false
	for c := range Loose {
		if credit, ok := m.in[c].creditDue(); ok && w.fits(credit) >= 0 {
			w.put(kindCredit, c, nil, credit)
			r.carry(sentFrame{offset: credit, channel: c})
		}
	}

	var waiting [channels]int
	starved := Control
	for c := range Channel(channels) {
		if waiting[c] = m.waiting(c); waiting[c] == 0 {
			m.passed[c] = 0
		} else if m.passed[c]++; m.passed[c] > m.passed[starved] {
			starved = c
		}
	}
	serve := func(c Channel) {
		before := len(w.out)
		if c == Loose {
			m.looseOut.write(w)
		} else {
			m.out[c].write(w, c, now, r)
		}
		if waiting[c] = 0; len(w.out) > before {
			m.passed[c] = 0
		}
	}
	if looseFirst {
		serve(Loose)
	}
	// A few bytes go ahead of bulk, which hardly notices.
	for c := range Channel(channels) {
		if waiting[c] > 0 && waiting[c] <= room/4 {
			serve(c)
		}
	}
	if waiting[starved] > 0 && m.passed[starved] > maxPassed {
		serve(starved)
	}
	for c := range Channel(channels) {
		if waiting[c] > 0 {
			serve(c)
		}
	}
}

func (r *record) carry(c sentFrame) {
	r.frames[r.count] = c
	r.count++
}

func (m *messages) arrived(frames []sentFrame) {
	for _, c := range frames {
		if c.length == 0 {
			m.in[c.channel].granted = max(m.in[c.channel].granted, c.offset)
		} else {
			m.out[c.channel].arrived(span{c.offset, c.offset + uint64(c.length)})
		}
	}
}

func (m *messages) lost(frames []sentFrame) {
	for _, c := range frames {
		m.out[c.channel].lost(span{c.offset, c.offset + uint64(c.length)})
	}
}

// check refuses frames that could not be kept, since to accept a packet is to
// promise that its reliable bytes will be delivered.
func (m *messages) check(frames []frame) error {
	for i := range frames {
		if f := &frames[i]; f.kind == kindBytes {
			if err := m.in[f.channel].check(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *messages) take(f *frame) {
	switch f.kind {
	case kindBytes:
		m.in[f.channel].take(f)
	case kindCredit:
		m.out[f.channel].credit = max(m.out[f.channel].credit, f.offset)
	default:
		m.looseIn.take(f)
	}
}

package link

import (
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	// MaxPacket is the most bytes in one packet.
	MaxPacket = 1100
	// Overhead is what a packet costs on the wire beyond its own bytes: 69 for
	// SCTP and DTLS, 28 for UDP and IP, and half of a 93-byte SACK.
	Overhead = 144
	// DefaultBudget is a new link's budget, in bits a second.
	DefaultBudget = 256_000
)

var (
	// ErrStale marks a packet that came before, or is too old to acknowledge.
	ErrStale = errors.New("duplicate or outdated packet")
	// ErrMalformed marks a packet that no honest peer could have sent.
	ErrMalformed = errors.New("malformed packet")
)

// Link is one end of a link. Both ends must start together: a new Link cannot
// talk to an old one.
type Link struct {
	// Unheard says that the peer's packets are recorded ones, which answer other
	// packets than ours. Each then counts as acknowledging all that we have sent.
	Unheard bool
	// Pulse may be changed before any call of Due.
	Pulse Pulse

	sent     history
	received window
	rtt      roundTrip
	path     congestion
	pacer    pacer
	prompt   prompt
	messages messages
	live     live

	building record // the packet between Begin and Sent
	opened   opened // the packet between Open and Accept
	outcomes []Outcome

	// answered is when the peer last gave reason to think that it hears us.
	answered time.Duration
	// lulled says that it did so in a lull, when the next answer is slow to come.
	lulled bool
	// trusted is the first packet whose timing says anything about the path.
	// Those before it waited out an outage or a freeze.
	trusted uint64

	loss            float64
	out, in         meter
	lost, delivered uint64
	settled         uint64
}

// opened is a parsed packet. Its frames point into the caller's bytes.
type opened struct {
	header
	frames []frame
	size   int
	valid  bool
}

// New returns a link with the default budget.
func New() *Link {
	l := &Link{sent: newHistory(), path: newCongestion(), messages: newMessages()}
	l.SetBudget(DefaultBudget)
	return l
}

// Begin starts a packet of at most limit bytes, appending the header and then
// messages to dst. If the caller has something to send, they leave it half of the
// room that live ones do. The caller appends its own bytes and then calls [Link.Sent]. Packets are
// numbered from 1. The header goes out whatever the limit; it fits well within
// any that [Link.Due] gives.
func (l *Link) Begin(dst []byte, now time.Duration, limit int, need Need) (out []byte, seq uint64) {
	h := header{seq: l.sent.next, eager: need >= Motion || l.Pulse == Probe}
	h.long = h.seq-l.sent.acked > seqReach/2 || l.silent(now)
	l.received.report(&h, now)
	l.building = record{seq: h.seq, at: now, ack: h.ack, ackBits: h.ackBits}

	start := len(dst)
	out = h.append(dst)
	bare, end := len(out), start+min(limit, MaxPacket)
	w := framer{out: out, end: end - liveReserve, lastTag: -1}
	l.live.write(&w)
	room := end - len(w.out)
	if need < Motion {
		room -= min(idleReserve, room/4)
	} else {
		room = max(room/2, min(l.prompt.granted, room))
	}
	w.end = len(w.out) + room
	l.messages.repeat(now, l.repeatEvery(now))
	l.messages.write(&w, now, l.prompt.granted > 0, &l.building)
	out, l.prompt.granted = w.out, 0
	if len(out) > bare {
		out[start] |= flagFrames
	}
	if l.building.count > 0 {
		out[start] |= flagEager
	}
	l.building.eager = out[start]&flagEager != 0
	return out, h.seq
}

// idleReserve is what messages leave to a caller that has no motion to send.
const idleReserve = 32

// Sent finishes the packet that Begin started. size is all that was handed to
// the transport.
func (l *Link) Sent(now time.Duration, size int) {
	r := &l.building
	if r.seq != l.sent.next {
		return
	}
	if r.seq == 1 {
		l.answered = now
	}
	r.size = int32(size + Overhead)
	l.out.add(now, size)
	r.total, r.surcharge = l.out.wire(), l.pacer.extra.total
	r.flight = int32(min(l.flight(), math.MaxInt32))
	if old := l.sent.evicts(now); old != nil {
		l.lose(old)
	}
	l.sent.add(r)
	l.received.reported(now)
	l.pacer.spend(now, size+Overhead)
}

// Open parses a packet and returns its number and the caller's part of it.
// Nothing changes until [Link.Accept], and packet must stay as it is till then.
func (l *Link) Open(packet []byte) (seq uint64, rest []byte, err error) {
	o := &l.opened
	o.valid, o.frames, o.size = false, o.frames[:0], len(packet)
	if len(packet) > MaxPacket {
		return 0, nil, fmt.Errorf("%w: %d bytes is over the limit of %d", ErrMalformed, len(packet), MaxPacket)
	}
	sent := l.sent.next - 1
	if l.Unheard {
		sent = maxSeq
	}
	if rest, err = o.parse(packet, l.received.newest, sent); err != nil {
		return 0, nil, err
	}
	if !l.received.fresh(o.seq) {
		return 0, nil, ErrStale
	}
	if o.framed {
		if o.frames, rest, err = parseFrames(o.frames, rest); err != nil {
			return 0, nil, err
		}
		if err = l.messages.check(o.frames); err != nil {
			return 0, nil, err
		}
	}
	o.valid = true
	return o.seq, rest, nil
}

// Accept takes the packet that Open just parsed: it will be acknowledged, its
// acknowledgements count, and its messages can be received.
func (l *Link) Accept(now time.Duration) {
	o := &l.opened
	if !o.valid {
		return
	}
	o.valid = false
	if l.received.newest != 0 && now-l.received.newestAt > outage {
		// Word after a silence most likely means that both ways work again.
		// Waiting for proof would cost another round trip at 10 Hz.
		l.resume(now)
		l.received.urgent = true
	}
	l.received.add(o.seq, now, o.eager)
	l.in.add(now, o.size)
	for i := range o.frames {
		if f := &o.frames[i]; f.kind == kindLive {
			l.live.take(f.data)
		} else {
			l.messages.take(f)
		}
	}
	if l.Unheard {
		o.ack, o.ackBits, o.delay = l.sent.next-1, 1<<64-1, delayUnknown
		for c := range Loose {
			l.messages.out[c].credit = maxSeq
		}
	}
	if o.ack != 0 {
		l.acknowledge(now, &o.header)
	}
}

// flight returns the wire bytes sent since the newest packet that was acknowledged.
func (l *Link) flight() uint64 { return l.out.wire() - l.sent.covered }

// outage is how long a gap must be before it is more than a run of losses.
const outage = 750 * time.Millisecond

// silent reports whether the peer has stopped acknowledging.
func (l *Link) silent(now time.Duration) bool {
	wait := outage + l.rtt.estimate()
	if l.lulled {
		wait += 2 * (LullBeat - heartbeat)
	}
	return l.sent.next > 1 && now-l.answered > wait
}

// resume forgets what was measured across an outage, which would otherwise
// look like a long queue and heavy loss.
func (l *Link) resume(now time.Duration) {
	l.answered, l.trusted = now, l.sent.next
	l.path.interrupt()
	l.pacer.extra.owed, l.pacer.extra.tightUntil = 0, now
}

// repeatEvery is how often a little unacknowledged data is sent again without
// waiting to learn its fate, or 0 if the link loses too little for that to pay.
func (l *Link) repeatEvery(now time.Duration) time.Duration {
	switch {
	case l.loss < 0.01 || l.silent(now):
		return 0
	case l.loss < 0.15:
		return 50 * time.Millisecond
	}
	return 20 * time.Millisecond
}

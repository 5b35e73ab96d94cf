package peer

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/batonphys/baton/internal/model/splitmix"
	"github.com/batonphys/baton/internal/net/mesh"
)

const (
	// maxLag bounds Delay and Jitter together.
	maxLag = time.Second
	// maxLagged is the most packets that are held back, each way. A full mesh sends
	// about 2,000 in a second.
	maxLagged = 8192
)

// Lag makes a peer's own links worse, to try a game on a bad network. It acts on what
// the peer sends and again on what it receives, so a round trip grows by twice the
// Delay. The zero value adds nothing.
type Lag struct {
	// Delay is how long each packet is held back, to the nearest tick.
	Delay time.Duration
	// Jitter adds or takes away up to this much, for each packet on its own, so that
	// packets overtake each other. With Delay, it may come to a second.
	Jitter time.Duration
	// Loss is the share of packets lost, from 0 to 1.
	Loss float32
}

// SetLag adds delay and loss to all our links from now on, over any transport, in place
// of what was set before. Packets that are held back keep their times. The signaling
// server is reached as before.
func (r *Room) SetLag(lag Lag) error {
	switch {
	case r.core.Local.Closed:
		return ErrClosed
	case min(lag.Delay, lag.Jitter) < 0 || lag.Delay > maxLag-lag.Jitter:
		return fmt.Errorf("%w: a delay of %v and a jitter of %v; neither may be negative, and together they may come to %v", ErrInvalid, lag.Delay, lag.Jitter, maxLag)
	case !(lag.Loss >= 0 && lag.Loss <= 1):
		return fmt.Errorf("%w: a loss of %v; use a share from 0 to 1, such as 0.05", ErrInvalid, lag.Loss)
	}
	r.core.lagged.lag = lag
	return nil
}

// lagged is a transport with a Lag. It lies under a recorder, which so sees packets
// when the room does, and a playback needs to know nothing of it.
type lagged struct {
	Transport
	lag         Lag
	period, now time.Duration
	in, out     delayLine
	draws       uint64
	scratch     [MaxPacket]byte
}

// advance begins a tick: it sends what is due, and holds back what has arrived.
func (l *lagged) advance(now time.Duration) {
	gap := now - l.now
	l.now = now
	l.sendUntil(now)
	if l.lag == (Lag{}) {
		return
	}
	// On average, a packet came half way between two ticks. What has waited out a
	// freeze must come in this tick, in which the room knows it to be stale.
	arrived := now - gap/2
	if gap > mesh.MissingAfter {
		arrived = now - maxLag
	}
	for range maxLagged - len(l.in) {
		from, n, ok := l.Transport.Receive(l.scratch[:])
		if !ok {
			break
		}
		if n < 0 || n > len(l.scratch) {
			n = 0 // which counts as damaged too
		}
		l.hold(&l.in, from, l.scratch[:n], arrived)
	}
}

func (l *lagged) sendUntil(now time.Duration) {
	for p, ok := l.out.take(now); ok; p, ok = l.out.take(now) {
		_ = l.Transport.Send(p.peer, p.data) // a refusal shows as loss
	}
}

// hold loses a packet, or puts it on a line.
func (l *lagged) hold(line *delayLine, peer ID, packet []byte, since time.Duration) {
	if l.chance() >= float64(l.lag.Loss) {
		jitter := time.Duration((2*l.chance() - 1) * float64(l.lag.Jitter))
		line.put(heldPacket{since + l.lag.Delay + jitter, peer, bytes.Clone(packet)})
	}
}

// chance returns a number from 0 to under 1. Our id is its seed, so a simulation repeats.
func (l *lagged) chance() float64 {
	l.draws++
	return float64(splitmix.Hash(uint64(l.Self()), l.draws)>>11) / (1 << 53)
}

func (l *lagged) Send(to ID, packet []byte) error {
	switch {
	case l.lag == (Lag{}):
		return l.Transport.Send(to, packet)
	case len(l.out) == maxLagged:
		return ErrQueueFull
	}
	l.hold(&l.out, to, packet, l.now-l.period/2) // so that it leaves at the nearest tick
	return nil
}

func (l *lagged) Receive(buf []byte) (from ID, n int, ok bool) {
	if p, ok := l.in.take(l.now); ok {
		return p.peer, copy(buf, p.data), true
	}
	if l.lag == (Lag{}) {
		return l.Transport.Receive(buf)
	}
	return 0, 0, false
}

// Members has costs estimated while there is lag. The transport's own count then
// leaves out what we lose, and comes late.
func (l *lagged) Members(dst []Member) []Member {
	from := len(dst)
	if dst = l.Transport.Members(dst); l.lag != (Lag{}) || len(l.out) > 0 {
		for i := range dst[from:] {
			dst[from+i].WireBytes = 0
		}
	}
	return dst
}

// Close sends what is held back at once, since no tick will follow.
func (l *lagged) Close() error {
	l.sendUntil(l.now + maxLag)
	return l.Transport.Close()
}

type heldPacket struct {
	due  time.Duration
	peer ID
	data []byte
}

// delayLine has packets in the order in which they are due.
type delayLine []heldPacket

func (d *delayLine) put(p heldPacket) {
	*d = slices.Insert(*d, sort.Search(len(*d), func(i int) bool { return (*d)[i].due > p.due }), p)
}

func (d *delayLine) take(now time.Duration) (p heldPacket, ok bool) {
	if len(*d) == 0 || (*d)[0].due > now {
		return p, false
	}
	p, (*d)[0], *d = (*d)[0], heldPacket{}, (*d)[1:]
	return p, true
}

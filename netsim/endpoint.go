package netsim

import (
	"fmt"
	"time"

	"github.com/batonphys/baton/peer"
)

// crashNoticed is how long a crashed endpoint stays on the roster, as it would
// until a signaling server gave up on it.
const crashNoticed = 5 * time.Second

// Endpoint is one run of one player on a [Network].
type Endpoint struct {
	network     *Network
	host        *host
	member      peer.Member
	inbox       inbox
	closed      bool
	listedUntil time.Duration
}

var _ peer.Transport = (*Endpoint)(nil)

// Join adds a player, with a new id. An endpoint that is still running under
// that name crashes.
func (n *Network) Join(name string) *Endpoint {
	h := n.host(name)
	for _, old := range n.roster {
		if old.host == h {
			old.Crash()
		}
	}
	h.joins++
	id := peer.ID(max(1, n.derive("id %q %d", name, h.joins)))
	e := &Endpoint{network: n, host: h, member: peer.Member{ID: id, Name: name, Route: peer.Direct}}
	n.roster = append(n.roster, e)
	return e
}

// JoinAsReferee is [Network.Join] for a player whom the roster calls a referee.
func (n *Network) JoinAsReferee(name string) *Endpoint {
	e := n.Join(name)
	e.member.Referee = true
	return e
}

// JoinAs is [Network.Join] for a member's Name, with its role: Referee, Watcher, NoKick, or
// Hub for an endpoint that package hub is to run on. Its ID and Route are ignored.
func (n *Network) JoinAs(m peer.Member) *Endpoint {
	e := n.Join(m.Name)
	m.ID, m.Route = e.member.ID, e.member.Route
	e.member = m
	return e
}

// Name returns the name under which the endpoint joined.
func (e *Endpoint) Name() string { return e.host.name }

// Self returns the endpoint's id.
func (e *Endpoint) Self() peer.ID { return e.member.ID }

// Members appends the roster, which cuts and partitions do not change.
func (e *Endpoint) Members(dst []peer.Member) []peer.Member {
	for _, other := range e.network.roster {
		dst = append(dst, other.member)
	}
	return dst
}

// Send puts a copy of the packet on its way. As on a real network, a packet
// that is lost, or sent to a peer that has gone, gives no error.
func (e *Endpoint) Send(to peer.ID, packet []byte) error {
	if e.closed {
		return fmt.Errorf("netsim: %s: %w", e.Name(), peer.ErrClosed)
	}
	if err := checkSize(packet); err != nil {
		return err
	}
	for _, other := range e.network.roster {
		if other.member.ID == to {
			e.send(other, packet)
			break
		}
	}
	return nil
}

func (e *Endpoint) send(to *Endpoint, packet []byte) {
	n := e.network
	p := n.path(e.host, to.host)
	p.traffic.Packets++
	p.traffic.Bytes += len(packet) + Overhead

	b := n.copyOf(packet)
	var leaves time.Duration
	ok := n.tap == nil || n.tap(Packet{From: e, To: to, Data: b})
	if ok {
		leaves, ok = p.depart(n.elapsed, len(packet)+Overhead)
	}
	if !ok {
		p.traffic.Lost++
		n.recycle(b)
		return
	}
	if p.duplicates() {
		to.post(e.member.ID, leaves+p.flight(), n.copyOf(b))
	}
	to.post(e.member.ID, leaves+p.flight(), b)
}

// Receive copies the next packet that has arrived into buf, which should hold
// [peer.MaxPacket] bytes.
func (e *Endpoint) Receive(buf []byte) (from peer.ID, n int, ok bool) {
	if len(e.inbox) == 0 || e.inbox[0].arrives > e.network.elapsed {
		return 0, 0, false
	}
	l := e.inbox.pop()
	n = copy(buf, l.buffer)
	e.network.recycle(l.buffer)
	return l.from, n, true
}

// Close leaves the room. What was sent still arrives, and the roster follows
// after two delays, as if by way of a signaling server.
func (e *Endpoint) Close() error {
	e.stop(2 * e.network.conditions.Delay)
	return nil
}

// Crash silences the endpoint for good. It stays on the roster for 5 s.
func (e *Endpoint) Crash() { e.stop(crashNoticed) }

func (e *Endpoint) stop(noticed time.Duration) {
	if !e.closed {
		e.closed, e.listedUntil, e.inbox = true, e.network.elapsed+noticed, nil
	}
}

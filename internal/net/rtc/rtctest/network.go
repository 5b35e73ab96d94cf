//go:build !js

package rtctest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/stdnet"
)

const (
	// headers is what IPv4 and UDP add to a datagram, in bytes.
	headers = 28
	// maxQueue is how long a datagram waits at a bottleneck before it is dropped.
	maxQueue = 500 * time.Millisecond
	// maxInFlight bounds memory whatever the delay.
	maxInFlight = 1 << 16
)

// Conditions describe one direction of a path. The zero value is perfect.
type Conditions struct {
	// Each datagram takes Delay, give or take up to Jitter, and so may overtake.
	Delay, Jitter time.Duration
	// Loss is from 0 to 1.
	Loss float64
	// Rate is in bits a second, headers included. Zero is unlimited.
	Rate float64
}

// Traffic counts datagrams as they are sent, lost ones included.
type Traffic struct {
	Packets, Lost uint64
	// Bytes includes the UDP and IP headers.
	Bytes uint64
}

// Network impairs and counts the UDP datagrams among its hosts. Its methods
// may be called at any time, from any goroutine.
type Network struct {
	newNet  func(index int) transport.Net
	room    *Virtual // nil on loopback
	wake    chan struct{}
	closed  chan struct{}
	close   func()
	courier sync.WaitGroup

	mu         sync.Mutex
	random     *rand.Rand
	conditions Conditions
	hosts      int
	owners     map[netip.AddrPort]*socket
	paths      map[[2]*Host]*path
	total      Traffic
	inFlight   []datagram // the earliest first
}

type path struct {
	conditions *Conditions // nil follows the network's
	cut        bool
	busyUntil  time.Time
	traffic    Traffic
}

type datagram struct {
	due  time.Time
	from *socket
	to   net.Addr
	data []byte
}

// NewLoopback returns a network of this machine's own sockets.
func NewLoopback() (*Network, error) {
	machine, err := stdnet.NewNet()
	if err != nil {
		return nil, fmt.Errorf("cannot list this machine's network interfaces: %w", err)
	}
	return newNetwork(func(int) transport.Net { return machine }), nil
}

func newNetwork(newNet func(int) transport.Net) *Network {
	n := &Network{
		newNet: newNet, wake: make(chan struct{}, 1), closed: make(chan struct{}),
		random: rand.New(rand.NewPCG(1, 2)), owners: map[netip.AddrPort]*socket{}, paths: map[[2]*Host]*path{},
	}
	n.close = sync.OnceFunc(func() { close(n.closed) })
	n.courier.Go(n.deliver)
	return n
}

// Close drops what is in flight. Close the peers first.
func (n *Network) Close() {
	n.close()
	n.courier.Wait()
}

// Set changes the conditions of every path that SetPath has not singled out.
func (n *Network) Set(c Conditions) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.conditions = c
}

// Conditions returns what Set was last given.
func (n *Network) Conditions() Conditions {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.conditions
}

// SetPath changes the conditions in one direction between two hosts.
func (n *Network) SetPath(from, to *Host, c Conditions) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.path(from, to).conditions = &c
}

// Cut loses everything between two hosts, both ways, until Heal.
func (n *Network) Cut(a, b *Host) { n.setCut(a, b, true) }

// Heal undoes Cut.
func (n *Network) Heal(a, b *Host) { n.setCut(a, b, false) }

func (n *Network) setCut(a, b *Host, cut bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.path(a, b).cut, n.path(b, a).cut = cut, cut
}

// Sent returns the traffic so far from one host to another.
func (n *Network) Sent(from, to *Host) Traffic {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.path(from, to).traffic
}

// Total returns the traffic so far from all hosts.
func (n *Network) Total() Traffic {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.total
}

func (n *Network) path(from, to *Host) *path {
	key := [2]*Host{from, to}
	if n.paths[key] == nil {
		n.paths[key] = &path{}
	}
	return n.paths[key]
}

// carry decides a datagram's fate, and reports whether to send it at once.
func (n *Network) carry(from *socket, to net.Addr, data []byte) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	var receiver *Host // nil is anyone else
	stale := from.stale()
	if s := n.owners[addrPort(to)]; s != nil {
		receiver, stale = s.host, stale || s.stale()
	}
	p, c := n.path(from.host, receiver), n.conditions
	if p.conditions != nil {
		c = *p.conditions
	}
	now, size := time.Now(), len(data)+headers
	lost := stale || p.cut || n.random.Float64() < c.Loss || len(n.inFlight) >= maxInFlight
	delay := max(0, c.Delay+time.Duration((2*n.random.Float64()-1)*float64(c.Jitter)))
	if c.Rate > 0 && !lost {
		wait := max(0, p.busyUntil.Sub(now)) + time.Duration(float64(8*size)/c.Rate*float64(time.Second))
		if lost = wait > maxQueue; !lost {
			p.busyUntil = now.Add(wait)
			delay += wait
		}
	}
	for _, t := range []*Traffic{&p.traffic, &n.total} {
		t.Packets++
		t.Bytes += uint64(size)
		if lost {
			t.Lost++
		}
	}
	if lost || delay == 0 {
		return !lost
	}
	d := datagram{due: now.Add(delay), from: from, to: to, data: slices.Clone(data)}
	at := sort.Search(len(n.inFlight), func(i int) bool { return n.inFlight[i].due.After(d.due) })
	n.inFlight = slices.Insert(n.inFlight, at, d)
	if at == 0 {
		select {
		case n.wake <- struct{}{}:
		default:
		}
	}
	return false
}

func (n *Network) deliver() {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for {
		d, wait := n.next()
		if wait <= 0 {
			_, _ = d.from.UDPConn.WriteTo(d.data, d.to) // a closed socket loses it
			continue
		}
		timer.Reset(wait)
		select {
		case <-timer.C:
		case <-n.wake:
		case <-n.closed:
			return
		}
	}
}

func (n *Network) next() (d datagram, wait time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.inFlight) == 0 {
		return d, time.Hour
	}
	if wait = time.Until(n.inFlight[0].due); wait <= 0 {
		d, n.inFlight[0] = n.inFlight[0], datagram{}
		n.inFlight = n.inFlight[1:]
	}
	return d, wait
}

func addrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	both := udp.AddrPort()
	return netip.AddrPortFrom(both.Addr().Unmap(), both.Port())
}

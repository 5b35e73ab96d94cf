//go:build !js

package rtctest

import (
	"context"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/pion/transport/v5"

	"github.com/batonphys/baton/internal/net/rtc"
)

// Host is one peer's machine.
type Host struct {
	network *Network
	index   int
	net     transport.Net
	moves   atomic.Int64
	thaw    atomic.Int64 // in Unix nanoseconds
	slept   atomic.Int64 // in nanoseconds
}

// NewHost adds a machine.
func (n *Network) NewHost() *Host {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.hosts++
	return &Host{network: n, index: n.hosts, net: n.newNet(n.hosts)}
}

// Context returns a context that makes peer.Join, or rtc.Join, run on h.
func (h *Host) Context(ctx context.Context) context.Context {
	env := rtc.Env{Net: hostNet{h.net, h}, Wall: h.wall}
	if h.network.room != nil {
		env.Dial = func(ctx context.Context, _, address string) (net.Conn, error) {
			return h.network.room.dial(ctx, h, address)
		}
		// Pion, closing a link that has just died, waits on a timer with a mutex
		// that another goroutine wants, and that stops a synctest clock for good.
		// At an instant of its own, nothing else is running.
		env.Settle = func() { time.Sleep(1 + rand.N(time.Millisecond)) }
	}
	return rtc.WithEnv(ctx, env)
}

// Move acts as a change of address does: the sockets that h has open go
// silent for good, with no error, and new ones work.
func (h *Host) Move() { h.moves.Add(1) }

// Freeze stops h's mesh for d, and loses its sockets as Move does. It returns at once.
func (h *Host) Freeze(d time.Duration) {
	h.thaw.Store(time.Now().Add(d).UnixNano())
	h.Move()
}

// Wake acts as the end of a sleep does on a device whose steady clock stood
// still: its wall clock jumps by d, and its sockets are lost.
func (h *Host) Wake(d time.Duration) {
	h.slept.Add(int64(d))
	h.Move()
}

func (h *Host) wall() time.Time {
	time.Sleep(time.Until(time.Unix(0, h.thaw.Load())))
	return time.Now().Add(time.Duration(h.slept.Load()))
}

// hostNet hands out sockets that send through the network.
type hostNet struct {
	transport.Net
	host *Host
}

func (n hostNet) ListenUDP(network string, addr *net.UDPAddr) (transport.UDPConn, error) {
	conn, err := n.Net.ListenUDP(network, addr)
	if err != nil {
		return nil, err
	}
	s := &socket{UDPConn: conn, host: n.host, moves: n.host.moves.Load()}
	n.host.network.mu.Lock()
	defer n.host.network.mu.Unlock()
	n.host.network.owners[addrPort(conn.LocalAddr())] = s
	return s, nil
}

func (n hostNet) ListenPacket(network, address string) (net.PacketConn, error) {
	addr, err := n.ResolveUDPAddr(network, address)
	if err != nil {
		return nil, err
	}
	return n.ListenUDP(network, addr)
}

type socket struct {
	transport.UDPConn
	host  *Host
	moves int64
}

func (s *socket) stale() bool { return s.moves != s.host.moves.Load() }

func (s *socket) WriteTo(data []byte, to net.Addr) (int, error) {
	if s.host.network.carry(s, to, data) {
		return s.UDPConn.WriteTo(data, to)
	}
	return len(data), nil
}

func (s *socket) WriteToUDP(data []byte, to *net.UDPAddr) (int, error) { return s.WriteTo(data, to) }

func (s *socket) Close() error {
	n, addr := s.host.network, addrPort(s.LocalAddr())
	n.mu.Lock()
	if n.owners[addr] == s {
		delete(n.owners, addr)
	}
	n.mu.Unlock()
	return s.UDPConn.Close()
}

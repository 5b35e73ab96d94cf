package relay

import (
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// stallLimit is how long a client over TCP may leave its data unread.
const stallLimit = 10 * time.Second

// streamListener holds TCP clients to the quotas, and closes them with itself.
type streamListener struct {
	net.Listener
	relay *Relay

	mu        sync.Mutex
	streams   map[*stream]struct{} // nil once closed
	addresses tally[netip.Prefix]
}

func newStreamListener(inner net.Listener, r *Relay) *streamListener {
	return &streamListener{Listener: inner, relay: r, streams: map[*stream]struct{}{}, addresses: tally[netip.Prefix]{}}
}

func (l *streamListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		if err != nil {
			// Pion would stop for good, and a lack of descriptors passes.
			l.relay.cfg.Logger.Warn("the relay cannot accept a connection", "error", err)
			time.Sleep(time.Second)
			continue
		}
		if s := (&stream{Conn: conn, listener: l}); l.admit(s) {
			return s, nil
		}
		l.relay.refused.Add(1)
		_ = conn.Close()
	}
}

func (l *streamListener) admit(s *stream) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	quotas, home := l.relay.cfg.Quotas, household(s.RemoteAddr())
	if l.streams == nil || len(l.streams) >= quotas.Allocations || l.addresses[home] >= quotas.AllocationsPerAddress {
		return false
	}
	l.streams[s] = struct{}{}
	l.addresses[home]++
	_ = s.SetReadDeadline(time.Now().Add(quotas.Idle))
	return true
}

func (l *streamListener) Close() error {
	l.mu.Lock()
	streams := slices.Collect(maps.Keys(l.streams))
	l.streams = nil
	l.mu.Unlock()
	for _, s := range streams {
		_ = s.Close()
	}
	return l.Listener.Close()
}

type stream struct {
	net.Conn
	listener *streamListener
}

// Write also keeps the stream open: it is answers and relayed packets that
// show it to be in use, and not bytes that a client may trickle in.
func (s *stream) Write(data []byte) (int, error) {
	now := time.Now()
	_ = s.SetReadDeadline(now.Add(s.listener.relay.cfg.Quotas.Idle))
	_ = s.SetWriteDeadline(now.Add(stallLimit))
	n, err := s.Conn.Write(data)
	if err != nil {
		_ = s.Close() // half a frame cannot be taken back
	}
	return n, err
}

func (s *stream) Close() error {
	l := s.listener
	l.mu.Lock()
	if _, open := l.streams[s]; open {
		delete(l.streams, s)
		l.addresses.remove(household(s.RemoteAddr()))
	}
	l.mu.Unlock()
	return s.Conn.Close()
}

package hub

import (
	"iter"
	"slices"

	"github.com/batonphys/baton/internal/net/link"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/peer"
)

// firstHello is a transport that counts its bytes, and can be read ahead for a hello.
type firstHello struct {
	peer.Transport
	sent, received uint64
	// The hello that was read ahead waits here.
	from    peer.ID
	waiting []byte
}

// hellos yields those that have come from members. The last that it yields is received again.
func (t *firstHello) hellos(members []peer.Member) iter.Seq[*proto.Hello] {
	return func(yield func(*proto.Hello) bool) {
		buf := make([]byte, peer.MaxPacket)
		for range 1024 {
			from, n, ok := t.Receive(buf)
			if !ok {
				return
			}
			if n <= 0 || n > len(buf) || proto.KindOf(buf) != proto.KindHello || !slices.ContainsFunc(members, func(m peer.Member) bool { return m.ID == from && !m.Watcher }) {
				continue
			}
			var h proto.Hello
			if body := proto.Unseal(buf[:n], 0); h.Parse(body, proto.VersionOf(body)) == nil && !yield(&h) {
				t.from, t.waiting = from, buf[:n]
				return
			}
		}
	}
}

func (t *firstHello) Receive(buf []byte) (from peer.ID, n int, ok bool) {
	if t.waiting != nil {
		n, t.waiting = copy(buf, t.waiting), nil
		return t.from, n, true
	}
	if from, n, ok = t.Transport.Receive(buf); ok {
		t.received += uint64(n + link.Overhead)
	}
	return from, n, ok
}

func (t *firstHello) Send(to peer.ID, packet []byte) error {
	t.sent += uint64(len(packet) + link.Overhead)
	return t.Transport.Send(to, packet)
}

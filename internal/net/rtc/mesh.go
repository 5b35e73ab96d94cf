package rtc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// joinLimit bounds a Join whose context has no deadline.
	joinLimit = 10 * time.Second
	// flushLimit is how long Close waits for its last packets to be
	// acknowledged. SCTP may hold an acknowledgement back for 200 ms.
	flushLimit = 300 * time.Millisecond
)

// Route is the way to a member.
type Route uint8

// The routes.
const (
	Unlinked Route = iota
	Direct
	Relayed
)

// Member is a peer that the server lists, or that we have a link to.
type Member struct {
	ID      uint64
	Name    string
	Referee bool
	Hub     bool
	Watcher bool
	NoKick  bool
	Route   Route
	// Backlogged asks the sender to slow down to about 10 packets a second.
	// Stopping altogether would delay recovery by seconds.
	Backlogged bool
	// WireBytes counts all that the link has sent, headers included. It starts
	// again when the link is replaced, and is zero if unknown.
	WireBytes uint64
}

// Mesh is one peer's links to the rest of its room. Its methods are safe for
// concurrent use, and none but Close waits.
type Mesh struct {
	self     uint64
	platform *platform
	signaler *signaler
	inbox    inbox
	desk     desk
	stop     context.CancelFunc
	tasks    sync.WaitGroup

	mu      sync.Mutex
	entries []entry // sorted by id
	closing sync.Once
	// Once it is limited, we link to hubs and to those in only, and to nobody else.
	limited bool
	only    []uint64
	wake    func()
}

// entry is a member as the game sees it, and the link that carries its packets.
type entry struct {
	Member
	link *link
}

// Join enters the room at url. It returns once the server has admitted this
// peer, with Members complete; links come up afterwards. ctx bounds only the
// joining.
func Join(ctx context.Context, url string, cfg Config) (*Mesh, error) {
	signaler, socket, answer, err := call(ctx, url, cfg)
	if err != nil {
		return nil, err
	}
	platform, welcome := signaler.platform, answer.Welcome
	m := &Mesh{platform: platform, signaler: signaler, self: rendezvous.PeerID(signaler.seek.Hello.Key)}
	n := newNegotiator(m, platform, signaler, cfg)
	n.access, m.wake = welcome.Access, func() { trySend(n.wake, struct{}{}) }
	if plan := n.plan(rendezvous.Member{}); plan.relayOnly && !plan.canRelay() {
		socket.close()
		return nil, fmt.Errorf("%w: relay-only needs a TURN server, and neither the config nor the signaling server names one", ErrConfig)
	}
	n.handle(answer)
	n.publish(time.Now())

	var running context.Context
	running, m.stop = context.WithCancel(context.Background())
	m.tasks.Go(func() { signaler.run(running, socket) })
	m.tasks.Go(func() { n.run(running) })
	return m, nil
}

// List returns a page of the public rooms in the lobby at url.
func List(ctx context.Context, url string, cfg Config) (rendezvous.Page, error) {
	cfg.Seek.Way = rendezvous.List
	_, socket, answer, err := call(ctx, url, cfg)
	if err != nil {
		return rendezvous.Page{}, err
	}
	socket.close()
	return *answer.Page, nil
}

// call checks cfg, and makes the first connection to the server.
func call(ctx context.Context, url string, cfg Config) (_ *signaler, _ *socket, answer rendezvous.Message, err error) {
	room, token, err := parseRoomURL(url, cfg.Hub != nil)
	if err = cmp.Or(err, cfg.check()); err != nil {
		return nil, nil, answer, fmt.Errorf("%w: %w", ErrConfig, err)
	}
	if l := &cfg.Seek.Listing; cfg.Seek.Way == rendezvous.ByCode {
		if l.Code, err = rendezvous.ParseCode(l.Code); err != nil {
			return nil, nil, answer, fmt.Errorf("%w: %w", ErrNoRoom, err)
		}
	}
	cfg.Token = cmp.Or(cfg.Token, token)
	platform, err := newPlatform(ctx, cfg)
	if err != nil {
		return nil, nil, answer, err
	}
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, joinLimit)
		defer cancel()
	}
	signaler := newSignaler(platform, room, cfg)
	socket, answer, err := signaler.connect(ctx)
	return signaler, socket, answer, err
}

// Self returns this peer's id, which is never zero.
func (m *Mesh) Self() uint64 { return m.self }

// LinkOnly ends the links to all players but these, and makes any that are missing. It is for a
// room on a hub. Until it is called there, the links that were made before stay, and no more are.
func (m *Mesh) LinkOnly(ids []uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.limited || !slices.Equal(m.only, ids) {
		m.limited, m.only = true, append(m.only[:0], ids...)
		m.wake()
	}
}

// Members appends the room to dst in order of id, this peer included.
func (m *Mesh) Members(dst []Member) []Member {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.entries {
		if e.link != nil {
			e.Backlogged, e.WireBytes = e.link.backlogged(), e.link.conn.wireBytes()
		}
		dst = append(dst, e.Member)
	}
	return dst
}

// Send queues a packet, which may be lost, repeated or reordered. An empty one
// is not delivered. The caller may reuse packet at once.
func (m *Mesh) Send(to uint64, packet []byte) error {
	if len(packet) > MaxPacket {
		return ErrTooLarge
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	i, found := slices.BinarySearchFunc(m.entries, to, func(e entry, id uint64) int { return cmp.Compare(e.ID, id) })
	if !found || m.entries[i].link == nil {
		return ErrNoLink
	}
	return m.entries[i].link.send(packet)
}

// Receive copies the next packet into buf, which should hold MaxPacket bytes.
// Senders take turns.
func (m *Mesh) Receive(buf []byte) (from uint64, n int, ok bool) {
	if from, n, ok = m.inbox.pop(buf); !ok && m.platform.collect() {
		return m.inbox.pop(buf)
	}
	return from, n, ok
}

// Dropped counts the packets that were too large, or were not received in time.
func (m *Mesh) Dropped() uint64 { return m.inbox.drops() }

// Close gives queued packets a moment to arrive, leaves the room, and returns
// once the mesh's goroutines have ended.
func (m *Mesh) Close() error {
	m.closing.Do(func() {
		for began := time.Now(); (m.sending() || !m.Flushed()) && time.Since(began) < flushLimit; {
			time.Sleep(5 * time.Millisecond)
		}
		m.stop()
		m.tasks.Wait()
	})
	return nil
}

func (m *Mesh) sending() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(m.entries, func(e entry) bool { return e.link != nil && e.link.conn.buffered() > 0 })
}

package rtc

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// maxRemotes leaves room for peers that the server has lost sight of.
	maxRemotes = 2 * rendezvous.MaxPlayers
	// upkeepEvery is the grain of the negotiator's deadlines.
	upkeepEvery = 250 * time.Millisecond
)

// negotiator is the goroutine that turns the roster into links.
type negotiator struct {
	mesh     *Mesh
	platform *platform
	signaler *signaler
	cfg      Config

	me       rendezvous.Member
	access   rendezvous.Access
	online   bool
	drained  bool // the last server said that it was shutting down
	hubbed   bool // the room has had a hub
	remotes  []*remote
	replaced []*link // they still receive for a moment
	// attempts counts our offers to all, since a peer that we have forgotten may
	// remember us, and would take a number that it has seen for a stale offer.
	attempts uint32
	turn     time.Time // of the loop's last, by the wall clock

	mu    sync.Mutex
	posts []func() // from conns, which have only so much to say each
	wake  chan struct{}
}

func newNegotiator(m *Mesh, p *platform, s *signaler, cfg Config) *negotiator {
	return &negotiator{mesh: m, platform: p, signaler: s, cfg: cfg, turn: p.wall(), wake: make(chan struct{}, 1)}
}

// post runs f on the negotiator's goroutine.
func (n *negotiator) post(f func()) {
	n.mu.Lock()
	n.posts = append(n.posts, f)
	n.mu.Unlock()
	trySend(n.wake, struct{}{})
}

func (n *negotiator) run(ctx context.Context) {
	defer n.closeAll()
	upkeep := time.Tick(upkeepEvery)
	for {
		n.noticePause()
		n.maintain(time.Now())
		select {
		case <-ctx.Done():
			return
		case <-upkeep:
			n.platform.collect() // the inbox is bounded, even if the game never polls
		case m := <-n.signaler.incoming:
			n.handle(m)
		case <-n.wake:
			n.mu.Lock()
			posts := n.posts
			n.posts = nil
			n.mu.Unlock()
			for _, f := range posts {
				f()
			}
		}
	}
}

func (n *negotiator) handle(m rendezvous.Message) {
	n.mesh.desk.hear(m)
	switch {
	case m.Welcome != nil:
		n.welcome(m.Welcome)
	case m.Roster != nil:
		n.list(m.Roster)
	case m.Access != nil:
		n.access = *m.Access
	case m.Refusal != nil:
		n.online, n.drained = false, m.Refusal.Code == rendezvous.CodeDraining
	case m.Signal != nil:
		var step rendezvous.Negotiation
		if r := n.find(m.Signal.Peer); r != nil && r.wanted && rendezvous.Unmarshal(m.Signal.Data, &step) == nil {
			n.negotiate(r, step)
		}
	}
}

func (n *negotiator) welcome(w *rendezvous.Welcome) {
	n.online, n.access = true, w.Access
	for _, r := range n.remotes {
		n.restart(r)
		// A server that drains keeps its relay up a little longer, which is
		// time enough to move to the next one without a gap.
		if n.drained && r.route == Relayed {
			r.active.worn = true
		}
	}
	n.list(w.Roster)
}

func (n *negotiator) list(roster []rendezvous.Member) {
	for _, r := range n.remotes {
		r.listed = false
	}
	for _, m := range roster {
		if m.Hubs == rendezvous.IsHub {
			n.hubbed = true
			n.signaler.hubbed.Store(true)
		}
		r := n.find(m.ID)
		switch {
		case m.ID == n.mesh.self:
			n.me = restrict(m, n.me)
		case r != nil:
			if m.Epoch != r.Epoch {
				n.restart(r)
			}
			r.Member, r.listed = restrict(m, r.Member), true
		case m.ID != 0 && len(n.remotes) < maxRemotes:
			r = &remote{Member: m, listed: true, offers: n.mesh.self < m.ID}
			if !r.offers {
				r.retryAt = time.Now().Add(requestEvery) // its offer is on the way
			}
			n.remotes = append(n.remotes, r)
		}
	}
}

// restrict keeps the role that a member is known to have. A server of the first release leaves it out.
func restrict(m, known rendezvous.Member) rendezvous.Member {
	m.Watcher, m.NoKick = m.Watcher || known.Watcher, m.NoKick || known.NoKick
	return m
}

func (n *negotiator) find(id uint64) *remote {
	for _, r := range n.remotes {
		if r.ID == id {
			return r
		}
	}
	return nil
}

func (n *negotiator) plan(with rendezvous.Member) plan {
	p := plan{
		servers:   slices.Concat(n.cfg.Servers, n.access.Servers),
		relayOnly: n.cfg.RelayOnly || n.access.RelayOnly,
		minPort:   n.cfg.MinPort, maxPort: n.cfg.MaxPort,
	}
	if hub := n.cfg.Hub; hub != nil {
		// Its address is no secret, and a player who needs a relay brings one.
		p = p.withoutRelays()
		p.relayOnly, p.direct, p.publicIP = false, false, hub.PublicIP
	}
	switch {
	case !n.signaler.loopback:
		p.reach = outward
	case n.me.Loopback && with.Loopback && allLoopback(p.servers):
		p.reach = loopbackOnly
	case n.cfg.Hub != nil && !with.Loopback:
		p.reach = outward
	default:
		p.reach = everywhere
	}
	return p
}

// maintain is a standing check of every link against what it should be.
func (n *negotiator) maintain(now time.Time) {
	n.replaced = slices.DeleteFunc(n.replaced, func(l *link) bool {
		if now.After(l.deadline) {
			n.close(l)
		}
		return l.closed
	})
	n.remotes = slices.DeleteFunc(n.remotes, func(r *remote) bool {
		if n.choose(r); r.wanted {
			n.repair(r, now)
		}
		gone := !r.listed && r.active == nil && r.pending == nil
		if (gone || !r.wanted) && r.queue != nil {
			n.mesh.inbox.retire(r.queue)
			r.queue = nil
		}
		return gone
	})
	if request := n.mesh.desk.next(now); request != nil {
		n.signaler.send(rendezvous.Message{Request: request})
	}
	n.publish(now)
}

// choose decides whether we want a link to a peer, and ends one that we do not.
func (n *negotiator) choose(r *remote) {
	m, was := n.mesh, r.wanted
	m.mu.Lock()
	switch {
	case !n.hubbed || n.cfg.Hub != nil || r.Hubs == rendezvous.IsHub:
		r.wanted = true
	case m.limited:
		r.wanted = slices.Contains(m.only, r.ID)
	}
	m.mu.Unlock()
	if was && !r.wanted {
		n.restart(r)
		n.close(r.active)
		r.active, r.route = nil, Unlinked
	}
}

// publish shows the game the room as it is now.
func (n *negotiator) publish(now time.Time) {
	m := n.mesh
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = append(m.entries[:0], entry{Member: Member{ID: m.self, Name: n.me.Name, Referee: n.me.Referee, Hub: n.cfg.Hub != nil, Watcher: n.me.Watcher, NoKick: n.me.NoKick}})
	for _, r := range n.remotes {
		e := entry{Member: Member{ID: r.ID, Name: r.Name, Referee: r.Referee, Hub: r.Hubs == rendezvous.IsHub, Watcher: r.Watcher, NoKick: r.NoKick}, link: r.active}
		if r.linked(now) {
			e.Route = r.route
		}
		if r.listed || e.Route != Unlinked {
			m.entries = append(m.entries, e)
		}
	}
	slices.SortFunc(m.entries, func(a, b entry) int { return cmp.Compare(a.ID, b.ID) })
}

// close ends l in the background, since that may wait on the network.
func (n *negotiator) close(l *link) {
	if l != nil && !l.closed {
		l.closed = true
		n.mesh.tasks.Go(l.conn.close)
	}
}

func (n *negotiator) closeAll() {
	for _, l := range n.replaced {
		n.close(l)
	}
	for _, r := range n.remotes {
		n.close(r.active)
		n.close(r.pending)
	}
	n.remotes = nil
	n.publish(time.Now())
}

package mesh

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/splitmix"
)

const (
	// MissingAfter is how long a peer's tick may stand still, by anyone's report.
	MissingAfter = time.Second
	// ForgetAfter is how long a missing peer's link, and so its unsent messages, is kept.
	ForgetAfter = time.Minute
	// Patience is how long a member that cannot be reached is waited for.
	Patience = 5 * time.Second

	// maxPeers lets a set of a mesh's peers be one word, with selfBit for ourselves.
	// It leaves room beside a full room for those who have lately gone.
	maxPeers        = 63
	selfBit  uint64 = 1 << maxPeers
	// maxHeardOf is how many peers we may have and still take on one that the
	// transport does not list, so that invented peers cannot keep out real ones.
	maxHeardOf = maxPeers - 16
	never      = -time.Hour
)

// Member is a peer that the transport believes to be in the room.
type Member struct {
	ID                       model.ID
	Referee, Hub, Backlogged bool
	Watcher, NoKick          bool
	WireBytes                uint64
}

// Roster knows the other peers, and which of them are alive.
type Roster struct {
	Peers []*Peer // in order of id
	// Heirs are the other peers who may adopt: live, ready and no spectators.
	Heirs []model.ID
	// Unheard is set only in a playback that has gone its own way. What the peers say
	// answers what the recorded peer sent, so no part may check it against what we
	// sent, or wait for an answer of its own.
	Unheard bool
	hubs

	local    *model.Local
	used     Set
	tables   []Lifetime
	kickers  map[model.ID]model.ID // by whom each was kicked, or zero
	unlinked []unlinkedMember
	// heard is the set that we hear directly, with ourselves, and heardHash
	// names it the same way on every peer.
	heard     uint64
	heardHash uint32
	heardAt   time.Duration // when it last changed
	// behindAt is when a peer that had kept our room time was last found ahead of it.
	behindAt time.Duration
}

// NewRoster returns a roster with nobody else on it.
func NewRoster(l *model.Local) *Roster { return &Roster{local: l, kickers: map[model.ID]model.ID{}} }

// Peer returns the peer with an id, or nil.
func (r *Roster) Peer(id model.ID) *Peer {
	if i := r.place(id); i < len(r.Peers) && r.Peers[i].ID == id {
		return r.Peers[i]
	}
	return nil
}

// place returns where in Peers an id belongs.
func (r *Roster) place(id model.ID) int {
	low, high := 0, len(r.Peers)
	for low < high {
		if mid := (low + high) / 2; r.Peers[mid].ID < id {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low
}

// Live reports whether an id is our own or a live peer's.
func (r *Roster) Live(id model.ID) bool {
	if id == r.local.Self {
		return true
	}
	p := r.Peer(id)
	return p != nil && p.Live
}

// suspect takes a forwarder's word that a peer only watches, unless we have the transport's.
// Otherwise a watcher that left the signaling server could pass for a player with a newcomer.
func (r *Roster) suspect(id model.ID) {
	if p := r.know(id, maxHeardOf); p != nil && !p.Listed {
		p.Watcher, p.Spectator, p.MayKick, p.MayReferee = true, true, false, false
	}
}

func (r *Roster) watches(id model.ID) bool {
	p := r.Peer(id)
	return p != nil && p.Watcher
}

// know returns the peer with an id, making it if there are fewer than limit.
func (r *Roster) know(id model.ID, limit int) *Peer {
	if p := r.Peer(id); p != nil || id == 0 || id == r.local.Self {
		return p
	}
	for len(r.Peers) >= limit {
		var oldest *Peer
		for _, p := range r.Peers {
			if !p.Live && !p.Listed && (oldest == nil || p.advanced < oldest.advanced) {
				oldest = p
			}
		}
		if oldest == nil {
			return nil
		}
		r.forget(oldest)
	}
	p := &Peer{ID: id, Index: r.used.free(), Rate: r.local.Rate, created: r.local.Now, advanced: never, direct: never}
	_, kicked := r.kickers[id]
	p.via, p.birth, p.kicked, p.gone = p, r.local.Tick, kicked, kicked
	p.lastData, p.helloAt, p.sentAt, p.hearsAt, p.statusAt = never, never, never, never, never
	p.bit, p.apart, p.rows = 1<<p.Index&^selfBit, r.Role == OnHub, make([]any, len(r.tables))
	r.used.Add(p)
	r.Peers = slices.Insert(r.Peers, r.place(id), p)
	return p
}

func (r *Roster) forget(p *Peer) {
	r.disconnect(p)
	// Rows name other peers, so one pointer that is left to p would keep all who went before it.
	r.emptyRows(p, WhileKnown)
	r.used.Remove(p)
	r.Peers = slices.DeleteFunc(r.Peers, func(q *Peer) bool { return q == p })
	for _, q := range r.Peers {
		q.hears &^= p.bit
		if q.via == p {
			q.via = q
		}
	}
}

func (r *Roster) disconnect(p *Peer) {
	p.Link, p.Sender, p.Flow, p.Bundle, p.receiver, p.unbundler = nil, nil, nil, nil, nil, nil
	r.relinked(p)
	r.emptyRows(p, WhileLinked)
}

// emptyRows empties a peer's rows that last no longer than l.
func (r *Roster) emptyRows(p *Peer, l Lifetime) {
	for i, lifetime := range r.tables {
		if lifetime >= l {
			p.rows[i] = nil
		}
	}
}

// Enrol takes the transport's word at the start of a tick.
func (r *Roster) Enrol(members []Member) {
	for _, p := range r.Peers {
		p.Listed, p.backlogged, p.packets = false, false, 0
		p.samples.beginTick(model.TickTime(p.Stamp, p.Rate), r.local.Now-r.local.Elapsed)
	}
	limit := maxPeers
	if r.Role != InMesh || slices.ContainsFunc(members, func(m Member) bool { return m.Hub }) {
		limit = MaxKnown
	}
	for _, m := range members {
		if p := r.know(m.ID, limit); p != nil {
			p.Listed, p.MayReferee, p.backlogged, p.wireBytes = true, m.Referee && !m.Watcher, m.Backlogged, m.WireBytes
			p.Hub, p.apart = p.Hub || m.Hub, p.apart && !m.Hub
			p.Watcher, p.MayKick, p.Spectator = m.Watcher, !m.Watcher && !m.NoKick, p.Spectator || m.Watcher
		} else if m.ID == r.local.Self {
			r.local.Watcher, r.local.NoKick = m.Watcher, m.NoKick
		}
	}
}

// Excuse says that we were away, for a pause by our own clock. That says nothing
// of the others, so none is suspected.
func (r *Roster) Excuse(pause time.Duration) {
	for _, p := range r.Peers {
		if p.Live {
			p.advanced, p.direct, p.hearsAt = r.local.Now, p.direct+pause, r.local.Now
		}
		p.created += pause
	}
	r.hubHeardAt += pause
	r.StepDown()
}

// Kick shuts a peer out for good. It may be ourselves.
func (r *Roster) Kick(id, by model.ID) {
	p := r.Peer(id)
	if _, known := r.kickers[id]; known || p != nil && p.Hub || id == r.local.Self && r.Role == IsHub {
		return
	}
	switch r.kickers[id] = by; {
	case id == r.local.Self:
		r.local.Kicked = true
	case p != nil:
		p.gone, p.goneAt, p.kicked, p.owedHello = true, r.local.Now, true, true
	default:
		return
	}
	r.local.Emit(model.Event{Kind: model.Kicked, Peer: id, By: by})
}

// TakesKick reports whether a peer's role lets it tell us that one has been kicked. Records are
// not signed, so one who may not kick can only pass on the kick of somebody who has gone. In a
// room of version 1 we do as the first release does, or the room would split.
func (r *Roster) TakesKick(from *Peer, id model.ID) bool {
	p := r.Peer(id)
	gone := id != r.local.Self && (p == nil || p.kicked || !p.Listed && !p.Live)
	return from.MayKick || from.Hub || gone || r.local.Lacks(model.Roles, "") != nil
}

// Watch decides who is alive and how to reach them, once the tick's packets are in.
// It reports whether there is a change in who is alive, or in the heirs.
func (r *Roster) Watch() (changed bool) {
	now := r.local.Now
	for _, p := range slices.Backward(r.Peers) {
		if !p.Live && now-max(p.advanced, p.created) > ForgetAfter && (!p.Listed || !p.Shut()) {
			r.forget(p)
		}
	}
	heard, hash, heirs := selfBit, splitmix.Mix(uint64(r.local.Self)), make([]model.ID, 0, maxPeers)
	for _, p := range r.Peers {
		if live := r.alive(p); live != p.Live {
			p.samples.hasLag = p.samples.hasLag && live // it may come back with a clock that stood still
			p.Live, p.Unsynced, changed = live, live, true
			kind := model.Left
			if live {
				kind = model.Joined
			}
			if !p.Hub {
				r.local.Emit(model.Event{Kind: kind, Peer: p.ID})
			}
		}
		if !r.gossips(p) {
			continue
		}
		if p.Live && p.Ready && !p.Spectator {
			heirs = append(heirs, p.ID)
		}
		if p.Live && now-p.direct <= p.unheardAfter() {
			heard, hash = heard|p.bit, hash^splitmix.Mix(uint64(p.ID))
		}
	}
	if heard != r.heard {
		r.heardAt = now
	}
	changed = changed || !slices.Equal(heirs, r.Heirs)
	r.heard, r.heardHash, r.Heirs = heard, uint32(hash), append(r.Heirs[:0], heirs...)
	if r.followHubs(); r.Role == InMesh {
		r.route()
	}
	return changed
}

// route chooses the next hop to each peer: the start of a shortest path along
// which each peer says that it hears the one before.
func (r *Roster) route() {
	reached := make([]*Peer, 0, maxPeers)
	for _, p := range r.Peers {
		p.via = p
		// What it said before it fell silent says nothing of the link now.
		if p.Live && p.hears&selfBit != 0 && (r.heard&p.bit != 0 || r.local.Now-p.hearsAt <= p.unheardAfter()) {
			reached = append(reached, p)
		}
	}
	for i := 0; i < len(reached) && len(reached) < len(r.Peers); i++ {
		for _, p := range r.Peers {
			if p.Live && !reached[i].Watcher && p.hears&reached[i].bit != 0 && !slices.Contains(reached, p) {
				p.via = reached[i].via
				reached = append(reached, p)
			}
		}
	}
}

// DropParted ends the links to those who have gone.
func (r *Roster) DropParted() {
	for _, p := range r.Peers {
		if p.Shut() && p.Link != nil {
			r.disconnect(p)
		}
	}
}

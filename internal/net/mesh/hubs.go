package mesh

import (
	"cmp"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

// Hubs elect no leader among themselves. Each player follows the best that says it serves,
// and a standby begins to serve when it hears no such hub, and most players hear none either.
// So a cut between two hubs changes nothing, and a player who is cut off moves nobody.
//
//	player    ==== hub A, term 1 ====x   adrift   ==== hub B, term 2 ====>
//	hub B     ---- standby, fed by A-x------------ serves ---------------->

// Role is our place in a room.
type Role uint8

const (
	// InMesh is a player who links to every other. One whose room has just got a hub fills
	// that, and stays so until it is ready.
	InMesh Role = iota
	// OnHub is a player who knows the others by a hub's word. It is so for good.
	OnHub
	// IsHub is a hub, or a standby.
	IsHub
)

const (
	// vouchWithin is how long a new hub has to say that those who were here still are.
	vouchWithin = 2 * time.Second
	// lingerFor is how long a mesh's links last on a hub, for the mail that is on them.
	lingerFor = 10 * time.Second
)

// hubs is what a roster knows of them.
type hubs struct {
	Role Role
	// Hub is the one that serves us, or nil. It has a link.
	Hub *Peer
	// Session counts the links on which a hub has begun to serve us. Nothing carries over
	// from one to the next.
	Session uint64
	// Duty is what we say of ourselves.
	Duty proto.Duty
	// Partners are the players to whom the hub has us link directly.
	Partners proto.Meet

	lingerUntil, hubHeardAt, vouchBy time.Duration
}

// vouched is a hub's word about another player.
type vouched struct {
	session      uint64 // in which it was given
	live, silent bool
	trip, oneWay time.Duration
}

// Feeds reports whether we send a peer the room: our records and entries, and repair. A hub
// that serves feeds nobody so, since each player has a view of its own.
func (r *Roster) Feeds(p *Peer) bool {
	return p.Link != nil && (p == r.Hub || r.Role == InMesh && !p.Hub)
}

// Hears reports whether we take a peer's news of the room.
func (r *Roster) Hears(p *Peer) bool { return r.Feeds(p) || r.Duty.Serving }

// Partner reports whether a link is a short cut between two players on a hub.
func (r *Roster) Partner(p *Peer) bool {
	return r.Role == OnHub && p.Link != nil && slices.Contains(r.Partners[:], p.ID)
}

// Served reports whether a hub serves us, and is ready to.
func (r *Roster) Served() bool { return !r.adrift() && r.Hub.Ready }

func (r *Roster) adrift() bool { return r.Hub == nil || !r.Hub.Live }

// gossips reports whether we tell a peer whom we hear, and may forward by it.
func (r *Roster) gossips(p *Peer) bool { return r.Role == InMesh && !p.Hub }

// Sought appends the peers to which we want links, and reports false if that is all of them.
func (r *Roster) Sought(dst []model.ID) (_ []model.ID, limited bool) {
	for _, p := range r.Peers {
		if r.Role == OnHub && !p.Hub && p.sought() {
			dst = append(dst, p.ID)
		}
	}
	return dst, r.Role == OnHub
}

// Vouch takes a hub's word about a player.
func (r *Roster) Vouch(m proto.Presence) {
	p := r.know(m.ID, MaxKnown)
	if p == nil || p.Hub || r.Role != OnHub {
		return
	}
	p.vouched = vouched{session: r.Session, live: m.Live, silent: m.Silent, trip: m.Trip}
	p.Rate, p.Ready, p.samples.roomOffset = m.Rate, m.Ready, m.RoomOffset
	if p.Stamped(m.Tick); m.Gone && !p.gone {
		p.gone, p.goneAt = true, r.local.Now
	}
}

// Relayed returns the player whose news a hub passes on, or nil if there is no room for it.
func (r *Roster) Relayed(id model.ID) *Peer { return r.know(id, MaxKnown) }

// Stamped takes a hub's word that a player has reached a tick.
func (p *Peer) Stamped(tick uint64) { p.Tick, p.Stamp = max(p.Tick, tick), max(p.Stamp, tick) }

// alive reports whether a peer is live at this tick.
func (r *Roster) alive(p *Peer) bool {
	now, word := r.local.Now, &p.vouched
	if r.Role != OnHub || p.Hub {
		return !p.Shut() && now-p.advanced <= MissingAfter
	}
	live := !p.Shut() && word.live && now-r.hubHeardAt <= Patience && (word.session == r.Session || now < r.vouchBy && p.Listed)
	if live && r.Hub != nil {
		if word.oneWay = word.trip + r.Hub.OneWay(); !word.silent {
			p.advanced = max(p.advanced, r.Hub.advanced)
		}
	}
	return live
}

// followHubs chooses our hub, or whether to be it, once we know which are live.
func (r *Roster) followHubs() {
	var best *Peer
	for _, p := range r.Peers {
		if p.Hub && p.Live && p.Link != nil && p.Duty.Serving && (best == nil || outranks(p.Duty, p.ID, best.Duty, best.ID)) {
			best = p
		}
	}
	if r.Role == IsHub {
		if r.Duty.Serving && best != nil && outranks(best.Duty, best.ID, r.Duty, r.local.Self) {
			r.StepDown()
		} else if !r.Duty.Serving && best == nil {
			r.standFor()
		}
		if r.Duty.Serving {
			best = nil
		}
	}
	// One that is only silent is waited for, since to begin again costs a round of repair.
	if was := r.Hub; was != nil && was != best && (best != nil || r.Duty.Serving || was.Live || was.Shut() || r.local.Now-was.advanced > Patience) {
		r.unlink(was)
	}
	if r.Hub == nil && best != nil {
		r.Hub, best.Unsynced, r.Partners = best, true, proto.Meet{}
		r.Session, r.vouchBy = r.Session+1, r.local.Now+vouchWithin
	}
	if r.Role != IsHub {
		r.follow()
	}
}

func outranks(a proto.Duty, id model.ID, b proto.Duty, other model.ID) bool {
	return cmp.Or(cmp.Compare(a.Term, b.Term), cmp.Compare(id, other)) > 0
}

// follow is followHubs for a player.
func (r *Roster) follow() {
	now, listed := r.local.Now, slices.ContainsFunc(r.Peers, func(p *Peer) bool { return p.Hub && p.Listed })
	if r.Role == InMesh && (listed && !r.local.Started || r.Served()) {
		if r.Role, r.hubHeardAt = OnHub, now; r.local.Started {
			r.lingerUntil = now + lingerFor
		}
		for _, p := range r.Peers {
			if p.via, p.vouched.live = p, p.Live; !p.Hub {
				p.samples = clockSamples{roomOffset: p.samples.roomOffset}
			}
		}
	}
	if r.Duty.Adrift = r.adrift() && (listed || r.Role == OnHub); r.Hub != nil && r.Hub.strayedAt == 0 { // from another scene it can tell us nothing
		r.hubHeardAt = max(r.hubHeardAt, r.Hub.advanced)
	}
	if !r.Served() {
		r.vouchBy = now + vouchWithin
	}
	for _, p := range r.Peers {
		lingers := p.Link != nil && now < r.lingerUntil
		if p.apart = r.Role == OnHub && !p.Hub && !lingers && !slices.Contains(r.Partners[:], p.ID); p.apart && p.Link != nil {
			r.unlink(p)
		}
	}
}

// standFor begins to serve, if most players want a hub and no other standby goes first.
func (r *Roster) standFor() {
	l, votes, term := r.local, 0, r.Duty.Term
	for _, p := range r.Peers {
		switch term = max(term, p.term); {
		case !p.Live || p.Link == nil:
		case !p.Hub && p.strayedAt != 0 && l.Now-p.strayedAt > MissingAfter:
			votes++ // its status cannot be read, and only a hub that serves can bring it back
		case !p.hasDuty:
		case p.Hub && r.goesFirst(p):
			return
		case p.Hub:
		case p.Duty.Adrift:
			votes++
		default:
			votes--
		}
	}
	if votes > 0 {
		r.Duty.Serving, r.Duty.Term = true, term+1
		for _, p := range r.Peers {
			// The hub that gave us the room may have had to begin its time afresh.
			p.Founder, p.setsTime = !l.HasRoom && !p.Hub, !l.HasRoom || p.created < MissingAfter && !p.keptTime
		}
	}
}

// goesFirst reports whether another standby is fitter to serve. One that is retiring does only if no other will.
func (r *Roster) goesFirst(p *Peer) bool {
	switch {
	case p.Duty.Retiring != r.Duty.Retiring:
		return r.Duty.Retiring
	case p.HasRoom != r.local.HasRoom:
		return p.HasRoom
	}
	return p.ID < r.local.Self
}

// StepDown makes a standby of a hub that serves.
func (r *Roster) StepDown() {
	for _, p := range r.Peers {
		if r.Duty.Serving && p.Link != nil {
			r.unlink(p)
		}
	}
	r.Duty.Serving = false
}

// unlink ends a link. Our next hello has the other end begin afresh too.
func (r *Roster) unlink(p *Peer) {
	r.disconnect(p)
	p.birth, p.theirBirth, p.confirmed = r.local.Tick, 0, false
}

// relinked notes that a link has ended, or begun afresh.
func (r *Roster) relinked(p *Peer) {
	if p.Duty, p.told, p.hasDuty = (proto.Duty{}), (proto.Duty{}), false; p == r.Hub {
		r.Hub = nil
	}
}

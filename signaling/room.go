package signaling

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// seat is a member, and when it came (Unix nanoseconds). When peers race for
// the last seat through several servers, each server ranks them by that.
type seat struct {
	rendezvous.Member
	Since int64 `cbor:"since"`
	// Admitted outranks any Since, since the servers' clocks may differ.
	Admitted bool `cbor:"admitted,omitempty"`
	// Server is that of a hub, and zero for a player.
	Server uint64 `cbor:"server,omitempty"`
}

// room is one server's view of a room.
type room struct {
	server *Server
	name   string
	users  int // guarded by the server's lock

	mu      sync.Mutex
	clients []*client
	told    []rendezvous.Member // the roster that the clients last got
	shared  *shared             // nil without a bus, and while there is no client
	asked   uint64              // the latest question put to the other servers
	hubbing
	standing
}

// join seats c and welcomes it. The caller calls leave whatever the result.
func (r *room) join(c *client, a approach) *rendezvous.Refusal {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.obey(nil, a.Bars)
	if why := r.bars.objection(c.seat.Name); why != nil && !c.hub {
		return why
	}
	back := c.seat.Hubs == rendezvous.UsesHub
	c.seat.Since = r.place(c.seat.ID)
	if old := r.find(c.seat.ID); old != nil {
		r.expel(old, refusal(rendezvous.CodeReplaced, "this peer has connected again"))
	}
	r.clients = append(r.clients, c)
	if r.server.cfg.Bus != nil {
		r.consult()
		// The other servers may know this peer from before it moved.
		c.seat.Since = min(c.seat.Since, r.shared.since(c.seat.ID))
	}
	if why := r.objection(c, a, back); why != nil {
		r.remove(c)
		return why
	}
	if r.find(c.seat.ID) != c {
		return nil // replaced or kicked meanwhile, and refused already
	}
	c.seat.Admitted = true
	if r.tell(c); (r.hubbed || r.coded()) && r.shared != nil {
		r.announce(frame{}) // the others have not guessed that it would be admitted
	}
	c.welcome(rendezvous.Encode(rendezvous.Message{Welcome: &rendezvous.Welcome{
		Roster: r.told, Access: r.server.access(r.name, c.seat.Member),
		Abilities: []rendezvous.Ability{rendezvous.HasLobby, rendezvous.HasRoles}, Standing: r.standingOf(c),
	}}))
	return nil
}

// place returns the Since of a peer that comes now. One that is back keeps its
// own, and a new one comes last whatever the clocks say.
func (r *room) place(id uint64) int64 {
	since := time.Now().UnixNano()
	for _, s := range r.seats() {
		if s.ID == id {
			return s.Since
		}
		since = max(since, s.Since+1)
	}
	return since
}

// objection says why c, which is among the room's clients, cannot stay.
// back says that it was on a hub before it lost its connection.
func (r *room) objection(c *client, a approach, back bool) *rendezvous.Refusal {
	if r.coded() && !c.hub {
		if why := r.doorObjection(c, a); why != nil {
			return why
		}
	}
	r.noteHubs(r.seats())
	others := slices.DeleteFunc(r.seats(), func(s seat) bool { return s.ID == c.seat.ID || r.unwelcome(s) })
	if len(others) > 0 && others[0].Protocol != c.seat.Protocol && compareSeats(others[0], c.seat) < 0 {
		return otherProtocol(others[0].Protocol, c.seat.Protocol)
	}
	players, hubs := r.split(others)
	if c.seat.isHub() {
		if ahead, _ := slices.BinarySearchFunc(hubs, c.seat, compareSeats); ahead >= hubsEach {
			return refusal(rendezvous.CodeFull, "the room has its hubs")
		}
		return nil
	}
	ahead, _ := slices.BinarySearchFunc(like(players, c.seat.Watcher), c.seat, compareSeats)
	switch mesh, most := r.limits(c.seat.Watcher); {
	case ahead >= most:
		return full(most, c.seat.Watcher)
	case ahead >= mesh || r.hubbed || r.server.hubs.wants(c.seat.Hubs != 0):
		return r.hubObjection(c, ahead, back && r.hubbed)
	}
	return nil
}

// limits returns how many players, or watchers, the room takes with no hub, and at most.
func (r *room) limits(watchers bool) (mesh, most int) {
	switch mesh = r.server.cfg.Limits.RoomSize; {
	case watchers:
		return rendezvous.MaxWatchers, rendezvous.MaxHubWatchers
	case r.settings != nil:
		return min(mesh, r.settings.Listing.Size), r.settings.Listing.Size
	}
	return mesh, rendezvous.MaxPlayers
}

// unwelcome reports whether a peer is about to be refused for its game, and so is in nobody's way.
func (r *room) unwelcome(s seat) bool { return r.settings != nil && s.Protocol != r.settings.Protocol }

func full(limit int, watchers bool) *rendezvous.Refusal {
	if watchers {
		return refusal(rendezvous.CodeFull, "the room has its limit of %d watchers", limit)
	}
	return refusal(rendezvous.CodeFull, "the room has its limit of %d players", limit)
}

func otherProtocol(rooms, peers string) *rendezvous.Refusal {
	return refusal(rendezvous.CodeVersion, "the room's peers have the protocol and Network.Game %q, and this one %q", rooms, peers)
}

func (r *room) leave(c *client) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(c)
	r.tell(nil)
	if r.shared != nil {
		r.announce(frame{})
		if len(r.clients) == 0 {
			r.unshare()
		}
	}
}

func (r *room) remove(c *client) {
	r.clients = slices.DeleteFunc(r.clients, func(other *client) bool { return other == c })
}

func (r *room) find(id uint64) *client {
	for _, c := range r.clients {
		if c.seat.ID == id {
			return c
		}
	}
	return nil
}

// seats returns everyone in the room, on any server, the earliest first.
func (r *room) seats() []seat {
	seats := r.localSeats()
	if r.shared != nil {
		for _, other := range r.shared.servers {
			seats = append(seats, other.seats...)
		}
		seats = slices.DeleteFunc(seats, func(s seat) bool {
			if !s.isHub() {
				return r.bars.left(s.Name) > 0 // a server of the first release lets it in
			}
			l, known := r.server.hubs.find(s.Server)
			return known && l.dead()
		})
		// A peer that has moved is listed by its old server too, for a while.
		slices.SortFunc(seats, func(a, b seat) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Epoch, a.Epoch)) })
		seats = slices.CompactFunc(seats, func(a, b seat) bool { return a.ID == b.ID })
	}
	slices.SortFunc(seats, compareSeats)
	return seats
}

func (r *room) localSeats() []seat {
	seats := make([]seat, len(r.clients))
	for i, c := range r.clients {
		seats[i] = c.seat
	}
	return seats
}

func compareSeats(a, b seat) int {
	if a.Admitted != b.Admitted {
		if a.Admitted {
			return -1
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.ID, b.ID))
}

// tell sends the roster, if it has changed, to all but the newcomer.
func (r *room) tell(newcomer *client) {
	var roster []rendezvous.Member
	r.noteHubs(r.seats())
	r.post()
	open, taken := !r.hubbed && (r.settings == nil || !r.settings.Listing.Locked), map[bool]int{}
	for _, s := range r.seats() {
		// Peers beyond the limit or a lock, or of another protocol, are about to be refused.
		limit, _ := r.limits(s.Watcher)
		if fits := open && taken[s.Watcher] < limit && (len(roster) == 0 || s.Protocol == roster[0].Protocol); fits || s.Admitted {
			roster = append(roster, s.Member)
			taken[s.Watcher]++
		}
	}
	if slices.Equal(roster, r.told) {
		return
	}
	r.told = roster
	message := rendezvous.Encode(rendezvous.Message{Roster: roster})
	for _, c := range r.clients {
		if c.seat.Admitted && c != newcomer {
			c.send(message)
		}
	}
}

// signal passes a member's signal on, stamped with its sender.
func (r *room) signal(from uint64, s rendezvous.Signal) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shared != nil && r.shared.lists(s.Peer) {
		r.publish(frame{From: from, Signal: &s})
	}
	r.deliver(from, s)
}

func (r *room) deliver(from uint64, s rendezvous.Signal) {
	if to := r.find(s.Peer); to != nil {
		r.server.counters.signals.Add(1)
		to.send(rendezvous.Encode(rendezvous.Message{Signal: &rendezvous.Signal{Peer: from, Data: s.Data}}))
	}
}

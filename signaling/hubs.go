package signaling

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// hubsEach is the hub that serves a room, and its standby.
	hubsEach = 2
	// A hub that is summoned has summonLimit to come, and a newcomer waits hubLimit for any.
	summonLimit, hubLimit = 1500 * time.Millisecond, 4 * time.Second
)

// hubbing is what a room knows of its hubs, beyond their seats.
type hubbing struct {
	// hubbed says that it has had one. It needs one from then on.
	hubbed     bool
	summoned   uint64 // the server last asked, at summonedAt
	summonedAt time.Time
}

func (s seat) isHub() bool { return s.Hubs == rendezvous.IsHub }

// split returns a room's players, and its hubs that are not draining.
func (r *room) split(seats []seat) (players, hubs []seat) {
	for _, s := range seats {
		if !s.isHub() {
			players = append(players, s)
		} else if l, _ := r.server.hubs.find(s.Server); !l.Draining {
			hubs = append(hubs, s)
		}
	}
	return players, hubs
}

// noteHubs finds out whether the room has had a hub, and has our seats tell other servers so.
func (r *room) noteHubs(seats []seat) {
	if !r.hubbed && slices.ContainsFunc(seats, func(s seat) bool { return s.isHub() || s.Hubs == rendezvous.UsesHub && r.server.hubs.any() }) {
		r.hubbed = true
	}
	for i := 0; r.hubbed && i < len(r.clients); i++ {
		if s := &r.clients[i].seat; s.Hubs == rendezvous.CanUseHub {
			s.Hubs = rendezvous.UsesHub
		}
	}
}

// hubObjection says why a player who has so many ahead of it cannot stay, in a room that
// takes a hub. It lets go of the lock while it waits for one.
func (r *room) hubObjection(c *client, ahead int, back bool) *rendezvous.Refusal {
	mesh, _ := r.limits(c.seat.Watcher)
	full := full(mesh, c.seat.Watcher)
	players, _ := r.split(r.seats())
	switch required := r.hubbed || r.server.hubs.wants(c.seat.Hubs != 0); {
	case c.seat.Hubs == 0 && required:
		return refusal(rendezvous.CodeVersion, "the room runs on a hub, which needs protocol 2")
	case !required && (!r.server.hubs.any() || slices.ContainsFunc(players, func(s seat) bool { return s.Hubs == 0 })):
		return full
	case back:
		r.summon()
		return nil
	case required:
		full = refusal(rendezvous.CodeFull, "the room needs a hub, and none has room for it")
	default:
		full.Reason += ", and no hub has room for it"
	}
	for deadline := time.Now().Add(hubLimit); time.Now().Before(deadline) && r.server.stopping.Err() == nil; {
		_, hubs := r.split(r.seats())
		if slices.ContainsFunc(hubs, func(s seat) bool { return s.Admitted }) {
			return r.hubIsFull(hubs, ahead, c.seat.Watcher)
		}
		if len(hubs) == 0 && !r.summon() {
			break
		}
		r.mu.Unlock()
		time.Sleep(10 * time.Millisecond)
		r.mu.Lock()
	}
	return full
}

// hubIsFull refuses a player whom one of a room's hubs has no place for.
func (r *room) hubIsFull(hubs []seat, ahead int, watcher bool) *rendezvous.Refusal {
	for _, s := range hubs {
		switch l, known := r.server.hubs.find(s.Server); {
		case known && ahead >= l.RoomSize && !watcher:
			return full(ahead, false)
		case known && (l.Players >= l.Capacity || ahead >= l.Capacity):
			return refusal(rendezvous.CodeFull, "the room's hub has its limit of %d players", l.Capacity)
		}
	}
	return nil
}

// summon asks for one more hub, and reports whether one may be on its way.
func (r *room) summon() bool {
	seats := r.seats()
	players, hubs := r.split(seats)
	var but []uint64
	for _, s := range seats {
		but = append(but, s.Server)
	}
	if len(players) == 0 || len(hubs) >= hubsEach {
		return false
	}
	if r.summoned != 0 && !slices.Contains(but, r.summoned) && time.Since(r.summonedAt) < summonLimit {
		return true
	}
	// One that did not come is asked again only if there is no other.
	last, protocol, seated := r.summoned, players[0].Protocol, len(like(players, false))
	if r.summoned = r.server.hubs.summon(r.name, protocol, seated, append(but, last)); r.summoned == 0 {
		r.summoned = r.server.hubs.summon(r.name, protocol, seated, but)
	}
	r.summonedAt = time.Now()
	return r.summoned != 0
}

// tendHubs drops the hubs that have died, and has the server of the earliest player replace them.
func (r *room) tendHubs() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.hubbed {
		return
	}
	r.tell(nil)
	if players, _ := r.split(r.seats()); len(players) > 0 && r.find(players[0].ID) != nil {
		r.summon()
	}
}

// hubKey marks the context of a request from this process's own hub.
type hubKey struct{}

// inside is what package hub gets through the seam.
type inside struct{ server *Server }

// Host advertises a hub server, and returns the handler by which it joins rooms.
func (in inside) Host(h rendezvous.Host) (http.Handler, error) {
	d := in.server.hubs
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.host != nil {
		return nil, errors.New("this signaling server has a hub already")
	}
	d.host = h
	d.begin()
	d.advertise()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		in.server.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), hubKey{}, true)))
	}), nil
}

// Advertise tells the other servers at once of a change in the hub server, and reports
// whether there is another that could take its rooms.
func (in inside) Advertise() (others bool) {
	d := in.server.hubs
	d.mu.Lock()
	defer d.mu.Unlock()
	d.advertise()
	for id, l := range d.hubs {
		others = others || id != in.server.id && !l.dead() && !l.Draining
	}
	return others
}

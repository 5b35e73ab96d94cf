package signaling

import (
	"cmp"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// maxTries bounds the rooms that one quick match tries. The last is a new one.
const maxTries = 5

// approach is how a client comes to a room. The zero value is that of one who names it.
type approach struct {
	memo
	// member says that the memo's settings are the client's own: it has been in the room, or made
	// it. No lock keeps it out. Otherwise they are those of a room that quick match is starting.
	member bool
	// fresh says that no server is expected to know of the room.
	fresh bool
	// query is what a quick match asked for, which the room may since have ceased to fit.
	query *rendezvous.Query
}

// seek takes a client where it asks to go. With neither a room nor a refusal, it has been answered.
func (c *client) seek(s *rendezvous.Seek) (*room, *rendezvous.Refusal) {
	server, lobby := c.server, c.server.lobby
	if s.Way == rendezvous.ByCode {
		code, err := rendezvous.ParseCode(s.Listing.Code)
		if err != nil {
			return nil, refusal(rendezvous.CodeNoRoom, "%v", err)
		}
		c.roomName = rendezvous.CodedRoom(c.roomName, code)
	}
	member, why := server.identify(c.roomName, &s.Hello, c.hub)
	if why != nil {
		return nil, why
	}
	if s.Hello.Watcher = member.Watcher; s.Check() != nil {
		return nil, refusal(rendezvous.CodeSeek, "%v", s.Check())
	}
	if member.Watcher && member.Hubs == 0 && s.Way != rendezvous.List {
		return nil, refusal(rendezvous.CodeVersion, "a watcher needs protocol 2")
	}
	c.member = member
	<-server.hosted.starting.Done()

	if s.Way == rendezvous.ByName || s.Way == rendezvous.ByCode {
		m := server.unseal(s.Hello.Memo, c.roomName, member.ID)
		if s.Way == rendezvous.ByCode && m.Settings == nil {
			if why := lobby.guess(c.keys(), false); why != nil {
				return nil, why
			}
		}
		return c.enter(c.roomName, approach{memo: m, member: m.Settings != nil})
	}
	if !lobby.seeks.allow(c.keys(), true) {
		return nil, refusal(rendezvous.CodeRate, "too many calls on the lobby")
	}
	select {
	case <-lobby.ready:
	case <-server.stopping.Done():
		return nil, draining
	}
	on := shelf{c.roomName, member.Protocol}
	switch s.Way {
	case rendezvous.List:
		c.welcome(rendezvous.Encode(rendezvous.Message{Page: new(lobby.page(on, &s.Query))}))
		_, _, _ = c.read() // it hangs up once it has the page
		return nil, nil
	case rendezvous.Create:
		return c.create(on, s.Listing)
	}
	return c.match(on, s.Query)
}

// keys are what a client is throttled by: its address, and the subject of its token.
func (c *client) keys() []uint64 {
	keys := []uint64{digest("address " + household(c.addr).String())}
	if len(c.server.cfg.Secret) > 0 {
		keys = append(keys, digest("player "+c.member.Name))
	}
	return keys
}

// enter returns the room in which the client now sits, or leaves no trace.
func (c *client) enter(name string, a approach) (*room, *rendezvous.Refusal) {
	if c.roomName, c.seat = name, (seat{Member: c.member}); c.hub {
		c.seat.Server = c.server.id
	}
	r := c.server.acquire(name)
	why := r.join(c, a)
	if why != nil {
		c.exit(r)
		return nil, why
	}
	return r, nil
}

func (c *client) exit(r *room) {
	r.leave(c)
	c.server.release(r)
}

// size returns that of a new room, if the server can seat so many.
func (c *client) size(asked int) (int, *rendezvous.Refusal) {
	mesh := c.server.cfg.Limits.RoomSize
	if asked > mesh && (c.member.Hubs == 0 || !c.server.hubs.any()) {
		return 0, refusal(rendezvous.CodeSeek, "a room of more than %d players needs a hub, and protocol 2", mesh)
	}
	return cmp.Or(asked, mesh), nil
}

func (c *client) create(on shelf, l rendezvous.Listing) (r *room, why *rendezvous.Refusal) {
	if l.Size, why = c.size(l.Size); why != nil {
		return nil, why
	}
	for range maxTries {
		s := newSettings(c.member, l)
		r, why = c.enter(rendezvous.CodedRoom(on.Lobby, s.Listing.Code), approach{memo: memo{Settings: s}, member: true, fresh: true})
		if why != codeTaken {
			break
		}
	}
	return r, why
}

func (c *client) match(on shelf, q rendezvous.Query) (r *room, why *rendezvous.Refusal) {
	size, why := c.size(q.Size)
	if why != nil {
		return nil, why
	}
	m, lobby, l := c.member, c.server.lobby, rendezvous.Listing{Size: size, Listed: true, Properties: q.Properties}
	w := &wish{Shelf: on, Query: rendezvous.Query{Size: q.Size, Properties: q.Properties}, Peer: m.ID, Player: m.Name, Watcher: m.Watcher}
	for range maxTries - 1 {
		if !m.Watcher {
			w.Else = newSettings(m, l)
		}
		b := lobby.match(w)
		if b.Code == "" {
			return nil, cmp.Or(why, refusal(rendezvous.CodeNoRoom, "no public room fits, and a watcher starts none"))
		}
		r, why = c.enter(rendezvous.CodedRoom(on.Lobby, b.Code), approach{memo: memo{Settings: b.Founds}, fresh: b.Founds != nil, query: &w.Query})
		if why == nil && c.seat.Admitted {
			return r, nil
		}
		// What refuses a new room, such as a lack of hubs, would refuse the next.
		if lobby.cancel(b); why == nil || b.Founds.sameRoom(w.Else) {
			return r, why
		}
		w.Refused = append(w.Refused, b.Code)
	}
	if m.Watcher {
		return nil, why
	}
	return c.create(on, l)
}

var codeTaken = refusal(rendezvous.CodeNoRoom, "the code is now another room's")

// doorObjection says why a client may not come into a lobby's room, however many seats are free.
// It takes the settings that the client brings.
func (r *room) doorObjection(c *client, a approach) *rendezvous.Refusal {
	lobby := r.server.lobby
	var why *rendezvous.Refusal
	switch {
	case a.Settings == nil && a.query == nil:
		why = lobby.guess(c.keys(), r.settings == nil)
	case a.Settings == nil || a.Settings.sameRoom(r.settings):
	case a.fresh && a.Settings.Listing.Listed:
		why = lobby.listingObjection()
	case !a.fresh && len(r.server.cfg.Secret) == 0 && !lobby.revivals.allow(c.keys(), true):
		why = refusal(rendezvous.CodeGuesses, "too many rooms were brought back from this address")
	}
	if why != nil {
		return why
	}
	if a.Settings != nil && r.settings != nil && !a.Settings.sameRoom(r.settings) {
		return codeTaken
	}
	r.settle(r.settings.merge(a.Settings))
	switch s := r.settings; {
	case s == nil:
		return refusal(rendezvous.CodeNoRoom, "no room has this code")
	case s.Protocol != c.seat.Protocol:
		return otherProtocol(s.Protocol, c.seat.Protocol)
	case s.Listing.Locked && !a.member:
		return refusal(rendezvous.CodeLocked, "its players let nobody else in")
	case a.query != nil && (!s.Listing.Listed || !a.query.Fits(&s.Listing)):
		return refusal(rendezvous.CodeNoRoom, "the room no longer fits")
	}
	return nil
}

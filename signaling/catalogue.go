package signaling

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// bookedFor is how long a seat is kept for one who was matched to it. A join takes less, even if
// it waits for a slow server and then for a hub.
const bookedFor = consultLimit + hubLimit + 2*time.Second

// catalogue knows the public rooms of every lobby, on every server. Its owner guards it.
type catalogue struct {
	shelves map[shelf]map[string]*card // by code
	// expiries has the bookings in the order in which they came.
	expiries []expiry
}

// shelf names the rooms among which a peer may choose.
type shelf struct {
	Lobby    string `cbor:"lobby"`
	Protocol string `cbor:"protocol,omitempty"`
}

// part is one server's share of a public room. With nobody in it, it withdraws the last.
type part struct {
	Shelf    shelf     `cbor:"shelf"`
	Code     string    `cbor:"code"`
	Settings *settings `cbor:"settings,omitempty"`
	Players  []uint64  `cbor:"players,omitempty"`
	Watchers int       `cbor:"watchers,omitempty"`
}

func (p *part) empty() bool { return p.Settings == nil || len(p.Players)+p.Watchers == 0 }

// booking keeps a seat for a peer. With no Code, there was none to be had.
type booking struct {
	Shelf shelf  `cbor:"shelf"`
	Code  string `cbor:"code,omitempty"`
	Peer  uint64 `cbor:"peer"`
	// Founds is set if nobody is in the room yet. Whoever gets there first makes it so.
	Founds *settings `cbor:"founds,omitempty"`
}

type expiry struct {
	booking
	at time.Time
}

// card is one room.
type card struct {
	parts  map[uint64]*part     // by server
	booked map[uint64]time.Time // by peer, with when that ends
	founds *settings            // until there has been a part
	// listing follows from those.
	listing rendezvous.Listing
}

func (c *card) taken() int { return c.listing.Players + len(c.booked) }

// edit changes a room's card, which lives for as long as anyone is in the room or on the way.
func (g *catalogue) edit(on shelf, code string, change func(*card)) {
	if g.shelves[on] == nil {
		g.shelves[on] = map[string]*card{}
	}
	c := cmp.Or(g.shelves[on][code], &card{parts: map[uint64]*part{}, booked: map[uint64]time.Time{}})
	change(c)
	var merged *settings
	var players []uint64
	watchers := 0
	for _, p := range c.parts {
		merged, players, watchers, c.founds = merged.merge(p.Settings), append(players, p.Players...), watchers+p.Watchers, nil
	}
	// A peer that has moved is listed by its old server too, for a while.
	slices.Sort(players)
	players = slices.Compact(players)
	for _, id := range players {
		delete(c.booked, id)
	}
	c.listing = cmp.Or(merged, c.founds, new(settings)).Listing
	c.listing.Code, c.listing.Players, c.listing.Watchers = code, len(players), watchers
	if g.shelves[on][code] = c; len(c.parts)+len(c.booked) == 0 {
		delete(g.shelves[on], code)
	}
	if len(g.shelves[on]) == 0 {
		delete(g.shelves, on)
	}
}

func (g *catalogue) file(server uint64, p part) {
	g.edit(p.Shelf, p.Code, func(c *card) {
		if c.parts[server] = &p; p.empty() {
			delete(c.parts, server)
		}
	})
}

// partsOf returns a server's.
func (g *catalogue) partsOf(server uint64) (parts []part) {
	for _, cards := range g.shelves {
		for _, c := range cards {
			if p := c.parts[server]; p != nil {
				parts = append(parts, *p)
			}
		}
	}
	return parts
}

func (g *catalogue) forget(server uint64) {
	for _, p := range g.partsOf(server) {
		g.file(server, part{Shelf: p.Shelf, Code: p.Code})
	}
}

func (g *catalogue) book(b booking) {
	g.expire()
	if b.Code != "" && b.Peer != 0 {
		ends := time.Now().Add(bookedFor)
		g.expiries = append(g.expiries, expiry{b, ends})
		g.edit(b.Shelf, b.Code, func(c *card) { c.booked[b.Peer], c.founds = ends, cmp.Or(c.founds, b.Founds) })
	}
}

func (g *catalogue) cancel(b booking) {
	g.edit(b.Shelf, b.Code, func(c *card) { delete(c.booked, b.Peer) })
}

func (g *catalogue) expire() {
	for len(g.expiries) > 0 && !time.Now().Before(g.expiries[0].at) {
		e := g.expiries[0]
		g.expiries = g.expiries[1:]
		g.edit(e.Shelf, e.Code, func(c *card) {
			if c.booked[e.Peer].Equal(e.at) {
				delete(c.booked, e.Peer)
			}
		})
	}
}

// fullest returns the open room that has the most players of those that fit and are welcome, or nil.
func (g *catalogue) fullest(on shelf, q *rendezvous.Query, watcher bool, welcome func(code string) bool) (best *card) {
	g.expire()
	for code, c := range g.shelves[on] {
		l := &c.listing
		space := !watcher && c.taken() > 0 && c.taken() < l.Size || watcher && l.Players > 0
		if space && l.Listed && !l.Locked && (best == nil || cmp.Or(c.taken()-best.taken(), strings.Compare(best.listing.Code, code)) > 0) && q.Fits(l) && welcome(code) {
			best = c
		}
	}
	return best
}

// page lists rooms in the order of their codes, so that none comes twice however they fill.
func (g *catalogue) page(on shelf, q *rendezvous.Query) (page rendezvous.Page) {
	g.expire()
	limit := cmp.Or(q.Limit, rendezvous.DefaultPage)
	for code, c := range g.shelves[on] {
		l := &c.listing
		if !l.Listed || l.Players == 0 || q.Vacant && (l.Locked || c.taken() >= l.Size) || !q.Fits(l) {
			continue
		}
		// One more than a page shows that there is another.
		at, _ := slices.BinarySearchFunc(page.Rooms, code, func(l rendezvous.Listing, code string) int { return strings.Compare(l.Code, code) })
		if page.Total++; code > q.After && at <= limit {
			page.Rooms = slices.Insert(page.Rooms[:min(len(page.Rooms), limit)], at, *l)
		}
	}
	if len(page.Rooms) > limit {
		page.Rooms, page.Next = page.Rooms[:limit], page.Rooms[limit-1].Code
	}
	return page
}

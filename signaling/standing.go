package signaling

import (
	"cmp"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// standing is what a room has beyond its seats and hubs.
type standing struct {
	settings *settings // nil outside a lobby, and until somebody brings them
	bars     bars
	posted   part // what the lobby has of us
}

func (r *room) coded() bool {
	_, code := rendezvous.SplitRoom(r.name)
	return code != ""
}

// standingOf returns how the room stands for a member. A hub is not told.
func (r *room) standingOf(c *client) *rendezvous.Standing {
	if c.hub {
		return nil
	}
	s := &rendezvous.Standing{Done: c.done, Memo: r.server.seal(memo{r.settings, r.bars}, r.name, c.seat.ID)}
	if r.settings != nil {
		s.Listing = r.settings.Listing
	}
	return s
}

func (r *room) inform() {
	for _, c := range r.clients {
		if c.seat.Admitted && !c.hub {
			c.send(rendezvous.Encode(rendezvous.Message{Standing: r.standingOf(c)}))
		}
	}
}

// settle takes new settings. The caller tells the other servers.
func (r *room) settle(s *settings) {
	if s != r.settings {
		r.settings = s
		r.inform()
	}
}

// post keeps the lobby up to date with our part of a public room. It hears nothing of any other.
func (r *room) post() {
	if r.settings == nil {
		return
	}
	lobby, code := rendezvous.SplitRoom(r.name)
	p := part{Shelf: shelf{lobby, r.settings.Protocol}, Code: code}
	for _, c := range r.clients {
		switch {
		case !r.settings.Listing.Listed || !c.seat.Admitted || c.hub:
		case c.seat.Watcher:
			p.Settings, p.Watchers = r.settings, p.Watchers+1
		default:
			p.Settings, p.Players = r.settings, append(p.Players, c.seat.ID)
		}
	}
	if was := r.posted; p.Settings != was.Settings || p.Watchers != was.Watchers || !slices.Equal(p.Players, was.Players) {
		r.posted = p
		r.server.lobby.post(p, !was.empty())
	}
}

// enforceBars takes the room's bars from the lobby, and puts out those whom they name.
func (r *room) enforceBars() {
	bars := r.server.lobby.bar(r.name, nil)
	if slices.Equal(bars, r.bars) {
		return
	}
	r.bars = bars
	for _, c := range slices.Clone(r.clients) {
		if why := bars.objection(c.seat.Name); why != nil && !c.hub {
			r.expel(c, why)
		}
	}
	r.inform()
	r.tell(nil)
}

func (r *room) expel(c *client, why *rendezvous.Refusal) {
	c.refuse(why)
	r.remove(c)
}

// unseat frees the seats of peers who were kicked.
func (r *room) unseat(ids []uint64) {
	for _, id := range ids {
		if c := r.find(id); c != nil && !c.hub {
			r.expel(c, cmp.Or(r.bars.objection(c.seat.Name), refusal(rendezvous.CodeBarred, "this peer was kicked")))
		}
	}
}

// request does what a member asks, as far as it may, and answers.
func (r *room) request(c *client, q *rendezvous.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.find(c.seat.ID) != c || c.hub {
		return
	}
	var denied string
	var f frame
	if q.Sets != 0 {
		if denied = r.changeObjection(c, q); denied == "" {
			r.settle(r.settings.change(q.Sets, q.Listing))
		}
	}
	if len(q.Kicks) > 0 {
		why := r.kickObjection(c, q.Kicks)
		if denied = cmp.Or(denied, why); why == "" {
			f = r.kick(c, q.Kicks)
		}
	}
	if r.tell(nil); r.shared != nil {
		r.announce(f)
	}
	c.done = q.Number
	answer := r.standingOf(c)
	answer.Denied = denied
	c.send(rendezvous.Encode(rendezvous.Message{Standing: answer}))
}

// changeObjection says why a member may not change the listing. Where tokens let nobody kick,
// somebody must still be able to lock: the founder, or else whoever has been there longest.
func (r *room) changeObjection(c *client, q *rendezvous.Request) string {
	if r.settings == nil {
		return "only a lobby's room has a listing"
	}
	if err := q.Listing.Check(); err != nil {
		return err.Error()
	}
	players, _ := r.split(r.seats())
	players = like(players, false)
	founder := max(0, slices.IndexFunc(players, func(s seat) bool { return s.ID == r.settings.Founder }))
	if c.seat.Watcher || c.seat.NoKick && (len(players) == 0 || players[founder].ID != c.seat.ID) {
		return "the listing is changed by the room's founder, or by a player who may kick"
	}
	if why := r.server.lobby.listingObjection(); why != nil && q.Sets&rendezvous.FieldListed != 0 && q.Listing.Listed {
		return why.Reason
	}
	return ""
}

// kickObjection says why a member's kicks bar nobody. Peers obey only the referee, if there is
// one, and we know only who may be that.
func (r *room) kickObjection(c *client, kicks []rendezvous.Kick) string {
	switch {
	case len(kicks) > rendezvous.MaxKicks:
		return "a request has too many kicks"
	case c.seat.Watcher || c.seat.NoKick:
		return "this peer may not kick"
	case !c.seat.Referee && slices.ContainsFunc(r.seats(), func(s seat) bool { return s.Referee && s.Admitted }):
		return "a kick bars nobody, unless it is by one of the room's players who may referee"
	}
	return ""
}

// kick returns what the room's other servers should be told.
func (r *room) kick(by *client, kicks []rendezvous.Kick) (f frame) {
	seats, until := r.seats(), time.Now().Add(r.server.cfg.BarFor).UnixMilli()
	for _, k := range kicks {
		if i := slices.IndexFunc(seats, func(s seat) bool { return s.ID == k.Peer }); i >= 0 && seats[i].isHub() || k.Peer == by.seat.ID {
			continue
		} else if i >= 0 {
			k.Player = seats[i].Name
		}
		// A name proves nothing without a token, and one who kicks its own other device stays.
		if f.Kicked = append(f.Kicked, k.Peer); len(r.server.cfg.Secret) > 0 && checkPlayer(k.Player) == nil && k.Player != by.seat.Name {
			f.Bars = append(f.Bars, bar{Player: digest(k.Player), Until: until})
		}
		r.server.cfg.Logger.Info("kicked", "room", r.name, "peer", peerName(k.Peer), "by", peerName(by.seat.ID))
	}
	r.obey(f.Kicked, f.Bars)
	return f
}

// obey carries out kicks. The bars come first, so that a player is told how long it is out.
func (r *room) obey(kicked []uint64, more bars) {
	r.server.lobby.bar(r.name, more)
	r.enforceBars()
	r.unseat(kicked)
}

// like returns the watchers among some seats, or the rest.
func like(seats []seat, watchers bool) []seat {
	return slices.DeleteFunc(slices.Clone(seats), func(s seat) bool { return s.Watcher != watchers })
}

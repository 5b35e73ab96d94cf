package rtc

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// askEvery keeps a game that changes its listing in every frame within the server's rate.
	askEvery = 250 * time.Millisecond
	// askAgainAfter is for a request that did not fit in the signaler's queue.
	askAgainAfter = 5 * time.Second
)

// desk holds what the game has asked of the server, through any outage, until that has answered.
// One request is under way at a time, and what comes meanwhile is gathered into the next.
type desk struct {
	mu            sync.Mutex
	listing       rendezvous.Listing // as the server has it
	sent, waiting rendezvous.Request
	sentAt        time.Time
	online, able  bool
	tokens        bool // the server asks for them
	problem       error
}

// Listing returns that of a lobby's room, with our own changes. Otherwise it has only the counts.
func (m *Mesh) Listing() rendezvous.Listing {
	m.desk.mu.Lock()
	defer m.desk.mu.Unlock()
	l := m.desk.view()
	l.Properties = maps.Clone(l.Properties)
	return l
}

func (d *desk) view() rendezvous.Listing {
	l := d.listing
	l.Take(d.sent.Sets, d.sent.Listing)
	l.Take(d.waiting.Sets, d.waiting.Listing)
	return l
}

// SetListing asks the server for what differs from Listing. If that refuses, Refusal says so.
func (m *Mesh) SetListing(l rendezvous.Listing) error {
	d := &m.desk
	d.mu.Lock()
	defer d.mu.Unlock()
	switch err := l.Check(); {
	case d.listing.Code == "":
		return errors.New("only a lobby's room has a listing, and this one was joined by its name")
	case err != nil:
		return err
	case l.Size != 0 && l.Size != d.listing.Size:
		return fmt.Errorf("the room's size is %d for good", d.listing.Size)
	}
	if sets := d.view().Differs(l); sets != 0 {
		l.Properties = maps.Clone(l.Properties)
		d.waiting.Sets |= sets
		d.waiting.Listing.Take(sets, l)
		m.wake()
	}
	return nil
}

// Kick asks the server to free a peer's seat, and to bar its player.
func (m *Mesh) Kick(id uint64, player string) {
	d, kick := &m.desk, rendezvous.Kick{Peer: id, Player: player}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.waiting.Kicks) < maxRemotes && !slices.Contains(d.waiting.Kicks, kick) {
		d.waiting.Kicks = append(d.waiting.Kicks, kick)
		m.wake()
	}
}

// Flushed reports whether the server has answered all that we have asked of it.
func (m *Mesh) Flushed() bool {
	m.desk.mu.Lock()
	defer m.desk.mu.Unlock()
	return isEmpty(m.desk.sent) && isEmpty(m.desk.waiting)
}

func isEmpty(r rendezvous.Request) bool { return r.Sets == 0 && len(r.Kicks) == 0 }

// next returns the request that is due, or nil.
func (d *desk) next(now time.Time) *rendezvous.Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch waited := now.Sub(d.sentAt); {
	case !d.online || isEmpty(d.sent) && (isEmpty(d.waiting) || waited < askEvery) || !isEmpty(d.sent) && waited < askAgainAfter:
		return nil
	case !d.able:
		// Only kicks can be waiting: such a server lets nobody into a lobby's room.
		if d.sent, d.waiting = (rendezvous.Request{Number: d.sent.Number}), (rendezvous.Request{}); d.tokens {
			d.problem = fmt.Errorf("%w: the signaling server is too old to bar a player who is kicked", ErrVersion)
		}
		return nil
	case isEmpty(d.sent):
		n := min(len(d.waiting.Kicks), rendezvous.MaxKicks)
		d.sent = rendezvous.Request{Number: d.sent.Number + 1, Sets: d.waiting.Sets, Listing: d.waiting.Listing, Kicks: d.waiting.Kicks[:n:n]}
		d.waiting = rendezvous.Request{Kicks: d.waiting.Kicks[n:]}
	}
	d.sentAt = now
	return new(d.sent)
}

// hear takes what concerns it of a message from the server.
func (d *desk) hear(m rendezvous.Message) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if w := m.Welcome; w != nil {
		d.online, d.able, d.tokens, d.sentAt = true, slices.Contains(w.Abilities, rendezvous.HasRoles), w.Access.Ticket != "", time.Time{}
		m.Roster, m.Standing = w.Roster, w.Standing
	}
	if s := m.Standing; s != nil {
		s.Listing.Players, s.Listing.Watchers = d.listing.Players, d.listing.Watchers
		if d.listing = s.Listing; s.Done == d.sent.Number {
			d.sent = rendezvous.Request{Number: s.Done}
		}
		if s.Denied != "" {
			d.problem = fmt.Errorf("%w: %s", ErrRefused, s.Denied)
		}
	}
	if m.Roster != nil {
		d.listing.Players, d.listing.Watchers = 0, 0
	}
	for _, member := range m.Roster {
		if member.Watcher {
			d.listing.Watchers++
		} else if member.Hubs != rendezvous.IsHub {
			d.listing.Players++
		}
	}
	d.online = d.online && m.Refusal == nil
}

func (d *desk) takeProblem() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	err, d.problem = d.problem, nil
	return err
}

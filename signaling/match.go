package signaling

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// One server makes all the matches on a shelf, so that a crowd fills one room after another. Each
// works out which from those that it hears. Should two differ, rooms are less full than they could
// be, but none is overfilled: a booking is only advice, and the room itself still counts its seats.

// matchLimit is how long another server's answer is waited for. A dead one is found out within it.
const matchLimit = deadAfter + 3*advertEvery/2

// wish is a peer's, for a quick match.
type wish struct {
	Shelf   shelf            `cbor:"shelf"`
	Query   rendezvous.Query `cbor:"query,omitempty"`
	Peer    uint64           `cbor:"peer"`
	Player  string           `cbor:"player,omitempty"`
	Watcher bool             `cbor:"watcher,omitempty"`
	// Refused has the codes of the rooms that would not have it.
	Refused []string `cbor:"refused,omitempty"`
	// Else is the room to start if none fits.
	Else *settings `cbor:"else,omitempty"`
}

// match returns a seat, or a booking with no code.
func (l *lobby) match(w *wish) booking {
	l.mu.Lock()
	defer l.mu.Unlock()
	for deadline := time.Now().Add(matchLimit); time.Now().Before(deadline) && !l.closed; {
		maker := l.matchmaker(w.Shelf)
		if maker == l.server.id || !l.publish(bulletin{To: maker, Wish: w}) {
			break
		}
		if b, ok := l.await(l.number, func() bool { return time.Now().Before(deadline) && !l.closed && l.matchmaker(w.Shelf) == maker }); ok {
			return b
		}
	}
	b := l.grant(w)
	l.publish(bulletin{Booking: &b})
	return b
}

// await returns the answer to a wish. It lets go of the lock while it waits.
func (l *lobby) await(number uint64, patient func() bool) (booking, bool) {
	answer := make(chan booking, 1)
	l.wishes[number] = answer
	defer delete(l.wishes, number)
	for len(answer) > 0 || patient() {
		l.mu.Unlock()
		select {
		case b := <-answer:
			l.mu.Lock()
			return b, true
		case <-time.After(foundingWait):
			l.mu.Lock()
		}
	}
	return booking{}, false
}

// matchmaker returns the server that ranks highest for a shelf. That spreads shelves over
// servers, and moves few of them when one comes or goes.
func (l *lobby) matchmaker(on shelf) uint64 {
	rank := func(server uint64) uint64 { return digest(fmt.Sprint(server, on)) }
	best := l.server.id
	for id, other := range l.colleagues {
		if other.ready && rank(id) > rank(best) {
			best = id
		}
	}
	return best
}

// grant books a seat. A watcher needs none, so its booking names no peer.
func (l *lobby) grant(w *wish) booking {
	b := booking{Shelf: w.Shelf}
	if !w.Watcher {
		b.Peer = w.Peer
	}
	best := l.catalogue.fullest(w.Shelf, &w.Query, w.Watcher, func(code string) bool {
		return !slices.Contains(w.Refused, code) && l.barring[rendezvous.CodedRoom(w.Shelf.Lobby, code)].left(w.Player) <= 0
	})
	if best != nil {
		b.Code, b.Founds = best.listing.Code, best.founds
	} else if w.Else != nil {
		b.Code, b.Founds = w.Else.Listing.Code, w.Else
	}
	l.catalogue.book(b)
	return b
}

// cancel frees a seat that was not taken.
func (l *lobby) cancel(b booking) {
	l.mu.Lock()
	defer l.mu.Unlock()
	b.Founds = nil
	l.catalogue.cancel(b)
	l.publish(bulletin{Cancel: &b})
}

package signaling

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

const (
	// lobbyRoom is where on the bus servers send their bulletins. No player can name it.
	lobbyRoom = "$lobby"
	// maxListed bounds the public rooms that one server starts.
	maxListed = 10_000
	// perBulletin keeps the largest rooms within the megabyte that NATS allows a message.
	perBulletin = 128
)

// bulletin is a message in lobbyRoom. A server says each thing once and numbers its bulletins,
// so an idle room costs nothing. Whoever finds a gap asks for everything again.
type bulletin struct {
	Version uint64 `cbor:"v"`
	Server  uint64 `cbor:"server"`
	Number  uint64 `cbor:"number"`
	// Ready says that the server has heard the others, and so can make matches.
	Ready   bool `cbor:"ready,omitempty"`
	Leaving bool `cbor:"leaving,omitempty"`

	// To is the server that a question or an answer is for. An Ask with none is for all.
	To uint64 `cbor:"to,omitempty"`
	// Ask is for all of a server's parts, and the bars that it knows of. Afresh begins the answer.
	Ask    bool `cbor:"ask,omitempty"`
	Afresh bool `cbor:"afresh,omitempty"`
	// Wish asks for a Booking, which Answers it by the Number of its bulletin.
	Wish    *wish    `cbor:"wish,omitempty"`
	Booking *booking `cbor:"booking,omitempty"`
	Answers uint64   `cbor:"answers,omitempty"`
	Cancel  *booking `cbor:"cancel,omitempty"`

	Parts []part     `cbor:"parts,omitempty"`
	Bars  []roomBars `cbor:"bars,omitempty"`
	// Guessed has the keys of one who has tried a code that no room has.
	Guessed []uint64 `cbor:"guessed,omitempty"`
}

type roomBars struct {
	Room string `cbor:"room"`
	Bars bars   `cbor:"bars"`
}

// lobby is what servers share outside any one room: the public rooms, the bars and the wrong
// guesses. Each has all of it. A room's lock comes before this one's.
type lobby struct {
	server *Server
	ready  chan struct{} // closed once the other servers have had time to answer
	// seeks bounds the calls on a lobby, and guesses the wrong codes. Where there is no secret, to
	// bring a room back from a memo is a way to guess, which revivals bounds.
	seeks, guesses, revivals *throttle

	mu          sync.Mutex
	catalogue   catalogue
	listed      int // our own parts
	barring     barring
	colleagues  map[uint64]*colleague
	wishes      map[uint64]chan booking // those that wait for an answer
	number      uint64
	closed      bool
	stops       []func()
	unsubscribe func()
}

// colleague is another server.
type colleague struct {
	number         uint64
	ready          bool
	stale          bool // we have missed a bulletin
	heard, askedAt time.Time
}

func newLobby(s *Server) *lobby {
	limits := s.cfg.Limits
	crowd, perGuess := 2*min(max(limits.ConnectionsPerAddress, 256), 1e6), time.Minute/time.Duration(limits.Guesses)
	l := &lobby{
		server: s, ready: make(chan struct{}),
		seeks: newThrottle(20*time.Second/time.Duration(crowd), crowd), guesses: newThrottle(perGuess, limits.Guesses), revivals: newThrottle(perGuess, crowd),
		catalogue: catalogue{shelves: map[shelf]map[string]*card{}}, barring: barring{}, colleagues: map[uint64]*colleague{}, wishes: map[uint64]chan booking{},
	}
	if s.cfg.Bus == nil {
		close(l.ready)
		return l
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subscribe()
	settling := time.AfterFunc(foundingWait, func() {
		close(l.ready)
		l.upkeep()
	})
	l.stops = append(l.stops, every(advertEvery, l.upkeep), func() { settling.Stop() })
	return l
}

func (l *lobby) subscribe() {
	cancel, err := l.server.cfg.Bus.Subscribe(lobbyRoom, l.receive)
	if err != nil {
		l.server.busError(err)
		return
	}
	l.unsubscribe, l.stops = cancel, append(l.stops, cancel)
	l.publish(bulletin{Ask: true})
}

func (l *lobby) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publish(bulletin{Leaving: true})
	for _, stop := range l.stops {
		stop()
	}
	l.stops, l.closed = nil, true
}

func (l *lobby) upkeep() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unsubscribe == nil && !l.closed {
		l.subscribe()
	}
	for id, other := range l.colleagues {
		if time.Since(other.heard) > deadAfter {
			l.forget(id)
		}
	}
	l.catalogue.expire()
	l.publish(bulletin{})
}

func (l *lobby) forget(server uint64) {
	delete(l.colleagues, server)
	l.catalogue.forget(server)
}

func (l *lobby) isReady() bool {
	select {
	case <-l.ready:
		return true
	default:
		return false
	}
}

// publish reports whether the bulletin is on its way.
func (l *lobby) publish(b bulletin) bool {
	bus := l.server.cfg.Bus
	if bus == nil || l.closed {
		return false
	}
	l.number++
	b.Version, b.Server, b.Number, b.Ready = rendezvous.Version, l.server.id, l.number, l.isReady()
	err := bus.Publish(lobbyRoom, rendezvous.Encode(b))
	if err != nil {
		l.server.busError(err)
	}
	return err == nil
}

func (l *lobby) receive(message []byte) {
	var b bulletin
	if message != nil && (rendezvous.Unmarshal(message, &b) != nil || b.Version != rendezvous.Version) {
		l.server.busError(errors.New("an unreadable bulletin of the lobby's"))
		return
	}
	l.mu.Lock()
	if message == nil {
		l.publish(bulletin{Ask: true})
	} else if b.Server != l.server.id {
		l.read(&b)
	}
	l.mu.Unlock()
	for _, barred := range b.Bars {
		if r := l.server.room(barred.Room); r != nil {
			r.mu.Lock()
			r.enforceBars()
			r.mu.Unlock()
		}
	}
}

func (l *lobby) read(b *bulletin) {
	if b.Leaving {
		l.forget(b.Server)
		return
	}
	ours := b.To == l.server.id
	l.follow(b, ours && b.Afresh)
	for _, p := range b.Parts {
		l.catalogue.file(b.Server, p)
	}
	for _, barred := range b.Bars {
		l.barring.add(barred.Room, barred.Bars)
	}
	switch {
	case b.Ask && (ours || b.To == 0):
		l.repeat(b.Server)
	case b.Wish != nil && ours:
		l.publish(bulletin{To: b.Server, Answers: b.Number, Booking: new(l.grant(b.Wish))})
	case b.Booking != nil:
		if l.catalogue.book(*b.Booking); ours && l.wishes[b.Answers] != nil {
			l.wishes[b.Answers] <- *b.Booking
			delete(l.wishes, b.Answers)
		}
	case b.Cancel != nil:
		l.catalogue.cancel(*b.Cancel)
	case b.Guessed != nil:
		l.guesses.allow(b.Guessed, true)
	}
}

// follow notes a server's bulletin, and asks it to begin again if we have missed any.
func (l *lobby) follow(b *bulletin, afresh bool) {
	other := l.colleagues[b.Server]
	if other == nil {
		other = &colleague{}
		l.colleagues[b.Server] = other
	}
	other.stale = !afresh && (other.stale || b.Number != other.number+1)
	if other.number, other.ready, other.heard = b.Number, b.Ready, time.Now(); afresh {
		l.catalogue.forget(b.Server)
	} else if other.stale && time.Since(other.askedAt) >= advertEvery {
		other.askedAt = time.Now()
		l.publish(bulletin{To: b.Server, Ask: true})
	}
}

// repeat answers an Ask.
func (l *lobby) repeat(to uint64) {
	parts := l.catalogue.partsOf(l.server.id)
	first := min(len(parts), perBulletin)
	l.publish(bulletin{To: to, Afresh: true, Parts: parts[:first]})
	for some := range slices.Chunk(parts[first:], perBulletin) {
		l.publish(bulletin{Parts: some})
	}
	maps.DeleteFunc(l.barring, func(_ string, b bars) bool { return b[0].Until < time.Now().UnixMilli() })
	var barred []roomBars
	for room, bars := range l.barring {
		barred = append(barred, roomBars{room, bars})
	}
	for some := range slices.Chunk(barred, perBulletin) {
		l.publish(bulletin{Bars: some})
	}
}

// post replaces our part of a public room, which we had one of if listed says so.
func (l *lobby) post(p part, listed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if listed {
		l.listed--
	}
	if !p.empty() {
		l.listed++
	}
	l.catalogue.file(l.server.id, p)
	l.publish(bulletin{Parts: []part{p}})
}

func (l *lobby) countListed() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.listed
}

// listingObjection says why no more rooms can be made public.
func (l *lobby) listingObjection() *rendezvous.Refusal {
	if l.countListed() >= maxListed {
		return refusal(rendezvous.CodeSeek, "the server has its limit of %d public rooms", maxListed)
	}
	return nil
}

func (l *lobby) page(on shelf, q *rendezvous.Query) rendezvous.Page {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.catalogue.page(on, q)
}

// bar adds to a room's bars, and returns them all.
func (l *lobby) bar(room string, more bars) bars {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(more) > 0 && l.barring.add(room, more) {
		l.publish(bulletin{Bars: []roomBars{{room, l.barring[room]}}})
	}
	return l.barring[room]
}

// guess says why one who has tried a code is not told whether it was right. Only a wrong one counts.
func (l *lobby) guess(keys []uint64, wrong bool) *rendezvous.Refusal {
	if !l.guesses.allow(keys, wrong) {
		return refusal(rendezvous.CodeGuesses, "too many wrong codes; try again in %v", l.guesses.period)
	}
	if wrong {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.publish(bulletin{Guessed: keys})
	}
	return nil
}

package predict

import (
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/batonphys/baton/peer"
)

const (
	// maxOwed is the most lost time that is made up for.
	maxOwed = 250 * time.Millisecond
	// rounding lets a tick run that is due just after now.
	rounding = 5 * time.Microsecond
)

// Match is one peer's place in a refereed game, as a player, the referee or both.
type Match struct {
	room        *peer.Room
	inbox       *peer.Inbox
	self        peer.ID
	game        Game
	cfg         Config
	fingerprint uint32
	period      time.Duration
	cooldowns   []uint64 // in ticks
	closed      bool

	last time.Time     // given to the last Update
	now  time.Duration // our own clock, which never goes back
	owed time.Duration // time that has passed, and has not been simulated

	referee  peer.ID
	term     uint64
	heardAt  time.Duration // from the referee
	election election
	latest   checkpoint

	sent         outbox
	refereeState refereeState
	shown        []shown
	characters   map[peer.ID]peer.ObjectID
	playerOf     map[peer.ObjectID]peer.ID // at the last search, which spares reading definitions again
	objects      int                       // in the room, when a sweep was last set for sweepAt
	sweepAt      time.Duration
	strays       []peer.ObjectID

	events                     []Event
	stats                      Stats
	problems, sends, searching pace

	// Scratch space.
	links    []peer.Link
	messages []peer.Message
	bodies   []Body
	packet   []byte
}

// checkpoint is a state that a referee wrote.
type checkpoint struct {
	term, tick uint64
	// data has the long cooldowns, and then the game's own bytes.
	data []byte
	at   time.Duration // when we had it
}

// New returns a match in a room. The game should be in its starting state,
// with no characters. We stand for referee if the room's Member says we may.
func New(room *peer.Room, game Game, cfg Config) (*Match, error) {
	if room == nil || game == nil {
		return nil, fmt.Errorf("%w: New needs a room and a game", peer.ErrInvalid)
	}
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	cfg.Headless = cfg.Headless || room.Member(room.Self()).Watcher
	m := &Match{
		room: room, inbox: room.Inbox(topicPrefix), self: room.Self(), game: game, cfg: cfg,
		period: time.Second / time.Duration(room.TickRate()), characters: map[peer.ID]peer.ObjectID{},
	}
	for _, d := range cfg.Cooldowns {
		m.cooldowns = append(m.cooldowns, m.ticksIn(d))
	}
	m.fingerprint = crc32.ChecksumIEEE(fmt.Appendf(nil, "%d %d %d %s", protocolVersion, room.TickRate(), m.cooldowns, cfg.Game))
	return m, nil
}

// ticksIn rounds up.
func (m *Match) ticksIn(d time.Duration) uint64 {
	return uint64((d*time.Duration(m.room.TickRate()) + time.Second - 1) / time.Second)
}

// Update takes in what has arrived, runs the ticks that are due, and sends. Call
// it between the session's Tick and Commit, or before a World's Update.
//
// Taken says whether a tick took the input: until one has, keep a short press in it.
func (m *Match) Update(now time.Time, input Input) (taken bool, err error) {
	if m.closed {
		return false, peer.ErrClosed
	}
	if len(input.Data) > MaxInputSize {
		return false, fmt.Errorf("%w: an input of %d bytes; use up to %d", peer.ErrInvalid, len(input.Data), MaxInputSize)
	}
	var elapsed time.Duration
	if !m.last.IsZero() {
		elapsed = min(max(now.Sub(m.last), 0), maxOwed)
	}
	m.last, m.now = now, m.now+elapsed
	if !m.room.Ready() {
		m.heardAt = m.now // our own absence counts against nobody
		return false, nil
	}
	m.links = m.room.Links(m.links[:0])
	m.followTerm()
	m.receive()
	m.elect()

	presiding := m.referee == m.self
	if m.sent.surplus > spare+1 && !presiding {
		elapsed -= elapsed / 32 // our clock runs faster than the referee's
	}
	for m.owed += elapsed; m.owed+rounding >= m.period; m.owed -= m.period {
		made := m.makeInput(input)
		taken = taken || made
		switch {
		case presiding:
			m.preside()
		case made || m.cfg.Headless:
			m.predict(m.sent.last)
		}
		m.follow()
	}
	if presiding {
		m.sendState()
	} else {
		m.sendInputs()
	}
	return taken, nil
}

// Close leaves the match, but not the room. If we were the referee, the
// others elect a new one.
func (m *Match) Close() error {
	if !m.closed {
		m.closed = true
		m.inbox.Close()
	}
	return nil
}

// followTerm notices a new referee, who may be ourselves.
func (m *Match) followTerm() {
	referee, term := m.room.Referee()
	if referee == m.referee && term == m.term {
		return
	}
	m.referee, m.term, m.heardAt = referee, term, m.now
	m.sent.received, m.sent.surplus, m.sent.tick = m.sent.applied, 0, 0
	m.election.ownTerm, m.election.stalled = 0, nil
	if clear(m.characters); referee == m.self {
		m.takeOver()
	}
	m.emit(Event{Kind: RefereeChanged, Peer: referee})
}

func (m *Match) here(id peer.ID) bool {
	return id == m.self || slices.ContainsFunc(m.links, func(l peer.Link) bool { return l.Peer == id })
}

// pace spaces something that recurs.
type pace struct{ next time.Duration }

func (p *pace) due(now time.Duration, perSecond int) bool {
	if now+rounding < p.next {
		return false
	}
	every := time.Second / time.Duration(perSecond)
	if p.next += every; p.next <= now {
		p.next = now + every
	}
	return true
}

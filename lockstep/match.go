package lockstep

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/peer"
)

// Match is one peer's place in a game played in lockstep. It begins one with
// the peers that have gathered, or joins the one that is running.
type Match struct {
	room        *peer.Room
	inbox       *peer.Inbox
	self        peer.ID
	cfg         Config
	fingerprint uint32
	machine     *machine
	recorder    *recorder
	closed      bool
	broken      bool // the game could not be marshalled, and has been told

	last time.Time     // given to the last Update
	now  time.Duration // our own clock, which never goes back

	// id names the match, or is zero before we have one. epoch counts the changes
	// to its roster, and changes holds the latest.
	id        uint32
	epoch     uint64
	changes   []*change
	occupants []*occupant // in order of seat
	own       *occupant   // nil while we have no seat
	oldSeat   int
	lost      bool // our state rests on ticks that the majority has since changed

	timeline
	compared uint64
	disputed bool
	diverged bool

	remotes    []*remote // in order of id
	vote       vote
	fetch      fetch
	stuck      error
	away       seats // those whom stuck names
	playOn     bool
	gathered   timer
	superseded timer
	nextSend   time.Duration

	events []Event
	stats  Stats

	// Scratch space, so that a steady tick allocates nothing.
	links        []peer.Link
	messages     []peer.Message
	inputs       []Input
	playerHashes []playerHash
	packet       []byte
}

// New returns a match in a room. The game should be in its starting state,
// which is replaced if another peer begins the match.
func New(room *peer.Room, game Game, cfg Config) (*Match, error) {
	if room == nil {
		return nil, fmt.Errorf("%w: the room is nil", peer.ErrInvalid)
	}
	if room.Member(room.Self()).Watcher {
		return nil, fmt.Errorf("%w: everyone in a lockstep match plays, so a watcher cannot be in one", peer.ErrNotAllowed)
	}
	cfg, err := cfg.resolve(room.TickRate())
	if err != nil {
		return nil, err
	}
	m := &Match{room: room, self: room.Self(), cfg: cfg, fingerprint: cfg.fingerprint()}
	if m.machine, err = newMachine(game, cfg.Window+2); err != nil {
		return nil, err
	}
	if m.recorder, err = newRecorder(cfg); err != nil {
		return nil, err
	}
	m.inbox = room.Inbox(topicPrefix)
	return m, nil
}

// Update rolls back if it must, runs the ticks that are due, and sends. Call it
// between the session's Tick and Commit, or after a World's Update.
//
// Input is what our player is doing, padded with zeros to Config.InputSize.
// Taken says whether a tick took it: until one has, keep a short press in it.
func (m *Match) Update(now time.Time, input []byte) (taken bool, err error) {
	if m.closed {
		return false, peer.ErrClosed
	}
	if err := m.cfg.checkInput(input); err != nil {
		return false, err
	}
	var elapsed time.Duration
	if !m.last.IsZero() {
		// A pause of our own counts against nobody else.
		elapsed = min(max(now.Sub(m.last), 0), maxOwed)
	}
	m.last, m.now = now, m.now+elapsed

	m.meetPeers()
	m.receive()
	if m.running() {
		taken = m.advance(elapsed, input)
		m.compareHashes()
	}
	if m.room.Ready() {
		m.runVote()
		m.seekState()
	}
	m.send()
	if err := m.recorder.flush(m.now); err != nil {
		m.emit(Event{Kind: Problem, Err: err})
	}
	return taken, nil
}

func (m *Match) running() bool { return m.id != 0 && !m.lost }

// Close leaves the match and ends its recording. It closes neither the room
// nor Config.Record.
func (m *Match) Close() error {
	if m.closed {
		return nil
	}
	m.closed = true
	if m.own != nil {
		m.broadcast(control{Kind: kindResign, Tick: m.own.From})
	}
	m.inbox.Close()
	return m.recorder.close()
}

// remote is what we know of another peer in the room.
type remote struct {
	id           peer.ID
	here         bool
	unsent       int // bytes that wait for its link
	heard        bool
	incompatible bool  // it plays another game
	pulse        pulse // the last, without its inputs and hashes

	heardAt, nextGreeting time.Duration

	// lead is our tick less its own as that arrives, and ahead how far we really are.
	lead  int64
	ahead float64

	hashes   [hashHistory]tickHash
	hashed   uint64 // the last tick in hashes
	diverged bool

	told      uint64 // one more than the epoch of the last change sent to it
	toldAt    time.Duration
	upload    upload
	nextServe time.Duration
}

// meetPeers keeps a remote for each peer that the room has.
func (m *Match) meetPeers() {
	for _, r := range m.remotes {
		r.here = false
	}
	m.links = m.room.Links(m.links[:0])
	for i := range m.links {
		id := m.links[i].Peer
		if m.room.Member(id).Watcher {
			continue
		}
		at, ok := slices.BinarySearchFunc(m.remotes, id, func(r *remote, id peer.ID) int { return cmp.Compare(r.id, id) })
		if !ok {
			m.remotes = slices.Insert(m.remotes, at, &remote{id: id})
		}
		r := m.remotes[at]
		r.unsent = m.links[i].Unsent
		if r.here = true; m.now-r.heardAt > forgetAfter {
			r.heard, r.pulse = false, pulse{}
		}
	}
	m.remotes = slices.DeleteFunc(m.remotes, func(r *remote) bool { return !r.here })
}

func (m *Match) remote(id peer.ID) *remote {
	for _, r := range m.remotes {
		if r.id == id {
			return r
		}
	}
	return nil
}

// timer measures how long a condition has held.
type timer struct {
	since time.Duration
	on    bool
}

// held returns that time, or a negative one if the condition is false.
func (t *timer) held(now time.Duration, condition bool) time.Duration {
	if !condition || !t.on {
		*t = timer{since: now, on: condition}
	}
	if !condition {
		return -1
	}
	return now - t.since
}

package predict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/peer"
)

// A peer votes once in a term, and only while it has no referee itself. So a term
// has one winner at most, and a peer cannot unseat a referee that the rest hear.

const (
	// silence is how long a referee that is in the room may send no state.
	silence = 2 * time.Second
	// turn, with two round trips, is how long each candidate has before the next.
	turn = 400 * time.Millisecond
	// maxLeap bounds how far past the present term a candidate can take us.
	maxLeap = 1 << 16
)

type election struct {
	// lastPresent is who was here when the referee was last heard. A majority is of those
	// and of all who have come since, so that a minority that is cut off has none.
	lastPresent []peer.ID
	vacantAt    time.Duration
	stalled     error

	voted     uint64 // the last term in which we did
	candidate peer.ID
	asked     uint64 // the highest term that anyone has stood for
	askedAt   time.Duration

	ownTerm uint64 // the term that we stand for, or zero
	votes   []vote
}

type vote struct {
	from peer.ID
	checkpoint
}

func (m *Match) vacant() bool {
	return m.referee != m.self && (!m.here(m.referee) || m.now-m.heardAt > silence)
}

func (m *Match) heardReferee() {
	m.heardAt, m.election.lastPresent = m.now, m.election.lastPresent[:0]
	for i := range m.links {
		if id := m.links[i].Peer; m.votes(id) {
			m.election.lastPresent = append(m.election.lastPresent, id)
		}
	}
}

// votes reports whether a peer has a say in the match, which a watcher has not.
func (m *Match) votes(id peer.ID) bool { return !m.room.Member(id).Watcher }

// present counts those here who have, ourselves included.
func (m *Match) present() (n int) {
	for i := range m.links {
		if m.votes(m.links[i].Peer) {
			n++
		}
	}
	if m.votes(m.self) {
		n++
	}
	return n
}

// PlayOn forgets the peers who are missing, after a Stalled event with
// [ErrNoMajority], so that those who remain can elect a referee. The missing may
// only be cut off, and have one too. When the two sides meet again, the game of
// the higher term goes on and the other is lost.
func (m *Match) PlayOn() error {
	if !errors.Is(m.election.stalled, ErrNoMajority) {
		return fmt.Errorf("%w: PlayOn is for a match that lacks a majority", peer.ErrInvalid)
	}
	m.election.lastPresent = nil
	return nil
}

func (m *Match) elect() {
	e := &m.election
	if !m.vacant() {
		e.vacantAt, e.ownTerm, e.stalled = m.now, 0, nil
		return
	}
	// A candidate may have missed the referee a moment before we did.
	if e.asked > max(e.voted, m.term) && m.now-e.askedAt < silence {
		e.voted, e.ownTerm, e.vacantAt = e.asked, 0, m.now
		m.begin(e.voted, m.latest.term, m.latest.tick)
		m.packet = append(m.packet, m.latest.data...)
		m.send(e.candidate, topicVote)
	}

	present := m.present()
	voters := present
	for _, id := range e.lastPresent {
		if !m.here(id) {
			voters++
		}
	}
	eligible := m.room.Member(m.self).Referee
	anyone, ahead := eligible, 0
	var roundTrip time.Duration
	for i := range m.links {
		l := &m.links[i]
		if roundTrip = max(roundTrip, l.RoundTrip); l.Referee && l.Peer != m.referee {
			if anyone = true; l.Peer < m.self {
				ahead++
			}
		}
	}
	switch {
	case 2*present <= voters:
		m.stall(fmt.Errorf("%w: %d of %d peers are here", ErrNoMajority, present, voters))
		return
	case !anyone:
		m.stall(fmt.Errorf("%w: a peer needs Network.Referee, or a token that grants it", ErrNoCandidate))
		return
	}
	e.stalled = nil

	// Candidates take turns in order of id, and one that has voted lets its vote work.
	if e.voted > m.term {
		ahead += 2
	}
	if eligible && m.now-e.vacantAt >= time.Duration(ahead)*(turn+2*roundTrip) {
		e.ownTerm = max(e.asked, e.voted, m.term) + 1
		e.voted, e.vacantAt, e.votes = e.ownTerm, m.now, append(e.votes[:0], vote{from: m.self})
		m.begin(e.ownTerm)
		m.send(0, topicStand)
	}
	if e.ownTerm != 0 && 2*len(e.votes) > voters {
		m.inherit()
		m.reportProblem(0, m.room.Preside(e.ownTerm))
		e.ownTerm, e.votes = 0, nil
		m.followTerm()
	}
}

func (m *Match) stall(cause error) {
	e := &m.election
	if e.stalled == nil || e.stalled.Error() != cause.Error() {
		m.emit(Event{Kind: Stalled, Err: cause})
	}
	e.stalled, e.vacantAt, e.ownTerm = cause, m.now, 0
}

func (m *Match) takeCandidacy(from peer.ID, term uint64) {
	if e := &m.election; term > e.asked && term <= m.term+maxLeap && m.room.Member(from).Referee {
		e.candidate, e.asked, e.askedAt = from, term, m.now
	}
}

func (m *Match) takeVote(from peer.ID, term uint64, c *cursor) {
	e := &m.election
	v := vote{from, checkpoint{term: c.number(), tick: c.number(), at: m.now}}
	if c.bad || term == 0 || term != e.ownTerm || slices.ContainsFunc(e.votes, func(v vote) bool { return v.from == from }) {
		return
	}
	v.data = slices.Clone(c.data)
	e.votes = append(e.votes, v)
}

// inherit takes a voter's state if ours is missing or old, as when we have only
// just joined. A state that we heard from the referee ourselves is safer, and of
// the voters' the middle one cannot be chosen by claiming to be the newest.
func (m *Match) inherit() {
	votes := slices.DeleteFunc(m.election.votes, func(v vote) bool { return v.term == 0 || v.term > m.term })
	if len(votes) == 0 {
		return
	}
	slices.SortFunc(votes, func(a, b vote) int { return cmp.Or(cmp.Compare(a.term, b.term), cmp.Compare(a.tick, b.tick)) })
	heardLately := m.latest.term == m.term && m.now-m.latest.at < 2*maxAhead
	if v := votes[(len(votes)-1)/2]; !heardLately && (v.term > m.latest.term || v.term == m.latest.term && v.tick > m.latest.tick) {
		m.latest = v.checkpoint
	}
}

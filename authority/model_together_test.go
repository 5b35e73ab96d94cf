package authority_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/authority"
)

// The rules of protocol 2 live in internal/room/ownership, among engines and clocks. This
// is a model of them, over the real records: see docs/reference/protocol.md.

// contents is what a record's state has, and what its extras say of that.
type contents struct {
	// counts is how often the state has each impulse of each peer, and marks the number of
	// each peer's last that it says it has. Pushed is a mark for the owner.
	counts   [3][mostImpulses]uint8
	marks    [3]uint8
	revision uint8
	reviser  uint8
}

const mostImpulses = 2

// shortcut is a rule that is left out, to show that the model needs it.
type shortcut uint8

const (
	none shortcut = iota
	helpersWait
	yieldingOpensTheHand
	claimsKeepTheNewestMarks
	claimsDropAllMarks
	revisionsAreMadeOnce
)

func TestTheModelCheckCatchesEachShortcut(t *testing.T) {
	for complaint, p := range map[string]play{
		"helps nobody":       {helpers: true, shortcut: helpersWait},
		"has lost its hand":  {helpers: true, shortcut: yieldingOpensTheHand},
		"counts 0 times":     {impulses: true, shortcut: claimsKeepTheNewestMarks},
		"counts 2 times":     {impulses: true, shortcut: claimsDropAllMarks},
		"revision is undone": {revisions: true, shortcut: revisionsAreMadeOnce},
	} {
		assert.ErrorContains(t, newModel(p, 3).explore(), complaint)
	}
}

// claim writes a claim of a peer's. It starts from what that was drawing, which may be older
// than its record, and adds those of its own impulses that this lacks.
func (m *model) claim(r room, i int, record authority.Record, v verb) {
	p := r.peers[i]
	newest, starts := m.records[p.record], []recordID{p.record}
	if m.impulses && newest.Owner() != p.self() {
		starts = append(starts, p.before, 0)
	}
	for _, start := range starts {
		w := claimed(record, m.records[start].contents)
		switch m.shortcut {
		case claimsKeepTheNewestMarks:
			w.marks = newest.marks
		case claimsDropAllMarks:
			w.marks = [3]uint8{}
		}
		w.inherit(&r, i)
		m.write(r, i, w, v)
	}
}

func (c *contents) inherit(r *room, i int) {
	for c.take(r, i) {
	}
	for sender, mark := range c.marks {
		if mark <= r.expired[sender] {
			c.marks[sender] = 0
		}
	}
}

// take applies the first of a peer's impulses that is over its mark and has not expired, if any is.
func (c *contents) take(r *room, sender int) bool {
	next := max(c.marks[sender], r.expired[sender])
	if next >= r.given[sender] {
		return false
	}
	c.counts[sender][next]++
	c.marks[sender] = next + 1
	return true
}

// next returns a peer's record as it would write it at its next tick.
func (m *model) next(p modelPeer) written {
	w := m.records[p.record]
	w.Record = w.Write(w.Tick() + 1)
	return w
}

// actTogether tries what protocol 2 adds to a live player's choices.
func (m *model) actTogether(r room, i int) {
	p := r.peers[i]
	mine := m.records[p.record]
	theirs := mine.Held && !p.holding
	switch {
	case m.helpers && p.helping:
		opened := r
		opened.peers[i].closed, opened.peers[i].helping = false, false
		m.reach(opened, i, releases)
		m.takeOver(r, i) // from a holder that is alive, but has gone silent
	case m.helpers && theirs:
		r.peers[i].closed, r.peers[i].helping = true, true
		m.reach(r, i, helps)
	case m.impulses:
		m.give(r, i)
	case m.revisions && !theirs:
		number := max(mine.revision, p.wanted) + 1
		r.peers[i].wanted = number
		m.revise(r, i)
	}
}

func (m *model) takeOver(r room, i int) {
	p := r.peers[i]
	for at := int64(1); at <= 2; at++ {
		m.claim(r, i, m.records[p.record].Grab(p.self(), at, firstTick), takesOver)
	}
}

func (m *model) give(r room, i int) {
	if r.expired[i] < r.given[i] {
		later := r
		later.expired[i]++
		m.reach(later, i, expires)
	}
	if r.given[i] == mostImpulses {
		return
	}
	r.given[i]++
	p := r.peers[i]
	mine := m.next(p)
	if mine.Owner() == p.self() {
		mine.inherit(&r, i)
		m.write(r, i, mine, gives)
		return
	}
	m.reach(r, i, gives) // a newer push has the object, or another player keeps it
	if !mine.Held {
		m.claim(r, i, mine.Touch(p.self(), mine.Claim.At+1, firstTick), gives)
	}
}

func (m *model) revise(r room, i int) {
	p := r.peers[i]
	w := m.next(p)
	if !p.holding {
		w = claimed(w.Touch(p.self(), w.Claim.At+1, firstTick), w.contents)
	}
	w.revision, w.reviser = p.wanted, p.id
	m.write(r, i, w, revises)
}

// reactTogether tries what protocol 2 does by itself on a live peer, and reports whether
// any of that is bound to happen.
func (m *model) reactTogether(r room, i int) (due bool) {
	p := r.peers[i]
	mine := m.records[p.record]
	_, alive := r.find(mine.Owner())
	switch {
	case p.helping && (!mine.Held || !alive) && m.shortcut != helpersWait:
		m.takeOver(r, i)
		return true
	case p.wanted > mine.revision && (!mine.Held || p.holding) && m.shortcut != revisionsAreMadeOnce:
		m.contests++
		m.revise(r, i)
		return true
	case m.impulses && mine.Owner() == p.self():
		// Any impulse can reach any owner, but only a live sender sees to it that it does.
		for sender, q := range r.peers {
			if w := m.next(p); w.take(&r, sender) {
				m.contests++
				m.write(r, i, w, applies)
				due = due || q.id != 0
			}
		}
	}
	return due
}

// replace has a peer take another's record.
func (m *model) replace(p *modelPeer, id recordID) {
	if m.impulses {
		p.before = p.record
	}
	p.helping = p.helping || m.helpers && p.holding && m.shortcut != yieldingOpensTheHand
	p.record, p.holding = id, false
}

func (m *model) checkAtMostOnce(w written) {
	for sender, counts := range w.counts {
		for _, count := range counts {
			if count > 1 {
				m.failf("an impulse of peer %d counts %d times", sender+1, count)
			}
		}
	}
}

// checkSettledTogether judges a live peer of a room that has agreed on a record.
func (m *model) checkSettledTogether(r room, i int, agreed *written) {
	p := r.peers[i]
	switch {
	case p.closed && !p.holding && !p.helping:
		m.failf("peer %d has lost its hand", i+1)
	case p.helping && (!agreed.Held || p.holding):
		m.failf("peer %d helps nobody", i+1)
	case agreed.revision < p.wanted && (!agreed.Held || p.holding):
		m.failf("peer %d's revision is undone", i+1)
	}
	for _, count := range agreed.counts[i][r.expired[i]:r.given[i]] {
		if count != 1 {
			m.failf("an impulse of peer %d counts %d times", i+1, count)
		}
	}
}

package stream

import (
	"slices"

	"github.com/batonphys/baton/internal/proto/wire"
)

// strand is one lane on one link. Packets are numbered here from 1, so that 0 can mean none.
type strand struct {
	lane  *Lane
	cells []cell  // by slot
	queue []int32 // the slots that are queued, the longest waiting first
	// It goes in the next packet if it is due, and by its deadline anyway. That is zero while
	// nothing waits. If there is not room for all, those that are prompt go first, and then
	// the earliest deadline.
	due, prompt, wasPrompt bool
	deadline               uint64
	answered               uint64 // the newest packet with it that has been acknowledged
}

// cell is what a link has of one slot.
type cell struct {
	edition *Edition // the last that was queued
	// base came in packet acked. Once that is the last that was sent, the record has arrived.
	base          *wire.Baseline
	acked, last   uint64
	queued, vital bool
}

// carriage is a record that a packet had.
type carriage struct {
	strand   *strand
	baseline *wire.Baseline
	slot     int32
}

func (s *strand) add(slot int32) *cell {
	if short := int(slot) + 1 - len(s.cells); short > 0 {
		s.cells = append(s.cells, make([]cell, short)...)
	}
	c := &s.cells[slot]
	if !c.queued {
		c.queued, s.queue = true, append(s.queue, slot)
	}
	return c
}

// forget empties a slot, and reports whether its record may not have arrived.
func (s *strand) forget(slot int32) (unsent bool) {
	if int(slot) >= len(s.cells) {
		return false
	}
	c := &s.cells[slot]
	was := *c
	if *c = (cell{acked: c.last, last: c.last}); was.queued {
		s.sweep()
	}
	return was.queued || was.acked < was.last
}

func (s *strand) sweep() {
	s.queue = slices.DeleteFunc(s.queue, func(slot int32) bool { return !s.cells[slot].queued })
}

// write adds a passage to packet n, if there is room for a record. It stops at the cost goal.
func (s *strand) write(p *passage, n uint64, goal, room int, carried *queue[carriage]) {
	l, start := s.lane, p.coder.Mark()
	owner := l.Owner
	if s.answered != 0 && n-s.answered <= maxBack {
		owner = 0
	}
	p.another(true)
	p.head(l.Number, owner, l.Rate)
	p.begin(&l.model, l.Owner)
	// Vital records go first, but leave room for the rest.
	before := carried.tail
	if s.writeQueued(p, n, true, (p.coder.Cost()+goal)/2, room, carried) {
		s.writeQueued(p, n, false, goal, room, carried)
	}
	if s.sweep(); carried.tail == before {
		p.coder.Rewind(start)
	} else {
		p.more(false)
		p.end(l.Tick)
	}
}

// writeQueued reports false if a record did not fit.
func (s *strand) writeQueued(p *passage, n uint64, vital bool, goal, room int, carried *queue[carriage]) bool {
	for i, slot := range s.queue {
		c, start, tick := &s.cells[slot], p.coder.Mark(), p.tick
		if p.records > 0 && p.coder.Cost() >= goal {
			break
		}
		if !c.queued || vital && !c.vital {
			continue
		}
		base, back := c.base, n-c.acked
		if base == nil || back > maxBack {
			base, back = nil, 0
		}
		p.more(true)
		p.place(slot, back)
		made := c.edition.write(p, base)
		if p.coder.Cost()+passageEnd > room {
			p.coder.Rewind(start)
			if p.tick = tick; p.records == 1 { // one that is too large must not hold up the others
				c.vital, s.queue = false, append(slices.Delete(s.queue, i, i+1), slot)
			}
			return false
		}
		c.queued, c.last, *carried.push() = false, n, carriage{s, made, slot}
	}
	return true
}

// arrived notes that packet n, with this record, has.
func (c *carriage) arrived(n uint64) {
	if at := &c.strand.cells[c.slot]; n > at.acked {
		at.base, at.acked = c.baseline, n
	}
	c.strand.answered = max(c.strand.answered, n)
}

// missed reports whether the loss of packet n leaves the receiver without the slot's newest record.
func (c *carriage) missed(n uint64) bool {
	at := &c.strand.cells[c.slot]
	return at.last == n && at.acked < n
}

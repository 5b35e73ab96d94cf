package stream

import (
	"math"

	"github.com/batonphys/baton/internal/wire"
)

// Durations, in milliseconds.
const (
	// refreshAfter is how long a body on course goes without its real record,
	// which an heir would start from.
	refreshAfter = 1000
	// starvedAfter is how long a record waits before it may jump every queue.
	starvedAfter = 1000
	// resendAfter is how long backlog waits for a report of its loss.
	resendAfter = 2000
)

const (
	// eagerRepeats is how many packets carry a change of standing as news. At
	// 40% loss, three leave 6% of changes to be repeated in spare room.
	eagerRepeats = 3
	// nearby is the distance, in metres, at which a body's weight has halved.
	nearby = 4
	// maxDrift caps the weight of error, so that time waited always tells.
	maxDrift = 32
)

// queues sorts a packet's candidates by kind, in the order in which they get room.
type queues struct {
	vital   ranking // hands, heads and held objects
	news    ranking // changes of standing, and what was lost
	owed    ranking // backlog that has left the heap
	live    ranking // bodies off course, by accumulated priority
	repeats ranking // in flight, and worth sending again if there is room
	marks   []mark  // bodies on course
	late    []mark  // bodies on course that are also due a refresh
	starved int32   // the slot that has waited longest, or -1
}

// mark is an answer to the roll call that is only a status.
type mark struct {
	handle int16
	status wire.Status
}

// triage puts every item in the queue where it belongs, if any.
func (s *Sender) triage() {
	q := &s.queues
	*q = queues{q.vital[:0], q.news[:0], q.owed[:0], q.live[:0], q.repeats[:0], q.marks[:0], q.late[:0], -1}
	refresh, resend, longest := s.model.Ticks(refreshAfter), s.model.Ticks(resendAfter), s.model.Ticks(starvedAfter)
	elapsed := float32(min(s.tick-s.lastTick, refresh))
	s.inFlight = 0

	// Backwards, because removing an item moves the last one into its place.
	for i := len(s.items) - 1; i >= 0; i-- {
		it := &s.items[i]
		if it.done {
			if s.tick-it.tick > refresh {
				s.remove(it.slot)
			}
			continue
		}
		if it.class == Backlog {
			if s.inFlight++; !it.seen || it.lost || s.tick-it.tick > resend {
				q.owed = append(q.owed, ranked{0, it.slot})
			}
			continue
		}
		if it.seen && it.shown == s.tick {
			continue // an earlier packet of this tick had it
		}
		r := s.src.Record(it.slot)
		base := s.baseline(it.slot)
		live := r.Tick() == s.tick && movesAt(r, s.self)
		follows := live && base != nil && base.listed && r.SameStanding(&base.Record)
		news := !it.sent || it.standing != r.Standing()
		if !news && s.dormant(it, r) {
			if base != nil && base.listed {
				q.marks = append(q.marks, mark{s.slots[it.slot].handle - 1, wire.Parked})
			}
			continue
		}

		if !it.sent && it.priority == 0 {
			it.shown = s.tick
		}
		waited := s.tick - it.shown
		weight := float32(1)
		if s.view.Known {
			distance := float32(math.Sqrt(float64(s.remoteness(s.model.Position(&r.State)))))
			weight = max(nearby/(nearby+distance), 1.0/32)
		}
		if follows && !news && it.settled && !s.slots[it.slot].owed {
			pose := s.src.Pose(it.slot)
			if mode, ok := s.model.OnCourse(&base.Baseline, r, &pose); ok {
				m := mark{s.slots[it.slot].handle - 1, wire.Status(mode)}
				switch {
				case s.tick-it.tick >= refresh:
					q.late = append(q.late, m)
				case it.class == Vital:
					s.answer(m)
					continue
				default:
					q.marks = append(q.marks, m)
					continue
				}
			}
		}
		if it.sent {
			weight *= 1 + min(s.model.Drift(&it.state, &r.State, s.tick-it.tick), maxDrift)
		}
		it.priority += float32(weight * max(elapsed, 1))

		to := &q.live
		switch {
		case it.class == Vital:
			to = &q.vital
		case news || !it.settled && (it.lost || it.repeats < eagerRepeats):
			to = &q.news
		case it.seen && !it.lost && !live:
			to = &q.repeats
		}
		rank := it.priority
		if to == &q.news && !news {
			rank = -1 / (1 + rank) // behind all that was never sent
		}
		*to = append(*to, ranked{rank, it.slot})
		if waited > longest {
			q.starved, longest = it.slot, waited
		}
	}
}

// fill spends a packet's room.
func (s *Sender) fill() {
	q := &s.queues
	for _, h := range [...]ranking{q.vital, q.news, q.owed, q.live, q.repeats} {
		h.order()
	}
	if s.owed == 0 {
		s.credit = 0
	} else {
		s.credit = min(s.credit+s.room/3, max(s.room/2, starvedCredit))
	}

	// Now and then one record goes ahead of everything, so that nothing starves
	// even where the vital alone fill every packet.
	if s.turn++; s.turn%8 == 0 && q.starved >= 0 {
		s.send(q.starved)
	} else if s.turn%8 == 4 && s.credit >= starvedCredit {
		s.sendOwed(1)
	}

	s.drain(&q.vital, s.room)
	s.drain(&q.news, s.share(3, 4))
	s.sendOwed(min(s.credit, s.room-s.spent()))
	marks := s.answerAll(q.marks, s.share(1, 2))
	s.drain(&q.live, s.share(15, 16))
	s.answerAll(marks, s.room)
	s.drain(&q.news, s.room)
	s.drain(&q.live, s.room)
	s.answerAll(q.late, s.room)
	s.sendOwed(s.room)
	s.drain(&q.repeats, s.room)
}

// starvedCredit is enough for any one record that a game would make.
const starvedCredit = 128 * wire.Byte

// share returns the cost at which a part of the remaining room is spent.
func (s *Sender) share(parts, of int) int { return s.room - (s.room-s.spent())*(of-parts)/of }

// drain sends the best of a queue until the packet costs goal, or is full.
func (s *Sender) drain(h *ranking, goal int) {
	for len(*h) > 0 && s.misses < maxMisses && s.spent() < goal {
		s.send(h.pop())
	}
}

// answerAll gives answers until the packet costs goal, and returns the rest.
func (s *Sender) answerAll(marks []mark, goal int) []mark {
	for len(marks) > 0 && s.spent() < goal && s.answer(marks[0]) {
		marks = marks[1:]
	}
	return marks
}

// sendOwed sends backlog until it has spent the given amount.
func (s *Sender) sendOwed(amount int) {
	before := s.spent()
	goal := min(before+amount, s.room)
	s.drain(&s.queues.owed, goal)
	for s.misses < maxMisses && s.spent() < goal && s.inFlight < maxInFlight {
		slot, ok := s.nextOwed()
		if !ok {
			break
		}
		s.inFlight++
		s.send(slot)
	}
	s.credit = max(s.credit-(s.spent()-before), -starvedCredit)
}

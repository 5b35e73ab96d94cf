package stream

import (
	"math"

	"github.com/batonphys/baton/internal/proto/wire"
)

// Durations, in milliseconds.
const (
	// refreshAfter is how long a body on course goes without its real record,
	// which an heir would start from.
	refreshAfter = 1000
	// nudgeFor is how long after its record a body off course is only nudged.
	nudgeFor = 50
	// pause is a time with no packet that no pace explains.
	pause = 200
	// tweakFor is the same in a hasty section, and so how long a loss leaves such a body guessed.
	tweakFor = 85
	// starvedAfter is how long a record waits before it may jump every queue.
	starvedAfter = 1000
	// resendAfter is how long backlog waits for a report of its loss.
	resendAfter = 2000
)

const (
	// eagerRepeats is how many packets carry a change of meta as news. At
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
	news    ranking // changes of meta, and what was lost
	owed    ranking // backlog that has left the heap
	live    ranking // moving bodies, by accumulated priority
	repeats ranking // in flight, and worth sending again if there is room
	starved int32   // the slot that has waited longest, or -1
}

// classify puts every item in the queue where it belongs, if any. An item's priority
// grows until it is sent: the accumulator of Fiedler's "State Synchronization".
func (s *Sender) classify() {
	q := &s.queues
	*q = queues{q.vital[:0], q.news[:0], q.owed[:0], q.live[:0], q.repeats[:0], -1}
	refresh, resend, longest := s.model.Ticks(refreshAfter), s.model.Ticks(resendAfter), s.model.Ticks(starvedAfter)
	elapsed := float32(min(s.tick-s.lastTick, refresh))
	s.inFlight, s.leaving = 0, s.leaving[:0]
	eager := s.eagerness()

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
				q.owed = append(q.owed, rank(0, it.slot))
			}
			continue
		}
		if it.seen && it.shown == s.tick {
			continue // an earlier packet of this tick had it
		}
		if s.bid(it, eager) {
			if waited := s.tick - it.shown; waited > longest {
				q.starved, longest = it.slot, waited
			}
			continue
		}
		r := s.src.Record(it.slot)
		if it.seen && !it.lost && r.Resting && (s.trust.hasty() && s.model.Thrifty() || s.Pressed() && it.repeats >= eager) {
			continue // a repeat would most likely be wasted
		}
		live := r.Tick() == s.tick && movesAt(r, s.self)
		news := it.news(r)
		if !news && s.outOfRange(it, r) {
			if h := s.slots[it.slot].handle - 1; h >= 0 && s.listed.has(int(h)) {
				s.leaving = append(s.leaving, h)
			}
			continue
		}

		if !it.sent && it.priority == 0 {
			it.shown = s.tick
		}
		waited := s.tick - it.shown
		if waited > longest {
			q.starved, longest = it.slot, waited
		}
		weight := float32(1)
		if s.view.Known {
			weight = weightAt(sqrt(s.distanceSquared(s.model.Position(&r.State))))
		}
		it.skippable = live && !news && it.settled && s.tick-it.tick < refresh && !s.slots[it.slot].owed
		if it.sent {
			// Accumulating the root draws a crowd better than chasing its worst error.
			weight *= 1 + min(sqrt(s.model.Drift(&s.picture(it).state, &r.State, waited)), maxDrift)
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
		priority := it.priority
		if to == &q.live && s.Pressed() {
			priority = math.MaxFloat32 // the rest are ranked by error, and this has none
		}
		if to == &q.news && !news {
			priority = -1 / (1 + priority) // behind all that was never sent
		}
		*to = append(*to, rank(priority, it.slot))
	}
}

func weightAt(distance float32) float32 { return max(nearby/(nearby+distance), 1.0/32) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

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
	s.park(s.share(1, 8))
	s.drain(&q.live, s.room)
	s.drain(&q.news, s.room)
	s.sendOwed(s.room)
	s.more = s.misses > 0 || len(q.vital)+len(q.news)+len(q.live) > 0 || s.unsent() && s.inFlight < maxInFlight
	s.noteFill()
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

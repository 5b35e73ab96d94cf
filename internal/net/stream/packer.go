package stream

import (
	"slices"

	"github.com/batonphys/baton/internal/proto/wire"
)

// packer is the working state of the section being written.
type packer struct {
	coder   wire.Coder
	context wire.Context
	names   namer
	header  header
	queues  queues

	room     int     // the cost that fits
	misses   int     // records that did not
	inFlight int     // items that are only backlog
	leaving  []int16 // handles to park

	spans []wire.Span // the header, then the named records
	call  roll
	// called is the listed bodies that have not been named, and answered those
	// of them that have a span in answers.
	called, answered handles
	answers          []wire.Span // by handle
}

// maxMisses is how many records may fail to fit before a packet counts as full.
const maxMisses = 3

// maxSection bounds a section, whatever the limit, so that it cannot hold more
// records than a receiver accepts.
const maxSection = 2048

// shrink gives back working memory that is far more than peak items need.
func (p *packer) shrink(peak int) {
	q := &p.queues
	for _, h := range [...]*ranking{&q.vital, &q.news, &q.owed, &q.live, &q.repeats} {
		*h = trimmed((*h)[:0], peak)
	}
	if peak == 0 && cap(p.spans) > spare {
		p.coder, p.spans, p.answers, p.leaving = wire.Coder{}, nil, nil, nil
	}
}

// Append appends to dst the section of the packet numbered seq: at most limit
// bytes, and none if there is nothing to say. Call it for every packet.
func (s *Sender) Append(dst []byte, limit int, seq, tick uint64, src Source) []byte {
	if tick != s.tick {
		s.weigh(tick)
	}
	if tick > s.tick+s.model.Ticks(pause) {
		s.resumed = tick
	}
	s.src, s.n, s.tick, s.more = src, seq+1, tick, false
	s.advance(s.n)
	s.tidy(tick)
	if limit < 1 || len(s.items) == 0 && s.owed == 0 && !s.announce {
		s.lastTick = tick
		return dst
	}

	f := sentPacket{effect: s.begin(), slots: span{from: s.carried.tail}, n: s.n, horizon: s.horizon, decided: s.decided}
	s.open(limit)
	if s.spent() > s.room {
		return dst
	}
	s.sortBacklog()
	s.classify()
	s.lastTick = tick
	s.fill()
	if len(s.spans) == 1 && s.call.answering == 0 && !s.announce {
		return dst
	}

	s.end(&f.effect, &s.context)
	s.noteNewest(&f.effect, s.n)
	f.slots.to = s.carried.tail
	*s.packets.push() = f
	s.epoch, s.announce = s.header.epoch, false
	s.stalled++
	return s.close(dst)
}

// More reports whether the last Append left out, for lack of room, something
// that another packet in the same tick could carry.
func (s *Sender) More() bool { return s.more }

// open writes the header.
func (s *Sender) open(limit int) {
	c, h := &s.coder, &s.header
	c.Write()
	s.room, s.misses, s.names = min(limit, maxSection)*wire.Byte-1, 0, namer{}
	s.context.Begin(&s.model, c, &s.words, s.self, s.to, s.tick)

	h.horizon, h.epoch, h.void = s.horizon, s.epoch, append(h.void[:0], s.void...)
	if h.epoch == 0 {
		h.epoch = s.n
	}
	slices.Reverse(h.void)
	start := c.Mark()
	h.grain, h.hasty = s.grain(), s.trust.hasty() && !s.Pressed()
	h.code(c, s.n)
	h.codeManner(c, &s.model)
	s.spans = append(s.spans[:0], c.Since(start))

	s.answers = slices.Grow(s.answers[:0], len(s.entries))[:len(s.entries)]
	s.called, s.answered, s.call = s.listed, handles{}, roll{left: s.listed.len()}
}

// spent bounds what the section would cost if it were closed now.
func (s *Sender) spent() int { return s.coder.Cost() + namerEnd + s.call.cost() }

// close writes the roll call, and appends the section to dst.
func (s *Sender) close(dst []byte) []byte {
	c := &s.coder
	from := c.Mark()
	s.names.code(c, noMore, 0, 0)
	s.call.begin(c)
	for handle := range s.called.all {
		if s.call.next(c, s.answered.has(handle)) {
			s.spans = append(s.spans, c.Since(from), s.answers[handle])
			from = c.Mark()
		}
	}
	s.spans = append(s.spans, c.Since(from))
	return c.Finish(dst, s.spans)
}

// park takes off the roll the bodies that are no longer being sent, until the
// packet costs goal.
func (s *Sender) park(goal int) {
	for handle := range s.called.all {
		if s.slots[s.slotOf[handle]].item == 0 {
			s.leaving = append(s.leaving, int16(handle))
		}
	}
	for _, handle := range s.leaving {
		if s.spent() < goal && s.answer(int(handle), wire.Parked) {
			*s.changes.push() = change{Baseline: s.entries[handle], handle: int32(handle)}
		}
	}
}

// answer adds a bare status to the roll call, and reports whether it could.
func (s *Sender) answer(handle int, status wire.Status) bool {
	if !s.called.has(handle) || s.answered.has(handle) {
		return false
	}
	start := s.coder.Mark()
	s.status(status, &s.entries[handle])
	return s.give(handle, start)
}

// status begins an answer that is not a rough state.
func (s *Sender) status(status wire.Status, base *wire.Baseline) {
	s.model.IsRough(&s.coder, s.header.grain, false)
	s.model.Status(&s.coder, status, base, s.tick, s.header.hasty)
}

// give makes what was written since start a handle's answer, or takes it back
// if there is no room.
func (s *Sender) give(handle int, start wire.Mark) bool {
	if s.call.answering++; s.spent() > s.room {
		s.call.answering--
		s.coder.Rewind(start)
		return false
	}
	s.answers[handle] = s.coder.Since(start)
	s.answered.set(handle, true)
	return true
}

// send accounts for a slot if there is room: by a status if it is on course, and
// otherwise by its record.
func (s *Sender) send(slot int32) {
	it := &s.items[s.slots[slot].item-1]
	if it.seen && it.shown == s.tick && it.class != Backlog || it.packet == s.n {
		return
	}
	r := s.src.Record(slot)
	handle := int(s.slots[slot].handle) - 1
	if movesAt(r, s.self) {
		handle = s.handleFor(slot)
	}
	base := s.baseline(slot)
	if base != nil && s.answered.has(handle) {
		return
	}
	follows := base != nil && s.called.has(handle) && r.Tick() == s.tick && r.SameMeta(&base.Record)
	var body *wire.Body
	b := s.reckon(it)
	if b != nil && base != nil && base.ID == r.ID {
		body = &wire.Body{Pose: b.Pose, Reach: b.reach, Gait: b.gait}
	} else if follows && it.skippable && s.skip(it, r, handle) || !follows && base != nil && s.hurryNews(it, r, handle) {
		return
	}

	out := s.changes.push()
	out.Record, out.listed, out.handle = *r, movesAt(r, s.self), int32(handle)
	var fits bool
	switch start := s.coder.Mark(); {
	case !follows:
		fits = s.name(base, body, out)
	case body != nil:
		s.model.IsRough(&s.coder, s.header.grain, true)
		s.model.FollowRoughly(&s.coder, base, s.header.grain, s.tick, body, &out.Baseline)
		fits = s.give(handle, start)
	default:
		mode := s.model.BestMode(base, r)
		s.status(wire.Sent+wire.Status(mode), base)
		s.model.Follow(&s.coder, base, mode, s.tick, &out.Baseline)
		fits = s.give(handle, start)
	}
	if !fits || handle < 0 {
		s.changes.tail--
	}
	if fits {
		s.sent(it, r)
		s.tell(it, b, &out.State)
	} else {
		s.misses++
	}
}

// skip tries to account for a body without its record, and reports whether that
// is the end of the matter.
func (s *Sender) skip(it *item, r *wire.Record, handle int) bool {
	base, pose, start := &s.entries[handle], s.src.Pose(it.slot), s.coder.Mark()
	if from := s.hastyFrom(it, r, handle); from != nil {
		if !s.hurry(it, r, base, from) {
			return false
		}
	} else if mode, ok := s.model.OnCourse(base, r, &pose); ok {
		s.status(wire.Status(mode), base)
	} else {
		// A nudge only bridges the time until a newer baseline is acknowledged.
		// Across a pause, how far the body is off says nothing of its velocity.
		stale := s.tick-it.tick > s.model.Ticks(nudgeFor) || !base.Resting && base.Tick() < s.resumed
		if it.class == Vital || it.lost || it.tick <= base.Tick() || stale {
			return false
		}
		mode = s.model.BestMode(base, r)
		s.status(wire.Nudged+wire.Status(mode), base)
		if !s.model.Nudge(&s.coder, base, mode, s.tick, &pose, r) {
			s.coder.Rewind(start)
			return false
		}
	}
	if s.give(handle, start) {
		s.show(it, r)
		s.tell(it, nil, &r.State)
	} else {
		s.misses++
	}
	return true
}

// name writes a record that names its object, and reports whether it fits.
func (s *Sender) name(base *wire.Baseline, body *wire.Body, out *change) bool {
	start, learnt, names, call, handle := s.coder.Mark(), s.context.Learnt, s.names, s.call, int(out.handle)
	switch {
	case base != nil && base.ID == out.ID:
		s.names.code(&s.coder, changed, handle, len(s.entries))
		s.header.hurried(&s.coder, false)
		s.context.Change(base, s.header.grain, body, &out.Baseline)
	case handle >= 0:
		s.names.code(&s.coder, newKept, handle, len(s.entries))
		s.context.First(&out.Baseline)
	default:
		s.names.code(&s.coder, newLoose, handle, len(s.entries))
		s.context.First(&out.Baseline)
	}
	if base != nil && s.called.has(handle) {
		s.call.left--
	}
	if s.spent() > s.room {
		s.coder.Rewind(start)
		s.context.Learnt, s.names, s.call = learnt, names, call
		return false
	}
	if base != nil {
		s.called.set(handle, false)
	}
	s.spans = append(s.spans, s.coder.Since(start))
	return true
}

// show notes that the packet says where the body is.
func (s *Sender) show(it *item, r *wire.Record) {
	it.struck = s.header.hasty && s.struck(it, r)
	it.seen, it.priority, it.shown, s.picture(it).state = true, 0, s.tick, r.State
}

// sent notes that the packet carries r.
func (s *Sender) sent(it *item, r *wire.Record) {
	if it.news(r) {
		it.meta, it.metaSince, it.settled, it.repeats = r.Meta(), s.n, false, 0
	}
	it.repeats = min(it.repeats+1, eagerRepeats)
	it.sent, it.lost, it.packet, it.tick = true, false, s.n, s.tick
	s.show(it, r)
	it.moving = it.class != Backlog && movesAt(r, s.self)
	it.recordSince = min(it.recordSince, s.n)
	if s.slots[it.slot].owed {
		it.owedSince = min(it.owedSince, s.n)
	}
	*s.carried.push() = it.slot
}

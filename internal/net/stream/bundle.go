package stream

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/batonphys/baton/internal/proto/wire"
)

// minPassage is the least room that is worth one.
const minPassage = 32 * wire.Byte

// Bundle is a hub's end of a link. It chooses the lanes that go in each packet. Its times are
// the hub's ticks.
type Bundle struct {
	own     *Sender
	src     Source
	now     *uint64
	overdue uint64
	strands []*strand // by the lane's number
	waiting []*strand // those that have a deadline
	packets queue[bundled]
	carried queue[carriage]
	passage passage
	scratch []byte
	more    bool
	preloader
}

// bundled is a packet whose fate is not known, or that came after one.
type bundled struct {
	n       uint64
	records span
	settled bool
}

// NewBundle returns the bundle of a link whose own records a new sender reads from src.
func NewBundle(own *Sender, src Source, now *uint64) *Bundle {
	return &Bundle{own: own, src: src, now: now, overdue: own.model.Ticks(starvedAfter)}
}

func (b *Bundle) strand(l *Lane) *strand {
	if l.Number < len(b.strands) && b.strands[l.Number] != nil && b.strands[l.Number].lane == l {
		return b.strands[l.Number]
	}
	return nil
}

// Queue gives a lane's slot, which is a small number, an edition that should go within so many
// ticks. If it is due, it goes now, room permitting. What should go within two goes before
// all else, and what is vital before the rest of its lane.
func (b *Bundle) Queue(l *Lane, slot int32, e *Edition, vital bool, within uint64, due bool) {
	s := b.strand(l)
	if s == nil {
		for l.Number >= len(b.strands) {
			b.strands = append(b.strands, nil)
		}
		s = &strand{lane: l}
		b.strands[l.Number] = s
	}
	at := s.add(slot)
	at.edition, at.vital, s.prompt = e, vital, s.prompt || within <= 2
	b.urge(s, within, due)
}

func (b *Bundle) urge(s *strand, within uint64, due bool) {
	if s.deadline == 0 {
		s.deadline, b.waiting = never, append(b.waiting, s)
	}
	s.deadline, s.due = min(s.deadline, *b.now+within), s.due || due
}

// Forget stops the sending of a lane's slot, and reports whether its record may not have arrived.
func (b *Bundle) Forget(l *Lane, slot int32) (unsent bool) {
	s := b.strand(l)
	return s != nil && s.forget(slot)
}

// Drop frees the strand of a lane whose slots have all been forgotten.
func (b *Bundle) Drop(l *Lane) {
	if b.strand(l) != nil {
		b.strands[l.Number] = nil
	}
}

func (b *Bundle) isDue(s *strand) bool { return s.due || s.deadline <= *b.now }

// order puts the prompt strands first, and otherwise the earliest deadline. But the one that has
// waited longest goes ahead of all if it is overdue, so that none starves. Any more would
// crowd out what is near, in a room with more far motion than the link can carry.
func (b *Bundle) order(due []*strand) {
	rank := func(s *strand) uint64 {
		if s.prompt {
			return s.deadline
		}
		return s.deadline + never/2
	}
	slices.SortStableFunc(due, func(s, t *strand) int { return cmp.Compare(rank(s), rank(t)) })
	if i := slices.IndexFunc(due, func(s *strand) bool { return !s.prompt }); i > 0 && due[i].deadline+b.overdue < *b.now {
		first := due[i]
		copy(due[1:], due[:i])
		due[0] = first
	}
}

// Need says how soon a packet is wanted.
func (b *Bundle) Need() Need {
	if slices.ContainsFunc(b.waiting, b.isDue) {
		return Motion
	}
	return b.own.Need()
}

// More reports whether the last packet left out something that is due.
func (b *Bundle) More() bool { return b.more || b.own.More() }

// Pressed reports whether it left out motion.
func (b *Bundle) Pressed() bool { return b.more }

// Append appends the passages and the section of the packet numbered seq, in at most limit bytes.
func (b *Bundle) Append(dst []byte, limit int, seq uint64) []byte {
	start, room := len(dst), limit-binary.MaxVarintLen16
	if b.own.Need() != Nothing {
		room -= limit / 3
	}
	b.settle(seq + 1)
	packet := bundled{n: seq + 1, records: span{from: b.carried.tail}}
	b.writePassages(packet.n, room*wire.Byte)
	b.scratch = b.scratch[:0]
	if packet.records.to = b.carried.tail; packet.records.to > packet.records.from {
		c := &b.passage.coder
		b.passage.another(false)
		b.scratch, *b.packets.push() = c.Finish(b.scratch, []wire.Span{c.Since(wire.Mark{})}), packet
	}
	dst = append(binary.AppendUvarint(dst, uint64(len(b.scratch))), b.scratch...)
	if dst = b.own.Append(dst, start+limit-len(dst), seq, *b.now, b.src); len(dst) == start+1 {
		return dst[:start]
	}
	return dst
}

func (b *Bundle) writePassages(n uint64, room int) {
	p, left := &b.passage, 0
	// Those that are due go to the front.
	for i, s := range b.waiting {
		if b.isDue(s) {
			b.waiting[i], b.waiting[left] = b.waiting[left], s
			left++
		}
	}
	due := b.waiting[:left]
	b.order(due)
	b.preload(due, room)
	p.coder.Write()
	b.more = false
	for i, s := range due {
		free := room - p.coder.Cost()
		if free < minPassage {
			b.more = true
			break
		}
		if len(s.queue) > 0 {
			// One player's many bodies leave room for the others'.
			s.write(p, n, p.coder.Cost()+max(2*free/(left-i), room/3), room, &b.carried)
		}
		if s.deadline, s.due = 0, len(s.queue) > 0; s.due {
			s.deadline, b.more = *b.now+1, true
		}
		s.wasPrompt, s.prompt = s.prompt, s.prompt && s.due
	}
	b.waiting = slices.DeleteFunc(b.waiting, func(s *strand) bool { return s.deadline == 0 })
}

// settle forgets the packets whose fate is known, and gives up those that are too old for packet n.
func (b *Bundle) settle(n uint64) {
	for ; b.packets.len() > 0; b.packets.head++ {
		f := b.packets.at(b.packets.head)
		if !f.settled && f.n+window >= n {
			break
		}
		if !f.settled {
			b.lose(f)
		}
		b.carried.head = f.records.to
	}
}

// Outcome says what became of a packet.
func (b *Bundle) Outcome(seq uint64, lost bool) {
	b.own.Outcome(seq, lost)
	for i := b.packets.head; i < b.packets.tail && b.packets.at(i).n <= seq+1; i++ {
		switch f := b.packets.at(i); {
		case f.n != seq+1:
		case lost:
			b.lose(f)
		default:
			f.settled = true
			for k := f.records.from; k < f.records.to; k++ {
				b.carried.at(k).arrived(f.n)
			}
		}
	}
}

func (b *Bundle) lose(f *bundled) {
	f.settled = true
	for k := f.records.from; k < f.records.to; k++ {
		if c := b.carried.at(k); c.missed(f.n) {
			s := c.strand
			s.add(c.slot)
			s.prompt = s.prompt || s.wasPrompt
			b.urge(s, 1, true)
		}
	}
}

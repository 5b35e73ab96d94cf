package stream

import "slices"

// history is a sender's memory of the packets that it has sent.
type history struct {
	packets queue[sentPacket]
	carried queue[int32] // the slots whose records each carried

	horizon, epoch uint64
	// void lists the packets passed over since the horizon's own horizon.
	void []uint64
	// stalled counts the sections since the last commit.
	stalled int
	// announce means that a section is due, if only for its header: that tells of a restart,
	// or of a horizon.
	announce bool
	// decided is the horizon's place in packets, and told the last such that the receiver has had.
	decided, told int
}

type sentPacket struct {
	effect
	slots       span
	n, horizon  uint64
	decided     int
	acked, lost bool
}

func (h *history) find(n uint64) *sentPacket {
	lo, hi := h.packets.head, h.packets.tail
	for lo < hi {
		mid := lo + (hi-lo)/2
		switch f := h.packets.at(mid); {
		case f.n == n:
			return f
		case f.n < n:
			lo = mid + 1
		default:
			hi = mid
		}
	}
	return nil
}

// Outcome is Lost or Acked.
func (s *Sender) Outcome(seq uint64, lost bool) {
	if lost {
		s.Lost(seq)
	} else {
		s.Acked(seq)
	}
}

// Acked says that the receiver has decoded a packet.
func (s *Sender) Acked(seq uint64) {
	s.noteFate(0)
	s.trust.acked(seq+1, s.n)
	f := s.find(seq + 1)
	if f == nil || f.acked {
		return
	}
	f.acked = true
	for n := f.slots.from; n < f.slots.to; n++ {
		slot := *s.carried.at(n)
		i := s.slots[slot].item - 1
		if i < 0 {
			continue
		}
		it := &s.items[i]
		it.doubted = it.doubted && f.n < it.packet
		it.settled = it.settled || f.n >= it.metaSince
		if f.n >= it.owedSince {
			s.leaveBacklog(slot)
		}
		if it.done = it.done || f.n >= it.recordSince; it.done && !it.moving {
			s.remove(slot)
		}
	}
}

// Lost says that a packet probably did not arrive. It may still be acknowledged.
func (s *Sender) Lost(seq uint64) {
	s.noteFate(1)
	s.trust.slip(seq+1, s.n)
	if f := s.find(seq + 1); f != nil {
		s.lose(f)
	}
}

func (s *Sender) lose(f *sentPacket) {
	if f.acked || f.lost {
		return
	}
	f.lost = true
	for n := f.slots.from; n < f.slots.to; n++ {
		if i := s.slots[*s.carried.at(n)].item - 1; i >= 0 && s.items[i].packet == f.n {
			s.items[i].lost = true
			s.retract(&s.items[i])
		}
	}
}

// advance commits the acknowledged packets, before packet n is written.
func (s *Sender) advance(n uint64) {
	passed := s.packets.head
	for i := s.packets.head; i < s.packets.tail; i++ {
		f := s.packets.at(i)
		if !f.acked || f.n <= s.horizon || f.n < s.epoch || s.epoch == 0 || f.n+window < n {
			continue
		}
		for ; passed < i; passed++ {
			if p := s.packets.at(passed).n; p > s.horizon && p >= s.epoch {
				s.void = append(s.void, p)
			}
		}
		s.void = slices.DeleteFunc(s.void, func(p uint64) bool { return p <= f.horizon || p+window < f.n })
		s.commit(&f.effect, false)
		s.horizon, s.stalled, s.decided, s.told = f.n, 0, i, f.decided
	}

	// A packet that is too old to commit may still have to be listed as void,
	// so it stays for a second window.
	for s.packets.len() > 0 {
		f := s.packets.at(s.packets.head)
		if f.n+2*window >= n && (f.n > s.horizon || !f.acked && !f.lost) {
			break
		}
		s.lose(f)
		s.changes.head, s.newWords.head, s.carried.head = f.changes.to, f.newWords.to, f.slots.to
		s.packets.head++
	}

	// The receiver may be refusing all that depends on the horizon.
	if s.stalled > window && s.horizon != 0 {
		s.restart()
	}
}

// restart empties the table. The next section begins a new epoch.
func (s *Sender) restart() {
	for _, slot := range s.slotOf {
		s.slots[slot].handle = 0
	}
	s.empty()
	s.slotOf, s.nextHandle = nil, 0
	s.horizon, s.epoch, s.void, s.stalled, s.announce = 0, 0, s.void[:0], 0, true
}

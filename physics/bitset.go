package physics

import "math/bits"

// bitset is a set of slots. Walking it in order is what makes a step depend on
// the world's state alone, and not on the history of its lists and trees.
type bitset struct {
	words []uint64
	count int
	// low is a word before which all are zero.
	low int32
}

func (s *bitset) has(i int32) bool {
	return int(i>>6) < len(s.words) && s.words[i>>6]&(1<<(i&63)) != 0
}

func (s *bitset) add(i int32) {
	if s.has(i) {
		return
	}
	for int(i>>6) >= len(s.words) {
		s.words = append(s.words, 0)
	}
	if s.count == 0 || i>>6 < s.low {
		s.low = i >> 6
	}
	s.words[i>>6] |= 1 << (i & 63)
	s.count++
}

func (s *bitset) remove(i int32) {
	if s.has(i) {
		s.words[i>>6] &^= 1 << (i & 63)
		s.count--
	}
}

// next returns the least member that is at least i, or -1.
func (s *bitset) next(i int32) int32 {
	if s.count == 0 {
		return -1
	}
	i = max(i, s.low<<6)
	for k, mask := int(i>>6), ^uint64(0)<<(i&63); k < len(s.words); k, mask = k+1, ^uint64(0) {
		if word := s.words[k] & mask; word != 0 {
			return int32(k<<6 + bits.TrailingZeros64(word))
		}
	}
	return -1
}

// pop removes and returns the least member, or -1.
func (s *bitset) pop() int32 {
	i := s.next(0)
	if i >= 0 {
		s.low = i >> 6
		s.remove(i)
	}
	return i
}

func (s *bitset) copyFrom(from *bitset) {
	s.words, s.count, s.low = append(s.words[:0], from.words...), from.count, from.low
}

// vacancies are the free slots of a slice. A slot of a one-way body, or of its
// pair or joint, is only ever reused for another, so that debris cannot change
// the order in which the rest are solved.
type vacancies [2]bitset

func (v *vacancies) of(oneWay bool) *bitset {
	if oneWay {
		return &v[1]
	}
	return &v[0]
}

func (v *vacancies) copyFrom(from *vacancies) {
	v[0].copyFrom(&from[0])
	v[1].copyFrom(&from[1])
}

// take returns the lowest free slot, growing items if there is none. Slot 0 is
// kept to mean "none".
func take[T any](items *[]T, free *bitset) int32 {
	if i := free.pop(); i >= 0 {
		return i
	}
	var zero T
	if len(*items) == 0 {
		*items = append(*items, zero)
	}
	*items = append(*items, zero)
	return int32(len(*items) - 1)
}

// An id has its slot in the low half, and in the high half how often that slot
// has been filled.
func makeID(slot int32, generation uint32) uint64 { return uint64(generation)<<32 | uint64(slot) }

func splitID(id uint64) (slot int32, generation uint32) { return int32(id), uint32(id >> 32) }

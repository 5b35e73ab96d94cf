package stream

import "math/bits"

// handles is a set of handles. Walking it touches none of their entries, which
// are large and mostly out of the cache.
type handles [maxHandles / 64]uint64

func (s *handles) has(h int) bool { return s[h/64]>>(h%64)&1 != 0 }

func (s *handles) set(h int, in bool) {
	if s[h/64] &^= 1 << (h % 64); in {
		s[h/64] |= 1 << (h % 64)
	}
}

func (s *handles) len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// all yields the handles in order.
func (s *handles) all(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

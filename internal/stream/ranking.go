package stream

// ranking is a heap of slots: the highest rank first, then the lowest slot.
// Unlike container/heap it does not allocate, and a packet that has room for a
// tenth of the slots orders only those.
type ranking []ranked

type ranked struct {
	rank float32
	slot int32
}

func (a ranked) before(b ranked) bool { return a.rank > b.rank || a.rank == b.rank && a.slot < b.slot }

// order makes a heap of elements that were appended.
func (h ranking) order() {
	for i := len(h)/2 - 1; i >= 0; i-- {
		h.sink(i)
	}
}

func (h *ranking) push(r ranked) {
	*h = append(*h, r)
	s, i := *h, len(*h)-1
	for ; i > 0 && r.before(s[(i-1)/2]); i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i] = r
}

func (h *ranking) pop() int32 {
	s := *h
	slot := s[0].slot
	s[0] = s[len(s)-1]
	if *h = s[:len(s)-1]; len(*h) > 1 {
		h.sink(0)
	}
	return slot
}

func (h ranking) sink(i int) {
	r := h[i]
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(r) {
			break
		}
		h[i] = h[child]
	}
	h[i] = r
}

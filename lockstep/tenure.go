package lockstep

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/batonphys/baton/peer"
)

const (
	// history is the ticks of input that are kept. A joiner must fetch the state
	// within that time.
	history = 4096
	// reach is how far past its confirmed tick a peer takes inputs.
	reach = 256
	// spread is the most by which two seated peers' confirmed ticks can differ:
	// each waits for the other's inputs.
	spread = MaxDelay + MaxWindow + 2
	// open is the End of a tenure that has none.
	open = math.MaxUint64
)

// tenure is one peer's spell in a seat, with its inputs.
type tenure struct {
	seating
	have uint64 // every input up to this tick has arrived; after it are guesses
	size int
	ring []byte

	resigned bool
	blocking timer
	idle     bool
}

// seating is the part of a tenure that the majority decides.
type seating struct {
	_         struct{} `cbor:",toarray"`
	Peer      peer.ID
	Seat      int
	From, End uint64
	// Epoch is the first in which it holds the seat.
	Epoch uint64
}

func (s seating) valid() bool {
	return s.Peer != 0 && s.Seat >= 0 && s.Seat < peer.MaxPeers && s.From > 0 && s.From < maxTick && s.End >= s.From-1
}

// tail is the last of a player's inputs.
type tail struct {
	_    struct{} `cbor:",toarray"`
	Peer peer.ID
	Last uint64
	Data []byte
}

func newTenure(s seating, inputSize int) *tenure {
	return &tenure{seating: s, have: s.From - 1, size: inputSize, ring: make([]byte, history*inputSize)}
}

func (t *tenure) input(tick uint64) []byte {
	at := int(tick%history) * t.size
	return t.ring[at : at+t.size : at+t.size]
}

func (t *tenure) plays(tick uint64) bool { return t.From <= tick && tick <= t.End }

// guess repeats the last input that is known.
func (t *tenure) guess(tick uint64) {
	if t.have < t.From {
		clear(t.input(tick))
	} else {
		copy(t.input(tick), t.input(t.have))
	}
}

// take stores inputs that begin at first, up to limit. It returns the first tick
// for which it held something else, or open.
func (t *tenure) take(first uint64, data []byte, limit uint64) (changed uint64) {
	changed = open
	for tick := first; len(data) >= t.size && tick <= min(limit, t.have+1); tick, data = tick+1, data[t.size:] {
		if tick <= t.have {
			continue
		}
		if !bytes.Equal(t.input(tick), data[:t.size]) {
			changed = min(changed, tick)
		}
		copy(t.input(tick), data)
		t.have = tick
	}
	return changed
}

func (t *tenure) appendInputs(dst []byte, first, last uint64) []byte {
	for tick := first; tick <= last; tick++ {
		dst = append(dst, t.input(tick)...)
	}
	return dst
}

// appendRuns appends inputs from first, up to a size, as a count and an input for
// each run of equal ones.
func (t *tenure) appendRuns(dst []byte, first uint64, size int) []byte {
	for tick := first; tick <= t.have && len(dst)+1+t.size <= size; {
		n := uint64(1)
		for n < math.MaxUint8 && tick+n <= t.have && bytes.Equal(t.input(tick+n), t.input(tick)) {
			n++
		}
		dst, tick = append(append(dst, byte(n)), t.input(tick)...), tick+n
	}
	return dst
}

// takeRuns is take, for what appendRuns wrote.
func (t *tenure) takeRuns(first uint64, data []byte, limit uint64) (changed uint64) {
	changed = open
	for tick := first; len(data) > t.size && tick <= limit; data = data[1+t.size:] {
		for end := tick + uint64(data[0]); tick < end; tick++ {
			changed = min(changed, t.take(tick, data[1:1+t.size], limit))
		}
	}
	return changed
}

// tailAfter returns the inputs that follow a tick.
func (t *tenure) tailAfter(tick uint64) tail {
	return tail{Peer: t.Peer, Last: t.have, Data: t.appendInputs(nil, max(tick+1, t.From), t.have)}
}

// first returns the tick at which a tail begins, and whether it is well formed.
func (t tail) first(inputSize int) (uint64, bool) {
	n := uint64(len(t.Data) / inputSize)
	return t.Last + 1 - n, len(t.Data)%inputSize == 0 && n <= min(t.Last, history/2) && t.Last < maxTick
}

// seated returns a peer's open tenure, or nil.
func (m *Match) seated(id peer.ID) *tenure {
	for _, t := range m.tenures {
		if t.Peer == id && t.End == open {
			return t
		}
	}
	return nil
}

func (m *Match) players() (n int) {
	for _, t := range m.tenures {
		if t.End == open {
			n++
		}
	}
	return n
}

func (m *Match) seat(t *tenure) {
	m.tenures = append(m.tenures, t)
	slices.SortStableFunc(m.tenures, func(a, b *tenure) int { return cmp.Compare(a.Seat, b.Seat) })
}

package link

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func (p *pair) message(size int) []byte {
	m := make([]byte, size)
	for i := range m {
		m[i] = byte(p.rng.Uint32())
	}
	return m
}

func TestReliableMessagesArriveOnceAndInOrder(t *testing.T) {
	for seed := range uint64(12) {
		p := newPair(t, seed, path{delay: 50 * ms, jitter: 33 * ms, loss: float64(seed%3) * 0.2, duplicate: 0.05})
		p.a.SetBudget([]int{-1, 256_000, 2_000_000, 600_000}[seed%4])
		var want [Loose][][]byte
		for i := range 300 {
			c, size := Channel(p.rng.IntN(3)), p.rng.IntN(1<<p.rng.IntN(12))
			if i == 100 {
				size = MaxMessage
			}
			m := p.message(size)
			require.NoError(t, p.a.Send(c, m))
			want[c] = append(want[c], m)
			p.a.need, p.a.state = Need(i/50%2), 60*(i/50%2)
			p.run(tick)
		}
		p.until(90*sec, func() bool { return p.a.Queued(Control)+p.a.Queued(Data)+p.a.Queued(Game) == 0 })
		require.Equal(t, want[:], p.b.got[:Loose])
	}
}

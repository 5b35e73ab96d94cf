package social

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/peer"
)

func TestLagComesAndGoesInPlay(t *testing.T) {
	bothWays(t, calm, func(s *stage) {
		players := s.gather(0, 2)
		s.run(5 * time.Second)
		roundTrip := func(a *actor) float64 { return a.Links(nil)[0].RoundTrip.Seconds() }
		before := []float64{roundTrip(players[0]), roundTrip(players[1])}
		for _, delay := range []time.Duration{100 * time.Millisecond, 22 * time.Millisecond, 0} {
			require.NoError(s, players[0].SetLag(peer.Lag{Delay: delay}))
			s.run(30 * time.Second)
			assert.InDelta(s, before[0]+2*delay.Seconds(), roundTrip(players[0]), 0.012, "our own, with %v", delay)
			// A hub passes on a change in a player's trip only once that is large.
			assert.InDelta(s, before[1]+2*delay.Seconds(), roundTrip(players[1]), 0.03, "the other's, with %v", delay)
		}
		s.clean()
	})
}

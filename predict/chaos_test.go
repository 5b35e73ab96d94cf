package predict_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/predict"
)

var seeds = flag.Uint64("seeds", 3, "how many rooms TestAnyRunOfFaultsEndsWithOneReferee tries")

func TestAnyRunOfFaultsEndsWithOneReferee(t *testing.T) {
	if testing.Short() {
		*seeds = 1
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			r := newRoom(t, seed, 3+random.IntN(3), 3, predict.Config{})
			for range 8 {
				p := r.players[random.IntN(len(r.players))]
				switch p.input = sprint; random.IntN(4) {
				case 0:
					var sides [2][]string
					for _, p := range r.players {
						side := random.IntN(2)
						sides[side] = append(sides[side], r.name(p))
					}
					r.Partition(sides[:]...)
				case 1:
					p.frozen = !p.frozen
				default:
					r.Heal()
				}
				r.run(time.Duration(random.IntN(4000)) * time.Millisecond)
			}
			r.Heal()
			for _, p := range r.players {
				p.frozen, p.input = false, predict.Input{}
			}
			r.run(10 * time.Second)
			referee, rest := r.referee(r.players...)
			assert.Len(t, referee.game.runners, len(r.players))
			for _, p := range rest {
				assert.Equal(t, referee.game.runners, p.game.runners)
				assert.Len(t, p.session.Draw(r.Now(), nil), len(r.players))
				for _, other := range r.players {
					assert.InDelta(t, referee.game.runner(other.id()).X, r.drawn(p, other), 0.1)
				}
			}
		})
	}
}

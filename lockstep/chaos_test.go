package lockstep_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/batonphys/baton/lockstep"
)

var seeds = flag.Uint64("seeds", 6, "how many rooms TestAnyRunOfFaultsEndsInOneMatch tries")

func TestAnyRunOfFaultsEndsInOneMatch(t *testing.T) {
	if testing.Short() {
		*seeds = 1
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			r := newRoom(t, seed, 3+random.IntN(3), lockstep.Config{Delay: random.IntN(6), Window: 6 * random.IntN(4)})
			live := slices.Clone(r.players)
			var crashed *player
			for range 10 {
				i := random.IntN(len(live))
				switch fault := random.IntN(6); {
				case fault == 0 && len(live) < 6:
					live = append(live, r.join(r.cfg))
				case fault == 1 && crashed == nil && len(live) > 3:
					crashed, live[i].frozen = live[i], true
					live = slices.Delete(live, i, i+1)
				case fault == 2:
					var sides [2][]string
					for _, p := range live {
						side := random.IntN(2)
						sides[side] = append(sides[side], p.end.Name())
					}
					r.Partition(sides[:]...)
				case fault == 3:
					live[i].frozen = !live[i].frozen
				default:
					r.Heal()
				}
				r.run(time.Duration(random.IntN(2500)) * time.Millisecond)
			}
			r.Heal()
			for _, p := range live {
				p.frozen = false
			}
			// The crash may have left the match with half of its players.
			playing := r.playing(len(live), live...)
			r.run(5 * time.Second)
			r.await("one match", func() bool {
				for _, p := range live {
					_ = p.match.PlayOn()
				}
				return playing()
			})
			r.calm(live...)
		})
	}
}

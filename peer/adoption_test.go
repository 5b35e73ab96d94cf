package peer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// Until a crash is noticed the ball is only guessed at, and nobody simulates what it meets.
func TestABallWhoseOwnerCrashesStillHitsWhatWasInItsWay(t *testing.T) {
	for _, policy := range []peer.Policy{0, peer.Forecast} {
		for _, short := range []float32{0.6, 1, 2, 3, 4.5} {
			t.Run(fmt.Sprint(policy, short), func(t *testing.T) {
				r, a, b, _ := three(t, clean)
				box := r.spawn(a, cubeAt(10, 0.2, 0))
				ball := r.spawn(a, peer.Def{Policy: policy, Body: physics.BodyDef{Shape: physics.Sphere(0.2), Mass: 5, Pose: geom.At(0, 0.2, 0)}})
				r.agree()
				require.NoError(t, a.Push(ball, geom.V(8, 0, 0), geom.V(0, 0, -40)))
				r.until("it is near", func() bool { return r.view(a, ball).Position.X > 10-short })
				r.crash(a)
				r.run(3 * time.Second)
				assert.Greater(t, r.view(b, box).Position.Distance(geom.V(10, 0.2, 0)), float32(0.5))
			})
		}
	}
}

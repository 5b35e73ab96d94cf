package peer_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// watchedBall is a ball that one world owns and another draws, on a floor with
// a wall at x = 10.
type watchedBall struct {
	net            *netsim.Network
	owner, watcher *peer.World
	ball           peer.ObjectID
}

const watchedRadius = 0.1

func newWatchedBall(t *testing.T, seed uint64, cfg peer.Config) *watchedBall {
	b := &watchedBall{net: netsim.New(seed)}
	require.NoError(t, b.net.Set(netsim.Conditions{Delay: 50 * time.Millisecond}))
	world := func(name string) *peer.World {
		s, err := peer.New(b.net.Join(name), cfg)
		require.NoError(t, err)
		w, err := peer.NewWorld(s, physics.Config{})
		require.NoError(t, err)
		for _, def := range []physics.BodyDef{
			{Kind: physics.Static, Shape: physics.Box(geom.V(100, 1, 100)), Pose: geom.At(0, -0.5, 0)},
			{Kind: physics.Static, Shape: physics.Box(geom.V(0.1, 20, 20)), Pose: geom.At(10.05, 0, 0)},
		} {
			_, err = w.AddBody(def)
			require.NoError(t, err)
		}
		return w
	}
	b.owner, b.watcher = world("owner"), world("watcher")
	b.play(2*time.Second, func(_, _ peer.View) {})
	var err error
	b.ball, err = b.owner.Spawn(peer.Def{Body: physics.BodyDef{
		Shape: physics.Sphere(watchedRadius), Pose: geom.At(0, watchedRadius, 0), Bounce: 0.8,
	}})
	require.NoError(t, err)
	b.play(2*time.Second, func(_, _ peer.View) {})
	return b
}

func (b *watchedBall) play(d time.Duration, each func(truth, drawn peer.View)) {
	b.net.Run(d, func(now time.Time) {
		b.owner.Update(now)
		b.watcher.Update(now)
		truth, _ := b.owner.View(b.ball, now)
		drawn, _ := b.watcher.View(b.ball, now)
		each(truth, drawn)
	})
}

func TestABounceIsDrawnWholeAtTenSendsASecond(t *testing.T) {
	for up := float32(5); up < 6; up += 0.13 {
		b := newWatchedBall(t, 1, peer.Config{SendRate: 10})
		require.NoError(t, b.owner.Push(b.ball, geom.V(1, up, 0), geom.Vec3{}))
		var path []peer.View
		var worst float32
		record := func(truth, _ peer.View) { path = append(path, truth) }
		b.play(500*time.Millisecond, record)
		b.play(3*time.Second, func(truth, drawn peer.View) {
			record(truth, drawn)
			for i, after := range path[1:] {
				if before := path[i]; before.Time <= drawn.Time && drawn.Time < after.Time {
					share := float32(drawn.Time-before.Time) / float32(after.Time-before.Time)
					worst = max(worst, drawn.Position.Distance(before.Position.Lerp(after.Position, share)))
				}
			}
		})
		assert.Less(t, worst, float32(0.01), "thrown at %v m/s", up)
		assert.Positive(t, worst)
	}
}

func TestAGuessStopsAtTheFloorAndTheWall(t *testing.T) {
	for name, throw := range map[string]geom.Vec3{"floor": geom.V(1, 3, 0), "wall": geom.V(20, 6, 0)} {
		b := newWatchedBall(t, 1, peer.Config{})
		require.NoError(t, b.owner.Push(b.ball, throw, geom.Vec3{}))
		b.play(400*time.Millisecond, func(_, _ peer.View) {})
		b.net.Cut("owner", "watcher")
		nearest := float32(math.Inf(1))
		watch := func(_, drawn peer.View) {
			nearest = min(nearest, drawn.Position.Y-watchedRadius, 10-watchedRadius-drawn.Position.X)
		}
		b.play(700*time.Millisecond, watch)
		assert.Less(t, nearest, float32(0.1), "the guess should reach the %s", name)
		b.net.Heal()
		b.play(time.Second, watch)
		assert.Greater(t, nearest, float32(-0.02), name)
	}
}

package peer_test

// These are things that programs of the first release do.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func TestWhatIsTooFastForTheEngineIsSlowedAndNotRefused(t *testing.T) {
	for _, speed := range []float32{1200, 9e5} {
		r, a, b, _ := three(t, clean)
		walker := cubeAt(6, 0.2, 0)
		walker.Body.Kind = physics.Kinematic
		ours, theirs, held := r.spawn(a, cubeAt(0, 0.2, 0)), r.spawn(b, cubeAt(2, 0.2, 0)), r.spawn(a, cubeAt(4, 0.2, 0))
		lift := r.spawn(a, walker)
		r.agree()
		hand := a.NewHand()
		require.NoError(t, hand.Grab(held))

		velocity, spin, bullet := geom.V(0, speed, 0), geom.V(0, max(speed, 6000), 0), cubeAt(8, 5, 0)
		bullet.Body.Velocity, bullet.Body.Spin = velocity, spin
		fired := r.spawn(a, bullet)
		require.NoError(t, a.Push(ours, velocity, spin))
		require.NoError(t, a.Push(theirs, velocity, spin))
		require.NoError(t, hand.Throw(velocity, spin))
		require.NoError(t, a.Walk(lift, velocity))
		require.NoError(t, a.WalkTo(lift, geom.V(6, 50, 0), speed))
		r.run(time.Second / 2)
		for _, o := range []peer.ObjectID{fired, ours, theirs, held} {
			assert.InDelta(t, 1000, r.view(a, o).Velocity.Y, 50)
			assert.Greater(t, r.view(b, o).Position.Y, float32(100))
		}
		assert.Equal(t, geom.V(6, 50, 0), r.view(b, lift).Position)
		assert.Empty(t, a.problemsSince())
		assert.Empty(t, b.problemsSince())
	}
}

func TestAJointMayBeDespawnedAfterItsBody(t *testing.T) {
	r, a, _, _ := three(t, clean)
	left, right := r.spawn(a, cubeAt(0, 0.2, 0)), r.spawn(a, cubeAt(1, 0.2, 0))
	joint := r.spawn(a, peer.Def{Joint: &peer.Joint{A: left, B: right, Def: physics.FixedJoint(geom.At(0, 0.2, 0), geom.At(1, 0.2, 0))}})
	r.agree()
	for _, o := range []peer.ObjectID{left, right, joint} {
		require.NoError(t, a.Despawn(o))
		assert.ErrorIs(t, a.Despawn(o), peer.ErrNotFound)
		r.frame()
	}
	assert.Empty(t, r.agree())
}

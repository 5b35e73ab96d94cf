package peer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func TestWhatCannotBeCarriedIsRefusedAndChangesNothing(t *testing.T) {
	r, a, b, _ := three(t, clean)
	walker := cubeAt(4, 0.2, 0)
	walker.Body.Kind = physics.Kinematic
	cube, held, lift := r.spawn(a, cubeAt(0, 0.2, 0)), r.spawn(a, cubeAt(2, 0.2, 0)), r.spawn(a, walker)
	before := r.agree()
	left, right, far := b.NewHand(), b.NewHand(), b.NewHand()
	require.NoError(t, left.Grab(held))
	require.NoError(t, far.Move(geom.At(200_000, 0, 0)))

	var none geom.Vec3
	for _, x := range []float32{1e7, 1e19, 3e38, nan} {
		fast := geom.V(0, x, 0)
		_, spawned := b.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(1), Velocity: fast}})
		_, shapeless := b.Spawn(peer.Def{Body: physics.BodyDef{Spin: fast}})
		for call, err := range map[string]error{
			"Push": b.Push(cube, fast, none), "Push with spin": b.Push(cube, none, fast),
			"Throw": left.Throw(fast, none), "Throw with spin": left.Throw(none, fast),
			"Walk": b.Walk(lift, fast), "WalkTo": b.WalkTo(lift, none, x),
			"Spawn": spawned, "Spawn with no shape": shapeless,
		} {
			assert.ErrorIs(t, err, peer.ErrInvalid, "%s at %g", call, x)
		}
	}
	require.NoError(t, right.Grab(held))
	twisted := geom.Pose{Rotation: geom.Quat{X: 1e30}}
	for call, err := range map[string]error{
		"Throw with both hands": left.Throw(geom.V(1e19, 0, 0), none),
		"SetStrength":           far.SetStrength(1e19, 0), "Grab": far.Grab(cube),
		"Teleport": b.Teleport(cube, twisted), "Move": b.Move(lift, twisted), "Hand.Move": left.Move(twisted),
	} {
		assert.ErrorIs(t, err, peer.ErrInvalid, call)
	}
	r.run(time.Second)
	_, holding := left.Holding()
	assert.True(t, holding)
	for _, o := range []peer.ObjectID{cube, lift} {
		assert.Equal(t, before[o].Pose, r.view(b, o).Pose)
		assert.Equal(t, a.Self(), r.view(b, o).Owner)
	}
	assert.Empty(t, b.problemsSince())
}

func TestBulletsAndJumpsAreCarried(t *testing.T) {
	r, a, b, _ := three(t, clean)
	walker := cubeAt(4, 0.2, 0)
	walker.Body.Kind = physics.Kinematic
	bullet, held, lift := r.spawn(a, cubeAt(0, 5, 0)), r.spawn(a, cubeAt(2, 0.2, 0)), r.spawn(a, walker)
	require.NoError(t, a.Push(bullet, geom.V(0, 900, 0), geom.V(0, 3000, 0)))
	require.NoError(t, a.Push(bullet, geom.V(0, -1800, 0), geom.Vec3{}), "a return shot")

	hand := a.NewHand()
	require.NoError(t, hand.Grab(held))
	r.run(time.Second / 4)
	require.NoError(t, hand.Move(geom.At(0, 5000, 0)))
	require.NoError(t, a.Move(lift, geom.At(50_000, 0, 0)))
	r.frame()
	require.NoError(t, hand.Release())
	r.run(time.Second)
	for _, p := range []*simPlayer{a, b} {
		assert.Empty(t, p.problemsSince())
		assert.InDelta(t, 50_000, p.Physics().State(p.Body(lift)).Position.X, 1)
	}
}

func TestASessionRefusesAnEnginesAbsurdVelocity(t *testing.T) {
	net := netsim.New(1)
	s := ok(peer.New(net.Join("a"), peer.Config{}))
	for !s.Ready() {
		net.Advance(tickPeriod)
		s.Tick(net.Now())
		require.NoError(t, s.Commit(nil))
	}
	o := ok(s.Spawn(cubeAt(0, 1, 0)))
	s.Tick(net.Now().Add(tickPeriod))
	s.Changes(nil)
	require.NoError(t, s.Commit([]peer.Motion{{Object: o, State: geom.State{Velocity: geom.V(3000, 0, 0)}}}))
	require.NoError(t, s.Push(o, geom.V(500, 0, 0), geom.Vec3{}))
	assert.Equal(t, float32(3500), s.Changes(nil)[0].State.Velocity.X, "the game's engine decides what to keep")
	require.NoError(t, s.Push(o, geom.V(6e5, 0, 0), geom.Vec3{}))
	require.ErrorIs(t, s.Push(o, geom.V(6e5, 0, 0), geom.Vec3{}), peer.ErrInvalid, "the two add up")
	s.Changes(nil)
	assert.ErrorIs(t, s.Commit([]peer.Motion{{Object: o, State: geom.State{Velocity: geom.V(1e19, 0, 0)}}}), peer.ErrInvalid)
	require.NoError(t, s.Grab(o, peer.SideNone))
	assert.ErrorIs(t, s.Release(o, geom.V(1e19, 0, 0), geom.Vec3{}), peer.ErrInvalid)
}

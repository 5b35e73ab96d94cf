package peer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

func standing(x float32) peer.Avatar {
	return peer.Avatar{Head: geom.At(x, 1.7, 0), Left: geom.At(x-0.3, 1, 1), Right: geom.At(x+0.3, 1, 1)}
}

func TestAnAvatarComesAndGoesWithItsPlayerAndIsNoObject(t *testing.T) {
	r, a, b, _ := three(t, lossy)
	require.NoError(t, a.SetAvatar(standing(2)))
	r.run(2 * time.Second)
	avatars := b.Avatars(r.net.Now(), nil)
	require.Len(t, avatars, 1)
	assert.Equal(t, a.Self(), avatars[0].Peer)
	assert.Less(t, avatars[0].Right.Position.Distance(standing(2).Right.Position), float32(0.002))
	assert.Empty(t, b.Draw(r.net.Now(), nil))
	assert.Empty(t, b.eventsOf(peer.Spawned))
	r.crash(a)
	r.until("it goes", func() bool { return len(b.Avatars(r.net.Now(), nil)) == 0 })
}

func TestAHeldObjectStaysLockedToTheDrawnHandUnderLoss(t *testing.T) {
	r, a, b, _ := three(t, netsim.Conditions{Delay: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.4})
	avatar := standing(0)
	require.NoError(t, a.SetAvatar(avatar))
	r.run(time.Second)
	sword := ok(a.Spawn(cubeAt(0.3, 1, 1.8)))
	_, right := a.Hands()
	require.NoError(t, right.Grab(sword))
	began := r.net.Elapsed()
	r.each = func() {
		swing := geom.AxisAngle(geom.V(0, 1, 0), 3*float32((r.net.Elapsed()-began).Seconds()))
		avatar.Right = geom.Pose{Position: swing.Rotate(standing(0).Right.Position), Rotation: swing}
		require.NoError(t, a.SetAvatar(avatar))
	}
	r.run(2 * time.Second)
	for range 400 {
		r.frame()
		at := r.net.Now().Add(4 * time.Millisecond)
		view, _ := b.View(sword, at)
		grip := b.Avatars(at, nil)[0].Right.Inverse().Apply(view.Position)
		require.Less(t, grip.Distance(geom.V(0, 0, 0.8)), float32(0.015))
	}
}

func TestACapsulePushesWhatThePlayerWalksInto(t *testing.T) {
	r, a, b, _ := three(t, clean)
	cube := r.spawn(b, cubeAt(1, 0.2, 0))
	r.agree()
	require.NoError(t, a.SetCapsule(0.25, 1.7))
	for i := range 180 {
		require.NoError(t, a.SetAvatar(standing(float32(i)/90)))
		r.frame()
	}
	assert.Greater(t, r.agree()[cube].Position.Distance(geom.V(1, 0.2, 0)), float32(0.3))
	assert.Equal(t, a.Self(), r.view(b, cube).Owner)
}

func TestWalkingAStraightLineCostsOneMessageAndIsCaughtUpSmoothly(t *testing.T) {
	r, a, b, _ := three(t, clean)
	hero := r.spawn(a, characterAt(0, 0))
	r.agree()
	r.run(4 * time.Second)
	idle := linkTo(a, b).SendRate

	last := r.view(b, hero).Position
	for range 270 {
		require.NoError(t, a.WalkTo(hero, geom.V(20, 0.8, 0), 2))
		r.frame()
		at := r.view(b, hero).Position
		require.InDelta(t, 0.017, at.X-last.X, 0.0171, "never backwards, and at most half as fast again")
		last = at
	}
	assert.InDelta(t, r.view(a, hero).Position.X, r.view(b, hero).Position.X, 0.03, "the delay is made up")
	assert.InDelta(t, idle, linkTo(a, b).SendRate, 1500, "give or take a heartbeat")
	assert.Less(t, r.view(b, hero).Rotation.Rotate(geom.V(0, 0, -1)).Distance(geom.V(1, 0, 0)), float32(1e-3))

	// The walk outlives its player, and a late joiner sees it.
	r.crash(a)
	r.join("late", peer.Config{})
	assert.Equal(t, geom.V(20, 0.8, 0), r.agree()[hero].Position)

	require.NoError(t, b.Walk(hero, geom.V(0, 0, 3)))
	r.run(time.Second)
	require.NoError(t, b.Walk(hero, geom.Vec3{}))
	assert.InDelta(t, 3, r.agree()[hero].Position.Z, 0.05)
	require.NoError(t, b.Move(hero, geom.At(20, 0.8, 3.1)))
	assert.InDelta(t, 3.1, r.agree()[hero].Position.Z, 0.001)
}

func TestAPropIsPushedAndPushesNothing(t *testing.T) {
	throw := func(withProp bool) (cube geom.State, prop float32) {
		r, a, _, _ := three(t, clean)
		o := r.spawn(a, cubeAt(0, 0.2, 0))
		def := cubeAt(1, 0.2, 0).Body
		if !withProp {
			def.Pose.Position.Z = 9
		}
		id := ok(a.AddProp(def))
		require.NoError(t, a.Push(o, geom.V(5, 0, 0), geom.Vec3{}))
		return r.agree()[o], a.Physics().State(id).Position.X
	}
	free, _ := throw(false)
	through, prop := throw(true)
	assert.Less(t, free.Position.Distance(through.Position), float32(0.002))
	assert.Greater(t, prop, float32(2))
}

func TestWhatIsAttachedToAHandThatJumpsHitsNothingOnTheWay(t *testing.T) {
	r, a, b, _ := three(t, clean)
	shield, crate := r.spawn(a, cubeAt(-3, 0.2, 0)), r.spawn(b, cubeAt(0, 0.2, 0))
	avatar := peer.Avatar{Head: geom.At(0, 1.7, 1), Left: geom.At(0, 1, 1), Right: geom.At(-3, 0.25, 0)}
	require.NoError(t, a.SetAvatar(avatar))
	r.run(time.Second)
	require.NoError(t, a.Attach(shield, a.AvatarPart(peer.SideRight), geom.At(0, 0, 0)))
	r.run(time.Second)

	avatar.Right = geom.At(3, 0.25, 0)
	require.NoError(t, a.SetAvatar(avatar))
	r.run(time.Second)
	assert.InDelta(t, 3, r.view(b, shield).Position.X, 0.01)
	assert.Less(t, r.view(b, crate).Position.Distance(geom.V(0, 0.2, 0)), float32(0.01))
}

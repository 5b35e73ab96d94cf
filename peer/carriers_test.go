package peer_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// sledge slides without friction. Its top is 0.2 m above its origin.
func sledge(policy peer.Policy) peer.Def {
	return peer.Def{Policy: policy, Body: physics.BodyDef{Shape: physics.Box(geom.V(4, 0.4, 2)), Mass: 500, Pose: geom.At(0, 0.2, 0), Frictionless: true}}
}

func standingAt(head geom.Vec3) peer.Avatar {
	return peer.Avatar{Head: geom.At(head.X, head.Y, head.Z), Left: geom.At(head.X, head.Y-0.5, head.Z-0.5), Right: geom.At(head.X, head.Y-0.5, head.Z+0.5)}
}

func TestAnAttachedObjectIsDrawnInItsSeatAndLeavesAtItsCarriersSpeed(t *testing.T) {
	r, a, b, c := three(t, lossy)
	ship, gun, seat := r.spawn(a, sledge(0)), r.spawn(b, cubeAt(9, 0.2, 0)), geom.At(1, 0.3, 0.5) // partly inside it
	require.NoError(t, b.Attach(gun, ship, seat))
	r.run(time.Second)
	require.NoError(t, a.Push(ship, geom.V(6, 0, 0), geom.V(0, 0.5, 0)))
	for range 180 {
		r.frame()
		for _, p := range r.players {
			require.Less(t, r.view(p, ship).Mul(seat).Position.Distance(r.view(p, gun).Position), float32(0.002))
			require.Equal(t, ship, p.Carrier(gun))
		}
	}
	assert.InDelta(t, 6, r.view(a, ship).Velocity.Len(), 0.01, "it neither jams nor weighs")
	record, _ := b.Inspect(gun)
	assert.True(t, record.Resting, "so it costs no bytes")
	assert.ErrorIs(t, c.Push(gun, geom.V(1, 0, 0), geom.Vec3{}), peer.ErrInvalid)

	late := r.join("late", peer.Config{})
	r.untilReady()
	assert.Less(t, r.view(late, ship).Mul(seat).Position.Distance(r.view(late, gun).Position), float32(0.002))

	require.NoError(t, c.Teleport(gun, r.view(c, ship).Mul(geom.At(0, 2, 0))))
	r.run(time.Second)
	assert.InDelta(t, 2.2, r.view(a, gun).Position.Y, 0.01, "a teleport is to a new seat")
	require.NoError(t, b.Detach(gun))
	r.frame()
	assert.InDelta(t, 6, r.view(b, gun).Velocity.X, 0.1)
}

func TestALoadIsFreedWhereItIsWhenItsCarrierGoes(t *testing.T) {
	for name, lose := range map[string]func(*simRoom, *simPlayer, peer.ObjectID){
		"despawned": func(r *simRoom, p *simPlayer, o peer.ObjectID) { require.NoError(r, p.Despawn(o)) },
		"crashed":   func(r *simRoom, p *simPlayer, _ peer.ObjectID) { r.crash(p) },
	} {
		t.Run(name, func(t *testing.T) {
			r, a, _, _ := three(t, clean)
			hip := r.spawn(a, peer.Def{Policy: peer.Personal, Body: physics.BodyDef{Kind: physics.Kinematic, Pose: geom.At(20, 1, 7)}})
			gun := r.spawn(a, cubeAt(0, 0.2, 0))
			require.NoError(t, a.Attach(gun, hip, geom.At(1, 0, 0)))
			r.run(time.Second)
			lose(r, a, hip)
			r.run(2 * time.Second)
			assert.Less(t, r.agree()[gun].Position.Distance(geom.V(21, 0.2, 7)), float32(0.02))
			assert.Zero(t, r.players[0].Carrier(gun))
		})
	}
}

func TestCarriersNeverMakeARing(t *testing.T) {
	r, a, b, _ := three(t, clean)
	x, y := r.spawn(a, cubeAt(3, 0.2, 0)), r.spawn(b, cubeAt(5, 0.2, 0))
	assert.ErrorIs(t, a.Attach(x, x, geom.At(0, 1, 0)), peer.ErrInvalid)
	require.NoError(t, a.Attach(x, y, geom.At(0, 1, 0)))
	assert.ErrorIs(t, a.Attach(y, x, geom.At(0, 1, 0)), peer.ErrInvalid)
	require.NoError(t, b.Attach(y, x, geom.At(0, 1, 0)), "it has yet to hear")
	r.each = func() {
		for _, p := range r.players {
			require.False(t, p.Carrier(x) == y && p.Carrier(y) == x)
		}
	}
	states := r.agree()
	assert.InDelta(t, 1, states[x].Position.Distance(states[y].Position), 0.01)
	assert.Less(t, states[x].Position.Len(), float32(7))
}

func TestAGrabTakesAnObjectFromItsHolster(t *testing.T) {
	r, a, b, _ := three(t, clean)
	require.NoError(t, a.SetAvatar(standingAt(geom.V(0, 1.7, 0))))
	gun := r.spawn(a, cubeAt(3, 0.2, 0))
	require.NoError(t, a.Attach(gun, a.AvatarPart(peer.SideNone), geom.At(0, -0.7, 0)))
	r.run(time.Second)
	hand := b.NewHand()
	require.NoError(t, hand.Grab(gun))
	require.NoError(t, hand.Move(geom.At(2, 1, 0)))
	r.run(time.Second)
	assert.Zero(t, a.Carrier(gun))
	assert.Less(t, r.view(a, gun).Position.Distance(geom.V(2, 1, 0)), float32(0.01))
}

func TestASeatedAvatarAndWhatItHoldsAreDrawnInTheirPlaces(t *testing.T) {
	r, a, b, c := three(t, lossy)
	ship, head := r.spawn(a, sledge(0)), geom.V(0, 1.5, 0)
	r.each = func() { require.NoError(t, b.SetAvatar(standingAt(r.view(b, ship).Position.Add(head)))) }
	require.NoError(t, b.SetCapsule(0.3, 1.6)) // it reaches into the ship
	require.NoError(t, b.AttachAvatar(ship))
	r.run(time.Second)
	_, right := b.Hands()
	torch := r.spawn(b, peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(0.05), Pose: geom.At(0, 1.2, 0.5), Weightless: true}})
	require.NoError(t, right.Grab(torch))
	r.run(time.Second)
	for range 180 {
		require.NoError(t, a.Push(ship, geom.V(4.0/90, 0, 0), geom.Vec3{}))
		r.frame()
		for _, p := range []*simPlayer{a, c} {
			seen := r.view(p, ship).Position
			require.Less(t, p.Avatars(r.net.Now(), nil)[0].Head.Position.Distance(seen.Add(head)), float32(0.05))
			require.Less(t, r.view(p, torch).Position.Distance(seen.Add(geom.V(0, 1, 0.5))), float32(0.05))
		}
	}
	assert.InDelta(t, 8, r.view(a, ship).Velocity.X, 0.05)
	assert.Equal(t, a.Self(), r.view(b, ship).Owner)
	require.NoError(t, b.AttachAvatar(peer.ObjectID{}))
	require.NoError(t, b.SetCapsule(0, 0))
	r.run(time.Second)
	assert.Zero(t, a.Carrier(torch))
}

func TestLoadsAtRestOnAMovingCarrierCostNextToNothing(t *testing.T) {
	cost := func(loads int) int {
		r, a, _, _ := three(t, clean)
		lift := r.spawn(a, peer.Def{Body: physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Box(geom.V(12, 0.2, 12)), Pose: geom.At(0, 5, 0)}})
		for i := range loads {
			r.spawn(a, cubeAt(float32(i%8)-4, 5.3, float32(i/8)-2))
		}
		var angle float32
		r.each = func() {
			angle += 0.003
			turn := geom.AxisAngle(geom.V(0, 1, 0), angle)
			require.NoError(t, a.Move(lift, geom.Pose{Position: turn.Rotate(geom.V(1, 0, 0)).Add(geom.V(-1, 5, 0)), Rotation: turn}))
		}
		r.run(3 * time.Second)
		return a.Links(nil)[0].SendRate
	}
	assert.Less(t, cost(40), cost(0)*12/10)
}

func TestAnAvatarTeleportsWithWhatItHolds(t *testing.T) {
	r, a, b, _ := three(t, clean)
	from, to := standingAt(geom.V(0, 1.7, 0)), standingAt(geom.V(0.8, 1.7, 0)) // too short a way to be guessed
	require.NoError(t, a.SetAvatar(from))
	tray := ok(a.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(0.5, 0.02, 0.5)), Mass: 1, Pose: from.Right}}))
	cup := ok(a.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(0.1, 0.1, 0.1)), Mass: 0.1, Pose: from.Right.Mul(geom.At(0, 0.06, 0))}}))
	_, right := a.Hands()
	require.NoError(t, right.Grab(tray))
	r.run(time.Second)
	require.NoError(t, a.TeleportAvatar(to))
	for range 90 {
		r.frame()
		for _, x := range []float32{b.Avatars(r.net.Now(), nil)[0].Head.Position.X, r.view(b, tray).Position.X, r.view(b, cup).Position.X} {
			require.Less(t, min(max(x, -x), max(x-0.8, 0.8-x)), float32(0.01), "nobody sees the journey")
		}
	}
	assert.Less(t, r.view(b, cup).Position.Distance(to.Right.Apply(geom.V(0, 0.06, 0))), float32(0.01))
	assert.True(t, a.Holds(tray))
}

func TestALoadThatIsJoinedToItsCarrierHarmsNobody(t *testing.T) {
	r, a, b, _ := three(t, clean)
	x, y := r.spawn(a, cubeAt(0, 0.2, 0)), r.spawn(a, cubeAt(1, 0.2, 0))
	require.NoError(t, a.Attach(y, x, geom.At(1, 0, 0)))
	r.spawn(b, peer.Def{Joint: &peer.Joint{A: x, B: y, Def: physics.BallJoint(geom.At(0, 0.2, 0), geom.At(1, 0.2, 0), geom.V(0.5, 0.2, 0))}})
	require.NoError(t, a.Push(x, geom.V(0, 2, 0), geom.Vec3{}))
	r.each = func() { b.Draw(r.net.Now(), nil) }
	assert.Len(t, r.agree(), 3)
	assert.ErrorIs(t, a.Attach(y, x, geom.At(2, 0, 0)), peer.ErrInvalid)
}

// Each of two pairs is joined, and has one of its cubes attached to the other pair.
func TestNothingTowsItsOwnCarrier(t *testing.T) {
	r, a, b, _ := three(t, lossy)
	pair := func(p *simPlayer, z float32) (x, y peer.ObjectID) {
		x, y = r.spawn(p, cubeAt(0, 0.2, z)), r.spawn(p, cubeAt(0.6, 0.2, z))
		r.spawn(p, peer.Def{Joint: &peer.Joint{A: x, B: y, Def: physics.FixedJoint(geom.At(0, 0.2, z), geom.At(0.6, 0.2, z))}})
		return x, y
	}
	a1, a2 := pair(a, 0)
	b1, b2 := pair(b, 1)
	seat := geom.At(0, 0.45, 0)
	require.NoError(t, a.Attach(a1, b2, seat))
	assert.ErrorContains(t, a.Attach(b1, a2, seat), "which it moves by a joint")

	require.NoError(t, b.Attach(b1, a2, seat), "b has yet to hear")
	assert.Len(t, r.agree(), 6)
	for _, o := range []peer.ObjectID{a1, a2, b1, b2} {
		assert.Less(t, r.view(a, o).Position.Len(), float32(20))
	}
}

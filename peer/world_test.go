package peer_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// churnFrames of 50,000 make a million spawns.
var churnFrames = flag.Int("churn", 1200, "frames of 20 spawns and despawns in the test of flat memory")

var nan = float32(math.NaN())

func TestTheOwnerSeesItsActionInTheSameTick(t *testing.T) {
	r, a, b, _ := three(t, clean)
	cube := r.spawn(a, cubeAt(0, 0.2, 0))
	r.agree()

	hand := b.NewHand()
	require.NoError(t, hand.Grab(cube))
	assert.True(t, r.view(b, cube).Held)
	require.NoError(t, hand.Move(geom.At(0, 0.25, 0)))
	r.frame()
	assert.InDelta(t, 0.25, r.view(b, cube).Position.Y, 1e-3)
	assert.Equal(t, a.Self(), r.view(a, cube).Owner, "nobody has been asked")
}

func TestAReleaseThrowsWithTheHandsVelocityAtAnyFrameRate(t *testing.T) {
	for _, rate := range []time.Duration{30, 60, 72, 144} {
		r := newSimRoom(t, clean)
		a := r.join("a", peer.Config{})
		r.untilReady()
		cube, hand := r.spawn(a, cubeAt(0, 2, 0)), a.NewHand()
		require.NoError(t, hand.Grab(cube))
		for i := range rate / 2 {
			r.net.Advance(time.Second / rate)
			x := 4 * float32(i+1) / float32(rate)
			require.NoError(t, hand.Move(geom.At(x, 2, 0)))
			a.Update(r.net.Now())
			if i > 5 {
				require.InDelta(t, x, r.view(a, cube).Position.X, 0.002, "%d frames a second", rate)
			}
		}
		require.NoError(t, hand.Release())
		assert.InDelta(t, 4, r.view(a, cube).Velocity.X, 0.01)
	}
}

func TestTouchSpreadsThroughAPileBeforeTheBlowLands(t *testing.T) {
	r, a, b, _ := three(t, clean)
	var tower []peer.ObjectID
	for i := range 4 {
		tower = append(tower, r.spawn(a, cubeAt(2, 0.2+0.4*float32(i), 0)))
	}
	apart, thrown := r.spawn(a, cubeAt(2, 0.2, 5)), r.spawn(b, cubeAt(0, 0.2, 0))
	r.agree()

	require.NoError(t, b.Push(thrown, geom.V(9, 1, 0), geom.Vec3{}))
	r.until("it hits", func() bool { return r.view(b, tower[0]).Owner == b.Self() })
	for _, o := range tower {
		assert.Equal(t, b.Self(), r.view(b, o).Owner)
	}
	r.run(3 * tickPeriod)
	assert.Positive(t, r.view(b, thrown).Velocity.X, "it did not bounce off an infinite mass")
	assert.Greater(t, r.agree()[tower[0]].Position.X, float32(2.1))
	assert.Equal(t, a.Self(), r.view(b, apart).Owner)
}

func TestTheLaterOfTwoGrabsIsDropped(t *testing.T) {
	r, a, b, c := three(t, clean)
	cube := r.spawn(c, cubeAt(0, 0.2, 0))
	r.agree()
	first, second := a.NewHand(), b.NewHand()
	require.NoError(t, first.Grab(cube))
	r.run(3 * tickPeriod)
	require.NoError(t, second.Grab(cube))
	r.run(time.Second / 2)

	assert.Equal(t, []peer.EventKind{peer.Spawned, peer.Gained, peer.Dropped, peer.Lost}, b.kindsFor(cube))
	assert.Equal(t, uint64(1), b.Stats().ContestedGrabs)
	assert.True(t, a.Holds(cube))
	assert.ErrorIs(t, second.Release(), peer.ErrNotHeld)
	for _, err := range []error{second.Grab(cube), b.Despawn(cube), b.Teleport(cube, geom.At(0, 1, 0)), b.Push(cube, geom.V(1, 0, 0), geom.Vec3{})} {
		assert.ErrorIs(t, err, peer.ErrHeld)
	}
}

func TestAHeldObjectStaysWhereItIsTeleported(t *testing.T) {
	r, a, _, _ := three(t, clean)
	cube, hand := r.spawn(a, cubeAt(0, 1, 0)), a.NewHand()
	require.NoError(t, hand.Grab(cube))
	require.NoError(t, a.Teleport(cube, geom.At(5, 1, 0)))
	r.run(time.Second / 2)
	assert.True(t, a.Holds(cube))
	assert.Less(t, r.view(a, cube).Position.Distance(geom.V(5, 1, 0)), float32(0.002))
}

func TestTwoHandsHoldOneObjectUntilBothLetGo(t *testing.T) {
	r, a, _, _ := three(t, clean)
	cube, left, right := r.spawn(a, cubeAt(0, 0.2, 0)), a.NewHand(), a.NewHand()
	require.NoError(t, left.Grab(cube))
	require.NoError(t, right.Grab(cube))
	require.NoError(t, left.Release())
	assert.True(t, a.Holds(cube))
	right.Close()
	assert.False(t, a.Holds(cube))
}

func TestAFastBallIsNotDrawnInAWallBetweenTicks(t *testing.T) {
	for speed := float32(20); speed < 45; speed += 3 {
		r, a, _, _ := three(t, clean)
		for _, p := range r.players {
			ok(p.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(0.1, 9, 9)), Pose: geom.At(10.05, 0, 0)}))
		}
		ball := r.spawn(a, peer.Def{Policy: peer.Forecast, Body: physics.BodyDef{Shape: physics.Sphere(0.11), Bounce: 0.8, Pose: geom.At(0, 0.11, 0)}})
		require.NoError(t, a.Push(ball, geom.V(speed, 3, 0), geom.Vec3{}))
		for range 90 {
			r.frame()
			for _, p := range r.players {
				require.Less(t, p.Draw(r.net.Now().Add(10*time.Millisecond), nil)[0].Position.X, float32(9.92), "%v m/s on %s", speed, p.endpoint.Name())
			}
		}
	}
}

func TestASpawnDuringAnEnginesStepKeepsItsVelocity(t *testing.T) {
	network := netsim.New(1)
	s := ok(peer.New(network.Join("a"), peer.Config{}))
	s.Tick(network.Now())
	s.Changes(nil)
	ok(s.Spawn(peer.Def{Body: physics.BodyDef{Velocity: geom.V(7, 0, 0)}}))
	require.NoError(t, s.Commit(nil))
	s.Tick(network.Now().Add(tickPeriod))
	changes := s.Changes(nil)
	require.Len(t, changes, 2)
	assert.Equal(t, peer.Simulate, changes[1].Action)
	assert.Equal(t, geom.V(7, 0, 0), changes[1].State.Velocity)
}

func TestWhatIsDeclaredInMidAirFalls(t *testing.T) {
	r := newSimRoom(t, lossy)
	var cube peer.ObjectID
	for _, name := range []string{"a", "b"} {
		cube = ok(r.join(name, peer.Config{}).Declare("cube", cubeAt(0, 3, 0)))
	}
	r.untilReady()
	assert.InDelta(t, 0.2, r.agree()[cube].Position.Y, 0.01)
}

func TestALateJoinerGetsTheWholeRoomQuicklyFromAnyPeer(t *testing.T) {
	for spawner := range 3 {
		r, _, _, _ := three(t, clean)
		for i := range 180 {
			def := cubeAt(float32(i%15), 0.2, float32(i/15))
			def.Prefab, def.Data = "crate", []byte{byte(i % 3)}
			ok(r.players[spawner].Spawn(def))
		}
		before := r.agree()

		late := r.join("late", peer.Config{})
		assert.Less(t, r.until("it is ready", late.Ready), 600*time.Millisecond)
		require.Len(t, late.eventsOf(peer.Spawned), 180)
		assert.Equal(t, peer.Ready, late.events[len(late.events)-1].Kind)
		for o, state := range before {
			assert.Equal(t, state, r.view(late, o).State)
			assert.Equal(t, ok(r.players[spawner].Describe(o)), ok(late.Describe(o)))
		}
	}
}

func TestWhatIsAtRestCostsNothing(t *testing.T) {
	cost := func(objects int) int {
		r, a, _, _ := three(t, clean)
		for i := range objects {
			ok(a.Spawn(cubeAt(float32(i%20), 0.2, float32(i/20))))
		}
		r.agree()
		r.run(3 * time.Second)
		return a.Links(nil)[0].SendRate
	}
	assert.InEpsilon(t, cost(0), cost(400), 0.1)
}

func TestPeersMayTickAtDifferentRates(t *testing.T) {
	r := newSimRoom(t, lossy)
	a, b := r.join("a", peer.Config{TickRate: 60}), r.join("b", peer.Config{TickRate: 120})
	r.untilReady()
	cube := r.spawn(a, cubeAt(0, 0.2, 0))
	for _, p := range []*simPlayer{a, b} {
		require.NoError(t, p.Push(cube, geom.V(3, 3, 0), geom.Vec3{}))
		r.run(time.Second / 2)
		assert.Less(t, r.view(a, cube).Position.Distance(r.view(b, cube).Position), float32(0.6))
		r.agree()
	}
	assert.InDelta(t, 2, float64(b.Stats().Ticks)/float64(a.Stats().Ticks), 0.02)
}

func TestSpawnsAndDespawnsLeaveMemoryFlat(t *testing.T) {
	r := newSimRoom(t, clean)
	unlimited := peer.Config{LinkBudget: peer.Unlimited, TotalBudget: peer.Unlimited}
	a, b := r.join("a", unlimited), r.join("b", unlimited)
	r.untilReady()
	var live []peer.ObjectID
	churn := func(frames int) uint64 {
		for range frames {
			for range 20 {
				o := ok(a.Spawn(peer.Def{Data: fmt.Append(nil, live[max(0, len(live)-1):])}))
				require.NoError(t, peer.Set(a, peer.Scope{Object: o}, "health", 100))
				if live = append(live, o); len(live) > 400 {
					require.NoError(t, a.Despawn(live[0]))
					live = live[1:]
				}
			}
			r.frame()
			a.events, b.events = a.events[:0], b.events[:0]
		}
		runtime.GC()
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	warm := churn(1200)
	after := churn(*churnFrames)
	t.Logf("heap: %d bytes when warm, %d after %d more spawns", warm, after, 20**churnFrames)
	assert.Less(t, after, warm+1<<20)
	assert.Len(t, r.agree(), 400)
}

func TestBadArgumentsAreRefusedAndChangeNothing(t *testing.T) {
	r, a, _, _ := three(t, clean)
	cube := r.spawn(a, cubeAt(0, 0.2, 0))
	before := r.agree()
	second := func(_ peer.ObjectID, err error) error { return err }
	moving := cubeAt(0, 1, 0)
	moving.Body.Velocity.X = 1
	for i, err := range []error{
		second(a.Spawn(cubeAt(nan, 0, 0))),
		second(a.Spawn(cubeAt(1e9, 0, 0))),
		second(a.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Sphere(-1)}})),
		second(a.Spawn(peer.Def{Policy: 0x80})),
		second(a.Spawn(peer.Def{Joint: &peer.Joint{}})),
		second(a.Declare("", cubeAt(0, 1, 0))),
		second(a.Declare("moving", moving)),
		a.Teleport(cube, geom.At(0, nan, 0)),
		a.Push(cube, geom.V(nan, 0, 0), geom.Vec3{}),
		a.Move(cube, geom.At(1, 1, 1)),
		a.NewHand().Move(geom.Pose{Rotation: geom.Quat{W: nan}}),
		a.SetAvatar(peer.Avatar{Left: geom.At(nan, 0, 0)}),
		a.SetCapsule(-1, 1),
		a.SetViewpoint(geom.Vec3{}, -1),
		a.Announce("", nil, peer.ObjectID{}),
	} {
		assert.ErrorIs(t, err, peer.ErrInvalid, i)
	}
	unknown := peer.ObjectID{Counter: 7}
	for i, err := range []error{a.NewHand().Grab(unknown), a.Despawn(unknown), a.Teleport(peer.ObjectID{}, geom.Pose{}), a.Kick(7)} {
		assert.ErrorIs(t, err, peer.ErrNotFound, i)
	}
	assert.ErrorIs(t, second(a.Spawn(peer.Def{Data: make([]byte, 70_000)})), peer.ErrLimit)
	assert.Equal(t, before, r.agree())

	late := r.join("late", peer.Config{})
	assert.ErrorIs(t, second(late.Spawn(cubeAt(0, 1, 0))), peer.ErrNotReady)
	require.NoError(t, a.Close())
	assert.ErrorIs(t, a.Despawn(cube), peer.ErrClosed)
	assert.NoError(t, a.Close())
}

func TestABadConfigNamesItsField(t *testing.T) {
	for cause, cfg := range map[string]peer.Config{
		"TickRate": {TickRate: -1}, "SendRate": {SendRate: 3}, "budget": {LinkBudget: 100},
		"precision": {PositionPrecision: nan}, "Limits": {Limits: peer.Limits{Reach: -1}},
	} {
		_, err := peer.New(netsim.New(1).Join("a"), cfg)
		assert.ErrorIs(t, err, peer.ErrInvalid)
		assert.ErrorContains(t, err, cause)
	}
}

func TestSpawningPastTheLimitSaysSo(t *testing.T) {
	r := newSimRoom(t, clean)
	a := r.join("a", peer.Config{})
	r.untilReady()
	for range peer.MaxObjects {
		ok(a.Spawn(peer.Def{}))
	}
	_, err := a.Spawn(peer.Def{})
	assert.ErrorIs(t, err, peer.ErrLimit)
}

func TestDeclaringANameInTwoWaysIsReported(t *testing.T) {
	r := newSimRoom(t, clean)
	a, b := r.join("a", peer.Config{}), r.join("b", peer.Config{})
	heavy := cubeAt(0, 0.2, 0)
	heavy.Body.Mass = 9
	ok(a.Declare("cube", cubeAt(0, 0.2, 0)))
	ok(b.Declare("cube", heavy))
	r.untilReady()
	r.agree()
	problems := append(a.eventsOf(peer.Problem), b.eventsOf(peer.Problem)...)
	require.NotEmpty(t, problems)
	assert.ErrorIs(t, problems[0].Err, peer.ErrConflict)
	_, err := a.Declare("cube", cubeAt(5, 0.2, 0))
	assert.ErrorIs(t, err, peer.ErrConflict)
}

func TestNoRotationMayBeSpeltEitherWay(t *testing.T) {
	a := newSimRoom(t, clean).join("a", peer.Config{})
	for _, pose := range []geom.Pose{{}, geom.At(0, 0, 0)} {
		_, err := a.Declare("ball", peer.Def{Body: physics.BodyDef{Shape: physics.Compound(physics.Part{Pose: pose, Shape: physics.Sphere(1)})}})
		require.NoError(t, err)
	}
}

func TestAPeerWithAnotherPrecisionIsToldWhy(t *testing.T) {
	r, a, _, _ := three(t, clean)
	odd := r.join("odd", peer.Config{PositionPrecision: 0.01})
	r.run(2 * time.Second)
	for _, p := range []*simPlayer{a, odd} {
		require.NotEmpty(t, p.eventsOf(peer.Problem))
		assert.ErrorIs(t, p.eventsOf(peer.Problem)[0].Err, peer.ErrIncompatible)
	}
	assert.Len(t, a.Links(nil), 2)
}

func TestDamagedPacketsAreCountedAndDropped(t *testing.T) {
	r, a, b, _ := three(t, clean)
	cube := r.spawn(a, cubeAt(0, 0.2, 0))
	var damaged [][]byte
	random := rand.New(rand.NewPCG(1, 2))
	r.net.Tap(func(p netsim.Packet) bool {
		if p.From == a.endpoint && p.To == b.endpoint {
			copied := append([]byte(nil), p.Data...)
			copied[1+random.IntN(len(copied)-1)] ^= 1 << random.IntN(8)
			damaged = append(damaged, copied, p.Data[:0:0], copied[:len(copied)/2])
		}
		return true
	})
	sent := 0
	r.each = func() {
		for _, packet := range damaged {
			require.NoError(t, r.net.Inject(a.Self(), b.endpoint, packet))
		}
		sent, damaged = sent+len(damaged), nil
	}
	require.NoError(t, a.Push(cube, geom.V(3, 3, 0), geom.Vec3{}))
	r.agree()
	r.each = nil
	r.run(time.Second / 2)
	assert.Equal(t, uint64(sent), b.Stats().Damaged)
	assert.Zero(t, a.Stats().Damaged)
}

func TestAFactIsTheEarliestAndNeedsItsWitness(t *testing.T) {
	r, a, b, c := three(t, clean)
	ball := r.spawn(a, cubeAt(0, 0.2, 0))
	r.agree()
	require.NoError(t, b.Announce("goal/1", []byte("b"), peer.ObjectID{}))
	r.run(2 * tickPeriod)
	require.NoError(t, c.Announce("goal/1", []byte("c"), peer.ObjectID{}))
	assert.ErrorIs(t, b.Announce("goal/2", nil, ball), peer.ErrNotOwner)

	require.NoError(t, b.Push(ball, geom.V(1, 0, 0), geom.Vec3{}))
	require.NoError(t, a.Announce("goal/2", nil, ball), "a has not heard of the push")
	require.NoError(t, b.Announce("goal/3", nil, ball))
	r.join("late", peer.Config{})
	r.untilReady()
	for _, p := range r.players {
		facts := p.Facts(nil)
		require.Len(t, facts, 2)
		assert.Equal(t, "goal/1=b goal/3", facts[0].Key+"="+string(facts[0].Value)+" "+facts[1].Key)
	}
}

func TestOnlyTheNewestRefereeWritesPinnedObjects(t *testing.T) {
	r, a, b, c := three(t, lossy)
	def := cubeAt(0, 0.2, 0)
	def.Policy = peer.Pinned
	var ball peer.ObjectID
	for _, p := range r.players {
		ball = ok(p.Declare("ball", def))
	}
	require.NoError(t, a.Preside(1))
	r.agree()
	assert.Equal(t, a.Self(), r.view(c, ball).Owner)
	assert.ErrorIs(t, b.Push(ball, geom.V(1, 0, 0), geom.Vec3{}), peer.ErrNotOwner)
	assert.ErrorIs(t, b.Preside(1), peer.ErrInvalid)

	def.Body.Pose.Position.Z = 9
	cone := r.spawn(a, def)
	r.net.Partition([]string{"a"}, []string{"b", "c"})
	r.run(2 * time.Second)
	require.NoError(t, a.Despawn(cone))
	assert.Equal(t, a.Self(), r.view(c, ball).Owner, "it is not adopted")
	require.NoError(t, b.Preside(2))
	require.NoError(t, b.Teleport(ball, geom.At(5, 0.2, 0)))
	for range 5 {
		require.NoError(t, a.Teleport(ball, geom.At(-5, 0.2, 0)))
		r.frame()
	}
	r.net.Heal()
	assert.InDelta(t, 5, r.agree()[ball].Position.X, 0.01)
	assert.Equal(t, b.Self(), r.view(a, ball).Owner)
	assert.Equal(t, 1, c.Stats().Objects, "a despawn is for good")
}

func TestAHandThatWasNeverMovedIsPutAtEachObject(t *testing.T) {
	r, a, _, _ := three(t, clean)
	near, far := r.spawn(a, cubeAt(0, 0.2, 0)), r.spawn(a, cubeAt(5, 0.2, 0))
	hand := a.NewHand()
	require.NoError(t, hand.Grab(near))
	require.NoError(t, hand.Release())
	require.NoError(t, hand.Grab(far))
	require.NoError(t, hand.Move(geom.At(5, 1, 0)))
	r.run(time.Second)
	assert.Less(t, r.view(a, far).Position.Distance(geom.V(5, 1, 0)), float32(0.02))
}

func TestOnlyLocalBodiesCanBeRemoved(t *testing.T) {
	r, a, _, _ := three(t, clean)
	cube, prop := r.spawn(a, cubeAt(0, 0.2, 0)), ok(a.AddProp(cubeAt(3, 1, 0).Body))
	assert.ErrorIs(t, a.RemoveBody(a.Body(cube)), peer.ErrInvalid)
	assert.NoError(t, a.RemoveBody(prop))
	assert.ErrorIs(t, a.RemoveBody(prop), peer.ErrNotFound)
}

func TestAnErrorNamesASceneObjectAsItWasDeclared(t *testing.T) {
	r, a, b, _ := three(t, clean)
	pin := ok(a.Declare("head pin", cubeAt(0, 0.2, 0)))
	ok(b.Declare("head pin", cubeAt(0, 0.2, 0)))
	require.NoError(t, a.NewHand().Grab(pin))
	r.run(time.Second)
	assert.ErrorContains(t, b.NewHand().Grab(pin), `holds "head pin"`)
}

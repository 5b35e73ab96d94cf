package social

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	degree    = math.Pi / 180
	fingerLag = 120 * time.Millisecond
)

// wiggle gives a joint's swing to either side, in degrees, about its three axes: it bends, splays and twists.
type wiggle func(joint int) geom.Vec3

var (
	// everyday is what a hand can do.
	everyday wiggle = func(joint int) geom.Vec3 {
		switch {
		case joint == 1 || joint == 2:
			return geom.V(25, 20, 15)
		case joint == 3 || joint > 5 && joint%5 == 2:
			return geom.V(45, 15, 0)
		case joint == 4 || joint > 5 && joint%5 > 2:
			return geom.V(45, 0, 0)
		}
		return geom.V(4, 2, 0)
	}
	// In these, even the palm and the tips bend as far as a knuckle.
	bending  wiggle = func(int) geom.Vec3 { return geom.V(45, 0, 0) }
	writhing wiggle = func(int) geom.Vec3 { return geom.V(45, 15, 10) }
)

func parentOf(joint int) int {
	if joint == 0 || joint%5 == 1 {
		return 1
	}
	return joint - 1
}

// wave is two hands in which every axis of every joint has its own pace, from 0.3 to 2 Hz, and phase.
type wave [2][peer.HandJoints][3]struct{ swing, hertz, phase float64 }

func newWave(seed uint64, swings wiggle) *wave {
	w, random := new(wave), rand.New(rand.NewPCG(seed, 2))
	for i := range 2 * peer.HandJoints {
		swing := swings(i / 2)
		for axis, most := range [...]float32{swing.X, swing.Y, swing.Z} {
			a := &w[i%2][i/2][axis]
			a.swing, a.hertz, a.phase = float64(most)*degree, min(0.3+2*random.Float64(), 2), 2*math.Pi*random.Float64()
		}
	}
	return w
}

func (w *wave) at(t time.Duration, avatar peer.Avatar) peer.Skeleton {
	hand := func(side int, at geom.Pose) []geom.Pose {
		joints := make([]geom.Pose, peer.HandJoints)
		for i := range joints {
			joint := i
			if i < 2 {
				joint = 1 - i // the wrist is first
			}
			angle := func(axis int) float32 {
				a := w[side][joint][axis]
				return float32(a.swing * math.Sin(2*math.Pi*a.hertz*t.Seconds()+a.phase))
			}
			flex := angle(0) - 0.8*float32(w[side][joint][0].swing)
			local := geom.Pose{Position: geom.V(0, 0, -0.03), Rotation: geom.Turn(geom.V(0, angle(1), 0)).Mul(geom.Turn(geom.V(flex, 0, 0))).Mul(geom.Turn(geom.V(0, 0, angle(2))))}
			if joint == 1 {
				joints[joint] = at.Mul(local)
				continue
			}
			if parentOf(joint) == 1 {
				local.Position.X = float32(joint-13) * 0.003
			}
			joints[joint] = joints[parentOf(joint)].Mul(local)
		}
		return joints
	}
	return peer.Skeleton{Avatar: avatar, LeftJoints: hand(0, avatar.Left), RightJoints: hand(1, avatar.Right)}
}

// misses appends how many degrees each joint is out: on the hand or on its parent, whichever is worse.
func misses(dst []float64, drawn, truth peer.Skeleton) []float64 {
	hand := func(is, was geom.Pose, joints, true []geom.Pose) {
		for i := range joints {
			off := func(from, trueFrom geom.Pose) float32 {
				return from.Inverse().Mul(joints[i]).Rotation.Angle(trueFrom.Inverse().Mul(true[i]).Rotation)
			}
			dst = append(dst, float64(max(off(is, was), off(joints[parentOf(i)], true[parentOf(i)])))/degree)
		}
	}
	hand(drawn.Avatar.Left, truth.Avatar.Left, drawn.LeftJoints, truth.LeftJoints)
	hand(drawn.Avatar.Right, truth.Avatar.Right, drawn.RightJoints, truth.RightJoints)
	return dst
}

// nearest returns the time that a skeleton shows, within 5 ms of a guess. Room times agree no better
// than that, and in 5 ms a quick joint turns by 3 degrees.
func (w *wave) nearest(drawn peer.Skeleton, guess time.Duration) time.Duration {
	const reach = 5 * time.Millisecond
	var sums [3]float64
	for i := range sums {
		for _, miss := range misses(nil, drawn, w.at(guess+time.Duration(i-1)*reach, standingAt(0))) {
			sums[i] += miss * miss
		}
	}
	vertex := (sums[0] - sums[2]) / (2 * (sums[0] - 2*sums[1] + sums[2]))
	return guess + time.Duration(min(max(vertex, -1), 1)*float64(reach))
}

// swaying is an avatar that is never still, as a tracked one is not.
func swaying(t time.Duration) peer.Avatar {
	a, x := standingAt(0), float32(math.Sin(3*t.Seconds()))
	for _, part := range []*geom.Pose{&a.Head, &a.Left, &a.Right} {
		*part = part.Mul(geom.Pose{Position: geom.V(0.2*x, 0, 0), Rotation: geom.AxisAngle(geom.V(1, 2, 0), x)})
	}
	return a
}

// watchFingers returns the errors in a player's drawing of another's fingers, in order, and what it was sent.
func watchFingers(s *stage, motion *wave) (errors []float64, rate float64) {
	a := s.gather(0, 1)
	a[0].period = time.Second / 72 // a headset's frames are not the room's ticks
	a[0].before = func() {
		skeleton := peer.Skeleton{Avatar: swaying(s.Elapsed())}
		if motion != nil {
			skeleton = motion.at(s.Elapsed(), skeleton.Avatar)
		}
		require.NoError(s, a[0].SetSkeleton(skeleton))
	}
	s.run(2 * time.Second)
	// A room time is of the last tick, which is up to a tick before the frame.
	offset := time.Duration(math.MaxInt64)
	a[0].after = func() { offset = min(offset, s.Elapsed()-a[0].Now()) }
	s.run(time.Second)
	var drawn []peer.Skeleton
	last := time.Duration(math.MaxInt64)
	a[1].after = func() {
		last = min(last, s.Elapsed()-a[1].Now())
		if drawn = a[1].Skeletons(s.Now().Add(a[1].Now()+last-s.Elapsed()), drawn[:0]); motion != nil {
			require.Len(s, drawn[0].RightJoints, peer.HandJoints)
			at := motion.nearest(drawn[0], a[1].Links(nil)[0].Drawn-fingerLag+offset)
			errors = misses(errors, drawn[0], motion.at(at, standingAt(0)))
		}
	}
	s.run(time.Second / 2)
	errors = nil
	rate = s.download(a[1], 40*time.Second)
	s.clean()
	slices.Sort(errors)
	return errors, rate
}

func TestTwoHandsCost12KilobitsWithin2Degrees(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds, and starts no goroutine")
	}
	const seed = 314
	for way, cfg := range map[string]*hub.Config{"mesh": nil, "hub": {NoDirect: true}} {
		for network, c := range map[string]netsim.Conditions{"calm": calm, "rough": rough} {
			_, bare := watchFingers(newStage(t, seed, c, cfg), nil)
			for name, swings := range map[string]wiggle{"everyday": everyday, "bending": bending, "writhing": writhing} {
				t.Run(fmt.Sprint(way, "/", network, "/", name), func(t *testing.T) {
					errors, rate := watchFingers(newStage(t, seed, c, cfg), newWave(seed, swings))
					n := len(errors)
					within, _ := slices.BinarySearch(errors, 2)
					t.Logf("%.1f kbit/s; %.2f%% within 2 degrees; median %.2f, 99th percentile %.2f, most %.2f",
						(rate-bare)/1000, 100*float64(within)/float64(n), errors[n/2], errors[n*99/100], errors[n-1])
					assert.LessOrEqual(t, rate-bare, 12_000.0)
					switch {
					case name == "writhing": // no hand can, and it gets too few samples to bridge a loss
						assert.Less(t, errors[n*3/4], 2.0)
					case c.Loss == 0:
						assert.Less(t, errors[n*999/1000], 2.0)
						assert.Less(t, errors[n-1], 3.0)
					default: // one lost sample is bridged, and two in a row are not
						assert.Less(t, errors[n*98/100], 2.0)
					}
				})
			}
		}
	}
}

func TestASnapOfTheFingersHardlyOvershoots(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	a, snapAt := s.gather(0, 1), s.Elapsed()+2*time.Second
	a[0].before = func() {
		skeleton := newWave(0, bending).at(0, standingAt(0))
		share := float32(min(max((s.Elapsed()-snapAt).Seconds()/0.1, 0), 1))
		skeleton.LeftJoints[10].Rotation = skeleton.LeftJoints[9].Rotation.Mul(geom.AxisAngle(geom.V(1, 0, 0), share*90*degree))
		require.NoError(t, a[0].SetSkeleton(skeleton))
	}
	s.run(time.Second)
	var least, most, last float32
	a[1].after = func() {
		joints := s.drawnBy(a[1], a[0]).LeftJoints
		last = joints[9].Inverse().Mul(joints[10]).Rotation.Vector().X / degree
		least, most = min(least, last), max(most, last)
	}
	s.run(3 * time.Second)
	assert.Greater(t, least, float32(-8))
	assert.Less(t, most, float32(98))
	assert.InDelta(t, 90, last, 2)
}

// drawnBy returns the one skeleton that a player draws, or none.
func (s *stage) drawnBy(a *actor, of *actor) peer.Skeleton {
	for _, skeleton := range a.Skeletons(s.Now(), nil) {
		if skeleton.Avatar.Peer == of.Self() {
			return skeleton
		}
	}
	return peer.Skeleton{}
}

// alike requires that a skeleton is drawn as it was set.
func (s *stage) alike(want, got peer.Skeleton) {
	s.Helper()
	for _, lists := range [][2][]geom.Pose{{want.LeftJoints, got.LeftJoints}, {want.RightJoints, got.RightJoints}, {want.Points, got.Points}} {
		require.Len(s, lists[1], len(lists[0]))
		for i, pose := range lists[0] {
			require.Less(s, pose.Position.Distance(lists[1][i].Position), float32(0.008), i)
			require.Less(s, pose.Rotation.Angle(lists[1][i].Rotation), float32(2*degree), i)
		}
	}
}

func posed(x float32, at time.Duration) peer.Skeleton {
	skeleton := newWave(3, everyday).at(at, standingAt(x))
	skeleton.Points = []geom.Pose{geom.At(x, 1, 0), geom.At(x-0.1, 0, 0), geom.At(x+0.1, 0, 0)}
	return skeleton
}

func TestStillFingersCostNothingAndReachALateJoiner(t *testing.T) {
	bothWays(t, rough, func(s *stage) {
		a := s.gather(0, 1)
		var last peer.Skeleton
		a[0].before = func() {
			last = posed(0, min(s.Elapsed(), 5*time.Second))
			require.NoError(s, a[0].SetSkeleton(last))
		}
		s.run(7*time.Second - s.Elapsed())
		s.alike(last, s.drawnBy(a[1], a[0]))

		require.NoError(s, s.Set(calm))
		s.run(5 * time.Second)
		with := s.download(a[1], 4*time.Second)
		late := s.gather(2)[0]
		s.alike(last, s.drawnBy(late, a[0]))
		require.NoError(s, late.Close())

		a[0].before, last.LeftJoints, last.Points = nil, nil, last.Points[:1]
		require.NoError(s, a[0].SetSkeleton(last))
		s.run(time.Second)
		s.alike(last, s.drawnBy(a[1], a[0]))
		require.NoError(s, a[0].SetSkeleton(peer.Skeleton{Avatar: last.Avatar}))
		s.run(5 * time.Second)
		s.alike(peer.Skeleton{}, s.drawnBy(a[1], a[0]))
		s.actors = a
		assert.InDelta(s, s.download(a[1], 4*time.Second), with, 0.08*with)
		s.clean()
	})
}

func TestASkeletonJumpsAndRidesWithItsAvatar(t *testing.T) {
	bothWays(t, calm, func(s *stage) {
		a := s.gather(0, 1)
		require.NoError(s, a[0].SetSkeleton(posed(0, 0)))
		s.run(time.Second)
		a[1].after = func() {
			drawn := s.drawnBy(a[1], a[0])
			for _, pose := range []geom.Pose{drawn.Points[0], drawn.LeftJoints[10]} {
				require.InDelta(s, drawn.Avatar.Head.Position.X, pose.Position.X, 0.45, "no part is left behind")
			}
		}
		require.NoError(s, a[0].TeleportAvatar(standingAt(5)))
		s.run(time.Second)
		s.alike(posed(5, 0), s.drawnBy(a[1], a[0]))
		require.NoError(s, a[0].SetSkeleton(posed(-3, 0)))
		s.run(time.Second)
		s.alike(posed(-3, 0), s.drawnBy(a[1], a[0]))

		// The other player drives, and so draws the cart well ahead of where its passenger does.
		cart, err := a[1].Spawn(peer.Def{Body: physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Box(geom.V(2, 0.1, 2)), Pose: geom.At(-3, -1, 0)}})
		require.NoError(s, err)
		s.run(time.Second)
		require.NoError(s, a[0].AttachAvatar(cart))
		require.NoError(s, a[1].Walk(cart, geom.V(3, 0, 0)))
		cartAt := func(by *actor) float32 {
			view, _ := by.View(cart, s.Now())
			return view.Position.X
		}
		a[0].before = func() { require.NoError(s, a[0].SetSkeleton(posed(cartAt(a[0]), 0))) }
		s.run(2 * time.Second)
		assert.InDelta(s, cartAt(a[1]), s.drawnBy(a[1], a[0]).Points[0].Position.X, 0.08)

		a[0].before, a[1].after = nil, nil
		require.NoError(s, a[1].ChangeScene("next", nil))
		s.run(2 * time.Second)
		require.NoError(s, a[0].SetSkeleton(posed(0, 0)))
		s.run(time.Second)
		s.alike(posed(0, 0), s.drawnBy(a[1], a[0]))
		s.clean()
	})
}

func TestAHubWithholdsASkeletonWithItsAvatar(t *testing.T) {
	s := newStage(t, 1, calm, &hub.Config{Rule: hub.Within(5)})
	a := s.gather(0, 7)
	idle := s.download(a[1], 3*time.Second)
	a[0].before = func() {
		skeleton := posed(0, s.Elapsed())
		skeleton.Points[0] = geom.At(6, 1, 0) // it goes by the head
		require.NoError(t, a[0].SetSkeleton(skeleton))
	}
	assert.InDelta(t, idle, s.download(a[1], 3*time.Second), 0.05*idle)
	assert.Empty(t, a[1].Skeletons(s.Now(), nil))

	a[0].before = nil
	require.NoError(t, a[0].SetSkeleton(posed(0, 0)))
	s.run(time.Second)
	require.NoError(t, a[1].SetAvatar(standingAt(3)))
	s.run(time.Second)
	s.alike(posed(0, 0), s.drawnBy(a[1], a[0]))
}

func TestJointsMayHaveOnlyRotationsAndAreDrawnWithoutAllocating(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	a, skeleton := s.gather(0, 1), posed(0, 0)
	for i := range peer.HandJoints {
		skeleton.LeftJoints[i].Position, skeleton.RightJoints[i].Position = skeleton.Avatar.Left.Position, skeleton.Avatar.Right.Position
	}
	require.NoError(t, a[0].SetSkeleton(skeleton))
	s.run(time.Second)
	var drawn []peer.Skeleton
	assert.Zero(t, testing.AllocsPerRun(10, func() { drawn = a[1].Skeletons(s.Now(), drawn[:0]) }))
	s.alike(skeleton, drawn[0])
}

func TestMistakesOfASkeletonAreRefused(t *testing.T) {
	s := newStage(t, 1, calm, nil)
	a := s.gather(0)[0]
	for want, spoil := range map[string]func(*peer.Skeleton){
		"has 25 joints":            func(k *peer.Skeleton) { k.LeftJoints = k.LeftJoints[1:] },
		"joint 3 of the right":     func(k *peer.Skeleton) { k.RightJoints[3].Rotation.X = float32(math.NaN()) },
		"joint 0 of the left hand": func(k *peer.Skeleton) { k.Avatar = standingAt(50) },
		"point 1":                  func(k *peer.Skeleton) { k.Points[1].Position.Y = 1e30 },
		"at most 16 points":        func(k *peer.Skeleton) { k.Points = make([]geom.Pose, peer.MaxSkeletonPoints+1) },
	} {
		skeleton := posed(0, 0)
		spoil(&skeleton)
		assert.ErrorContains(t, a.SetSkeleton(skeleton), want)
	}
}

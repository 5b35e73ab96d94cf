package peer_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// stretcher makes two poles, hinged in the middle, that weigh 390 N together.
func (r *simRoom) stretcher(p *simPlayer, policy peer.Policy) (halves [2]peer.ObjectID) {
	poses := [2]geom.Pose{geom.At(-0.55, 0.05, 0), geom.At(0.55, 0.05, 0)}
	for i, pose := range poses {
		halves[i] = r.spawn(p, peer.Def{Policy: policy, Body: physics.BodyDef{Shape: physics.Box(geom.V(1, 0.1, 0.3)), Mass: 20, Pose: pose, AngularDamping: 1}})
	}
	r.spawn(p, peer.Def{Joint: &peer.Joint{A: halves[0], B: halves[1], Def: physics.HingeJoint(poses[0], poses[1], geom.V(0, 0.05, 0), geom.V(0, 1, 0))}})
	r.agree()
	return halves
}

func takeEnd(t *testing.T, p *simPlayer, o peer.ObjectID, x float32) (*peer.Hand, error) {
	h := p.NewHand()
	require.NoError(t, h.SetStrength(300, 0))
	require.NoError(t, h.Move(geom.At(x, 0.05, 0)))
	return h, h.Grab(o)
}

func TestPlayersLiftTogetherWhatNeitherCouldAlone(t *testing.T) {
	for _, between := range []time.Duration{0, time.Second} { // their grabs cross, or do not
		r, a, b, c := three(t, lossy)
		halves := r.stretcher(c, peer.Cooperative)
		left := ok(takeEnd(t, a, halves[0], -1))
		r.run(between)
		right := ok(takeEnd(t, b, halves[1], 1))
		r.run(time.Second)
		for i := range 270 {
			y := 0.05 + min(float32(i)/180, 1)
			require.NoError(t, left.Move(geom.At(-1, y, 0)))
			require.NoError(t, right.Move(geom.At(1, y, 0)))
			r.frame()
		}
		for _, p := range r.players {
			assert.InDelta(t, 1.02, r.view(p, halves[0]).Position.Y, 0.04)
			assert.InDelta(t, 1.02, r.view(p, halves[1]).Position.Y, 0.04)
			assert.Empty(t, p.eventsOf(peer.Dropped, peer.Problem))
		}

		require.NoError(t, left.Release())
		r.run(3 * time.Second)
		assert.True(t, b.Holds(halves[1]))
		assert.Equal(t, b.Self(), r.view(a, halves[0]).Owner)
		assert.Less(t, r.view(c, halves[0]).Position.Y, float32(0.4))
		require.NoError(t, right.Release())
		assert.Len(t, r.agree(), 3)
	}
}

func TestWithoutThePolicyASecondGrabIsRefused(t *testing.T) {
	r, a, b, c := three(t, clean)
	halves := r.stretcher(c, 0)
	ok(takeEnd(t, a, halves[0], -1))
	r.run(time.Second)
	for _, half := range halves {
		_, err := takeEnd(t, b, half, 1)
		assert.ErrorIs(t, err, peer.ErrHeld)
	}
}

func TestAHelpersHandOpensWhenTheThingIsGone(t *testing.T) {
	r, a, b, c := three(t, clean)
	halves := r.stretcher(c, peer.Cooperative)
	ok(takeEnd(t, a, halves[0], -1))
	r.run(time.Second)
	hand := ok(takeEnd(t, b, halves[0], -0.2))
	r.run(time.Second)
	require.NoError(t, a.Despawn(halves[0]))
	r.run(time.Second)
	_, holds := hand.Holding()
	assert.False(t, holds)
	assert.Len(t, b.eventsOf(peer.Dropped), 1)
}

func TestBlocksAreDrawnFromSlotsThatAreSnuggerThanThePrecision(t *testing.T) {
	const length, height, layers = 0.3, 0.06, 10
	for _, gap := range []float32{0.0003, 0.0004, 0.0005, 0.0006} {
		r, a, b, _ := three(t, lossy)
		pulled := map[int]*simPlayer{10: a, 16: b} // both go the same way
		var blocks []peer.ObjectID
		var places []geom.Pose
		for i := range 3 * layers {
			turn := geom.Pose{Rotation: geom.AxisAngle(geom.V(0, 1, 0), float32(i/3%2)*math.Pi/2)}
			place, size := turn.Mul(geom.At(0, (float32(i/3)+0.5)*height, float32(i%3-1)*length/3)), geom.V(length, height, 0.096)
			if pulled[i] != nil {
				place.Position.Y, size.Y = place.Position.Y-gap/2, height-gap
			}
			body := physics.BodyDef{Shape: physics.Box(size), Pose: place, Density: 600, Friction: 0.4}
			blocks, places = append(blocks, r.spawn(a, peer.Def{Body: body})), append(places, place)
		}
		r.agree()
		hands := map[int]*peer.Hand{}
		for i, p := range pulled {
			hands[i] = p.NewHand()
			require.NoError(t, errors.Join(hands[i].SetStrength(200, 40), hands[i].Move(places[i]), hands[i].Grab(blocks[i])))
		}
		for frame := range 300 {
			u := min(float32(frame)/225, 1)
			for i, h := range hands {
				require.NoError(t, h.Move(places[i].Mul(geom.At(0.45*u*u*(3-2*u), 0, 0))))
			}
			r.frame()
		}
		for i, block := range blocks {
			moved := r.view(b, block).Position.Distance(places[i].Position)
			assert.Equal(t, pulled[i] != nil, moved > 0.02, "with a gap of %v, block %d moved %v m", gap, i, moved)
		}
	}
}

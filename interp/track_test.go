package interp_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/interp"
)

const (
	milli  = time.Millisecond
	period = time.Second / 90
)

// motion is a true path, by seconds.
type motion func(t float64) geom.State

func along(x, y, vx, vy float64) geom.State {
	return geom.State{Pose: geom.At(float32(x), float32(y), 0), Velocity: geom.V(float32(vx), float32(vy), 0)}
}

// bouncing hits the floor at the given time, at 5 m/s.
func bouncing(hit, bounce float64) motion {
	return func(t float64) geom.State {
		t -= hit
		switch {
		case t < 0:
			return along(2*t, -5*t-4.905*t*t, 2, -5-9.81*t)
		case bounce == 0:
			return along(t, 0, 1, 0)
		}
		return along(t, 5*bounce*t-4.905*t*t, 1, 5*bounce-9.81*t)
	}
}

func sampled(m motion, from, to, every time.Duration) *interp.Track {
	var track interp.Track
	for at := from; at <= to; at += every {
		track.Add(interp.Sample{Time: at, State: m(at.Seconds())})
	}
	return &track
}

// worstMiss returns the furthest that a track strays from the truth.
func worstMiss(track *interp.Track, m motion, from, to time.Duration) (worst float32) {
	for at := from; at <= to; at += milli {
		s, _ := track.At(at)
		worst = max(worst, s.Position.Distance(m(at.Seconds()).Position))
	}
	return worst
}

func TestAGuessGoesByWhatIsExpectedUntilTheNextSample(t *testing.T) {
	var track interp.Track
	moving := geom.State{Pose: geom.At(0, 0, 0), Velocity: geom.V(1, 0, 0)}
	track.Add(interp.Sample{State: moving})
	track.Expect(geom.V(0, -10, 0))
	s, guessed := track.At(200 * time.Millisecond)
	assert.True(t, guessed)
	assert.InDelta(t, 0, s.Position.Distance(geom.V(0.2, -0.2, 0)), 1e-6)

	track.Add(interp.Sample{Time: time.Second, State: moving})
	s, _ = track.At(1200 * time.Millisecond)
	assert.Zero(t, s.Position.Y)
}

func TestABounceBetweenSamplesIsNotCutOff(t *testing.T) {
	for _, bounce := range []float64{0, 0.4, 0.9} {
		for hit := 0.401; hit < 0.5; hit += 0.007 {
			for _, from := range []time.Duration{0, 300 * milli, 400 * milli} {
				m := bouncing(hit, bounce)
				track := sampled(m, from, 700*milli, 100*milli)
				assert.Less(t, worstMiss(track, m, from, 700*milli), float32(0.001), "%v at %v from %v", bounce, hit, from)
			}
		}
	}
}

func TestSmoothMotionStaysSmooth(t *testing.T) {
	for _, hertz := range []float64{0.5, 1, 1.5} {
		w := 2 * math.Pi * hertz
		circle := func(t float64) geom.State {
			sin, cos := math.Sincos(w * t)
			return along(0.4*cos, 0.4*sin, -0.4*w*sin, 0.4*w*cos)
		}
		wave := func(t float64) geom.State { return along(0.4*math.Sin(w*t), 0, 0.4*w*math.Cos(w*t), 0) }
		for _, m := range []motion{circle, wave} {
			assert.Less(t, worstMiss(sampled(m, 0, 3*time.Second, 100*milli), m, time.Second, 3*time.Second), float32(0.01), hertz)
			assert.Less(t, worstMiss(sampled(m, 0, time.Second, period), m, 0, 900*milli), float32(0.0005), hertz)
		}
	}
}

func TestVelocitiesThatDisagreeWithPositionsCauseNoOvershoot(t *testing.T) {
	speeds := []float64{0, 0.2, 1, 5}
	for _, v0 := range speeds {
		for _, v1 := range speeds {
			for _, far := range []float64{0, 0.001, 0.01, 0.1, 1} {
				var track interp.Track
				track.Add(interp.Sample{State: along(0, 0, v0, 0)})
				track.Add(interp.Sample{Time: 100 * milli, State: along(far, 0, v1, 0)})
				var last float32
				for at := milli; at <= 100*milli; at += milli {
					s, _ := track.At(at)
					require.GreaterOrEqual(t, s.Position.X, last-1e-6, "%v to %v over %v", v0, v1, far)
					last = s.Position.X
				}
			}
		}
	}
}

func TestAGuessFallsSlidesOrStopsAsTheBodyWould(t *testing.T) {
	braking := func(t float64) geom.State {
		t = min(t, 0.5)
		return along(3*t-3*t*t, 0, 3-6*t, 0)
	}
	for name, m := range map[string]motion{
		"falling": bouncing(9, 0), "just bounced": bouncing(0.395, 0.8), "just landed": bouncing(0.395, 0),
		"landed a sample ago": bouncing(0.385, 0), "sliding": bouncing(0, 0), "braking": braking,
	} {
		track := sampled(m, 0, 400*milli, 10*milli)
		assert.Less(t, worstMiss(track, m, 400*milli, 700*milli), float32(0.002), name)
		_, guessed := track.At(401 * milli)
		assert.True(t, guessed)
		soon, _ := track.At(1100 * milli)
		later, _ := track.At(time.Hour)
		assert.Equal(t, soon, later, "a guess is bounded")
	}
}

func TestRestIsExactUntilJustBeforeWaking(t *testing.T) {
	rest := geom.Pose{Position: geom.V(0.1, 0.2, 0.3), Rotation: geom.AxisAngle(geom.V(1, 2, 3), 1)}
	var track interp.Track
	track.Add(interp.Sample{Time: time.Second, State: geom.State{Pose: rest}, Resting: true})
	s, guessed := track.At(time.Hour)
	assert.Equal(t, geom.State{Pose: rest}, s)
	assert.False(t, guessed)

	moving := geom.State{Pose: rest, Velocity: geom.V(2, 0, 0)}
	moving.Position.X += 0.04
	track.Add(interp.Sample{Time: time.Minute, State: moving})
	for _, at := range []time.Duration{0, 30 * time.Second, time.Minute - 21*milli} {
		s, _ = track.At(at)
		assert.Equal(t, geom.State{Pose: rest}, s)
	}
	s, _ = track.At(time.Minute - 10*milli)
	assert.InDelta(t, 0.12, s.Position.X, 0.001)
}

func TestATeleportIsNeverDrawnAsAPath(t *testing.T) {
	var track interp.Track
	track.Add(interp.Sample{State: along(0, 0, 1, 0)})
	track.Add(interp.Sample{Time: 100 * milli, State: along(50, 0, 0, 0), Teleports: 1})
	before, _ := track.At(99 * milli)
	after, _ := track.At(150 * milli)
	assert.InDelta(t, 0.099, before.Position.X, 1e-4)
	assert.Equal(t, along(50, 0, 0, 0), after)
}

func TestAFastSpinTakesTheLongWayRound(t *testing.T) {
	spin := geom.V(0, 20, 0)
	m := func(t float64) geom.State {
		return geom.State{Pose: geom.Pose{Rotation: geom.Turn(spin.Scale(float32(t)))}, Spin: spin}
	}
	track := sampled(m, 0, 500*milli, 250*milli)
	for at := time.Duration(0); at < 700*milli; at += 7 * milli {
		s, _ := track.At(at)
		assert.Less(t, s.Rotation.Angle(m(at.Seconds()).Rotation), float32(0.001))
	}
}

func TestOrderRepeatsAndTrimmingChangeNothing(t *testing.T) {
	m := bouncing(0.45, 0.5)
	want, got := sampled(m, 0, 900*milli, 100*milli), new(interp.Track)
	got.Add(interp.Sample{Time: 500 * milli, State: along(9, 9, 9, 9)})
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(20) {
		at := time.Duration(i/2) * 100 * milli
		got.Add(interp.Sample{Time: at, State: m(at.Seconds())})
	}
	got.Add(interp.Sample{Time: 550 * milli, State: along(math.NaN(), 0, 0, 0)})
	for at := time.Duration(0); at < 1200*milli; at += period {
		got.Trim(at)
		a, _ := want.At(at)
		b, _ := got.At(at)
		require.Equal(t, a, b)
	}
	first, _ := got.First()
	assert.Equal(t, 600*milli, first.Time)

	got.Reset()
	_, ok := got.Last()
	assert.False(t, ok)
}

func TestATrackIsBoundedAndAllocatesNothingOnceWarm(t *testing.T) {
	var track interp.Track
	var at time.Duration
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		for range 1000 {
			at += period
			track.Add(interp.Sample{Time: at, State: along(0, 0, 1, 1)})
			track.At(at - period/2)
		}
	}))
	first, _ := track.First()
	assert.Equal(t, at-127*period, first.Time)
}

func TestAnyFiniteSamplesGiveFiniteStates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.Float32Range(-1e5, 1e5)
		vec := func() geom.Vec3 { return geom.V(f.Draw(t, "x"), f.Draw(t, "y"), f.Draw(t, "z")) }
		when := rapid.Int64Range(0, int64(time.Hour))
		var track interp.Track
		for range 5 {
			track.Add(interp.Sample{
				Time: time.Duration(when.Draw(t, "time")), Resting: rapid.IntRange(0, 4).Draw(t, "rest") == 4,
				State: geom.State{Pose: geom.Pose{Position: vec(), Rotation: geom.Turn(vec())}, Velocity: vec(), Spin: vec()},
			})
		}
		for range 10 {
			s, _ := track.At(time.Duration(when.Draw(t, "at")))
			require.True(t, s.Finite(), s)
		}
	})
}

func BenchmarkTrackAt(b *testing.B) {
	track := sampled(func(t float64) geom.State {
		s := bouncing(9, 0)(t)
		s.Spin = geom.V(1, 2, 3)
		s.Rotation = geom.Turn(s.Spin.Scale(float32(t)))
		return s
	}, 0, 100*milli, period)
	for b.Loop() {
		track.At(70 * milli)
	}
}

func TestABlowInALongGapIsNotTakenForAForce(t *testing.T) {
	var track interp.Track
	track.Add(interp.Sample{State: geom.State{Pose: geom.At(0, 0, 0)}})
	track.Add(interp.Sample{Time: time.Second, State: geom.State{Pose: geom.At(4, -2, 0), Velocity: geom.V(8, -4, 0)}})
	s, _ := track.At(1250 * time.Millisecond)
	assert.Equal(t, geom.V(8, -5, 0), s.Velocity)
}

func TestRoundingBesideABlowIsNotTakenForAForce(t *testing.T) {
	var track interp.Track
	for i, up := range []float32{0, 0, 3.94, 4} {
		track.Add(interp.Sample{Time: time.Duration(i) * 20 * time.Millisecond, State: geom.State{Pose: geom.At(0, 0, 0), Velocity: geom.V(0, up, 0)}})
	}
	s, _ := track.At(300 * time.Millisecond)
	assert.Equal(t, geom.V(0, 4, 0), s.Velocity)
}

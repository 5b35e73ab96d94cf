package stream

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/interp"
)

// guesses runs a link with no delay, and returns the 99th percentile of how far off Bob's
// guess puts the point at the reach of each group's bodies.
func (r *rig) guesses(ticks int, groups ...[]object) []float32 {
	tracks := map[authority.ObjectID]*interp.Track{}
	for _, o := range r.objects {
		tracks[o.record.ID] = new(interp.Track)
	}
	r.delay = 0
	r.onPacket = func(p packet, updates []Update) {
		for _, u := range updates {
			track := tracks[u.Record.ID]
			track.Add(interp.Sample{Time: model.TickTime(p.tick, rate), State: r.grid.Restore(u.Record.State)})
			if accel, said := r.grid.Acceleration(&u.Record.State); said {
				track.Expect(accel)
			}
		}
	}
	r.run(2 * rate)
	errors := make([][]float32, len(groups))
	for range ticks {
		r.run(1)
		for i, group := range groups {
			for _, o := range group {
				s, _ := tracks[o.record.ID].At(model.TickTime(r.tick, rate))
				end := geom.V(o.reach, 0, 0)
				errors[i] = append(errors[i], s.Apply(end).Distance(o.state.Apply(end)))
			}
		}
	}
	worst := make([]float32, len(groups))
	for i, e := range errors {
		slices.Sort(e)
		worst[i] = e[len(e)*99/100]
	}
	return worst
}

func TestOnAFullLinkEverySurfaceIsALittleOffAndWhatIsHeldIsNot(t *testing.T) {
	errors := func(r *rig) []float32 {
		for i := range r.objects {
			r.objects[i].reach = []float32{0.1, 2}[i/150]
		}
		r.objects[0].class, r.limit = Vital, 90
		defer r.requireAgreement()
		return r.guesses(2*rate, r.objects[:1], r.objects[1:150], r.objects[150:])
	}
	old, e := errors(crowd(t, 300)), errors(crowd(t, 300).thrifty())
	t.Log(old, e)
	held, small, long := e[0], e[1], e[2]
	assert.Less(t, held, float32(0.003))
	assert.Less(t, small, old[1]/3)
	assert.Less(t, long, 2*small, "the ends of a long thing")
}

func TestPressureEndsWhenThereIsRoomAgain(t *testing.T) {
	r := crowd(t, 200).thrifty()
	r.limit = 200
	r.run(2 * rate)
	require.True(t, r.sender.Pressed())
	r.limit = 1100
	for slot := int32(10); slot < 200; slot++ {
		r.rest(slot)
	}
	r.run(2 * rate)
	assert.Zero(t, r.sender.Strain())
	r.onPacket = func(_ packet, updates []Update) { require.Len(t, updates, 10) }
	r.run(rate)
}

func TestVersionOneIsNeverPressed(t *testing.T) {
	r := crowd(t, 200)
	r.limit = 200
	r.run(rate)
	assert.False(t, r.sender.Pressed())
}

func TestASenderReckonsAsItsReceiverGuesses(t *testing.T) {
	r := newRig(t, 3)
	for i := range 500 {
		c := course{State: geom.State{Pose: geom.Pose{Position: r.vec(5), Rotation: geom.Turn(r.vec(2))}, Velocity: r.vec(2), Spin: r.vec(2)}}
		c.accel = r.grid.Accelerate(r.grid.GaitOf(r.vec(9), c.Velocity, false), c.Velocity)
		var track interp.Track
		track.Add(interp.Sample{State: c.State})
		track.Expect(c.accel)
		ahead := time.Duration(1+2*i) * time.Millisecond
		guess, _ := track.At(ahead)
		require.Less(t, sqrt(c.miss(&body{Pose: guess.Pose, reach: 1}, 0, float32(ahead.Seconds()))), float32(0.002), "%+v after %v", c, ahead)
	}
}

func TestACrowdThatSetsOffAtOncePressesALinkAtOnce(t *testing.T) {
	r := crowd(t, 200).thrifty()
	r.limit = 300
	r.run(2)
	assert.True(t, r.sender.Pressed())
	assert.GreaterOrEqual(t, r.sender.Strain(), float32(newsStrain))
}

func TestOnlyWhatHasWeightIsGuessedToFallAfterABlow(t *testing.T) {
	grid, blow, up := testGrid(), geom.V(0, 1000, 0), geom.V(0, 10, 0)
	assert.Negative(t, grid.Accelerate(grid.GaitOf(blow, up, false), up).Y)
	assert.Zero(t, grid.Accelerate(grid.GaitOf(blow, up, true), up))
}

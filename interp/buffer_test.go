package interp_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/interp"
)

// feed is a sender and a network in front of a Buffer.
type feed struct {
	interp.Buffer
	t   *testing.T
	rng *rand.Rand

	delay, jitter time.Duration
	loss, drift   float64
	stride        int // ticks between packets; 9 is idle
	senderFrozen  bool
	clockStopped  bool
	weFrozen      bool

	ticks                     int
	now, clock, newest, drawn time.Duration
	flying                    []feedPacket
}

type feedPacket struct {
	sent, at  time.Duration
	streaming bool
}

func newFeed(t *testing.T, jitter time.Duration, loss float64) *feed {
	return &feed{t: t, rng: rand.New(rand.NewPCG(1, 2)), delay: 50 * milli, jitter: jitter, loss: loss, stride: 1, clock: time.Hour}
}

// playback sums up a stretch of play.
type playback struct {
	buffer           time.Duration // mean, beyond the network's delay
	starved          float64       // share of ticks past the newest packet
	slowest, fastest float64
}

func (f *feed) play(d time.Duration) playback {
	p := playback{slowest: 1, fastest: 1}
	n := int(d / period)
	for range n {
		f.ticks++
		f.now += period
		if !f.clockStopped {
			f.clock += time.Duration(float64(period) * (1 + f.drift))
		}
		if f.ticks%f.stride == 0 && !f.senderFrozen && f.rng.Float64() >= f.loss {
			jitter := time.Duration((2*f.rng.Float64() - 1) * float64(f.jitter))
			f.flying = append(f.flying, feedPacket{f.clock, f.now + f.delay + jitter, f.stride != 9})
		}
		if f.weFrozen {
			continue
		}
		f.flying = slices.DeleteFunc(f.flying, func(k feedPacket) bool {
			if k.at <= f.now {
				f.Observe(k.sent, f.now, k.streaming)
				f.newest = max(f.newest, k.sent)
			}
			return k.at <= f.now
		})
		f.Advance(f.now)
		head := f.Playhead(f.now + period/2)
		require.GreaterOrEqual(f.t, head, f.drawn, "the playhead went backwards")
		speed := float64(head-f.drawn) / float64(period)
		p.slowest, p.fastest, f.drawn = min(p.slowest, speed), max(p.fastest, speed), head
		p.buffer += (f.clock + period/2 - head - f.delay) / time.Duration(n)
		if head > f.newest {
			p.starved += 1 / float64(n)
		}
	}
	return p
}

func TestTheBufferFitsTheNetwork(t *testing.T) {
	for _, c := range []struct {
		jitter, most time.Duration
		loss         float64
	}{{0, 20 * milli, 0}, {10 * milli, 40 * milli, 0.02}, {33 * milli, 60 * milli, 0.05}} {
		for _, drift := range []float64{0, 0.001, -0.001} {
			f := newFeed(t, c.jitter, c.loss)
			f.drift = drift
			f.play(2 * time.Second)
			p := f.play(time.Minute)
			assert.Less(t, p.buffer, c.most, c)
			assert.Less(t, p.starved, 0.02, c)
			assert.InDelta(t, 1, p.slowest, 0.05, c)
			assert.InDelta(t, 1, p.fastest, 0.05, c)
			assert.InDelta(t, f.clock-f.delay-period/2, f.Present(f.now), float64(7*milli), c)
			assert.Equal(t, f.Present(f.now)-f.Playhead(f.now), f.Delay())
		}
	}
}

func TestHeartbeatsKeepTheDelayReadyForMotion(t *testing.T) {
	f := newFeed(t, 10*milli, 0)
	f.stride = 9
	f.play(3 * time.Second)
	for range 3 {
		f.stride = 9
		assert.Less(t, f.play(20*time.Second).buffer, 40*milli)
		f.stride = 1
		f.play(70 * milli)
		assert.Zero(t, f.play(time.Second).starved)
	}
}

func TestTheDelayFollowsThePace(t *testing.T) {
	f := newFeed(t, 5*milli, 0)
	f.play(2 * time.Second)
	f.stride = 4
	assert.Greater(t, f.play(time.Second).slowest, 0.85)
	assert.Less(t, f.play(5*time.Second).starved, 0.02)
	f.stride = 1
	assert.Less(t, f.play(3*time.Second).fastest, 1.1)
	assert.Less(t, f.play(time.Second).buffer, 30*milli)
}

func TestTheBufferRecoversQuickly(t *testing.T) {
	for name, upset := range map[string]func(f *feed, on bool){
		"we freeze":         func(f *feed, on bool) { f.weFrozen = on },
		"they freeze":       func(f *feed, on bool) { f.senderFrozen = on },
		"their clock stops": func(f *feed, on bool) { f.senderFrozen, f.clockStopped = on, on },
		"their clock leaps": func(f *feed, _ bool) { f.clock += time.Minute },
		"a longer route":    func(f *feed, _ bool) { f.delay += 100 * milli },
		"a shorter route":   func(f *feed, _ bool) { f.delay -= 100 * milli },
		"a queue": func(f *feed, on bool) {
			if f.delay = 250 * milli; on {
				f.delay = 700 * milli
			}
		},
	} {
		for _, length := range []time.Duration{150 * milli, 500 * milli, 5 * time.Second} {
			for _, stride := range []int{1, 9} {
				f := newFeed(t, 10*milli, 0.02)
				f.delay, f.stride = 250*milli, stride
				f.play(3 * time.Second)
				upset(f, true)
				f.play(length)
				upset(f, false)
				if f.play(2500 * milli); name == "a queue" {
					f.play(time.Second) // so much delay takes longer to give back gently
				}
				f.stride = 1
				f.play(f.delay)
				p := f.play(2 * time.Second)
				assert.Less(t, p.buffer, 50*milli, "%s for %v, stride %d", name, length, stride)
				assert.Less(t, p.starved, 0.05, "%s for %v, stride %d", name, length, stride)
			}
		}
	}
}

func TestABufferAllocatesNothing(t *testing.T) {
	var b interp.Buffer
	var now time.Duration
	assert.Zero(t, testing.AllocsPerRun(1000, func() {
		now += period
		b.Observe(now-now%7, now, true)
		b.Advance(now)
	}))
}

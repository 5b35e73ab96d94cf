package link

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// eachSeed runs a story on links that are busy one way and both ways.
func eachSeed(t *testing.T, net path, story func(t *testing.T, p *pair)) {
	for seed := range seeds() {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := newPair(t, seed, net)
			p.a.saturate()
			if seed%2 == 1 {
				p.b.need, p.b.state = Motion, 40
			}
			p.run(3*sec + time.Duration(seed)*37*ms)
			story(t, p)
		})
	}
}

func seeds() uint64 {
	if testing.Short() {
		return 1
	}
	return 6
}

func TestAQueueIsGoneWithinTwoSecondsOfADropInCapacity(t *testing.T) {
	for _, net := range []path{
		{delay: 50 * ms, buffer: 10 * sec},
		{delay: 50 * ms, buffer: 250 * ms},
		{delay: 10 * ms, buffer: sec},
		{delay: 100 * ms, buffer: sec},
		{delay: 50 * ms, jitter: 10 * ms, loss: 0.02, buffer: sec},
	} {
		t.Run(fmt.Sprint(net.delay, net.jitter, net.buffer), func(t *testing.T) {
			eachSeed(t, net, func(t *testing.T, p *pair) {
				p.a.out.rate = 128_000
				p.run(2 * sec)
				narrow := p.measure(30 * sec)
				assert.Less(t, narrow.queued, 100*ms)
				assert.Greater(t, narrow.kbps, 105.0)
				assert.Less(t, narrow.gap, 50*ms)
				assert.True(t, p.a.Stats().Congested)

				p.a.out.rate = 0
				p.run(7 * sec)
				assert.Greater(t, p.measure(2*sec).kbps, 240.0)
			})
		})
	}
}

func TestABadRadioWithANarrowLinkStillKeepsItsQueueShort(t *testing.T) {
	eachSeed(t, path{delay: 50 * ms, jitter: 33 * ms, loss: 0.05, buffer: 2 * sec}, func(t *testing.T, p *pair) {
		p.a.out.rate = 128_000
		p.run(4 * sec)
		narrow := p.measure(30 * sec)
		assert.Less(t, narrow.queued, 250*ms)
		assert.Greater(t, narrow.kbps, 95.0)
	})
}

func TestALargeBudgetOnANarrowLinkFindsItsCapacity(t *testing.T) {
	eachSeed(t, path{delay: 50 * ms, rate: 600_000, buffer: 500 * ms}, func(t *testing.T, p *pair) {
		p.a.SetBudget(2_000_000)
		p.run(3 * sec)
		narrow := p.measure(20 * sec)
		assert.Less(t, narrow.queued, 100*ms)
		assert.Greater(t, narrow.kbps, 500.0)
	})
}

func TestAQueueThatGrowsVerySlowlyIsNoticed(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under the race detector")
	}
	for _, rate := range []int{247_500, 246_000, 240_000, 220_000} {
		eachSeed(t, path{delay: 50 * ms, buffer: 10 * sec}, func(t *testing.T, p *pair) {
			p.a.out.rate = rate
			assert.Less(t, p.measure(90*sec).queued, 150*ms, "at %d", rate)
		})
	}
}

func TestAPolicerWithNoQueueSlowsTheLink(t *testing.T) {
	eachSeed(t, path{delay: 50 * ms, buffer: 15 * ms}, func(t *testing.T, p *pair) {
		p.a.out.rate = 128_000
		p.run(4 * sec)
		narrow := p.measure(30 * sec)
		assert.Less(t, narrow.dropped, 0.15)
		assert.Greater(t, narrow.kbps, 95.0)
	})
}

func TestRandomLossAndJitterLeaveTheRateAlone(t *testing.T) {
	for _, loss := range []float64{0, 0.05, 0.1, 0.2, 0.4} {
		for _, jitter := range []time.Duration{0, 15 * ms, 45 * ms} {
			t.Run(fmt.Sprint(loss, jitter), func(t *testing.T) {
				eachSeed(t, path{delay: 50 * ms}, func(t *testing.T, p *pair) {
					p.both(func(n *path) { n.loss, n.jitter = loss, jitter })
					assert.Greater(t, p.measure(40*sec).kbps, 240-100*loss)
					assert.InDelta(t, loss, p.a.Stats().Loss, 0.12)
				})
			})
		}
	}
}

func TestARunOfBadLuckIsSeldomTakenForAPolicer(t *testing.T) {
	const links = 100
	slowed := 0
	for seed := range uint64(links) {
		p := newPair(t, seed, path{delay: 60 * ms, jitter: 10 * ms, loss: 0.08})
		p.a.need, p.a.state = Motion, 60
		var slow time.Duration
		for range 120 {
			if p.run(100 * ms); p.a.Stats().Allowed <= 200_000 {
				slow += 100 * ms
			}
		}
		if slow > 4*sec { // which is longer than a trial
			slowed++
		}
	}
	assert.LessOrEqual(t, slowed, links/40)
}

func TestALongerRouteAndADriftingClockAreNotQueues(t *testing.T) {
	for _, delay := range []time.Duration{10 * ms, 65 * ms, 100 * ms, 300 * ms} {
		eachSeed(t, path{delay: 50 * ms, jitter: 5 * ms}, func(t *testing.T, p *pair) {
			p.both(func(n *path) { n.delay = delay })
			assert.Greater(t, p.measure(5*sec).kbps, 235.0, "to %v", delay)
			assert.InDelta(t, 2*delay, p.a.Stats().RTT, float64(25*ms))
			assert.InDelta(t, 2*delay, p.a.Stats().MinRTT, float64(25*ms))
		})
	}
	p := newPair(t, 1, path{delay: 50 * ms})
	p.b.drift = 0.001
	p.a.saturate()
	assert.Greater(t, p.measure(200*sec).kbps, 245.0)
}

func TestALinkIsBackAtFullRateSoonAfterAnOutage(t *testing.T) {
	breaks := map[string]func(p *pair, broken bool){
		"both ways":  func(p *pair, broken bool) { p.both(func(n *path) { n.loss = share(broken) }) },
		"outward":    func(p *pair, broken bool) { p.a.out.loss = share(broken) },
		"back":       func(p *pair, broken bool) { p.b.out.loss = share(broken) },
		"they froze": func(p *pair, broken bool) { p.b.frozen = broken },
		"we froze":   func(p *pair, broken bool) { p.a.frozen = broken },
	}
	for name, set := range breaks {
		for _, length := range []time.Duration{300 * ms, 600 * ms, 2 * sec, 60 * sec} {
			t.Run(fmt.Sprint(name, length), func(t *testing.T) {
				eachSeed(t, path{delay: 50 * ms, jitter: 10 * ms}, func(t *testing.T, p *pair) {
					set(p, true)
					assert.NoError(t, p.a.Send(Game, []byte("sent into the dark")))
					if during := p.measure(length); length > 10*sec {
						assert.Less(t, during.packetsPerSecond, 12.0)
					}
					set(p, false)
					p.run(350 * ms)
					assert.Len(t, p.b.got[Game], 1)
					assert.Greater(t, p.measure(3*sec).kbps, 235.0)
					assert.InDelta(t, 110*ms, p.a.Stats().RTT, float64(20*ms))
				})
			})
		}
	}
}

func share(all bool) float64 {
	if all {
		return 1
	}
	return 0
}

func TestLinksShareANarrowUplink(t *testing.T) {
	for _, links := range []int{3, 7} {
		for seed := range seeds() {
			pairs := make([]*pair, links)
			for i := range pairs {
				pairs[i] = newPair(t, seed*8+uint64(i), path{delay: time.Duration(20+15*i) * ms, jitter: 5 * ms, buffer: sec})
				pairs[i].a.saturate()
			}
			var free, queued time.Duration
			kbps := make([]float64, links)
			for now := time.Duration(0); now < 40*sec; now += tick {
				for i, p := range pairs {
					if now > 2*sec {
						p.a.out.rate = 128_000 * links
					}
					p.a.out.free = free
					got := p.measure(tick)
					if free = p.a.out.free; now > 5*sec {
						queued, kbps[i] = max(queued, got.queued), kbps[i]+got.kbps*tick.Seconds()/35
					}
				}
			}
			assert.Less(t, queued, 200*ms)
			assert.Greater(t, slices.Min(kbps), 80.0)
		}
	}
}

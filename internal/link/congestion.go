package link

import (
	"math"
	"time"
)

// Rates in this file are in wire bytes a second.
const (
	unlimited = 1e12
	minRate   = 32_000 / 8

	// probeGap thins the round trips that are kept, so that a count of them
	// means about the same time on any link.
	probeGap  = 20 * time.Millisecond
	maxProbes = 24
	// minRun is how many high round trips in a row are more than jitter.
	minRun = 5

	// cruise is the share of a known capacity to use, and creep and climb are
	// the growth a second near that capacity and past it.
	cruise = 0.9
	creep  = 0.07
	climb  = 0.7
	// drainTime is how soon a queue should be gone.
	drainTime = 600 * time.Millisecond
	// plateau is how long a raised delay must stay level to be the path's own.
	plateau = time.Second
	// recall is how long after a queue a raised delay is taken for the same one.
	recall = 10 * time.Second
)

// probe is one measured round trip, with the byte counts at that packet.
type probe struct {
	seq             uint64
	at, rtt         time.Duration
	sent, delivered uint64
}

// congestion finds the rate that the path will carry.
//
// Delay alone does not show a queue, since a route can change, and nor does
// loss, since radios drop packets at any rate. A queue shows as delay that
// keeps rising, or that stands high while packets spill. The link then slows
// for long enough to empty it. A cut that changes nothing is undone.
type congestion struct {
	allowed  float64
	capacity float64 // as measured at the last cut
	loss     lossTrial

	base     time.Duration // the round trip with no queue
	measured bool
	rebased  bool // base was raised with no cut to test it

	run      [maxProbes]probe // the latest high round trips, in a row
	runLen   int
	raisedAt time.Duration // since when no round trip has been near base
	raisedTo time.Duration // the least since then
	raised   bool
	last     probe
	lastSeen time.Duration

	cuts      int     // since the delay was last low
	before    float64 // allowed before the first of them
	cutAt     time.Duration
	cutRTT    time.Duration
	draining  bool
	drainedAt time.Duration
	queuedAt  time.Duration // when a cut last proved a queue
	queued    bool
}

func newCongestion() congestion { return congestion{allowed: unlimited} }

// interrupt drops the evidence gathered so far.
func (c *congestion) interrupt() {
	c.runLen, c.raised = 0, false
	c.loss.interrupt(c)
}

// advance ends a drain on time. Waiting to see the queue gone would take a
// round trip through it, with the link half idle.
func (c *congestion) advance(now time.Duration) {
	if c.draining && now >= c.drainedAt {
		c.draining, c.allowed = false, max(cruise*c.capacity, minRate)
	}
}

func (c *congestion) observe(now time.Duration, p probe, jitter time.Duration) {
	if !c.measured || p.rtt < c.base {
		c.rebased = c.rebased && c.base-p.rtt < 10*time.Millisecond
		c.base, c.measured = p.rtt, true
	}
	if now-c.lastSeen < probeGap && c.last.seq != 0 || c.cuts > 0 && p.at <= c.cutAt {
		return
	}
	elapsed, previous := min(now-c.lastSeen, 2*heartbeat), c.last
	c.last, c.lastSeen = p, now

	high := 25*time.Millisecond + 7*jitter/2
	queue := p.rtt - c.base
	if queue <= high/2 {
		if c.cuts > 0 {
			c.queued, c.queuedAt = true, now
		}
		c.cuts, c.runLen, c.raised = 0, 0, false
		c.grow(elapsed, sendRate(previous, p))
		return
	}

	margin := 12*time.Millisecond + 2*jitter
	if !c.raised || p.rtt < c.raisedTo-margin {
		c.raised, c.raisedAt, c.raisedTo = true, now, p.rtt
	}
	c.raisedTo = min(c.raisedTo, p.rtt)
	if queue <= high {
		c.runLen = 0
	} else {
		if c.runLen == maxProbes {
			c.runLen = copy(c.run[:], c.run[1:])
		}
		c.run[c.runLen] = p
		c.runLen++
	}
	if c.runLen >= minRun && c.judge(now, margin+jitter) {
		return
	}
	if now-c.raisedAt >= plateau && !c.draining {
		c.level(now)
	}
}

func sendRate(from, to probe) float64 {
	return float64(to.sent-from.sent) / max(to.at-from.at, time.Millisecond).Seconds()
}

// judge cuts the rate if a run of high round trips shows a queue.
func (c *congestion) judge(now, margin time.Duration) bool {
	run := c.run[:c.runLen]
	first, last, third := run[0], run[len(run)-1], (len(run)+1)/3
	rise := least(run[len(run)-third:]) - least(run[:third])

	packets, sent := float64(last.seq-first.seq), float64(last.sent-first.sent)
	lost := 1 - float64(last.delivered-first.delivered)/sent
	spilling := packets >= 10 && c.loss.excessive(lost, packets) && rise > -margin
	again := c.cuts == 0 && c.queued && now-c.queuedAt < recall && rise >= 0 && sendRate(first, last) > cruise*c.capacity
	if rise <= margin && !spilling && !again {
		return false
	}
	if rise <= margin && c.cuts >= 2 {
		// Twice we sent less than got through, and it is no better.
		c.loss.random = max(lost, 0)
		c.level(now)
		return true
	}

	through := sent
	if spilling {
		through = sent * (1 - lost) / (1 - c.loss.random)
	}
	span := max(last.at-first.at, time.Millisecond)
	slope := max((last.rtt-first.rtt).Seconds()/span.Seconds(), 0)
	// The queue has gone on growing since the last probe passed through it.
	unseen := time.Duration(slope * float64(now-last.at))
	c.cut(now, through/span.Seconds()/(1+slope), last.rtt-c.base+min(unseen, 2*time.Second))
	return true
}

func least(probes []probe) time.Duration {
	rtt := probes[0].rtt
	for _, p := range probes[1:] {
		rtt = min(rtt, p.rtt)
	}
	return rtt
}

func (c *congestion) cut(now time.Duration, capacity float64, queue time.Duration) {
	c.loss.interrupt(c)
	if c.cuts == 0 {
		c.before, c.cutRTT = c.allowed, c.last.rtt
	}
	spare := min(max(queue.Seconds()/drainTime.Seconds(), 0.2), 0.6)
	c.capacity = max(min(capacity, c.allowed/cruise), minRate)
	c.allowed = max(c.capacity*(1-spare), minRate)
	c.draining, c.drainedAt = true, now+min(time.Duration(float64(queue)/spare), 3*time.Second)
	c.cuts++
	c.cutAt, c.runLen, c.raised, c.rebased = now, 0, false, false
}

// level handles a delay that has risen and stayed put.
func (c *congestion) level(now time.Duration) {
	if c.cuts == 0 && c.rebased && c.runLen >= minRun {
		// A queue that grows very slowly looks like one new route after another.
		c.cut(now, sendRate(c.run[0], c.last), c.last.rtt-c.base)
		return
	}
	if c.cuts == 0 && c.rebased && c.allowed == unlimited {
		c.raised = false
		return
	}
	if c.cuts > 0 && c.raisedTo > c.base+(c.cutRTT-c.base)/2 {
		c.allowed, c.capacity, c.draining, c.queued = c.before, 0, false, false
	}
	c.rebased = c.cuts == 0
	c.base, c.cuts, c.runLen, c.raised = c.raisedTo, 0, 0, false
}

// grow raises the rate: gently near the capacity last found, or while the rate
// is not being used and so not being tested, and quickly otherwise.
func (c *congestion) grow(elapsed time.Duration, sending float64) {
	if c.draining || c.loss.trying || c.allowed == unlimited {
		return
	}
	growth := creep
	if sending > c.allowed/2 && (c.allowed > 1.1*c.capacity || c.allowed < 0.8*c.capacity) {
		growth = climb
	}
	c.allowed = math.Min(c.allowed+float64(c.allowed*growth*elapsed.Seconds()), unlimited)
}

// count takes the fate of a packet sent at the given time.
func (c *congestion) count(at time.Duration, size int, lost bool) {
	c.loss.count(c, at, size, lost)
}

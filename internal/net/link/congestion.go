package link

import (
	"math"
	"time"
)

// Rates in this file are in wire bytes a second.
const (
	unlimited = 1e12
	minRate   = 32_000 / 8

	// minRun is the fewest round trips that can show a trend.
	minRun = 4

	// usedShare is the share of a known capacity to use. slowGrowth and fastGrowth
	// are the growth a second near that capacity and well past it.
	usedShare  = 0.9
	slowGrowth = 0.05
	fastGrowth = 0.7
	// blurredShare is how much less of it to use under heavy jitter.
	blurredShare = 0.09
	// queueSlope is a growth in delay, in seconds a second, that only a queue explains.
	queueSlope = 0.2
	// maxCuts is how many cuts a queue gets before it is taken for somebody else's.
	maxCuts = 3
	// drainTime is how soon a queue should be gone.
	drainTime = 800 * time.Millisecond
	// levelTime is how long a raised delay must stay level to be the path's own.
	levelTime = time.Second
	// queueMemory is how long after a queue a raised delay is taken for the same one.
	queueMemory = 15 * time.Second
)

// congestion finds the rate that the path will carry.
//
// Delay alone does not show a queue, since a route can change, and nor does
// loss, since radios drop packets at any rate. A queue shows as delay that
// keeps rising, or that stands high while packets spill. The link then slows
// for long enough to empty it. A cut that changes nothing is undone.
//
//	              a queue            a new route
//	                /\                 __________
//	               /  \               |
//	base _________/    \______   _____|
//	                ^ cut                   ^ level: the new base
//
// It is no published algorithm. Like Google Congestion Control (Holmer and others,
// draft-ietf-rmcat-gcc-02) it acts on the trend of delay, cuts to below what got
// through, and grows slowly near that rate and fast far from it; but it has only
// round trips to go by. Like BBR (Linux's tcp_bbr.c) it keeps a capacity and a
// least round trip, and drains a queue by sending under the capacity.
type congestion struct {
	limit
	loss  lossTrial
	brink brink
	blur  float64 // of the latest jitter

	seen   [maxSamples]sample // since the last cut
	count  int
	seenAt time.Duration
	run    int // how many of them in a row were taken with the delay high

	// Each of these is a mean over enough round trips to cancel jitter.
	base       time.Duration // with no queue
	calm       time.Duration // base, or a level a little above that has lasted
	eased      time.Duration // how far base has eased up
	measured   bool
	rebased    bool // base was raised with no cut to test it
	raised     bool
	raisedAt   time.Duration
	raisedFrom time.Duration // the level at raisedAt
	raisedTo   time.Duration // the least since raisedAt

	cuts      int     // since the delay was last low
	before    limit   // the first of them
	cutRate   float64 // the capacity as first estimated
	cutAt     time.Duration
	spilled   float64       // the share of packets, at the last cut
	cutRTT    time.Duration // the round trip at the first
	cutFrom   sample        // the first to show the queue
	peak      time.Duration // the highest smoothed round trip since the first
	draining  bool
	drainedAt time.Duration
	queued    bool // a cut has emptied a queue
	queuedAt  time.Duration
}

type limit struct {
	allowed  float64
	capacity float64 // as measured at the last cut, or 0
}

func newCongestion() congestion { return congestion{limit: limit{allowed: unlimited}} }

// interrupt drops the evidence gathered so far.
func (c *congestion) interrupt() {
	c.count, c.run, c.raised = 0, 0, false
	c.loss.interrupt(c)
}

// advance ends a drain on time. Waiting to see the queue gone would take a
// round trip through it, with the link half idle.
func (c *congestion) advance(now time.Duration) {
	if c.draining && now >= c.drainedAt {
		c.draining, c.allowed = false, max((usedShare-float64(blurredShare*c.blur))*c.capacity, minRate)
	}
}

func (c *congestion) observe(now time.Duration, p sample, smoothed, jitter time.Duration) {
	c.peak, c.blur = max(c.peak, smoothed), blur(jitter)
	if c.cuts > 0 && p.at <= c.cutAt {
		c.replan(p)
		return
	}
	if now-c.seenAt < sampleGap && c.count > 0 {
		return
	}
	if c.count == maxSamples {
		c.count = copy(c.seen[:], c.seen[1:])
	}
	c.seen[c.count] = p
	c.count++
	elapsed := min(now-c.seenAt, 2*heartbeat)
	c.seenAt = now

	seen, n := samples(c.seen[:c.count]), min(2+int(jitter/(2*time.Millisecond)), maxSamples/2)
	if len(seen) < n {
		return
	}
	rtt, noise := seen.latest(n).mean(), time.Duration(float64(jitter)/math.Sqrt(float64(n)))
	if !c.measured || rtt < c.base {
		c.rebased = c.rebased && c.base-rtt < 10*time.Millisecond
		c.eased = min(max(c.eased-(c.base-rtt), 0), c.eased)
		c.base, c.calm, c.measured = rtt, rtt, true
	}
	// The luckiest mean lies well below the usual one, by more the more jitter
	// there is, so base may ease up by that much.
	ease := min((rtt-c.base)/32, max(2*(jitter-8*time.Millisecond)-c.eased, 0))
	c.base, c.eased = c.base+ease, c.eased+ease
	c.calm = max(min(c.calm, rtt), c.base)

	high := 20*time.Millisecond + 5*noise
	if c.run++; rtt-c.base <= high {
		c.run = 0
	}
	// A mean that is long enough to cancel jitter is slow to show a steep rise.
	if steep := seen.above(c.base + high + jitter/2); c.blur > 0.3 && steep >= minRun {
		c.run = max(c.run, steep)
	}
	if c.atBrink(seen, n, noise) {
		c.cut(now, seen.latest(maxSamples/2), 0)
		return
	}
	if c.run == 0 && rtt-c.calm <= high/2+noise {
		if c.cuts > 0 {
			c.queued, c.queuedAt = true, now
		}
		c.cuts, c.raised = 0, false
		c.grow(elapsed, seen.latest(minRun).rate())
		return
	}
	if !c.raised || rtt < c.raisedFrom-high/2 {
		c.raised, c.raisedAt, c.raisedFrom, c.raisedTo = true, now, rtt, rtt
	}
	c.raisedTo = min(c.raisedTo, rtt)
	if c.run > 0 && c.judge(now, seen, jitter, rtt-c.calm > high) {
		return
	}
	// What was sent during a drain says nothing of the level that follows it.
	drained := !c.draining && seen.latest(maxSamples / 3)[0].at >= c.drainedAt
	if stood := now - c.raisedAt; drained && (stood >= levelTime || c.cuts > 0 && stood >= levelTime/2) {
		if rtt-c.raisedTo > high {
			c.raisedTo = rtt
		}
		c.level(now, seen, high)
	}
}

// atBrink reports whether, under jitter, the latest n round trips show a queue that was
// expected. One that rises steeply is of a new capacity, and is left to judge.
func (c *congestion) atBrink(seen samples, n int, noise time.Duration) bool {
	if c.cuts > 0 || c.blur == 0 || !c.queued || c.allowed > 2*c.capacity {
		return false
	}
	return c.brink.reached(seen.latest(n), noise, c.capacity) && seen.slope() > 0 && seen.slope() < 2*queueSlope
}

// nearKnownLimit reports whether we are sending about what built a queue lately.
func (c *congestion) nearKnownLimit(now time.Duration, recent samples) bool {
	return c.queued && now-c.queuedAt < queueMemory && recent.rate() > 0.93*c.capacity
}

// judge cuts the rate if a high delay is that of a queue.
func (c *congestion) judge(now time.Duration, seen samples, jitter time.Duration, sharp bool) bool {
	if recent := seen.latest(maxSamples / 2); sharp && c.cuts == 0 && len(recent) >= minRun &&
		c.nearKnownLimit(now, recent) && recent.slope() < queueSlope && recent.slope() > 0 {
		// We have crept up to the same limit as before, so no trend is needed.
		c.cut(now, recent, 0)
		return true
	}
	if c.run < minRun {
		return false
	}
	run := seen.latest(c.run)
	start, middle, end := run.thirds()
	// A new route is one step up. A queue rises all along.
	margin := 5*time.Millisecond + time.Duration(2*float64(jitter)/math.Sqrt(float64(len(run)/3)))
	rising := min(middle-start, end-middle) > margin/2 && end-start > 2*margin && run.jump()-4*jitter < 2*(end-start)/3
	lost, packets := run.loss()
	spilling := len(run) >= 2*minRun && (c.cuts == 0 || end-c.base > (c.peak-c.base)/2) && packets >= 20 && excessive(lost, packets, c.loss.random) && end-start > -2*margin
	switch {
	case !rising && !spilling:
		return false
	case !rising && c.cuts >= 2:
		// Twice we sent less than got through, and it is no better.
		c.loss.random = lost
		c.level(now, seen, 0)
	case spilling:
		c.cut(now, run, 1-(1-lost)/(1-c.loss.random))
	default:
		c.cut(now, run, 0)
	}
	return true
}

// cut slows the link for long enough to empty the queue that a run of round
// trips shows, given the share of packets that spilled from it.
func (c *congestion) cut(now time.Duration, run samples, spilled float64) {
	c.loss.interrupt(c)
	last, slope := run[len(run)-1], max(run.slope(), 0)
	if c.cuts == 0 {
		c.before, c.peak, c.cutRTT = c.limit, run.latest(minRun).mean(), last.rtt
	}
	// The queue has gone on growing since the last sample passed through it.
	queue := max(last.rtt-c.base, 0).Seconds() + float64(slope*(now-last.at).Seconds())
	c.capacity = max(min(run.rate()*(1-spilled)/(1+slope), c.allowed/usedShare), minRate)
	c.cuts, c.brink = c.cuts+1, brink{}
	c.cutRate = c.capacity
	c.cutFrom, c.spilled = run[0], spilled
	c.cutAt, c.count, c.run, c.raised, c.rebased = now, 0, 0, false, false
	c.plan(queue)
}

// replan corrects a drain from a packet that was sent before the cut. Those
// came through a full queue, so they show its rate and its length far better
// than the few that raised the alarm.
func (c *congestion) replan(p sample) {
	span := samples{c.cutFrom, p}
	slope := span.slope()
	if !c.draining || slope < queueSlope {
		return
	}
	through := span.rate() / (1 + slope)
	if lost, packets := span.loss(); excessive(lost, packets, c.loss.random) {
		through *= (1 - lost) / (1 - c.loss.random)
	}
	// SCTP's repeats are counted as sent even if they spilled, which flatters it.
	c.capacity = max(min(through, 1.1*c.cutRate), minRate)
	c.plan((p.rtt - c.base).Seconds() + float64(slope*(c.cutAt-p.at).Seconds()))
}

// plan sets the rate and the time that empty a queue of so many seconds.
func (c *congestion) plan(queue float64) {
	// Under jitter a queue is seen late, and SCTP fills it with repeats, so the drain is harder.
	spare := min(max(queue/drainTime.Seconds(), 0.2)*(1+float64(c.blur/3)), 0.45+float64(0.2*c.blur))
	c.allowed = max(c.capacity*(1-spare), minRate)
	c.draining, c.drainedAt = true, c.cutAt+time.Duration(min(1.1*queue/spare, 5)*1e9)
}

// level handles a delay that has risen, a little or far, and stayed put.
func (c *congestion) level(now time.Duration, seen samples, high time.Duration) {
	far, recent := c.raisedTo-c.base > high, seen.latest(maxSamples/3)
	c.raised = false
	lost, _ := seen.loss()
	// A delay that went on rising after the cut is a queue, even if it is now full
	// and so level.
	grew := c.peak-c.cutRTT > high
	cured := lost-c.loss.random < c.spilled/2 && c.spilled > 0
	switch {
	case !far && c.cuts == 0:
		c.calm = c.raisedTo
		return
	case c.cuts == 0 && (c.rebased && seen.rate() > 1.5*minRate || c.nearKnownLimit(now, seen)):
		// A queue that grows very slowly looks like one new route after another.
		c.cut(now, seen, 0)
		return
	case c.cuts > 0 && c.peak-c.raisedTo < (c.peak-c.base)/4 && !cured && (!grew || c.cuts >= maxCuts):
		c.limit, c.draining, c.drainedAt = c.before, false, now
	case c.cuts > 0 && c.cuts < maxCuts && recent.mean()-c.base > high+recent.crossing(c.capacity):
		c.cut(now, recent, 0) // only part of the queue has gone
		return
	case c.cuts > 0:
		// The queue has gone. What is left is the time that a packet takes to
		// cross a narrow link.
		c.queued, c.queuedAt = true, now
	}
	c.rebased = c.cuts == 0
	c.base, c.calm, c.cuts, c.run = c.raisedTo, c.raisedTo, 0, 0
}

// grow raises the rate: gently near the capacity last found, or while the rate
// is not being used and so not being tested, and ever faster past it.
func (c *congestion) grow(elapsed time.Duration, sending float64) {
	if c.draining || c.loss.undecided() {
		return
	}
	growth := slowGrowth
	if sending > c.allowed/2 {
		// Jitter blurs both the capacity and the first sign of exceeding it.
		past := c.allowed/max(c.capacity, 1) - 1.1
		growth += float64(min(max(4*past, 0), fastGrowth-slowGrowth) * (1 - float64(0.8*c.blur)))
	}
	if c.allowed > 0.9*c.capacity && c.allowed < 1.06*c.capacity {
		growth *= 1 - float64(c.blur/2) // a queue needs longer to show
	}
	c.allowed = min(c.allowed+float64(c.allowed*growth*elapsed.Seconds()), unlimited)
}

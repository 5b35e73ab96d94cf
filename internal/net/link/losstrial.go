package link

import (
	"math"
	"time"
)

const (
	// A batch is enough packets, over enough time, to give a share lost.
	batchPackets = 40
	batchTime    = 500 * time.Millisecond
	// suspectBatches in a row must lose too much before a trial, which slows the link for seconds.
	suspectBatches = 3
	// trialPackets is how many must bear out a verdict of a policer, which is slow to undo.
	trialPackets = 3 * batchPackets
	// outageLosses is a run of losses that shows an outage and not a share.
	outageLosses = 12
	// verdictLife is how long a verdict of random loss stands.
	verdictLife = 30 * time.Second
	maxLoss     = 0.9
)

// lossTrial tells random loss from that of a policer or a buffer too short to
// show as delay. When loss jumps and stays, the link sends only what has been
// getting through, for up to three batches. Unless the loss falls by more than
// chance explains, it is random and the rate is restored. BBR's test for a policer (bbr_lt_bw_sampling in Linux) also
// takes a run of lossy intervals and then holds to what got through, but has no trial.
type lossTrial struct {
	random float64 // the share that is lost at any rate

	start               time.Duration
	packets, sent, lost int
	streak              int // packets lost in a row
	suspects            int // batches in a row that lost too much

	trying bool
	from   time.Duration // the first packet of the trial is sent after this
	// Before the trial, this share was lost of a sample of so many packets.
	share, sample float64
	before        limit
	triedAt       time.Duration
}

// excessive reports whether chance cannot explain the share lost of so many
// packets, on a path that loses a random share.
func excessive(share, packets, random float64) bool {
	p := max(random, 0.02)
	return share > random+0.05+float64(2.5*math.Sqrt(p*(1-p)/packets))
}

// undecided reports whether the rate should wait for a verdict before it grows.
func (t *lossTrial) undecided() bool {
	return t.trying || t.suspects > 0 || t.packets >= batchPackets/4 && excessive(float64(t.lost)/float64(t.sent), float64(t.packets), t.random)
}

func (t *lossTrial) interrupt(c *congestion) {
	if t.trying {
		c.limit = t.before
	}
	t.packets, t.suspects, t.trying = 0, 0, false
}

func (t *lossTrial) count(c *congestion, at time.Duration, size int, lost bool) {
	if c.cuts > 0 || at <= c.cutAt && c.queued || t.trying && at <= t.from {
		return
	}
	if t.streak++; !lost {
		t.streak = 0
	}
	if t.streak >= outageLosses {
		t.packets, t.suspects = 0, 0
		return
	}
	if t.packets == 0 {
		t.start, t.sent, t.lost = at, 0, 0
	}
	t.packets++
	t.sent += size
	if lost {
		t.lost += size
	}
	if t.packets < batchPackets || at-t.start < batchTime {
		return
	}
	share, packets := float64(t.lost)/float64(t.sent), float64(t.packets)
	rate := float64(t.sent) / (at - t.start).Seconds()
	// The game's speech and motion suffer during a trial, so it ends as soon as it fails.
	cured := share <= t.share/2 && excessive(t.share, t.sample, share)
	if t.trying && cured && t.packets < trialPackets {
		return
	}
	t.packets = 0

	stale := t.random > 0.1 && at-t.triedAt > verdictLife && rate > 2*minRate
	switch {
	case t.trying:
		t.trying, t.triedAt = false, at
		if !cured {
			c.limit, t.random = t.before, min((share+t.share)/2, maxLoss)
		} else {
			t.random = min(t.random, share)
		}
	case !excessive(share, packets, t.random) && !stale:
		t.suspects = 0
		// Rising slowly keeps a policer's first drops from passing as random.
		weight := 0.25
		if share > t.random {
			weight = 0.1
		}
		t.random += float64((share - t.random) * weight)
	case t.suspects < suspectBatches-1:
		t.suspects++
	case rate < 1.5*minRate:
		t.suspects, t.random = 0, min(share, maxLoss)
	default:
		t.suspects, t.trying, t.share, t.sample = 0, true, share, packets
		t.before, t.from = c.limit, c.seenAt+heartbeat
		c.capacity = max(rate*(1-t.share), minRate)
		c.allowed = max(min(usedShare*c.capacity, c.allowed), minRate)
	}
}

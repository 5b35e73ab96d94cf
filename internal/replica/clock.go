package replica

import (
	"slices"
	"time"
)

const (
	// Room time slews by at most a 20th of the time that passes, and steps when
	// it is further out than stepOver, as when two rooms meet.
	slewShare = 20
	stepOver  = 250 * time.Millisecond
)

// lagWindow is how long a packet that came quickly is remembered, at the least.
// It is short enough that clocks do not drift far within it.
const lagWindow = 3 * time.Second

// clockSamples compare a peer's clock with our own. A packet's lag is our time
// at its arrival less the sender's at its departure: the delay, plus the
// difference of the clocks. Each side keeps its least, and if the quickest
// trips take as long either way, half the difference of the two is the clocks'.
type clockSamples struct {
	roomOffset time.Duration // its room time, less the time of its tick
	hasOffset  bool

	lags     [2]time.Duration // the least in this window and in the last
	lagsFrom time.Duration    // when this window began
	hasLag   bool

	theirLag   time.Duration // of our packets, as it reported at theirLagAt
	theirLagAt time.Duration
}

// Now returns the room time of this tick.
func (r *Replica) Now() time.Duration { return r.now + r.roomOffset }

// at returns room time as claims carry it.
func (r *Replica) at() int64 { return r.Now().Milliseconds() }

func (c *clockSamples) sampleLag(sent, now time.Duration) {
	switch lag, age := now-sent, now-c.lagsFrom; {
	case !c.hasLag || age > 2*lagWindow:
		c.lags, c.lagsFrom, c.hasLag = [2]time.Duration{lag, lag}, now, true
	case age > lagWindow:
		c.lags, c.lagsFrom = [2]time.Duration{lag, c.lags[0]}, now
	default:
		c.lags[0] = min(c.lags[0], lag)
	}
}

func (c *clockSamples) lag() time.Duration { return min(c.lags[0], c.lags[1]) }

// tickLead returns how far the time that our tick stands for is ahead of our clock.
func (r *Replica) tickLead() time.Duration { return tickTime(r.tick, r.cfg.TickRate) - r.now }

// offsetTo returns what to add to our clock to get p's room time.
func (r *Replica) offsetTo(p *remote) (offset time.Duration, ok bool) {
	switch {
	case p == nil || !p.hasOffset || !p.hasLag || p.link == nil:
		return 0, false
	case p.theirLagAt == 0 || r.now-p.theirLagAt > lagWindow:
		return p.roomOffset - p.lag() + p.link.Stats().MinRTT/2, true
	}
	return p.roomOffset + (p.theirLag-p.lag()+r.tickLead())/2, true
}

// leadsClock reports whether p may be setting its clock by ours.
func (r *Replica) leadsClock(p *remote) bool {
	return r.ready && (!p.ready || !slices.ContainsFunc(r.remotes, func(q *remote) bool { return q.heir && q.id < r.self }))
}

func (r *Replica) setClock(source *remote) {
	if offset, ok := r.offsetTo(source); ok && (!r.started || (offset-r.roomOffset).Abs() > stepOver) {
		r.roomOffset = offset
	}
}

// steerClock follows the lowest id among the peers that are in step.
func (r *Replica) steerClock() {
	i := slices.IndexFunc(r.remotes, func(p *remote) bool { return p.live && p.ready })
	if i < 0 || r.remotes[i].id > r.self || !r.ready {
		return
	}
	offset, ok := r.offsetTo(r.remotes[i])
	if !ok {
		return
	}
	if behind := offset - r.roomOffset; behind.Abs() > stepOver {
		r.roomOffset = offset
	} else {
		r.roomOffset += min(max(behind, -r.elapsed/slewShare), r.elapsed/slewShare)
	}
}

func ticksIn(d time.Duration, rate int) uint64 { return uint64(d.Seconds()*float64(rate) + 0.5) }

// tickTime returns the time of a tick on its peer's own clock.
func tickTime(tick uint64, rate int) time.Duration {
	n := uint64(rate)
	return time.Duration(tick/n)*time.Second + time.Duration(tick%n)*time.Second/time.Duration(n)
}

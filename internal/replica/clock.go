package replica

import (
	"slices"
	"time"
)

const (
	// Room time slews by at most a 50th of the time that passes, and steps when
	// it is further out than stepOver, as when two rooms meet.
	slewShare = 50
	stepOver  = 250 * time.Millisecond
)

// clockSamples compare a peer's room time with our own clock.
type clockSamples struct {
	roomOffset time.Duration // its room time, less the time of its tick
	ahead      [16]time.Duration
	samples    int
}

// Now returns the room time of this tick.
func (r *Replica) Now() time.Duration { return r.now + r.roomOffset }

// at returns room time as claims carry it.
func (r *Replica) at() int64 { return r.Now().Milliseconds() }

func (c *clockSamples) sampleClock(sent, roomOffset, now time.Duration) {
	if (roomOffset - c.roomOffset).Abs() > stepOver/2 {
		c.samples = 0 // its clock has stepped
	}
	c.roomOffset = roomOffset
	c.ahead[c.samples%len(c.ahead)] = sent + roomOffset - now
	c.samples++
}

// offset returns what to add to our clock to get p's room time. The sample that
// puts it furthest ahead is the one that was delayed least.
func (p *remote) offset() (offset time.Duration, ok bool) {
	if p == nil || p.samples == 0 || p.link == nil {
		return 0, false
	}
	return slices.Max(p.ahead[:min(p.samples, len(p.ahead))]) + p.link.Stats().MinRTT/2, true
}

func (r *Replica) setClock(source *remote) {
	if offset, ok := source.offset(); ok && (!r.started || (offset-r.roomOffset).Abs() > stepOver) {
		r.roomOffset = offset
	}
}

// steerClock follows the lowest id among the peers that are in step.
func (r *Replica) steerClock() {
	i := slices.IndexFunc(r.remotes, func(p *remote) bool { return p.heir })
	if i < 0 || r.remotes[i].id > r.self || !r.ready {
		return
	}
	offset, ok := r.remotes[i].offset()
	if !ok {
		return
	}
	if behind := offset - r.roomOffset; behind.Abs() > stepOver {
		r.roomOffset = offset
	} else {
		r.roomOffset += min(max(behind, -r.elapsed/slewShare), r.elapsed/slewShare)
	}
}

package mesh

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

const (
	// Room time slews by at most a 20th of the time that passes, and steps when
	// it is further out than stepOver, as when two rooms meet.
	slewShare = 20
	stepOver  = 250 * time.Millisecond
	// astray is how far behind a peer must be for its time to be of no account.
	// Once most have been so for outvotedAfter, it is our clock that runs fast.
	astray        = time.Second
	outvotedAfter = 5 * time.Second
	// lagWindow is how long a packet that came quickly is remembered, at the least.
	// It is short enough that clocks do not drift far within it.
	lagWindow = 3 * time.Second
)

// Clock keeps room time, which is our own clock plus an offset. A peer counts no
// pause that it cannot vouch for, so a faulty clock leaves its room time behind and
// never ahead. Of two that disagree, the earlier therefore steps forward, and room
// time does not go back for a peer whose clock is sound, unless most others lose the
// same time at once.
type Clock struct {
	local  *model.Local
	roster *Roster

	timed bool // room time is the room's, and no longer just our own
	// doubted is what was taken out of room time, at doubtedAt, for a pause too short to be missed.
	doubted, doubtedAt time.Duration
	slept              time.Duration // as far as this tick's packets show, which may have waited for us
	backedAt           time.Duration // when most peers were last no further behind than astray
}

// NewClock returns the clock of a roster's own peer.
func NewClock(r *Roster) *Clock { return &Clock{local: r.local, roster: r} }

// clockSamples compare a peer's clock with our own. A packet's lag is our time
// at its arrival less the sender's at its departure: the delay, plus the
// difference of the clocks. Each side keeps its least, and if the quickest
// trips take as long either way, half the difference of the two is the clocks'.
type clockSamples struct {
	roomOffset time.Duration // its room time, less the time of its tick
	hasOffset  bool
	lagThen    time.Duration // the least lag when that was heard
	// proven is its room time as stamped on its newest status, less our clock on
	// arrival. Whatever the delay, its own offset is at least that.
	proven time.Duration
	level  bool // it has been seen no further on than we are, since it last stepped

	lags     [2]time.Duration // the least in this window and in the last
	lagsFrom time.Duration    // when this window began
	hasLag   bool
	// Those two, as they were before this tick.
	lagBefore time.Duration
	hadLag    bool

	theirLag   time.Duration // of our packets, as it reported at theirLagAt
	theirLagAt time.Duration
}

func (s *clockSamples) sampleLag(sent, now time.Duration) {
	switch lag, age := now-sent, now-s.lagsFrom; {
	case !s.hasLag || age > 2*lagWindow:
		s.lags, s.lagsFrom, s.hasLag = [2]time.Duration{lag, lag}, now, true
	case age > lagWindow:
		s.lags, s.lagsFrom = [2]time.Duration{lag, s.lags[0]}, now
	default:
		s.lags[0] = min(s.lags[0], lag)
	}
}

// beginTick keeps what the last tick knew. A hello's stamp is no sample, but shows a jump of the
// peer's clock, which would otherwise seem to prove the next one of ours.
func (s *clockSamples) beginTick(stamp, lastTick time.Duration) {
	s.lagBefore, s.hadLag = min(s.lag(), lastTick-stamp), s.hasLag
}

func (s *clockSamples) lag() time.Duration { return min(s.lags[0], s.lags[1]) }

// goesBy reports whether we compare our clock with a peer's. On a hub, only hubs' count.
func (c *Clock) goesBy(p *Peer) bool { return p.Hub || c.roster.Role != OnHub }

// tickLead returns how far the time that our tick stands for is ahead of our clock.
func (c *Clock) tickLead() time.Duration {
	return model.TickTime(c.local.Tick, c.local.Rate) - c.local.Now
}

// offsetTo returns what to add to our clock to get p's room time.
func (c *Clock) offsetTo(p *Peer) (offset time.Duration, ok bool) {
	if p == nil || !p.samples.hasOffset || !p.samples.hasLag || p.Link == nil {
		return 0, false
	}
	s, trip := &p.samples, p.Link.Stats().MinRTT
	if s.lagThen-s.lag() > stepOver {
		// Its clock has jumped, and the status that takes the jump out of room time is still to come.
		return s.roomOffset - s.lagThen + trip/2, true
	}
	// The two lags add up to a round trip, unless a clock stepped between them.
	if s.theirLagAt == 0 || c.local.Now-s.theirLagAt > lagWindow || (s.theirLag+s.lag()-c.tickLead()-trip).Abs() > stepOver {
		return s.roomOffset - s.lag() + trip/2, true
	}
	return s.roomOffset + (s.theirLag-s.lag()+c.tickLead())/2, true
}

// tell fills in the times of a status. The lag goes to one who may be setting its clock by ours.
func (c *Clock) tell(s *proto.Status, to *Peer) {
	heirs := c.roster.Heirs
	s.RoomOffset, s.Lag = c.local.RoomOffset-c.tickLead(), to.samples.lag()+c.tickLead()
	s.HasLag = to.samples.hasLag && c.local.Ready && (!to.Ready || c.roster.Role == IsHub || c.roster.Role == InMesh && (len(heirs) == 0 || heirs[0] > c.local.Self))
}

// hear takes the room time of a status that p stamped with the time sent. It
// reports whether our device turns out to have slept.
func (c *Clock) hear(p *Peer, status *proto.Status, sent time.Duration, ready bool) (slept bool) {
	s := &p.samples
	if s.hasOffset && (!ready || (status.RoomOffset-s.roomOffset).Abs() > stepOver) {
		// Its clock has paused or jumped. Only a step forward can be news for us.
		*s = clockSamples{level: s.level && ready && status.RoomOffset < s.roomOffset}
	}
	if !ready {
		return false
	}
	s.roomOffset, s.hasOffset, s.proven = status.RoomOffset, true, sent+status.RoomOffset-c.local.Now
	if s.lagThen = c.local.Now - sent; s.hasLag {
		s.lagThen = s.lag()
	}
	if status.HasLag {
		s.theirLag, s.theirLagAt = status.Lag, c.local.Now
	}
	if p.setsTime && !p.Watcher && !c.timed {
		c.local.RoomOffset = max(c.local.RoomOffset, s.proven) // it may be gone by the time that we are ready
	}
	return c.local.Ready && !p.Watcher && c.catchUpWith(p)
}

// catchUpWith steps forward to p's room time if that is later. If we were level
// before, one of our clocks has run at the wrong rate, and it is ours only if
// most peers are ahead. The device has then slept, and the room has given us up.
func (c *Clock) catchUpWith(p *Peer) (slept bool) {
	margin := stepOver
	if c.slept > 0 {
		margin = 0 // the sleep is proved, and only its length is still to learn
	}
	ahead := func(q *Peer) bool { return q.samples.proven-c.local.RoomOffset > margin }
	setsTime := p.setsTime
	if p.setsTime = false; !ahead(p) {
		p.samples.level, p.keptTime = true, true
		return false
	}
	// No one player moves a hub's time.
	p.samples.level = !setsTime && (p.samples.level || c.roster.Role == IsHub && !p.Hub)
	// What we left out of a short pause is no sign of sleep.
	if p.samples.level && p.samples.proven-c.local.RoomOffset-c.doubted > margin {
		c.roster.behindAt = c.local.Now
	}
	if p.samples.level && !c.most(p, ahead) {
		return false
	}
	step := p.samples.proven + min(p.Link.Stats().MinRTT, stepOver)/2 - c.local.RoomOffset
	if c.local.RoomOffset += step; p.samples.level {
		known := min(step, c.doubted)
		c.slept, c.doubted = c.slept+step-known, c.doubted-known
	}
	// Statuses are sparse, and word of our objects' heirs may come before the next.
	return c.slept > MissingAfter/2
}

// Outruns reports whether a peer's packet is so far past our room time that we may have
// slept, when a status has begun to say so. The word that would settle it may be yet to come.
func (r *Roster) Outruns(p *Peer) bool {
	l := r.local
	return r.behindAt != 0 && l.Now-r.behindAt < MissingAfter && model.TickTime(p.Stamp, p.Rate)+p.samples.roomOffset-l.RoomTime() > stepOver
}

// most reports whether something holds of over half of the other peers who keep
// room time. One that we have just heard from counts even if it was missing.
func (c *Clock) most(heard *Peer, holds func(*Peer) bool) bool {
	votes := 0
	for _, p := range c.roster.Peers {
		switch {
		case !p.samples.hasOffset || !p.Ready || p.Watcher || !p.Live && p != heard || c.roster.Served() && p != c.roster.Hub:
		case holds(p):
			votes++
		default:
			votes--
		}
	}
	return votes > 0
}

// DoubtPause takes a long gap between ticks out of room time, as far as none of the
// tick's packets shows that it really passed. The game's clock may only have jumped.
func (c *Clock) DoubtPause() {
	l, peers := c.local, c.roster.Peers
	if l.Now-c.doubtedAt > 2*Patience {
		c.doubted = 0
	}
	if c.slept = 0; l.Elapsed <= stepOver || !slices.ContainsFunc(peers, func(p *Peer) bool { return !p.gone }) {
		return
	}
	reached := l.Now - l.Elapsed + l.Period
	for _, p := range peers {
		if p.samples.hadLag {
			reached = max(reached, model.TickTime(p.Stamp, p.Rate)+p.samples.lagBefore)
		}
	}
	if doubted := l.Now - reached; doubted > stepOver {
		if l.RoomOffset -= doubted; doubted < MissingAfter {
			c.doubted, c.doubtedAt = doubted, l.Now
		}
		for _, p := range peers {
			p.samples = clockSamples{}
		}
	}
}

// Set takes room time from the peer that we caught up with, or nil.
func (c *Clock) Set(source *Peer) {
	if offset, ok := c.offsetTo(source); ok && (!c.timed || offset > c.local.RoomOffset) {
		c.local.RoomOffset = offset
	}
	c.timed, c.backedAt = true, c.local.Now
}

// Forget has the next Set take any time, even an earlier one.
func (c *Clock) Forget() { c.timed = false }

// Resume carries on from a save's room time, unless another peer keeps the time.
func (c *Clock) Resume(saved time.Duration) {
	if !slices.ContainsFunc(c.roster.Peers, func(p *Peer) bool { return p.Live && p.Ready && !p.Watcher }) {
		c.local.RoomOffset = max(c.local.RoomOffset, saved-c.local.Now)
	}
}

// Steer slews towards our hub, or else the lowest id among the peers that are in step.
func (c *Clock) Steer() {
	l := c.local
	if !l.Ready || c.roster.Duty.Serving {
		return
	}
	// One that hears us would have stepped forward by now, if it were the one at fault.
	var last time.Duration
	behind := func(p *Peer) bool {
		offset, ok := c.offsetTo(p)
		if ok = ok && (p.hears&selfBit != 0 || p == c.roster.Hub) && l.RoomOffset-offset > astray; ok {
			last = offset
		}
		return ok
	}
	if !c.most(nil, behind) {
		c.backedAt = l.Now
	} else if l.Now-c.backedAt > outvotedAfter {
		l.RoomOffset = last
	}
	for _, p := range c.roster.Peers {
		if c.roster.Role == InMesh && (p.ID > l.Self && !l.Watcher || p.Hub || p.Watcher) || c.roster.Role != InMesh && p != c.roster.Hub {
			continue
		}
		if offset, ok := c.offsetTo(p); ok && p.Live && p.Ready && (offset-l.RoomOffset).Abs() <= astray {
			l.RoomOffset += min(max(offset-l.RoomOffset, -l.Elapsed/slewShare), l.Elapsed/slewShare)
			return
		}
	}
}

package playback

import (
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/smooth"
	"github.com/batonphys/baton/interp"
)

// closeRate is the share by which a player's time is hurried when it comes near,
// and slowed when it goes.
const closeRate = 0.35

// quietFor is the longest that a player's timeline goes without word of its clock.
const quietFor = 450 * time.Millisecond

// longestStep is the most time that one tick fades or walks for.
const longestStep = 100 * time.Millisecond

// timeline is another peer's clock, as we play it:
//
//	        playhead      newest sample     present
//	-----------|----------------|--------------|------> its ticks
//	           <---- buffer ----><-- one way -->
type timeline struct {
	peer              *mesh.Peer // nil until a packet of its has been timed
	buffer            interp.Buffer
	playhead, present time.Duration
	timedAt           time.Duration // on our own clock
	// lead is how far past the playhead we play what the player itself moves: up to
	// the present, until closeUntil on our own clock.
	lead, closeUntil time.Duration
}

// follow plays one object from its owner's samples.
type follow struct {
	smooth.Follower
	object *objects.Object // nil once discarded
	// line is the owner's, or nil if its ticks mean nothing to us yet. The
	// object then stands at its record.
	line   *timeline
	latest geom.State // the newest sample
	aim    geom.State
	// drawn is what is drawn at this tick, and before what was at the last, at beforeAt.
	// Like the samples, they are in the carrier's frame if there is one.
	drawn, before geom.State
	beforeAt      time.Duration
	guessed       bool
	checked       bool // an engine has tested the last guess against the static world
	// forecast and led say which of its line's times it is played at, and rebase that
	// it was last drawn somewhere else than its samples had it.
	forecast, led, rebase bool
	lock                  lock
	bond                  bond
	// base is the rest that it woke from, if it did.
	base   source
	marked []marked
}

// Player sets Shown for the objects that we do not simulate.
type Player struct {
	Walks *Walks

	local      *model.Local
	roster     *mesh.Roster
	table      *objects.Table
	precision  float32
	lines      mesh.Table[timeline]
	follows    *objects.Column[*follow] // nil unless another peer's motion is being played
	following  []*follow
	spare      []*follow
	aimed      bool // this tick's aims wait to be shown
	restraints *objects.Column[restraint]
	rides
	flights
}

// NewPlayer returns a player for a table whose positions are sent with a precision, and which
// falls by gravity.
func NewPlayer(l *model.Local, r *mesh.Roster, t *objects.Table, s *entries.Store, precision float32, gravity geom.Vec3) *Player {
	p := &Player{local: l, roster: r, table: t, precision: precision, lines: mesh.NewTable[timeline](r, mesh.WhileKnown), follows: objects.NewColumn[*follow](t)}
	p.Walks = &Walks{local: l, table: t, entries: s, walks: objects.NewColumn[*walk](t), going: objects.NewList(t)}
	p.restraints = objects.NewColumn[restraint](t)
	p.rides = rides{objects.NewList(t), objects.NewColumn[geom.Pose](t), objects.NewColumn[geom.State](t)}
	p.flights = flights{down: gravity.Unit(), hands: objects.NewList(t), flying: objects.NewList(t), flight: objects.NewColumn[*flight](t)}
	t.Notify(p)
	return p
}

// Time notes that a packet of a peer's tick has just come, and whether that had its motion.
func (p *Player) Time(from *mesh.Peer, tick uint64, streaming bool) {
	line := p.lines.Of(from)
	line.peer, line.timedAt = from, p.local.Now
	line.buffer.Observe(model.TickTime(tick, from.Rate), p.local.Now, streaming)
}

// margin returns how much later than its buffer has it a player is played. Through a hub, that
// is time for the next sample of something near.
func (p *Player) margin() time.Duration {
	if p.roster.Role == mesh.OnHub {
		return 2 * time.Second / mesh.HubRate
	}
	return 0
}

// Timing returns how long a peer's motion waits here, and the room time at which it is drawn.
func (p *Player) Timing(of *mesh.Peer) (buffer, drawn time.Duration) {
	line := p.lines.Of(of)
	return line.buffer.Delay() + p.margin(), line.playhead + of.RoomOffset()
}

// Lag returns how far behind the present we draw the peer that is furthest behind.
func (p *Player) Lag() (lag time.Duration) {
	for _, q := range p.roster.Peers {
		if q.Live {
			lag = max(lag, p.age(q))
		}
	}
	return lag
}

// Played reports whether playback has passed a tick of a peer's.
func (p *Player) Played(of *mesh.Peer, tick uint64) bool {
	return p.lines.Of(of).playhead >= model.TickTime(tick, of.Rate)
}

// Reaches reports whether this tick, before it is aimed, brings playback to a tick of a
// peer's: the playback of an object if that is being played, and otherwise that of any
// with a policy.
func (p *Player) Reaches(of *mesh.Peer, tick uint64, o *objects.Object, policy model.Policy) bool {
	line := p.lines.Of(of)
	if line.peer == nil || tick > of.Stamp+1 {
		return true
	}
	at := (&follow{line: line, forecast: policy&model.Forecast != 0, led: policy&model.Personal != 0}).playhead()
	if o != nil && p.follows.Get(o) != nil && p.follows.Get(o).line == line && p.follows.Get(o).Time() != 0 {
		at = p.follows.Get(o).Time()
	}
	return at+p.local.Elapsed >= model.TickTime(tick, of.Rate)-model.TickTime(1, of.Rate)/2
}

// Meet has what a player holds, and its Personal objects, drawn at the present for a
// while. Two players can act on each other only in one time.
func (p *Player) Meet(player *mesh.Peer) {
	p.lines.Of(player).closeUntil = p.local.Now + 500*time.Millisecond
}

// Settled stops following what has gone, is ours now, or has set out on a walk.
func (p *Player) Settled(o *objects.Object, was objects.Life) {
	setOut := (o.Is(model.Driven) || p.Walks.Of(o) != nil) && p.Walks.steer(o, was < objects.Visible)
	if setOut || o.Life != objects.Visible {
		p.Unfollow(o)
	}
	if p.Board(o); isHand(o) && p.local.Protocol.Allows(model.Together) {
		p.hands.Add(o)
	}
	if b := p.flight.Get(o); b != nil && was == objects.Ours && o.Life == objects.Visible {
		if drawn, guessed := b.past.At(p.local.Now - p.local.Elapsed - b.lag); !guessed {
			o.Shown = drawn
		}
	} else if b != nil && was != objects.Ours && o.Ours() {
		*p.flight.Of(o) = nil
	}
}

// Following reports whether an object's motion is being played.
func (p *Player) Following(o *objects.Object) bool { return p.follows.Get(o) != nil }

// Unfollow leaves an object where it is shown.
func (p *Player) Unfollow(o *objects.Object) {
	if f := p.follows.Get(o); f != nil {
		f.object, *p.follows.Of(o) = nil, nil
	}
}

func (p *Player) newFollow(o *objects.Object) *follow {
	var f *follow
	if n := len(p.spare); n > 0 {
		f, p.spare = p.spare[n-1], p.spare[:n-1]
	} else {
		f = new(follow)
	}
	*f = follow{Follower: f.Follower, object: o, marked: f.marked[:0]}
	*p.follows.Of(o), p.following = f, append(p.following, f)
	return f
}

// Aim finds where each followed object's samples put it at this tick, and moves the walks on.
func (p *Player) Aim() {
	now := p.local.Now
	for _, q := range p.roster.Peers {
		if line := p.lines.Of(q); line.peer != nil {
			if p.roster.Role == mesh.OnHub && q.Live && now-line.timedAt > quietFor {
				// A hub passes on no heartbeat, so this is when one would have come.
				line.buffer.Observe(p.local.RoomTime()-q.RoomOffset()-q.OneWay()-time.Second/mesh.HubRate/2, now, false)
				line.timedAt = now
			}
			line.buffer.Advance(now)
			line.playhead, line.present = line.buffer.Playhead(now)-p.margin(), line.buffer.Present(now)+q.OneWay()
			step := time.Duration(closeRate * float64(min(p.local.Elapsed, longestStep)))
			if now > line.closeUntil {
				step = -step
			}
			line.lead = max(min(line.lead+step, line.present-line.playhead), 0)
		}
	}
	p.bendTime()
	p.aimed = true
	p.following = slices.DeleteFunc(p.following, func(f *follow) bool {
		if f.object != nil {
			f.step(min(p.local.Elapsed, longestStep), p.lagOf(f.object, 0), len(p.table.Joints.On(f.object)) > 0)
			return false
		}
		// Enough to serve a collapsing pile, without keeping a join's worth.
		if f.line = nil; len(p.spare) < 512 {
			p.spare = append(p.spare, f)
		}
		return true
	})
	p.Walks.step()
}

// playhead returns the time of its line at which an object is usually played.
func (f *follow) playhead() time.Duration {
	switch {
	case f.line == nil:
		return 0
	case f.forecast:
		return f.line.present
	case f.led:
		return f.line.playhead + f.line.lead
	}
	return f.line.playhead
}

func (f *follow) step(dt, lag time.Duration, jointed bool) {
	o, was := f.object, f.playhead()
	// What is in a hand stays with the hand.
	f.forecast, f.led = o.Is(model.Forecast) && !o.Record.Held, o.Wilful() || o.Proxy != nil && jointed
	f.Steady = f.led && f.line != nil && f.line.lead > 0 && (o.Gripped() || o.Is(model.Driven))
	_, playing := f.Track().First()
	if playing && !o.Jumped && (f.rebase || f.playhead() != was || f.lock.hand != nil && !o.Record.Held) && f.line != nil {
		f.Rebase(f.drawn)
	}
	f.rebase, f.beforeAt = false, f.Time()
	f.aim, f.guessed = f.Aim(f.playhead()-lag, dt, f.line != nil && !f.forecast && !o.Gripped() && !o.Record.Relative())
	f.checked = f.checked && f.guessed
	if f.guessed && f.coasts() && !o.Wilful() {
		f.aim.Velocity = f.latest.Velocity
	}
}

// coasts reports whether an object is taken to keep its velocity through a guess. With no weight
// to speed or slow it, a force in its samples may well be rounding, which a claim would keep for good.
func (f *follow) coasts() bool { return f.object.Def != nil && f.object.Def.Floats }

// Sweeps yields this tick's guesses, for an engine to check.
func (p *Player) Sweeps(yield func(o model.ObjectID, from geom.Pose, to geom.State)) {
	for _, f := range p.following {
		if p.aimed && f.object != nil && f.guessed && !f.object.Record.Relative() && f.aim.Position.Distance(f.latest.Position) > p.precision {
			yield(f.object.Record.ID, f.latest.Pose, f.aim)
		}
	}
}

// Stop corrects a guess.
func (p *Player) Stop(id model.ObjectID, to geom.State) error {
	o, err := p.table.Find(id)
	if err != nil {
		return err
	}
	to, err = p.table.Space.Sound(to)
	if f := p.follows.Get(o); err == nil && f != nil && f.guessed && !o.Record.Relative() {
		f.aim, f.checked = to, true
	}
	return err
}

// Show fixes what is drawn at this tick. It waits until something needs that,
// so that the engine has its chance to answer the sweeps.
func (p *Player) Show() {
	if !p.aimed {
		return
	}
	p.aimed = false
	for _, f := range p.following {
		if o := f.object; o != nil {
			if f.before, f.drawn = f.drawn, f.Show(f.aim); !o.Record.Relative() {
				o.Shown = f.drawn
			}
			if o.Proxy == nil {
				p.table.Engine.Mark(o)
			}
		}
	}
	for _, f := range p.following {
		if f.object != nil && (f.object.Record.Anchor != 0 || f.lock.hand != nil) {
			p.lockToHand(f)
		}
	}
	if p.Carry(); p.local.Protocol.Allows(model.Together) {
		p.drawGroups()
	}
	for _, f := range p.following {
		if f.object != nil && f.bond.to == nil && f.Done() {
			if !f.object.Record.Relative() {
				f.object.Shown = f.Between(0)
			}
			p.Unfollow(f.object)
		}
	}
}

// Resume plays an object on from where its proxy has been drawn.
func (p *Player) Resume(o *objects.Object) {
	if ShowsProxy(o) {
		f := p.follows.Get(o)
		if o.Shown = *o.Proxy; f == nil {
			f = p.newFollow(o)
			f.line = p.lineOf(&o.Record)
			f.Reset()
			f.add(&o.Record, p.table.Space.Restore(o.Record.State))
		}
		f.drawn = p.InFrame(o)
		f.Rebase(f.drawn)
	}
	o.Proxy = nil
	p.table.Engine.Mark(o)
}

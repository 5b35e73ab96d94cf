package playback

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/interp"
)

const (
	// jumpMetres is the least error in drawing that a player sees as a jump.
	jumpMetres = 0.25
	// longestPath is the longest that motion is played with no sample on the way.
	longestPath = time.Second
)

// Sample plays the record that has just replaced was, which is nil for the first.
func (p *Player) Sample(o *objects.Object, was *wire.Record) {
	if p.Walks.Of(o) != nil {
		return
	}
	rec, f := &o.Record, p.follows.Get(o)
	state := p.table.Space.Restore(rec.State)
	moved := was == nil || was.Relative() != rec.Relative() || was.Extra != rec.Extra && carrierIn(was) != o.Extras().Carrier
	if moved && was != nil && o.Life >= objects.Visible && rec.Relative() && p.Carrier(o) == nil {
		p.Seat(o, o.Shown)
	}
	if o.Life < objects.Visible || p.roster.Role == mesh.IsHub || f == nil && rec.Resting && (p.Recorded(o) == o.Shown || !moved && was.State == rec.State && rec.Relative()) {
		if o.Shown = p.Recorded(o); o.Life >= objects.Visible {
			p.table.Engine.Mark(o) // it may be in or out of a hand
		}
		return
	}
	line, fresh := p.lineOf(rec), f == nil
	if fresh {
		f = p.newFollow(o)
	}
	if fresh || moved {
		f.drawn, f.before, f.aim = p.InFrame(o), geom.State{}, geom.State{}
	}
	handed := fresh || line == nil || line != f.line || moved || f.leapsTo(rec)
	if f.line = line; handed {
		f.base, f.marked, f.latest = source{}, f.marked[:0], f.drawn
	}
	switch {
	case was == nil || was.Teleports != rec.Teleports:
		f.Reset()
		f.drawn, f.marked, o.Shown, o.Jumped, o.Proxy = state, f.marked[:0], p.Recorded(o), true, nil
	case fresh && was.Resting && line != nil && !o.Is(model.Forecast) && !moved:
		// It lay still until now on any clock, so there is nothing to hand over.
		f.Wake(f.drawn.Pose, min(line.playhead, model.TickTime(rec.Tick(), line.peer.Rate)))
		f.base = sourceOf(was)
	case handed && !p.splice(f, state):
		f.Handoff(f.drawn)
	}
	f.add(rec, state)
	if accel, said := p.table.Space.Acceleration(&rec.State); said {
		f.Expect(accel)
	}
}

// leapsTo reports whether a record is so far ahead that no path to it can be told, as when its
// owner's clock has jumped. An hour's fall would be drawn far under the ground.
func (f *follow) leapsTo(rec *wire.Record) bool {
	last, ok := f.Track().Last()
	return ok && !last.Resting && model.TickTime(rec.Tick(), f.line.peer.Rate) > max(last.Time, f.Time())+longestPath
}

func carrierIn(rec *wire.Record) model.ObjectID {
	var e proto.Extras
	_ = e.Parse(rec.Extra) // the merge has checked them
	return e.Carrier
}

// lineOf returns the timeline that a record's tick is on, or nil. A tick that its
// owner is far from having reached is on none.
func (p *Player) lineOf(rec *wire.Record) *timeline {
	if owner := p.roster.Peer(rec.Owner()); owner != nil && rec.Tick() <= owner.Tick+uint64(owner.Rate) {
		if line := p.lines.Of(owner); line.peer != nil {
			return line
		}
	}
	return nil
}

// SampleLate plays a state that is not the record: one that was overtaken, or
// one that its owner left for us to predict.
func (p *Player) SampleLate(o *objects.Object, in *wire.Record) {
	f := p.follows.Get(o)
	if f == nil || f.line == nil || in.Owner() != f.line.peer.ID || in.Teleports != o.Record.Teleports ||
		in.Extra != o.Record.Extra && carrierIn(in) != o.Extras().Carrier ||
		o.Record.Resting && in.Tick() >= o.Record.Tick() {
		return
	}
	if first, _ := f.Track().First(); model.TickTime(in.Tick(), f.line.peer.Rate) > first.Time {
		f.add(in, p.table.Space.Restore(in.State))
	}
}

func (f *follow) add(rec *wire.Record, state geom.State) {
	s := interp.Sample{State: state, Resting: rec.Resting}
	if f.line != nil {
		s.Time = model.TickTime(rec.Tick(), f.line.peer.Rate)
	}
	if last, ok := f.Track().Last(); !ok || s.Time >= last.Time {
		f.mark(rec, s.Time, state.Velocity)
		f.latest = state
	}
	f.Pivot(f.object.Pivot())
	f.Add(s)
}

// Latest returns the newest state that is known.
func (p *Player) Latest(o *objects.Object) geom.State {
	switch w, f := p.Walks.Of(o), p.follows.Get(o); {
	case w != nil:
		return w.At(p.local.RoomTime())
	case o.Ours() && !p.borne(o):
		return o.Shown
	case f != nil:
		return p.inWorld(o, f.latest, p.Latest)
	}
	return p.inWorld(o, p.table.Space.Restore(o.Record.State), p.Latest)
}

// Known returns the newest true state of another peer's object that is no later than
// the moment that we play it at, and how much earlier it is.
func (p *Player) Known(o *objects.Object) (s geom.State, age time.Duration) {
	f := p.follows.Get(o)
	switch {
	case o.Record.Relative():
		return p.inWorld(o, p.seat(o), p.Drawn), 0
	case f == nil || f.line == nil:
		return p.Recorded(o), p.age(p.roster.Peer(o.Record.Owner()))
	}
	at := f.Time()
	if last, _ := f.Track().Last(); last.Resting {
		at = min(at, f.line.playhead)
	} else {
		at = min(at, last.Time)
	}
	s, _ = f.Track().At(at)
	return s, f.Time() - at
}

// Start returns the state from which we would simulate an object. During a tick,
// another peer's is shown where it will be once the engine has stepped, and to
// start from there would skip a tick's travel, and whatever lies in it.
func (p *Player) Start(o *objects.Object) geom.State {
	f := p.follows.Get(o)
	switch {
	case ShowsProxy(o):
		return *o.Proxy
	case f != nil:
		s, _ := p.startOf(f)
		return p.inWorld(o, s, p.Start)
	case p.borne(o):
		return p.inWorld(o, p.seat(o), p.Start)
	}
	return o.Shown
}

// startOf is Start in a follow's own frame, with the time of its velocity.
func (p *Player) startOf(f *follow) (geom.State, time.Duration) {
	switch {
	case f.object.Record.Relative() && f.aim.Rotation != geom.Quat{} && !f.object.Jumped && f.aim.Position.Distance(f.drawn.Position) < jumpMetres:
		return f.aim, f.Time() // a place on a carrier is exact, and what is fading is no part of it
	case p.local.Committed || f.object.Jumped || f.before.Rotation == geom.Quat{}:
		return f.drawn, f.Time()
	case f.before.Position.Distance(f.drawn.Position) > jumpMetres+f.drawn.Velocity.Len()*float32(p.local.Period.Seconds()):
		return model.Coast(f.drawn, -float32(p.local.Period.Seconds())), f.Time() // a correction is no way that it has come
	case f.rebase: // it was drawn with its assembly, which is where the other parts start
		return f.before, f.beforeAt
	case f.before.Velocity == geom.Vec3{}: // it has only just set off
		return geom.State{Pose: f.before.Pose, Velocity: f.drawn.Velocity, Spin: f.drawn.Spin}, f.Time()
	}
	return f.before, f.beforeAt
}

// LastSeen returns the state from which an heir carries an object on.
func (p *Player) LastSeen(o *objects.Object) geom.State {
	if p.Walks.Of(o) != nil {
		return o.Shown
	}
	if f := p.follows.Get(o); f != nil && f.bond.to != nil && f.bond.to.Life >= objects.Visible && !o.Record.Resting {
		on := f.bond.to.Shown // if that has been adopted
		if p.Following(f.bond.to) {
			on = p.LastSeen(f.bond.to)
		}
		return f.bond.state(on)
	}
	state := p.table.Space.Restore(o.Record.State)
	if f := p.follows.Get(o); f != nil && !o.Record.Resting {
		state = f.latest
		// A guess that no engine has checked may be inside a wall.
		if last, ok := f.Track().Last(); ok && f.checked {
			// The guess has halted by now, but the throw is not over.
			moving, _ := f.At(min(f.Time(), last.Time+400*time.Millisecond))
			if state.Pose, state.Spin = f.drawn.Pose, moving.Spin; !f.coasts() {
				state.Velocity = p.undriven(state.Velocity, moving.Velocity)
			}
		}
	}
	if o.Gripped() {
		state = geom.State{Pose: state.Pose}
	}
	return p.inWorld(o, state, p.Start)
}

// undriven returns a guess at a velocity, without what only a force could have added to the
// last that is known. A blow between two samples can look like one.
func (p *Player) undriven(known, guess geom.Vec3) geom.Vec3 {
	level := p.level(guess)
	if level.Len() > p.level(known).Len() {
		level = p.level(known)
	}
	return level.Add(p.down.Scale(max(guess.Dot(p.down), min(known.Dot(p.down), 0))))
}

package playback

import (
	"cmp"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/objects"
)

// Every state that an owner sends has its joints shut. Played apart, though, the parts
// of an assembly each hand over and guess in their own way, and the joints open. So
// only the first part is drawn by its own samples. Each of the others is drawn from the
// part that it hangs on, as the samples had the two at one moment.

// bond is how a part is drawn from another.
type bond struct {
	// to is what it hangs on, and top the first above it that is drawn by its own samples.
	to, top *objects.Object
	// held is the part's pin, with its rotation and its motion, in that one's frame; pin is
	// the same point in its own.
	held  geom.State
	pin   geom.Vec3
	slack geom.Quat // the error in that rotation as the samples changed hands, which fades
	line  *timeline // whose samples gave it
	tick  uint64    // when it was last used
}

const (
	// An axle that turns at over wheelSpin rad/s loses its error by turning at most wheelShare faster or slower.
	wheelSpin, wheelShare = 5, 0.1
	// freewheel is how long it is drawn turning on with no news.
	freewheel = 500 * time.Millisecond
)

// state returns the part's, given that of what it hangs on.
func (b *bond) state(on geom.State) geom.State {
	held := b.held
	held.Rotation = b.slack.Mul(held.Rotation)
	s := model.Compose(on, held)
	s.Rotation = s.Rotation.Unit()
	return model.Compose(s, geom.State{Pose: geom.Pose{Position: b.pin.Neg(), Rotation: geom.Identity()}})
}

// pinned is the inverse of state: it returns what held would be, given the part's state.
func (b *bond) pinned(part, on geom.State) geom.State {
	return model.Relative(on, model.Compose(part, geom.State{Pose: geom.Pose{Position: b.pin, Rotation: geom.Identity()}}))
}

// hold sets held from a timeline's samples. If the last were another's, the difference becomes slack.
func (b *bond) hold(held geom.State, line *timeline) {
	if b.line != line {
		b.line, b.slack = line, b.slack.Mul(b.held.Rotation).Mul(held.Rotation.Inverse())
	}
	b.held = held
}

// fade keeps a share of the slack, and more about an axle, which is in the part's frame.
func (b *bond) fade(keep float32, axle geom.Vec3, dt float32) {
	var turn geom.Vec3
	axle = b.held.Rotation.Rotate(axle)
	if spin := b.held.Spin.Dot(axle); max(spin, -spin) > wheelSpin {
		along := geom.V(b.slack.X, b.slack.Y, b.slack.Z).Dot(axle)
		twist := geom.Quat{X: axle.X * along, Y: axle.Y * along, Z: axle.Z * along, W: b.slack.W}.Unit()
		turn, b.slack = twist.Vector(), b.slack.Mul(twist.Inverse())
		if size := turn.Len(); size > 0 {
			turn = turn.Scale(max(keep, 1-wheelShare*max(spin, -spin)*dt/size))
		}
	}
	if b.slack = geom.Identity().Slerp(b.slack, keep); turn != (geom.Vec3{}) {
		b.slack = b.slack.Mul(geom.Turn(turn))
	}
}

// rank orders the parts that could come first: what others are drawn from cannot be drawn from them.
func (p *Player) rank(o *objects.Object) int {
	switch {
	case o.Extras().Attached:
		return 1
	case o.Ours() || o.Proxy != nil:
		return 0
	case o.Record.Held || o.Record.Relative():
		return 1
	case slices.ContainsFunc(p.table.Joints.On(o), func(j *objects.Object) bool { return j.Def.Ends[1] == model.ObjectID{} }):
		return 2
	}
	return 3
}

// precedes orders the parts by rank, and then by size: a wheel's least error in turning would
// swing the whole car round.
func (p *Player) precedes(a, b *objects.Object) int {
	return cmp.Or(p.rank(a)-p.rank(b), cmp.Compare(b.Def.Reach, a.Def.Reach), a.Record.ID.Compare(b.Record.ID))
}

// firstOf returns what an assembly is drawn from: one of its parts, or a hook that it hangs on.
func (p *Player) firstOf(o *objects.Object) *objects.Object {
	parts := p.table.Joints.Assembly(o)
	first := slices.MinFunc(parts, p.precedes)
	for _, part := range parts {
		for hook := range p.table.Joints.Neighbours(part) {
			if hook.Fixed() && (hook.Record.Relative() || p.Following(hook)) && p.precedes(hook, first) < 0 &&
				!slices.ContainsFunc(parts, func(carrier *objects.Object) bool { return p.Rides(hook, carrier) }) {
				first = hook
			}
		}
	}
	return first
}

// drawGroups runs once the parts have been shown apart.
func (p *Player) drawGroups() {
	joints := p.table.Joints
	for _, f := range p.following {
		if f.object == nil || f.bond.tick == p.local.Tick {
			continue
		}
		if len(joints.On(f.object)) == 0 || f.object.Fixed() {
			p.unbind(f)
			continue
		}
		first := p.firstOf(f.object)
		for i, part := range joints.Assembly(first) {
			if g := p.follows.Get(part); g != nil && g.bond.tick != p.local.Tick {
				p.bind(g, joints.Links()[i], p.follows.Get(first))
			}
		}
	}
}

// unbind has a part drawn by its own samples again, from where it is.
func (p *Player) unbind(f *follow) {
	if f.bond.to == nil {
		return
	}
	o, onward := f.object, model.Coast(f.before, float32(p.local.Period.Seconds()))
	// This tick has already shown it by them, which may be far off.
	if f.bond.to, f.rebase = nil, !o.Jumped; f.rebase && !o.Record.Relative() && onward.Position.Distance(f.drawn.Position) > jumpMetres {
		f.drawn, o.Shown = onward, onward
	}
}

// bind draws a part from the one that a link comes from, at the time of the first.
func (p *Player) bind(f *follow, link objects.Link, first *follow) {
	o, b := f.object, &f.bond
	fresh := b.to != link.From || b.tick+1 != p.local.Tick
	if b.tick = p.local.Tick; link.From == nil || p.rank(link.From) == 0 || p.rank(o) <= 1 || o.Jumped {
		p.unbind(f)
		return
	}
	// What rides on a carrier, or is another player's to move, has no samples in common with the part.
	ours, theirs, late, together := p.sampleTogether(f, link.From, first)
	apart := !together && (link.From.Fixed() || link.From.Record.Relative())
	if apart && link.Joint.Def.Slides {
		p.unbind(f)
		return
	}
	pins, axle, dt := link.Joint.Def.Pins, link.Joint.Def.Axle[1], float32(p.local.Period.Seconds())
	if link.Joint.Def.Ends[0] == o.Record.ID {
		pins[0], pins[1], axle = pins[1], pins[0], link.Joint.Def.Axle[0]
	}
	if fresh {
		on := link.From.Shown
		if from := p.follows.Get(link.From); from != nil && !apart {
			on = from.before
		}
		was := f.before
		on.Rotation, was.Rotation = on.Rotation.Unit(), was.Rotation.Unit()
		held := geom.State{Pose: geom.Pose{Position: pins[0], Rotation: on.Rotation.Inverse().Mul(was.Rotation)}, Spin: model.Relative(on, was).Spin}
		*b = bond{to: link.From, held: held, pin: pins[1], slack: geom.Identity(), tick: b.tick}
	}
	b.held = turned(b.held, axle, dt)
	switch {
	case together:
		b.hold(turned(b.pinned(ours, theirs), axle, float32(min(max(late, -freewheel), freewheel).Seconds())), f.line)
	case apart: // it turns by its own samples, about the joint
		held := b.pinned(f.drawn, link.From.Shown)
		held.Position, held.Velocity = pins[0], geom.Vec3{}
		b.hold(held, f.line)
	}
	b.fade(p.keep(), axle, dt)
	if f.Done() && !p.Following(link.From) {
		b.to = nil // all is at rest, and exact
		return
	}
	if b.top = link.From; p.Following(link.From) && p.follows.Get(link.From).bond.to != nil {
		b.top = p.follows.Get(link.From).bond.top
	}
	o.Shown = b.state(link.From.Shown)
	f.drawn = o.Shown
}

// turned returns a state after turning on for a time about an axle of its own, if it has one.
func turned(s geom.State, axle geom.Vec3, seconds float32) geom.State {
	if axle != (geom.Vec3{}) {
		s.Rotation = s.Rotation.Mul(geom.Turn(axle.Scale(s.Spin.Dot(s.Rotation.Rotate(axle)) * seconds))).Unit()
	}
	return s
}

// sampleTogether returns the states of a part and of what it hangs on at one moment of one
// owner's motion, if there is one, and by how much that is earlier than what is drawn.
func (p *Player) sampleTogether(f *follow, on *objects.Object, first *follow) (ours, theirs geom.State, late time.Duration, ok bool) {
	g, drawn := p.follows.Get(on), f.Time()
	if f.line == nil || on.Record.Relative() || on.Record.Owner() != f.object.Record.Owner() || g != nil && g.line != f.line {
		return ours, theirs, 0, false
	}
	if first != nil && first.line == f.line {
		drawn = first.Time()
	}
	at := drawn
	if theirs = on.Shown; g != nil {
		at = within(at, f, g)
		theirs, _ = g.Track().At(at)
	}
	ours, _ = f.Track().At(at)
	return ours, theirs, drawn - at, true
}

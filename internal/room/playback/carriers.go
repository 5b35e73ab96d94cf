package playback

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/objects"
)

// MaxDepth is how many carriers an object may ride on, one on another.
const MaxDepth = 8

// rides is what a Player knows of the objects whose records name a carrier. Such a
// record's state is in the carrier's frame, and so does not go stale as that moves:
//
//	where it is drawn = the carrier, as this peer draws it  ∘  the state, as it is played
type rides struct {
	loads *objects.List
	// frames has each load's carrier as it last was, for when that has gone or has yet to come.
	frames *objects.Column[geom.Pose]
	placed *objects.Column[geom.State] // where Carry last told the engine that it is
}

// Carrier returns what an object rides on, or nil if that is nothing, is missing, or
// rides on the object in turn. A ring is broken at its lowest id.
func (p *Player) Carrier(o *objects.Object) *objects.Object {
	if !o.Record.Relative() {
		return nil
	}
	first := p.table.Visible(o.Extras().Carrier)
	lowest := o
	for c, depth := first, 0; c != nil && c.Record.Relative(); c, depth = p.table.Visible(c.Extras().Carrier), depth+1 {
		switch {
		case c == o && lowest == o, depth == MaxDepth && !p.inRing(c):
			return nil
		case c == o, depth == MaxDepth:
			return first
		case c.Record.ID.Compare(lowest.Record.ID) < 0:
			lowest = c
		}
	}
	return first
}

// inRing reports whether an object's carriers lead back to it, within MaxDepth.
func (p *Player) inRing(o *objects.Object) bool {
	c := o
	for range MaxDepth {
		if c = p.table.Visible(c.Extras().Carrier); c == nil || c == o {
			return c == o
		}
	}
	return false
}

// frame returns a load's carrier in the state that at gives for it.
func (p *Player) frame(o *objects.Object, at func(*objects.Object) geom.State) geom.State {
	if c := p.Carrier(o); c != nil {
		s := at(c)
		*p.frames.Of(o) = s.Pose
		return s
	}
	last := p.frames.Get(o)
	return geom.State{Pose: geom.Pose{Position: last.Position, Rotation: last.Rotation.Unit()}}
}

// inWorld returns a state of an object's record as a state in the world.
func (p *Player) inWorld(o *objects.Object, s geom.State, at func(*objects.Object) geom.State) geom.State {
	if o.Record.Relative() {
		return model.Compose(p.frame(o, at), s)
	}
	return s
}

// InFrame returns where an object is now as a state for its record.
func (p *Player) InFrame(o *objects.Object) geom.State {
	switch {
	case !o.Record.Relative():
		return o.Shown
	case o.Ours() && p.borne(o):
		return p.seat(o)
	}
	return model.Relative(p.frame(o, p.Drawn), o.Shown)
}

// Rides reports whether an object is on a carrier, or on something that is.
func (p *Player) Rides(o, carrier *objects.Object) bool {
	for c := p.Carrier(o); c != nil; c = p.Carrier(c) {
		if c == carrier {
			return true
		}
	}
	return false
}

// Depth returns how many carriers an object rides on.
func (p *Player) Depth(o *objects.Object) (n int) {
	for c := p.Carrier(o); c != nil; c = p.Carrier(c) {
		n++
	}
	return n
}

// Seat says where in the world a load is, for as long as its carrier has yet to come or is ignored.
func (p *Player) Seat(o *objects.Object, at geom.State) {
	o.Shown, *p.frames.Of(o) = at, at.Mul(p.table.Space.Restore(o.Record.State).Inverse())
}

// Recorded returns where an object's record puts it now.
func (p *Player) Recorded(o *objects.Object) geom.State {
	return p.inWorld(o, p.table.Space.Restore(o.Record.State), p.Drawn)
}

// Drawn returns an object as it is drawn at this tick, so far.
func (p *Player) Drawn(o *objects.Object) geom.State {
	if ShowsProxy(o) {
		return *o.Proxy
	}
	return o.Shown
}

// ShowsProxy reports whether what the engine makes of an object is drawn. A passenger
// is drawn by its record, which is exact.
func ShowsProxy(o *objects.Object) bool {
	return o.Proxy != nil && (o.Record.Held || !o.Record.Relative())
}

// borne reports whether a load goes where its carrier takes it, and not where we put it.
func (p *Player) borne(o *objects.Object) bool {
	return o.Record.Relative() && (!o.Ours() || o.Record.Resting || o.Asleep && o.Extras().Attached)
}

// seat returns a borne load's state in its carrier's frame.
func (p *Player) seat(o *objects.Object) geom.State {
	if f := p.follows.Get(o); f != nil {
		return f.drawn
	}
	s := p.table.Space.Restore(o.Record.State)
	if o.Ours() {
		return geom.State{Pose: s.Pose}
	}
	return s
}

// Board notes an object whose record may name a carrier.
func (p *Player) Board(o *objects.Object) {
	if o.Record.Relative() && o.Life >= objects.Present {
		p.loads.Add(o)
	}
}

// Loads returns the objects that ride on others, and perhaps some that no longer do.
func (p *Player) Loads() []*objects.Object { return p.loads.Objects }

// Carry shows each load where its carrier will be at the end of this tick. Call it
// whenever a carrier may have moved.
func (p *Player) Carry() {
	p.loads.Sweep(func(o *objects.Object) bool {
		if o.Life >= objects.Visible && p.borne(o) {
			if o.Shown = p.inWorld(o, p.seat(o), p.ahead); o.Shown != p.placed.Get(o) && o.Proxy == nil {
				*p.placed.Of(o) = o.Shown
				p.table.Engine.Mark(o)
			}
		}
		return o.Life >= objects.Present && o.Record.Relative()
	})
}

// ahead returns where an object will be at the end of this tick.
func (p *Player) ahead(o *objects.Object) geom.State {
	simulated := o.Ours() && o.Dynamic() && !o.Asleep && !p.borne(o) || ShowsProxy(o)
	switch {
	case simulated && !p.local.Committed && o.Simulated != p.local.Tick:
		return model.Coast(p.Drawn(o), float32(p.local.Period.Seconds()))
	case simulated || !p.borne(o):
		return p.Drawn(o)
	}
	return p.inWorld(o, p.seat(o), p.ahead)
}

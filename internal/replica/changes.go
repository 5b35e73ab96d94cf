package replica

import (
	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
)

// Action says what an engine must do with a body. Package peer documents them.
type Action uint8

// The actions.
const (
	Add Action = iota + 1
	Remove
	Simulate
	Rest
	Follow
	Place
)

// Change is one instruction to the engine.
type Change struct {
	Object     authority.ObjectID
	Action     Action
	Ours, Held bool
	State      geom.State
}

func (r *Replica) markChanged(o *object) {
	if !o.isChanged {
		o.isChanged = true
		r.changed = append(r.changed, o)
	}
}

// Changes yields what the engine must do to match the room. It goes by how each
// object stands now, so any number of changes to one costs one instruction.
func (r *Replica) Changes(yield func(Change)) {
	r.show()
	for _, o := range r.changed {
		c := Change{Object: o.rec.ID, Ours: o.mine, Held: o.rec.Held, State: o.shown}
		if o.visible != o.inEngine {
			o.inEngine, c.Action = o.visible, Remove
			if o.visible {
				c.Action = Add
			}
			yield(c)
		}
		if o.visible {
			c.Action = o.action()
			yield(c)
		}
		o.isChanged, o.jumped = false, false
	}
	clear(r.changed)
	r.changed = r.changed[:0]
}

func (o *object) action() Action {
	switch {
	case o.mine && !o.is(Driven) && o.asleep:
		return Rest
	case o.mine && !o.is(Driven):
		return Simulate
	case o.jumped:
		return Place
	}
	return Follow
}

package peer

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/objects"
)

// View is an object as it should be drawn.
type View struct {
	Object ObjectID
	// Owner simulates it. It is zero for a scene object's first moments.
	Owner ID
	// Held says that it is in its owner's hand, and Resting that it is drawn
	// exactly where it has stopped, which is the same on every peer.
	Held, Resting bool
	// Kept says that its owner has locked it with [Room.Keep]. It is then not Held.
	Kept bool
	geom.State
	// Time is the room time that State shows: the present for what we own, and a
	// little earlier for the rest, and for a throw that is bound for another's hand.
	Time time.Duration
}

// Draw appends every object, as it is at a time within a tick or two of the last
// tick. It appends none before the first Ready. In a World, a fast object is kept
// out of a wall that it would reach between two ticks.
func (r *Room) Draw(displayTime time.Time, dst []View) []View { return r.calls.Draw(displayTime, dst) }

func (c *core) Draw(displayTime time.Time, dst []View) []View {
	c.Viewer.Draw(c.clock.peek(displayTime), func(v model.View) { dst = append(dst, View(v)) })
	return dst
}

// View is Draw for one object. It reports whether the object exists.
func (r *Room) View(o ObjectID, displayTime time.Time) (View, bool) {
	return r.calls.View(o, displayTime)
}

func (c *core) View(o ObjectID, displayTime time.Time) (View, bool) {
	v, ok := c.Viewer.View(o, c.clock.peek(displayTime))
	return View(v), ok
}

// Inspect returns the newest that is known of an object, with no smoothing and no
// Time: for a game's rules. It reports whether the object exists.
func (r *Room) Inspect(o ObjectID) (View, bool) {
	object := r.core.Table.Get(o)
	if object == nil || object.Life < objects.Visible {
		return View{}, false
	}
	rec := &object.Record
	return View{Object: o, Owner: rec.Owner(), Held: object.Gripped(), Kept: object.Kept(), Resting: rec.Resting, State: r.core.Player.Latest(object)}, true
}

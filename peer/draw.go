package peer

import (
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
)

// View is an object as it should be drawn.
type View struct {
	Object Object
	// Owner simulates it. It is zero for a scene object's first moments.
	Owner ID
	// Held says that it is in its owner's hand, and Resting that it is drawn
	// exactly where it has stopped, which is the same on every peer.
	Held, Resting bool
	geom.State
	// Time is the room time that State shows: the present for what we own, and a
	// little earlier for the rest.
	Time time.Duration
}

// Draw appends every object, as it is at a time within a tick or two of the last
// tick. It appends none before the first Ready.
func (s *Session) Draw(displayTime time.Time, dst []View) []View {
	s.replica.Draw(s.local(displayTime), func(v replica.View) { dst = append(dst, View(v)) })
	return dst
}

// View is Draw for one object. It reports whether the object exists.
func (s *Session) View(o Object, displayTime time.Time) (View, bool) {
	v, ok := s.replica.View(o, s.local(displayTime))
	return View(v), ok
}

// Inspection is the newest that is known of an object, with no smoothing.
type Inspection struct {
	Record authority.Record
	State  geom.State
	Policy Policy
}

// Inspect is for game rules, tests and tools. It reports whether the object exists.
func (s *Session) Inspect(o Object) (Inspection, bool) {
	rec, state, policy, ok := s.replica.Inspect(o)
	return Inspection{rec, state, Policy(policy)}, ok
}

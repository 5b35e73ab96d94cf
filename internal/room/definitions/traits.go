package definitions

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
)

// Traits are what the rules need to know of a definition, beyond its policy.
type Traits struct {
	// Ends are the objects that a joint joins. The second is zero for the world.
	Ends [2]model.ObjectID
	// Pins are where it joins them, each in its own frame.
	Pins [2]geom.Vec3
	// Axle is the axis, in each end's frame, about which it turns without limit, or is zero.
	Axle [2]geom.Vec3
	// Slides says that its pins may be far apart, as a slider's or a rope's are.
	Slides bool
	// Motor is nil unless it is a valid joint.
	Motor Motor
	// Reach is the radius round its origin that holds its body, or zero if it has none.
	Reach float32
	// Locks are those of a dynamic body, and OffCenter says that its centre of mass has been moved.
	Locks     Locks
	OffCenter bool
	// Floats says that gravity does not pull it down.
	Floats bool
	// Mass is nil unless it has a dynamic body. It is worked out at the first call.
	Mass func() *Mass
	// Novelty, unless it is nil, names something in the data that protocol 1 lacks, or returns "".
	Novelty func() string
}

// Motor knows the controls of a joint.
type Motor interface {
	// Defined returns the one that it starts with.
	Defined() model.Control
	// Check returns an error unless the joint can take one.
	Check(model.Control) error
}

// Novelty names something in a definition that protocol 1 lacks, or returns "".
func (d *Definition) Novelty() string {
	switch {
	case d.Policy&model.Cooperative != 0:
		return "a Cooperative object"
	case d.Traits.Novelty == nil:
		return ""
	}
	return d.Traits.Novelty()
}

// Admit returns an error if a room is known to speak a protocol that lacks something in a definition.
func (d *Definition) Admit(room *model.Presence) error {
	if room.Lacks(model.Mechanisms, "") == nil || d.Novelty() == "" {
		return nil
	}
	return room.Lacks(model.Mechanisms, d.Novelty())
}

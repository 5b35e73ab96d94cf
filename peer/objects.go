package peer

import (
	"fmt"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
)

// MaxObjects is the most objects in a room.
const MaxObjects = replica.MaxObjects

// Declare enters a scene object: one that every peer makes with the same call.
// It may be called before Ready. The object starts at rest, wherever the room
// has since put it, and if the room has despawned it, it never appears.
func (s *Session) Declare(name string, def Def) (Object, error) {
	id := authority.Named(name)
	data, err := encodeSpec(def)
	switch {
	case err != nil:
	case name == "":
		err = fmt.Errorf("%w: a scene object needs a name", ErrInvalid)
	case def.Policy&Personal != 0, def.Body.Velocity != geom.Vec3{}, def.Body.Spin != geom.Vec3{}:
		err = fmt.Errorf("%w: a scene object is not Personal and has no velocity; use Spawn", ErrInvalid)
	default:
		err = s.replica.Declare(id, def.policy(), data, def.Body.Pose)
	}
	if err != nil {
		return Object{}, fmt.Errorf("declaring %q: %w", name, err)
	}
	return id, nil
}

// Spawn makes an object, which we own at first. It outlives us unless it is Personal.
func (s *Session) Spawn(def Def) (Object, error) { return s.spawn(def, 0) }

func (s *Session) spawn(def Def, flags replica.Policy) (Object, error) {
	data, err := encodeSpec(def)
	if err != nil {
		return Object{}, err
	}
	return s.replica.Spawn(def.policy()|flags, data, def.start(), def.Body.Asleep)
}

// Despawn removes an object from the room for good, unless another player holds it.
func (s *Session) Despawn(o Object) error { return s.replica.Despawn(o) }

// Describe returns an object's definition, without how it started.
func (s *Session) Describe(o Object) (Def, error) {
	policy, data, err := s.replica.Spec(o)
	if err != nil {
		return Def{}, err
	}
	return decodeSpec(policy, data)
}

// Push takes an object, unless another player holds it, and adds to its
// velocity and spin. Pushes under 250 ms apart count as one, and of two players
// who keep pushing, the later to begin keeps the object: the other gets
// [ErrNotOwner].
func (s *Session) Push(o Object, velocity, spin geom.Vec3) error {
	return s.replica.Push(o, velocity, spin)
}

// Teleport takes an object, unless another player holds it, and puts it at a
// pose with no velocity. Nobody draws the journey.
func (s *Session) Teleport(o Object, pose geom.Pose) error { return s.replica.Teleport(o, pose) }

// Grab takes an object in hand, at once, and locks it against other players. If
// another grabbed it earlier without our having heard, a [Dropped] event follows.
// It is for a game's own engine: in a World, use a [Hand].
func (s *Session) Grab(o Object) error { return s.replica.Grab(o, 0) }

// Release lets go of an object, which leaves at this velocity and spin and stays ours.
func (s *Session) Release(o Object, velocity, spin geom.Vec3) error {
	return s.replica.Release(o, velocity, spin)
}

// Holds reports whether an object is in our hand.
func (s *Session) Holds(o Object) bool { return s.replica.Holds(o) }

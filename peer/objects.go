package peer

import (
	"fmt"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/ownership"
)

// MaxObjects is the most objects in a room.
const MaxObjects = model.MaxObjects

// Declare enters a scene object: one that every peer makes with the same call.
// It may be called before Ready. The object starts at rest, wherever the room
// has since put it, and if the room has despawned it, it never appears.
//
// A definition that a room of protocol 1 cannot have is [ErrIncompatible]. If the protocol is
// not yet known, that comes as a [Problem], and the object is left out.
//
// A declaration lasts as long as the scene. In a game that changes scene, declare
// on each [SceneChanged] event, which a late joiner gets too.
func (r *Room) Declare(name string, def Def) (ObjectID, error) { return r.use().Declare(name, def) }

func (c *core) Declare(name string, def Def) (ObjectID, error) {
	spec, err := encodeSpec(def, 0)
	switch {
	case err != nil:
	case name == "":
		err = fmt.Errorf("%w: a scene object needs a name", ErrInvalid)
	case def.Policy&Personal != 0, def.Body.Velocity != geom.Vec3{}, def.Body.Spin != geom.Vec3{}:
		err = fmt.Errorf("%w: a scene object is not Personal and has no velocity; use Spawn", ErrInvalid)
	default:
		err = c.Spawner.Declare(name, spec, def.Body.Pose)
	}
	if err != nil {
		return ObjectID{}, fmt.Errorf("declaring %q: %w", name, err)
	}
	return authority.Named(name), nil
}

// Spawn makes an object, which we own at first. It outlives us unless it is Personal.
func (r *Room) Spawn(def Def) (ObjectID, error) { return r.use().Spawn(def) }

func (c *core) Spawn(def Def) (ObjectID, error) { return c.spawn(def, 0) }

func (c *core) spawn(def Def, flags model.Policy) (ObjectID, error) {
	seed, err := def.seed(flags)
	if err != nil {
		return ObjectID{}, err
	}
	return c.Spawner.Spawn(seed)
}

// Replace despawns an object and spawns others in its place, such as a vase's shards,
// and returns their ids. If several players replace one object before they hear of each
// other, the earliest's objects stay, and the others' are despawned. In a version 1
// room it is [ErrIncompatible].
func (r *Room) Replace(o ObjectID, with []Def) ([]ObjectID, error) { return r.use().Replace(o, with) }

func (c *core) Replace(o ObjectID, with []Def) (_ []ObjectID, err error) {
	seeds := make([]ownership.Seed, len(with))
	for i := range with {
		if seeds[i], err = with[i].seed(0); err != nil {
			return nil, fmt.Errorf("definition %d: %w", i, err)
		}
	}
	return c.Replacements.Replace(o, seeds, nil)
}

// Redefine takes an object, unless another player holds it, and changes its shape, size,
// mass, kind or anything else in its Def. It keeps its id, state, joints and properties,
// and every peer gets a [Redefined] event. It stays Personal or Pinned, or not, and a
// joint keeps its ends, and has the new definition's [Room.Control]. Of two changes that
// cross, one stands. In a version 1 room it is [ErrIncompatible].
func (r *Room) Redefine(o ObjectID, def Def) error { return r.use().Redefine(o, def) }

func (c *core) Redefine(o ObjectID, def Def) error {
	spec, err := encodeSpec(def, 0)
	if err != nil {
		return err
	}
	return c.Revisions.Redefine(o, spec)
}

// Despawn removes an object from the room for good, unless another player holds
// it. Its joints go too, though it is no error to despawn each of them next. In a
// World, what was leaning on it falls at once.
func (r *Room) Despawn(o ObjectID) error { return r.use().Despawn(o) }

func (c *core) Despawn(o ObjectID) error { return c.Spawner.Despawn(o) }

// Describe returns an object's definition, without how it started.
func (r *Room) Describe(o ObjectID) (Def, error) {
	// Unlike other calls, it also knows what was declared before Ready.
	if object := r.core.Table.Get(o); object != nil && object.Life >= objects.Present {
		return decodeSpec(object.Def.Spec)
	}
	_, err := r.core.Table.Find(o)
	return Def{}, err
}

// Teleport takes an object, unless another player holds it, and puts it at a
// pose with no velocity. Nobody draws the journey.
//
// In a World, what was leaning on it falls at once. A hand that holds the object
// keeps it, at the new offset. To take it along with a player, see [Room.TeleportAvatar].
func (r *Room) Teleport(o ObjectID, pose geom.Pose) error { return r.use().Teleport(o, pose) }

func (c *core) Teleport(o ObjectID, pose geom.Pose) error { return c.Actions.Teleport(o, pose) }

// Holds reports whether an object is in our hand.
func (r *Room) Holds(o ObjectID) bool {
	object := r.core.Table.Get(o)
	return object != nil && object.Holding()
}

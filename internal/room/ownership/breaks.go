package ownership

import (
	"cmp"
	"fmt"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

// Break despawns a joint that has borne too much in our engine, if that is the one to judge.
func (s *Spawner) Break(id model.ObjectID) error {
	o, err := s.table.Find(id)
	switch err = cmp.Or(s.local.MayUse(model.Mechanisms, "Break"), err); {
	case err != nil:
		return err
	case o.Def.Motor == nil:
		return errNoJoint(o)
	case o.Is(model.Pinned) && !o.Ours() || !s.judges(o):
		return fmt.Errorf("%w: only the owner of all that %v joins can break it", model.ErrNotOwner, o)
	}
	if s.table.Tombstones.Break(tombstone.Of(id)) {
		s.outbox.Post(proto.Broken(tombstone.Of(id)))
	}
	s.despawn(o)
	return nil
}

// judges reports whether our engine has a joint's true load. That takes an end, and every part
// that could be ours: one that is still another's pulls with infinite force, or by a guess.
func (s *Spawner) judges(joint *objects.Object) bool {
	for _, id := range joint.Def.Ends {
		if end := s.table.Visible(id); end != nil && end.Ours() && end.Dynamic() {
			return !s.table.Joints.Any(end, func(part *objects.Object) bool { return !part.Ours() && part.Claimable() })
		}
	}
	return false
}

func errNoJoint(o *objects.Object) error {
	return fmt.Errorf("%w: %v is no joint", model.ErrInvalid, o)
}

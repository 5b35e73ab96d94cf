package ownership

import (
	"cmp"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/objects"
)

// Revisions changes what objects are. A claim that was made in ignorance of a change can
// outrank it, and then whoever made the change makes it again.
type Revisions struct {
	*Spawner
	controls *Controls
	adopter  *Adopter
	wanted   *objects.Column[revision] // our newest change to each, which uses its definition
	undone   *objects.List
	// lacking are those whose records name a definition that has not come, since a time.
	lacking *objects.List
	since   *objects.Column[time.Duration]
	had     *objects.Column[uint64] // the revision of the definition that each has
}

// lostAfter is how long an owner waits for a definition whose maker may have gone. An heir counts
// the time before it adopted, but waits heirsWait more in case the owner is only late.
const lostAfter, heirsWait = 3 * time.Second, time.Second

type revision struct {
	number uint64
	def    *definitions.Definition
}

// Revised reports whether a record's definition is not the one that its object began with.
func Revised(rec *wire.Record) bool {
	var e proto.Extras
	return e.Parse(rec.Extra) == nil && e.Revision > 0
}

// NewRevisions returns the rule for redefining.
func NewRevisions(s *Spawner, c *Controls, a *Adopter) *Revisions {
	t := s.table
	r := &Revisions{s, c, a, objects.NewColumn[revision](t), objects.NewList(t), objects.NewList(t), objects.NewColumn[time.Duration](t), objects.NewColumn[uint64](t)}
	s.table.Notify(r)
	return r
}

// Redefine takes an object, and gives it another spec.
func (r *Revisions) Redefine(id model.ObjectID, spec []byte) error {
	o, err := r.reachFree(id)
	if err = cmp.Or(r.local.MayUse(model.Together, "Redefine"), err); err != nil {
		return err
	}
	def, err := r.defs.Add(spec)
	if err != nil {
		return err
	}
	defer r.defs.Release(def)
	if (def.Policy^o.Def.Policy)&(model.Personal|model.Pinned|model.Unseen) != 0 || def.Ends != o.Def.Ends {
		return fmt.Errorf("%w: %v stays Personal or Pinned, or not, and a joint keeps its ends; use Replace", model.ErrInvalid, o)
	}
	r.change(o, def)
	return nil
}

func (r *Revisions) change(o *objects.Object, def *definitions.Definition) {
	def.Use()
	want := revision{max(o.Extras().Revision, r.wanted.Get(o).number) + 1, def}
	r.forget(o)
	*r.wanted.Of(o) = want
	r.revise(o, want)
}

func (r *Revisions) revise(o *objects.Object, want revision) {
	if !o.InHand {
		r.seize(o)
	}
	o.Record.Spec = want.def.Hash
	o.SetExtras(func(e *proto.Extras) { e.Revision = want.number })
	r.controls.reset(o)
	r.table.Describe(o)
	state := o.Shown
	if o.Def.Mass == nil {
		if state = (geom.State{Pose: state.Pose}); o.Holding() {
			r.table.OpenHand(o, r.local.Self)
			r.release(o, geom.Vec3{}, geom.Vec3{})
		}
	}
	r.table.Settle(o)
	if !o.Extras().Attached {
		r.set(o, state)
	}
}

func (r *Revisions) forget(o *objects.Object) {
	if def := r.wanted.Get(o).def; def != nil {
		r.defs.Disuse(def)
		*r.wanted.Of(o) = revision{}
	}
}

// Settled notes a change of ours that has been undone. One that was overtaken may be yet.
func (r *Revisions) Settled(o *objects.Object, was objects.Life) {
	switch gained := o.Ours() && was != objects.Ours; {
	case !lacks(o):
	case r.lacking.Add(o), gained && o.Record.Adoption.Gen == 0:
		*r.since.Of(o) = r.local.Now
	case gained:
		*r.since.Of(o) = max(r.since.Get(o), r.local.Now-lostAfter+heirsWait)
	}
	if o.Def != nil && o.Def.Hash == o.Record.Spec && o.Extras().Revision != r.had.Get(o) {
		*r.had.Of(o) = o.Extras().Revision
	}
	switch want := r.wanted.Get(o); {
	case want.def == nil:
	case o.Life == objects.Gone:
		r.forget(o)
	case o.Extras().Revision < want.number:
		r.undone.Add(o)
	}
}

func lacks(o *objects.Object) bool {
	return o.Life >= objects.Visible && o.Def.Hash != o.Record.Spec && o.Extras().Revision > 0
}

// Tick makes our undone changes again, once no other hand has the object. It takes what we
// own back to the definition that we have, if a change to it was lost on the way. That undoes
// the change as any lower revision does, so a maker who comes back makes it again.
func (r *Revisions) Tick() {
	r.lacking.Sweep(func(o *objects.Object) bool {
		switch {
		case !lacks(o) || r.local.Now-r.since.Get(o) <= lostAfter:
		case o.Ours():
			r.revise(o, revision{r.had.Get(o), o.Def})
		case orphaned(o):
			r.adopter.Inherit([]model.ObjectID{o.Record.ID}) // its heir may have no definition of it at all
		}
		return lacks(o)
	})
	r.undone.Sweep(func(o *objects.Object) bool {
		if o.Life == objects.Gone || o.Extras().Revision >= r.wanted.Get(o).number {
			return false
		}
		if _, err := r.reachFree(o.Record.ID); err != nil {
			return true
		}
		r.revise(o, r.wanted.Get(o))
		return false
	})
}

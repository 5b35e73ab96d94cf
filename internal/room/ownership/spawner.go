package ownership

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/tombstone"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/policy"
)

// Spawner makes objects and removes them.
type Spawner struct {
	*Claims
	defs  *definitions.Store
	rules *policy.Rules
	// alongside has the latest joints that went with a body that we despawned. In the first
	// release they stayed, so its games despawn them next, and count on that to succeed.
	alongside []model.ObjectID
}

// maxAlongside is above the joints of a level that is cleared at once.
const maxAlongside = 4096

// NewSpawner returns a spawner.
func NewSpawner(c *Claims, defs *definitions.Store, rules *policy.Rules) *Spawner {
	return &Spawner{Claims: c, defs: defs, rules: rules}
}

// Declare enters a scene object at the zero version, unless the room knows it.
func (s *Spawner) Declare(name string, spec []byte, pose geom.Pose) error {
	if s.local.Closed {
		return model.ErrClosed
	}
	id, space := authority.Named(name), s.table.Space
	state, err := space.Sound(geom.State{Pose: pose})
	if err = cmp.Or(err, s.admit(spec)); err != nil || s.table.Tombstones.Contains(id) {
		return err
	}
	rec := wire.Record{ID: id, Record: authority.Record{Resting: true}, Spec: digest.OfBytes(spec), State: space.Rest(state.Pose)}
	o := s.table.Get(id)
	differs := o != nil && !Revised(&o.Record) && (o.Record.Spec != rec.Spec || o.Record.Claim == authority.Claim{} && o.Record.State != rec.State)
	if differs && (!o.Restored || o.Life >= objects.Visible || o.Name != "") {
		return fmt.Errorf("%w: the room has another definition of it, from another build or from a save", model.ErrConflict)
	}
	if o == nil || o.Def == nil {
		if err := s.table.Admit(1, true); err != nil {
			return err
		}
	}
	def, err := s.defs.Add(spec)
	switch {
	case err != nil:
		return err
	case o == nil:
		o = s.table.Create(rec)
	case differs:
		o.Record = Redefined(o.Record, rec)
		o.Shown = space.Restore(o.Record.State)
	}
	o.Name = name
	s.table.Describe(o)
	s.table.Settle(o)
	s.defs.Release(def)
	return nil
}

// Redefined returns a saved scene object with the definition that the game now
// declares, so that a save outlives a change of mass or shape. It keeps its saved
// state, at a version of its own, unless nothing had ever touched it.
func Redefined(saved, declared wire.Record) wire.Record {
	if saved.Claim == (authority.Claim{}) {
		return declared
	}
	saved.Spec, saved.Record = declared.Spec, saved.Write(saved.Tick()+1)
	return saved
}

// Seed is what an object is spawned from.
type Seed struct {
	Spec   []byte
	State  geom.State
	Asleep bool
}

// Spawn makes an object of our own.
func (s *Spawner) Spawn(seed Seed) (id model.ObjectID, err error) {
	if err := cmp.Or(s.check(&seed), s.table.Admit(1, false)); err != nil {
		return id, err
	}
	def, err := s.defs.Add(seed.Spec)
	if err != nil {
		return id, err
	}
	return s.spawn(def, seed, "").Record.ID, nil
}

// check returns an error unless we may spawn from a seed, whose state it tidies.
func (s *Spawner) check(seed *Seed) (err error) {
	seed.State, err = s.table.Space.Sound(seed.State)
	return cmp.Or(s.local.MayWrite(), model.CheckSpeed(seed.State.Velocity, seed.State.Spin), err, s.rules.For(model.PolicyOf(seed.Spec)).MaySpawn(), s.admit(seed.Spec))
}

// admit returns an error if the room's protocol lacks something in a spec.
func (s *Spawner) admit(spec []byte) error {
	if s.local.Protocol.Allows(model.Mechanisms) {
		return nil // without reading it
	}
	return s.defs.Read(spec).Admit(&s.local.Presence)
}

func (s *Spawner) spawn(def *definitions.Definition, seed Seed, extra string) *objects.Object {
	l := s.local
	o := s.table.Create(wire.Record{
		ID: s.table.Tombstones.NewID(), Record: authority.Record{}.Touch(l.Self, l.At(), l.Writing()), Spec: def.Hash, Extra: extra,
		State: s.table.Space.Quantise(seed.State),
	})
	s.claim(o, o.Record.Record)
	o.Shown, o.Asleep = seed.State, seed.Asleep
	return o
}

// Despawn removes an object for good, with its joints.
func (s *Spawner) Despawn(id model.ObjectID) error {
	o, err := s.reachFree(id)
	if err == nil {
		s.despawn(o)
	} else if i := slices.Index(s.alongside, id); i >= 0 && errors.Is(err, model.ErrNotFound) {
		s.alongside, err = slices.Delete(s.alongside, i, i+1), nil
	}
	return err
}

func (s *Spawner) despawn(o *objects.Object) {
	id, joints := o.Record.ID, slices.Clone(s.table.Joints.On(o))
	if s.table.Tombstones.Add(tombstone.Of(id)); s.local.Protocol.Allows(model.Together) {
		s.outbox.Post(proto.Despawn{Object: id, Tick: s.local.Writing()})
	} else {
		s.outbox.Post(proto.Tombstones(tombstone.Of(id)))
	}
	for _, joint := range joints {
		// One that is not ours to remove waits for a body that never comes.
		if id := joint.Record.ID; s.Despawn(id) == nil {
			s.alongside = append(s.alongside[max(len(s.alongside)+1-maxAlongside, 0):], id)
		}
	}
}

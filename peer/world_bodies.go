package peer

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/physics"
)

// jolt is how far a body must jump before what leant on it needs waking. It is
// more than a body moves when it snaps to its resting pose.
const jolt = 0.003

// body is a shared object in the engine.
type body struct {
	object ObjectID
	id     physics.BodyID
	kind   physics.BodyKind // as defined; it is dynamic only while it is simulated here
	bounce float32
	floats bool // gravity does not move it
	policy Policy
	locks  definitions.Locks
	reach  float32
	center *geom.Vec3 // of mass, in its own frame, once it has been asked for
	// character is set if it could be a player's: it is Personal, or a capsule that the game moves.
	character                  bool
	ours, held, proxy, carried bool // as the last change had it
	listed                     bool // among the riders
	paced                      bool // it is where its walker left it, but for rounding
	// The steps at which it was last asked what it stands on, last bore a dynamic rider,
	// and last was swung by another player.
	asked, bore, swung int64
	calm               geom.Pose // where it last disturbed its neighbours
	guess              geom.Pose // where its last sweep ended, at the step guessed
	guessed            int64
	shock              shock
	joints             []*joint
	reported           calls // the game's edits
}

func (w *world) shared(id physics.BodyID) *body {
	if i := id.Index(); id != 0 && i < len(w.byIndex) && w.byIndex[i] != nil && w.byIndex[i].id == id {
		return w.byIndex[i]
	}
	return nil
}

// sync makes the engine match the room.
func (w *world) sync() {
	w.editor.begin()
	defer w.editor.end()
	w.changes = w.Changes(w.changes[:0])
	added := false
	for i := 0; i < len(w.changes); i++ {
		c := &w.changes[i]
		switch b := w.bodies[c.Object]; {
		case c.Action == Add:
			w.report(c.Object, w.add(c))
			added = true
		case c.Action == Remove && b != nil && i+1 < len(w.changes) && w.changes[i+1].Object == c.Object && w.redefine(b):
			i++ // past its Add
		case c.Action == Remove:
			w.remove(c.Object)
		case c.Controlled:
			w.control(c.Object)
		case b != nil:
			w.apply(b, c)
		}
	}
	if cap(w.changes) > 4096 && len(w.changes) < 256 {
		w.changes = nil // a join's worth is not kept for good
	}
	w.carryLoads()
	if added {
		w.connectJoints()
	}
	for _, b := range w.settled {
		w.checkSupport(b)
	}
	w.settled = w.settled[:0]
}

func (w *world) add(c *Change) error {
	def, err := w.Describe(c.Object)
	if err != nil {
		return err
	}
	if def.Joint != nil {
		w.addJoint(c.Object, *def.Joint)
	}
	if !def.hasBody() {
		return nil
	}
	b := &body{object: c.Object}
	b.define(&def)
	if def.Body.Pose = c.State.Pose; def.Body.Kind == physics.Dynamic {
		def.Body.Kind = physics.Kinematic
	}
	if b.id, err = w.physics.AddBody(def.Body); err != nil {
		return err
	}
	for len(w.byIndex) <= b.id.Index() {
		w.byIndex = append(w.byIndex, nil)
	}
	w.bodies[c.Object], w.byIndex[b.id.Index()] = b, b
	return nil
}

func (b *body) define(def *Def) {
	d := &def.Body
	b.kind, b.bounce, b.floats, b.reach = d.Kind, d.Bounce, floats(d), d.Shape.BoundingRadius()
	b.policy, b.locks, b.center = def.Policy, definitions.Locks(d.Locks), nil
	b.character = d.Kind == physics.Dynamic && def.Policy&Personal != 0 || d.Kind == physics.Kinematic && d.Shape.Kind == physics.ShapeCapsule
}

// redefine changes a body in place, with its contacts, joints and grips, and reports whether it could.
func (w *world) redefine(b *body) bool {
	def, err := w.Describe(b.object)
	if err != nil || !def.hasBody() || def.Body.Kind != b.kind || w.physics.Redefine(b.id, def.Body) != nil {
		return false
	}
	b.define(&def)
	return true
}

func (w *world) remove(o ObjectID) {
	w.removeJoint(o)
	b := w.bodies[o]
	if b == nil {
		return
	}
	w.wakeNeighbours(b)
	w.loosenJoints(b)
	w.report(o, w.physics.RemoveBody(b.id))
	delete(w.bodies, o)
	w.byIndex[b.id.Index()] = nil
}

func (w *world) apply(b *body, c *Change) {
	engine, gained := w.physics, !b.ours
	if b.proxy && c.Proxy && !jolted(engine.State(b.id).Pose, c.State.Pose) {
		c.State.Pose = engine.State(b.id).Pose // only its velocity is corrected, and its grips go on
	}
	if gained && c.Ours {
		w.shake(b, c.State)
	}
	b.ours, b.held, b.proxy, b.carried = c.Ours, c.Held, c.Proxy, c.Carried
	w.noteSwing(b, c.State)
	if w.noteRider(b); b.kind == physics.Dynamic {
		kind := physics.Kinematic
		if c.Action == Simulate || c.Action == Rest {
			kind = physics.Dynamic
		}
		if engine.Kind(b.id) != kind {
			w.report(b.object, engine.SetKind(b.id, kind))
			if c.Action == Simulate && b.guessed > 0 && b.guessed+1 >= w.steps {
				w.surfacing = append(w.surfacing, gain{b, engine.State(b.id).Position})
			}
		}
	}
	if c.Action == Follow && b.kind != physics.Static {
		w.follow(b, c.State)
		if c.Held {
			w.held = append(w.held, b)
		}
		return
	}
	b.paced = false
	b.calm = c.State.Pose
	jumps := jolted(engine.State(b.id).Pose, b.calm)
	if jumps {
		w.wakeNeighbours(b)
	}
	switch {
	case b.kind != physics.Dynamic || c.Action == Place:
		if w.report(b.object, engine.Nudge(b.id, geom.State{Pose: c.State.Pose})); jumps {
			w.wakeNeighbours(b) // it may have landed inside them
		}
	case c.Action == Simulate:
		w.report(b.object, engine.SetState(b.id, c.State))
	default:
		w.report(b.object, engine.Nudge(b.id, c.State), engine.Sleep(b.id))
		if gained {
			w.settled = append(w.settled, b)
		}
	}
}

// wakeNeighbours wakes our bodies that touch b.
func (w *world) wakeNeighbours(b *body) {
	w.ids = w.physics.Near(b.id, w.ids[:0])
	for _, id := range w.ids {
		if w.physics.Kind(id) == physics.Dynamic {
			w.report(b.object, w.physics.Wake(id))
		}
	}
}

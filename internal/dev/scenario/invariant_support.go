package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	// rounding is more than the poses that are sent of two bodies are rounded by.
	rounding = 0.002
	// overhang is how far two bodies can slide before the engine finds their contact afresh.
	overhang = 0.01
)

// checkSupport holds that nothing sleeps in mid-air, or in the ground. It
// wakes a copy of the resting room, in which nothing may then fall freely.
func checkSupport(r *run) checker {
	return checker{name: "support", end: func() error {
		p := r.players[0] // all agree by now
		world, bodies, err := r.copyRoom(p)
		if err != nil {
			return err
		}
		ground := world.Bodies(nil)[:len(r.scenario.ground())] // copyRoom adds it first
		wedges := make([]bool, len(r.objects))
		for _, o := range r.objects {
			id := bodies[o.id]
			if id == 0 || p.fixed(o) {
				continue
			}
			// What is attached is as strong as any kinematic body, and can drag its joints anywhere.
			dragged := slices.ContainsFunc(r.assembly(o), func(part *object) bool { return part.attached })
			if sunk, err := sunk(world, ground, id, o.on(p).Body.Shape); err != nil || sunk && !dragged && !crushed(world, id) {
				return cmp.Or(err, fmt.Errorf("%s rests in the ground, at %s", o.name, place(world.State(id).Position)))
			}
			// What hangs on a kinematic body can jam against that, with forces that a copy lacks.
			wedges[o.index] = wedged(world, id) || r.straddles(p, world, o) || slices.ContainsFunc(r.assembly(o), p.fixed)
		}
		if err := r.letFall(p, world, bodies); err != nil {
			return err
		}
		for _, o := range r.objects {
			v, drawn := p.picture.view(o)
			if !drawn || o.def.Joint != nil || p.fixed(o) || wedges[o.index] || !fell(world, bodies[o.id], v.Position) {
				continue
			}
			if perched, err := r.perched(p, o); err != nil || !perched {
				return cmp.Or(err, fmt.Errorf("%s sleeps in mid-air at %s, owned by %s", o.name, place(v.Position), r.ownerName(v)))
			}
		}
		return nil
	}}
}

// fallTicks is for how long a copy of the room is woken.
const fallTicks = 9

// letFall runs a copy of the room.
func (r *run) letFall(p *player, world *physics.World, bodies map[peer.ObjectID]physics.BodyID) (err error) {
	passes := r.passes(p, world, bodies)
	for range fallTicks {
		for _, pair := range passes {
			err = errors.Join(err, world.PassThrough(pair.A, pair.B))
		}
		world.Step(1.0 / tickRate)
	}
	return err
}

// passes pairs each kinematic load of a copy, and what is joined to it, with the body that moves it.
// As in the room, they pass through that.
func (r *run) passes(p *player, world *physics.World, bodies map[peer.ObjectID]physics.BodyID) (pairs []physics.Pair) {
	for _, o := range r.objects {
		if bodies[o.id] == 0 || !p.fixed(o) {
			continue
		}
		chain := p.carriers(o.id)
		first := slices.IndexFunc(chain, func(c peer.ObjectID) bool { return bodies[c] == 0 || world.Kind(bodies[c]) == physics.Dynamic })
		if first < 0 || bodies[chain[first]] == 0 {
			continue
		}
		for _, part := range r.joined(p, o) {
			if bodies[part.id] != 0 {
				pairs = append(pairs, physics.Pair{A: bodies[part.id], B: bodies[chain[first]]})
			}
		}
	}
	return pairs
}

// fell reports whether nothing held a body up while letFall ran.
func fell(world *physics.World, body physics.BodyID, from geom.Vec3) bool {
	const freeFall = 9.81 / 2 * fallTicks * fallTicks / tickRate / tickRate
	return from.Y-world.State(body).Position.Y > 0.9*freeFall
}

// fixed reports whether a resting object needs no support: it is kinematic, or attached.
func (p *player) fixed(o *object) bool {
	return o.walksOn(p) || seam.Open(p.world.Room).Attached(o.id)
}

// sunk reports whether any of a body is further under the ground than a load presses it.
func sunk(world *physics.World, ground []physics.BodyID, body physics.BodyID, shape physics.Shape) (bool, error) {
	const deepest = 0.05
	at := world.State(body).Pose
	at.Position.Y += deepest
	if at.Position.Y < 0 {
		return true, nil
	}
	touched, err := world.Overlap(shape, at, physics.QueryFilter{StaticOnly: true}, nil)
	return slices.ContainsFunc(touched, func(id physics.BodyID) bool { return slices.Contains(ground, id) }), err
}

// crushed reports whether a kinematic body bears down on another, which one machine too would
// have pressed into the ground.
func crushed(world *physics.World, body physics.BodyID) bool {
	hit, err := world.CastBody(body, world.State(body).Pose, geom.V(0, rounding, 0), physics.QueryFilter{})
	return err == nil && hit.Body != 0 && world.Kind(hit.Body) == physics.Kinematic
}

var sideways = []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}}

// perched reports whether an object is just past the edge of a footing. One that cannot tip, by a
// lock or because it leans on something, stays there on one machine too.
func (r *run) perched(p *player, o *object) (bool, error) {
	for _, way := range sideways {
		world, bodies, err := r.copyRoom(p)
		if err != nil {
			return false, err
		}
		shifted := world.State(bodies[o.id])
		shifted.Position = shifted.Position.Add(way.Scale(overhang))
		if err := world.SetState(bodies[o.id], shifted); err != nil {
			return false, err
		}
		if err := r.letFall(p, world, bodies); err != nil || !fell(world, bodies[o.id], shifted.Position) {
			return err == nil, err
		}
	}
	return false, nil
}

// wedged reports whether a body is pinched from opposite sides. Friction can hold
// it there by a pressure that a copy of the poses does not have.
func wedged(world *physics.World, body physics.BodyID) bool {
	var normals []geom.Vec3
	for _, way := range sideways {
		hit, err := world.CastBody(body, world.State(body).Pose, way.Scale(rounding), physics.QueryFilter{})
		if err != nil || hit.Body == 0 {
			continue
		}
		if slices.ContainsFunc(normals, func(n geom.Vec3) bool { return n.Dot(hit.Normal) < -0.7 }) {
			return true
		}
		normals = append(normals, hit.Normal)
	}
	return false
}

// straddles reports whether an object's assembly has a joint that is stretched through the scenery,
// and so clamps its ends to that.
func (r *run) straddles(p *player, world *physics.World, o *object) bool {
	parts := r.joined(p, o)
	return slices.ContainsFunc(r.objects, func(joint *object) bool {
		j := joint.def.Joint
		if _, drawn := p.picture.view(joint); j == nil || !drawn || !slices.Contains(parts, r.byID[j.A]) || r.byID[j.B] == nil {
			return false
		}
		a, hasA := p.picture.view(r.byID[j.A])
		b, hasB := p.picture.view(r.byID[j.B])
		if !hasA || !hasB {
			return false
		}
		hit, _ := world.CastRay(a.Position, b.Position.Sub(a.Position), physics.QueryFilter{StaticOnly: true}) // an error hits nothing
		return hit.Body != 0
	})
}

// copyRoom returns what p draws as a world of its own, wide awake.
func (r *run) copyRoom(p *player) (*physics.World, map[peer.ObjectID]physics.BodyID, error) {
	world, err := physics.NewWorld(physics.Config{NoSleep: true})
	if err != nil {
		return nil, nil, err
	}
	bodies := map[peer.ObjectID]physics.BodyID{}
	add := func(def physics.BodyDef) physics.BodyID {
		id, addErr := world.AddBody(def)
		err = errors.Join(err, addErr)
		return id
	}
	for _, def := range r.scenario.scenery() {
		add(def)
	}
	for _, q := range r.players {
		if v := q.avatar; v != nil && v.capsule != (capsule{}) {
			add(v.capsule.below(v.head))
		}
	}
	for _, o := range r.objects {
		v, drawn := p.picture.view(o)
		switch j := o.def.Joint; {
		case !drawn:
		case j == nil:
			def := o.on(p).Body
			def.Velocity, def.Spin = geom.Vec3{}, geom.Vec3{} // a piece was defined in motion
			if def.Pose, def.LinearDamping = v.Pose, 0; p.fixed(o) {
				def.Kind = physics.Kinematic
			}
			bodies[o.id] = add(def)
		case bodies[j.A] != 0 && bodies[j.B] != 0:
			control, controlErr := p.world.Control(o.id)
			joint, jointErr := world.AddJoint(bodies[j.A], bodies[j.B], unbreakable(j.Def))
			err = errors.Join(err, controlErr, jointErr, world.SetControl(joint, control))
		}
	}
	return world, bodies, err
}

func unbreakable(d physics.JointDef) physics.JointDef {
	d.BreakForce, d.BreakTorque = 0, 0
	return d
}

package physics

import (
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics/internal/wide"
)

const (
	stuckSeconds = 5
	// rockSeconds is how long a jointed body may rock on what it leans on, fed by its own creeping.
	rockSeconds = 20
	// pinchedMetres is more than a load within the engine's limits stretches a joint.
	pinchedMetres = 0.01
	// rackedMetres is more than two joints of one body are set out of line by mistake.
	rackedMetres = 0.1
	// hookedMetres is well over what such a load presses one body into another.
	hookedMetres = 0.03
	// flyingSpeed tells bodies that fall, caught in each other, from those held up.
	flyingSpeed = 10
	// feelMetres is how far a body is cast to find what is in its way.
	feelMetres = 0.01
)

// Settler puts to sleep the bodies that are stuck. A body that is put where it has
// no way out, hooked inside another or with a joint stretched through a wall,
// trembles or crawls too much to fall asleep by itself. A Settler rests it after
// five seconds of that, and leaves alone what is gripped, weightless or really moving.
//
// The zero Settler works, for one world. It is no part of a [Snapshot], and its
// verdicts may differ between processors.
type Settler struct {
	world  *World
	rate   int // steps a second
	steps  uint64
	bodies []headway // by index

	group, parts []int32
}

// Settle looks at the bodies that the last step, of dt seconds, moved. Call it
// after every step.
func (s *Settler) Settle(w *World, dt float32) {
	if !(dt >= minStep) {
		return
	}
	s.world, s.rate, s.steps = w, max(int(1/dt+0.5), 1), s.steps+1
	s.bodies = append(s.bodies, make([]headway, max(len(w.bodies)-len(s.bodies), 0))...)
	for _, id := range w.moved {
		i, b := w.find(id)
		if b == nil || b.oneWay {
			continue
		}
		h, state := &s.bodies[i], w.State(id)
		if h.last+1 != s.steps || h.body != id {
			// Bodies that woke together end their seconds at different steps.
			*h = headway{body: id, home: b.pose, cradle: b.pose, from: b.pose, steps: int(i) % s.rate}
		}
		h.last = s.steps
		if !h.step(state, b.reach, b.joints != 0, s.rate) {
			continue
		}
		if b.grips > 0 {
			h.body = 0
			continue
		}
		// Most bodies are asleep again before they are worth the casts.
		restless := h.trembles && h.steps > stuckSeconds*s.rate
		if h.caught++; state.Velocity.Len() >= flyingSpeed || !s.anyJoint(i, s.pinched) && !s.racked(i) && (!restless || !s.hooked(i)) {
			h.caught = 0
		}
		for _, part := range s.stuckWith(i) {
			_ = w.Sleep(w.id(part)) // it exists
		}
	}
}

// stuckWith returns a body and the awake ones that contacts and joints lead to, if
// all are stuck. What is held or weightless may have good reason to be slow.
func (s *Settler) stuckWith(first int32) []int32 {
	// Being caught can be a motor, which throws an assembly about and drags along
	// what that touches.
	w, long, dragged := s.world, stuckSeconds*s.rate, s.bodies[first].caught >= stuckSeconds
	stuck := func(i int32) bool {
		switch b, h := &w.bodies[i], &s.bodies[i]; {
		case b.form.def.GravityScale <= 0 || b.grips > 0:
			return false
		case dragged:
			return h.slow >= long || h.caught >= stuckSeconds || slices.Contains(s.assembly(first), i)
		default:
			rocks := h.rocking >= rockSeconds*s.rate && s.blocked(i, w.gravity)
			// Joints that are awake and do not tremble have a motor running.
			return (h.near >= long || rocks) && (b.joints == 0 || s.bodies[first].trembles)
		}
	}
	if !stuck(first) || !w.bodies[first].awake || w.gravity == (vec{}) {
		return nil
	}
	s.group = append(s.group[:0], first)
	for n := 0; n < len(s.group); n++ {
		// Any that were left out would wake the rest again, and never all be still at once.
		for i := range w.tiedTo(s.group[n]) {
			switch b := &w.bodies[i]; {
			case b.kind != Dynamic || !b.awake || b.oneWay || slices.Contains(s.group, i):
			case stuck(i):
				s.group = append(s.group, i)
			default:
				return nil
			}
		}
	}
	// One that has just lost its support has not had time to fall.
	for _, i := range s.group {
		if !slices.ContainsFunc(s.assembly(i), s.heldUp) {
			return nil
		}
	}
	return s.group
}

// assembly returns a body and the dynamic ones joined to it. It is valid until the next call.
func (s *Settler) assembly(first int32) []int32 {
	s.parts = append(s.parts[:0], first)
	for n := 0; n < len(s.parts); n++ {
		s.anyJoint(s.parts[n], func(j *joint) bool {
			if other := j.other(s.parts[n]); s.movable(other) && !slices.Contains(s.parts, other) {
				s.parts = append(s.parts, other)
			}
			return false
		})
	}
	return s.parts
}

func (s *Settler) anyJoint(i int32, test func(*joint) bool) bool {
	for j := s.world.bodies[i].joints; j != 0; j = s.world.nextJoint(j, i) {
		if joint := &s.world.joints[j]; !joint.oneWay && test(joint) {
			return true
		}
	}
	return false
}

func (s *Settler) movable(i int32) bool { return i != 0 && s.world.bodies[i].kind == Dynamic }

// heldUp reports whether something outside its assembly keeps a body from falling.
func (s *Settler) heldUp(i int32) bool {
	squeezed := func(way vec) bool { return s.blocked(i, way) && s.blocked(i, way.Neg()) }
	return s.blocked(i, s.world.gravity) || slices.ContainsFunc(worldAxes[:], squeezed) || s.anyJoint(i, func(j *joint) bool { return !s.movable(j.other(i)) || s.pinched(j) })
}

// feel casts a body a little way, from a little way back.
func (s *Settler) feel(i int32, way vec, back float32) Hit {
	from := s.world.bodies[i].pose
	from.Position = from.Position.Sub(way.Scale(back))
	hit, _ := s.world.CastBody(s.world.id(i), from, way.Scale(feelMetres), QueryFilter{}) // an error hits nothing
	return hit
}

func (s *Settler) blocked(i int32, way vec) bool { return s.feel(i, way.Unit(), 0).Body != 0 }

// hooked reports whether a body is deep inside something: drawn back from that, it
// would still meet it at once.
func (s *Settler) hooked(i int32) bool {
	meets := func(way vec, back, squarely float32) bool {
		hit := s.feel(i, way, back)
		return hit.Body != 0 && hit.Fraction == 0 && -hit.Normal.Dot(way) > squarely
	}
	// Any direction is within 55° of an axis. The shorter try rules out a small
	// body that the longer has drawn through a thin floor.
	return slices.ContainsFunc([]vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}, func(way vec) bool {
		return meets(way, hookedMetres, 0.55) && meets(way, hookedMetres/3, 0.1)
	})
}

// pinched reports whether a joint is stretched and neither end can give way, or is snagged.
func (s *Settler) pinched(j *joint) bool {
	a, b, gap := j.bodies[0], j.bodies[1], s.stretch(j)
	return gap.Len() > pinchedMetres && (!s.movable(a) || s.blocked(a, gap)) && (!s.movable(b) || s.blocked(b, gap.Neg())) || s.snagged(j)
}

// racked reports whether a body is stretched between two that it cannot move.
func (s *Settler) racked(i int32) bool {
	pull := func(j *joint) (way vec) {
		if !s.movable(j.other(i)) {
			way = s.stretch(j)
		}
		switch {
		case way.Len() < rackedMetres:
			return vec{}
		case j.bodies[1] == i:
			return way.Neg()
		}
		return way
	}
	return s.anyJoint(i, func(j *joint) bool {
		way := pull(j)
		return way != vec{} && s.anyJoint(i, func(k *joint) bool { return way.Dot(pull(k)) < 0 })
	})
}

// snagged reports whether a joint's own travel, which is no stretch, has put a wall between two
// loose bodies, and one of them is up against that. It goes by their centres, since the frame
// of a soft suspension may well be under the road.
func (s *Settler) snagged(j *joint) bool {
	a, b := j.bodies[0], j.bodies[1]
	if j.def.Kind != JointSlider && j.def.Kind != JointWheel || !s.movable(a) || !s.movable(b) {
		return false
	}
	from := s.world.bodies[a].center
	apart := s.world.bodies[b].center.Sub(from)
	wall, _ := s.world.CastRay(from, apart, QueryFilter{StaticOnly: true}) // an error hits nothing
	return wall.Body != 0 && (s.blocked(a, apart) || s.blocked(b, apart.Neg()))
}

// stretch leads from where a joint would have its second frame to where that is.
func (s *Settler) stretch(j *joint) vec {
	d, frames := &j.def, [2]geom.Pose{j.def.FrameA, j.def.FrameB}
	for k, i := range j.bodies {
		if i != 0 {
			frames[k] = s.world.bodies[i].pose.Mul(frames[k])
		}
	}
	apart := frames[1].Position.Sub(frames[0].Position)
	switch d.Kind {
	case JointSlider, JointWheel:
		axis := frames[0].Rotation.Rotate(geom.V(1, 0, 0))
		if d.form() == wide.Wheel {
			axis = frames[0].Rotation.Rotate(geom.V(0, 1, 0))
		} else if d.Kind == JointWheel {
			return apart
		}
		travel := apart.Dot(axis)
		if d.Limit {
			travel = min(max(travel, d.Min), d.Max)
		}
		return apart.Sub(axis.Scale(travel))
	case JointDistance:
		if !d.limited() {
			return vec{}
		}
		return apart.Sub(apart.Unit().Scale(min(max(apart.Len(), d.Min), d.Max)))
	}
	return apart
}

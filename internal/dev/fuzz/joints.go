package fuzz

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/dev/scenario"
)

// control is a joint that players set, and the most speed and target that they give it.
type control struct {
	joints        []string
	speed, target float64
}

// movesWithJoints do nothing in a story whose furniture has no such joint.
var movesWithJoints = []move{
	{4, steer},
	{2, wrench},
}

func (s *story) hasJoint(object string) bool {
	return slices.ContainsFunc(s.lines, func(l scenario.Line) bool { return l.Words[0] == "joint" && slices.Contains(l.Words, object) })
}

// frail returns the options, if any, by which a joint on an object can break.
func (s *story) frail(object string) string {
	if s.chance(0.5) {
		return ""
	}
	s.brittle = append(s.brittle, object)
	return pick(s, "break=60", "break=300", "break=2000", "snap=20", "break=500 snap=100")
}

// mechanism joins two cubes by a spring, a motor or a weld that can break.
func (s *story) mechanism(x, z float64) {
	a, b := s.cubes(x, z)
	kind := pick(s, []struct {
		options       string
		speed, target float64
	}{
		{"fixed", 0, 0},
		{"hinge stiffness=20 damping=2", 0, 0.6},
		{"hinge motor=3", 3, 0},
		{"slider stiffness=200 damping=20", 0, 0.4},
		{"ball stiffness=10 damping=1 motor=0.3", 2, 0.6},
		{"distance stiffness=200 damping=20", 0, 0},
	}...)
	s.setup("joint j%s %s %s %s axis=0,0,1 %s", a, kind.options, a, b, s.frail(b))
	if kind.speed+kind.target > 0 {
		s.controls = append(s.controls, control{[]string{"j" + a}, kind.speed, kind.target})
	}
}

// limb lays three capsules in a row, with cones between them.
func (s *story) limb(x, z float64) {
	var before string
	for i := range 3 {
		name := s.name()
		s.setup("object %s capsule=0.08,0.34 up=x rolling=0.1 damping=0.5 at=%s %s", name, triple(x+0.35*float64(i-1), s.floor+0.08, z), s.traits())
		if before != "" {
			s.setup("joint j%s cone %s %s motor=0.05 %s", name, before, name, s.frail(name))
		}
		before = name
	}
}

// cart hangs four wheels on a chassis, by springs.
func (s *story) cart(x, z float64) {
	chassis, axles := s.name(), control{speed: 12, target: 0.3}
	s.setup("object %s box=0.7,0.1,0.3 mass=4 damping=0.2 at=%s", chassis, triple(x, s.floor+0.15, z))
	for i := range 4 {
		wheel := s.name()
		at := triple(x+0.5*float64(i%2)-0.25, s.floor+0.12, z+0.44*float64(i/2)-0.22)
		s.setup("object %s cylinder=0.12,0.08 up=z mass=0.5 rolling=0.1 damping=0.5 at=%s", wheel, at)
		s.setup("joint j%s wheel %s %s axis=0,0,1 stiffness=500 damping=30 motor=0.5 %s", wheel, chassis, wheel, s.frail(wheel))
		axles.joints = append(axles.joints, "j"+wheel)
	}
	s.controls = append(s.controls, axles)
}

// steer has players set one control, once or in frame after frame.
func steer(s *story, t time.Duration) {
	if len(s.controls) == 0 {
		return
	}
	c := pick(s, s.controls...)
	s.race(t, 1+s.IntN(2), func(t time.Duration, peer string) {
		for range pick(s, 1, 1, 4) {
			speed, target := s.between(-c.speed, c.speed), s.between(-c.target, c.target)
			for _, joint := range c.joints {
				s.at(t, "%s control %s speed=%.2f target=%.2f", peer, joint, speed, target)
			}
			t += s.span(10*ms, 80*ms)
		}
	})
}

// wrench has players jerk at a joint that can break.
func wrench(s *story, t time.Duration) {
	if len(s.brittle) == 0 {
		return
	}
	object := pick(s, s.brittle...)
	s.race(t, 1+s.IntN(2), func(t time.Duration, peer string) {
		s.at(t, "%s push %s velocity=%s spin=%s", peer, object, s.vector(6), s.vector(10))
	})
}

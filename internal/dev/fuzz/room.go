package fuzz

import "fmt"

// furnish puts piles and jointed pairs on a grid, inside walls.
func (s *story) furnish() {
	if s.chance(0.7) {
		for _, side := range []int{-3, 3} {
			s.setup("wall size=0.5,3,6.5 at=%d,1.5,0", side)
			s.setup("wall size=6.5,3,0.5 at=0,1.5,%d", side)
		}
	}
	if s.chance(0.25) {
		s.floor = 0.1
		s.setup("hills size=3.8 height=0.1 at=0,0,0 %s", pick(s, "", "patches=0.2"))
	}
	for i, cell := range s.Perm(9)[:1+s.IntN(5)] {
		if i > 0 && len(s.objects) >= s.mostObjects*2/3 {
			return
		}
		x, z := 1.3*float64(cell%3-1), 1.3*float64(cell/3-1)
		switch {
		case i > 0 && !s.older && s.chance(0.4):
			pick(s, s.mechanism, s.mechanism, s.limb, s.cart)(x, z)
		case i > 0 && s.chance(0.2):
			s.jointed(x, z)
		default:
			s.pile(x, z)
		}
	}
}

func (s *story) name() string {
	name := fmt.Sprint("o", s.named)
	s.named++
	s.objects = append(s.objects, name)
	return name
}

// pile stacks cubes, with any shape on top.
func (s *story) pile(x, z float64) {
	height := 1 + s.IntN(4)
	for level := range height {
		name, shape := s.name(), "box=0.4"
		if level == height-1 {
			shape = s.shape()
		}
		if level == 0 {
			s.bottoms = append(s.bottoms, name)
		}
		s.setup("object %s %s at=%s %s", name, shape, triple(x, s.floor+0.2+0.4*float64(level), z), s.traits())
	}
}

// jointed damps its cubes: one that hangs from a ball joint with a corner on the
// ground is a pendulum with no friction, and would swing for ever.
func (s *story) jointed(x, z float64) {
	a, b := s.cubes(x, z)
	s.setup("joint j%s %s %s %s axis=0,0,1", a, pick(s, "fixed", "ball", "hinge", "slider", "distance"), a, b)
}

func (s *story) cubes(x, z float64) (a, b string) {
	a, b = s.name(), s.name()
	s.setup("object %s box=0.4 damping=0.5 at=%s %s", a, triple(x-0.3, s.floor+0.2, z), s.traits())
	s.setup("object %s box=0.4 damping=0.5 at=%s %s", b, triple(x+0.3, s.floor+0.2, z), s.traits())
	return a, b
}

// shape returns a shape that is 0.4 high. Round ones resist rolling, or the
// room would never come to rest.
func (s *story) shape() string {
	// An older room is refused these, if they are spawned, and cannot declare them.
	if (!s.older || s.hot != "") && s.chance(0.25) {
		return pick(s, "cylinder=0.2,0.4 rolling=0.1 damping=0.5", "cylinder=0.15,0.4 rolling=0.1 damping=0.5", "compound=0.4 feet=0.2",
			"box=0.4 center=0.1,-0.1,0", "hull=0.4 moments=0.02,0.05,0.04", "box=0.4 lock=rx,ry,rz", "capsule=0.15,0.4 lock=rx,rz rolling=0.1 damping=0.5",
			"box=0.4 lock=z,rx,ry")
	}
	return pick(s, "box=0.4", "box=0.4", "box=0.4", "sphere=0.2 rolling=0.1 damping=0.5",
		"capsule=0.15,0.4 rolling=0.1 damping=0.5", "hull=0.4", "compound=0.4")
}

func (s *story) traits() string {
	text := pick(s, "", "", "", "", "mass=0.3", "mass=4", "bounce=0.5", "friction=0.3")
	if s.chance(0.15) {
		text += " steal"
	}
	if s.chance(0.15) {
		text += " forecast"
	}
	if s.chance(0.15) && !s.older {
		text += " cooperative"
	}
	return text
}

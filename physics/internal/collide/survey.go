package collide

import (
	"slices"

	"github.com/batonphys/baton/physics/internal/lin"
)

// survey finds how far one hull lies beyond the faces and edges of another
// without trying every vertex against each. Any one vertex bounds every gap from
// above, and a few of them, the witnesses, are enough to rule out nearly all.
type survey struct {
	hull *hull
	// frame places the hull among the other's vertices, and planes are its faces
	// there.
	frame  lin.Frame
	planes []plane
	other  []vec
	// witnesses are in the hull's own frame.
	witnesses []vec
	edges     []*edge
}

type plane struct {
	normal vec
	// shift is how far the hull's origin is along the normal.
	shift, offset float32
	// bound is the height of the lowest witness.
	bound float32
}

func (p *plane) height(along float32) float32 { return along - p.shift - p.offset }

// begin starts a survey of h at f. The first hull of a pair passes &identity,
// which saves turning its faces.
func (s *survey) begin(h *hull, f *lin.Frame, other []vec) {
	planes := slices.Grow(s.planes[:0], len(h.faces))[:len(h.faces)]
	for i := range planes {
		p := &planes[i]
		*p = plane{normal: h.faces[i].normal, offset: h.faces[i].offset, bound: lin.Huge}
		if f != &identity {
			p.normal = f.Mul(p.normal)
			p.shift = p.normal.Dot(f.Origin)
		}
	}
	s.hull, s.frame, s.planes, s.other, s.witnesses = h, *f, planes, other, s.witnesses[:0]
}

// gap returns how far the other hull is beyond a face, and its lowest vertex.
func (s *survey) gap(face int) (float32, vec) {
	v, low := lowest(s.other, s.planes[face].normal)
	return s.planes[face].height(low), v
}

// widest returns the first face with the greatest gap and that gap, or floor if
// no gap is over it. It measures only the face with the greatest bound, whose
// lowest vertex then lowers the others, until one stays on top. It is quickest if
// the other hull lies roughly along toward.
func (s *survey) widest(toward vec, floor float32) (int, float32) {
	first, _ := lowest(s.other, toward)
	top := s.witness(first)
	for s.planes[top].bound > floor {
		face := top
		gap, v := s.gap(face)
		if gap < s.planes[face].bound {
			top = s.witness(v)
		}
		if top == face {
			return face, lin.Max(gap, floor)
		}
	}
	return top, floor
}

// witness lowers the bounds to a vertex, and returns the face with the greatest.
func (s *survey) witness(v vec) (top int) {
	s.witnesses = append(s.witnesses, s.frame.In(v))
	planes, most := s.planes, float32(-lin.Huge)
	for i := range planes {
		p := &planes[i]
		// The branch in lin.Min would be mispredicted half of the time here.
		if p.bound = min(p.height(p.normal.Dot(v)), p.bound); p.bound > most {
			top, most = i, p.bound
		}
	}
	return top
}

// offerSides offers out the faces as sides, with their normals times way.
func (s *survey) offerSides(out *Patch, way float32) {
	for i := range s.planes {
		if p := &s.planes[i]; out.takesSide(p.normal.Scale(way), p.bound) {
			gap, _ := s.gap(i)
			out.offerSide(p.normal.Scale(way), gap)
		}
	}
}

// sift returns the edges that may have an axis with a gap of over floor.
func (s *survey) sift(floor float32) []*edge {
	h, edges := s.hull, s.edges[:0]
next:
	for i := range h.edges {
		e := &h.edges[i]
		for _, v := range s.witnesses {
			if !h.beyond(e, v, floor) {
				continue next
			}
		}
		edges = append(edges, e)
	}
	s.edges = edges
	return edges
}

// beyond reports whether p is more than gap past an edge, along any axis for
// which that edge is outermost.
func (h *hull) beyond(e *edge, p vec, gap float32) bool {
	d := p.Sub(h.verts[e.from])
	height := d.Dot(h.faces[e.left].normal)
	if height > gap || d.Dot(h.faces[e.right].normal) > gap {
		return true
	}
	// Neither end of the arc of axes will do, so the best must point at p.
	wing := d.Dot(e.wings[0])
	return wing <= 0 && d.Dot(e.wings[1]) <= 0 && lin.Sqrt(float32(height*height)+float32(wing*wing)) > gap
}

package collide

import (
	"slices"

	"github.com/batonphys/baton/physics/internal/lin"
)

// Collider holds the working memory of collision tests. The zero value works;
// it must not be copied after use.
type Collider struct {
	verts          []vec
	surveys        [2]survey
	polygon, spare []Point
	found          []int32
	patches        []Patch
	triangle       triangle
}

const (
	// arrived is the gap at which a moving shape counts as having met another.
	arrived = 0.002
	// fast is the motion in one step over which the place of a contact can
	// differ enough from the nearest points now to be worth finding.
	fast = 0.02
	// graze is how deep one shape may be in another and still count as moving
	// along its surface. Things at rest are less deep than this.
	graze = 0.002
	// maxPatches bounds the directions from which one pair is held apart.
	maxPatches = 16
)

// convexes collides two parts. The patch has points only within margin.
func (c *Collider) convexes(out *Patch, a *Convex, fa *lin.Frame, b *Convex, fb *lin.Frame, margin float32) {
	if a.hull == nil {
		if b.hull == nil {
			rounds(out, a, fa, b, fb, margin)
		} else {
			c.convexes(out, b, fb, a, fa, margin)
			out.flip()
		}
		return
	}
	if b.hull == nil {
		q, e := b.core(fb)
		if a.extent.X > 0 && b.half == 0 {
			boxBall(out, a.extent, fa.In(q), b.radius, margin)
		} else {
			hullRound(out, a.hull, fa.In(q), fa.Undo(e), b.radius, margin)
		}
	} else {
		var rel lin.Frame
		rel.Relate(fa, fb)
		if a.extent.X > 0 && b.extent.X > 0 {
			boxes(out, a.extent, b.extent, &rel, margin)
		} else {
			c.hulls(out, a, b, &rel, margin)
		}
	}
	out.out(fa)
}

// meeting is two parts in the frame of a's body, where b moves by motion.
type meeting struct {
	a, b   *Convex
	fa, fb lin.Frame
	motion vec
	// triangle is a's index in its mesh, if it has one.
	triangle int32
}

var identity = lin.Frame{Mat: lin.Mat{X: vec{X: 1}, Y: vec{Y: 1}, Z: vec{Z: 1}}}

// each calls visit for the pairs of parts whose bounds come within margin, until
// it returns false.
func (c *Collider) each(a *Geometry, fa *lin.Frame, b *Geometry, fb *lin.Frame, motion vec, margin float32, visit func(meeting) bool) {
	var rel, buf lin.Frame
	rel.Relate(fa, fb)
	m := meeting{motion: fa.Undo(motion), fa: identity}
	for j := range b.parts {
		m.b = &b.parts[j]
		m.fb = *m.b.frame(&rel, &buf)
		box := rel.Bound(&m.b.bounds).Grow(margin)
		if a.mesh != nil {
			c.found = a.mesh.tree.Sweep(&box, m.motion, c.found[:0])
			for _, i := range c.found {
				c.setTriangle(a.mesh, i)
				if m.a, m.triangle = &c.triangle.Convex, i; !visit(m) {
					return
				}
			}
			continue
		}
		box = box.Sweep(m.motion)
		for i := range a.parts {
			if m.a = &a.parts[i]; m.a.bounds.Overlaps(&box) {
				if m.fa = *m.a.frame(&identity, &buf); !visit(m) {
					return
				}
			}
		}
	}
}

func (c *Collider) setTriangle(m *mesh, i int32) {
	t := m.triangles[i]
	c.triangle.set(m.verts[t[0]], m.verts[t[1]], m.verts[t[2]], m.normals[i])
}

// advance moves m.fb along the motion until the parts are within stop of each
// other or plainly never will be, by steps that cannot pass a contact. It
// returns the share of the motion used, and leaves the patch there in out.
func (c *Collider) advance(out *Patch, m *meeting, stop, margin float32) (t float32, met bool) {
	start := m.fb.Origin
	for range 24 {
		c.convexes(out, m.a, &m.fa, m.b, &m.fb, margin)
		if out.Gap <= stop {
			return t, true
		}
		closing := -out.Normal.Dot(m.motion)
		if float32(closing*(1-t)) < out.Gap-stop {
			return t, false
		}
		t = lin.Min(t+(out.Gap-lin.Max(float32(stop/2), stop-arrived))/closing, 1)
		m.fb.Origin = lin.MulAdd(start, m.motion, t)
	}
	return t, true
}

// foresee finds the patch between two parts. A fast pair is tested where it
// will meet: the nearest points now would give a plane that stops a ball which
// is only flying past.
func (c *Collider) foresee(out *Patch, m *meeting, mesh *mesh, margin float32) {
	var t float32
	travel := m.motion.Len()
	if travel > fast {
		t, _ = c.advance(out, m, arrived, margin+travel)
	} else {
		c.convexes(out, m.a, &m.fa, m.b, &m.fb, margin+travel)
	}
	closing := -out.Normal.Dot(m.motion)
	if round := (m.a.hull == nil) != (m.b.hull == nil); round && out.Sharp && travel > 1.5*graze && closing*(1-t) > out.Gap-arrived {
		t, _ = c.rollsOver(out, m, t, margin+travel)
	}
	if out.Gap > margin+lin.Max(float32(closing*(1-t)), 0) || out.skims(m, 1-t) ||
		mesh != nil && !c.smooth(out, mesh, m.triangle, m.b, &m.fb, margin+travel) {
		out.Count = 0
	}
	if t > 0 {
		out.Shift = m.motion.Scale(t)
		back := -out.Normal.Dot(out.Shift)
		out.Gap += back
		for i := range out.Points[:out.Count] {
			p := &out.Points[i]
			p.At, p.Gap = p.At.Sub(out.Shift), p.Gap+back
		}
	}
}

// rollsOver reports whether a round part that is closing on an edge only brushes
// it, as a ball does the seam between two tiles. If so it moves the meeting, and
// the patch, on to where the edge is underfoot and is no longer in the way.
func (c *Collider) rollsOver(out *Patch, m *meeting, t, margin float32) (float32, bool) {
	radius := m.a.radius + m.b.radius
	further := -out.Normal.Dot(m.motion) * (radius + out.Gap) / m.motion.Dot(m.motion)
	there := m.fb
	there.Origin = lin.MulAdd(there.Origin, m.motion, further)
	var p Patch
	if c.convexes(&p, m.a, &m.fa, m.b, &there, margin); further <= 0 || p.Gap < -lin.Min(2*graze, float32(0.05*radius)) {
		return t, false
	}
	*out, m.fb = p, there
	return t + further, true
}

// Contacts returns the patches where b is within margin of a, or will be as it
// moves; they last until the next call. It also returns a distance that the
// shapes are at least apart, along axis, or in every direction if that is zero.
func (c *Collider) Contacts(a *Geometry, fa *lin.Frame, b *Geometry, fb *lin.Frame, motion vec, margin float32) (patches []Patch, axis vec, gap float32) {
	if len(a.parts) == 1 && len(b.parts) == 1 {
		var buf lin.Frame
		var m meeting
		m.a, m.b, m.motion = &a.parts[0], &b.parts[0], motion
		m.fa = *m.a.frame(fa, &buf)
		m.fb = *m.b.frame(fb, &buf)
		if cap(c.patches) == 0 {
			c.patches = make([]Patch, 1)
		}
		p := &c.patches[:1][0]
		c.foresee(p, &m, nil, margin)
		return c.patches[:min(p.Count, 1)], p.Normal, p.Gap
	}
	c.patches, gap = c.patches[:0], margin
	c.each(a, fa, b, fb, motion, margin, func(m meeting) bool {
		var p Patch
		c.foresee(&p, &m, a.mesh, margin)
		if gap = lin.Min(gap, p.Gap); p.Count > 0 {
			c.gather(&p)
		}
		return true
	})
	if a.mesh == nil && len(c.patches) > 1 && b.Reach > a.Reach/4 {
		c.untangle(fa.In(fb.Out(b.Center)).Sub(a.Center))
	}
	for i := range c.patches {
		c.patches[i].out(fa)
		c.patches[i].Shift = fa.Mul(c.patches[i].Shift)
	}
	return c.patches, vec{}, gap
}

// untangle settles a quarrel between parts that are deep in each other and would
// push opposite ways for ever: the push that is nearer to apart wins.
func (c *Collider) untangle(apart vec) {
	const deep = -0.005
	apart = apart.Add(vec{X: 1e-4, Y: 3e-4, Z: 2e-4})
	for i := range c.patches {
		p := &c.patches[i]
		for k := range c.patches {
			if q := &c.patches[k]; p.Gap < deep && q.Gap < deep && p.Normal.Dot(q.Normal) < -0.3 && p.Normal.Dot(apart) < q.Normal.Dot(apart) {
				p.Count = 0
			}
		}
	}
	c.patches = slices.DeleteFunc(c.patches, func(p Patch) bool { return p.Count == 0 })
}

// gather adds a patch to those of the pair, joining it to one with the same
// normal so that a finely divided floor costs the solver no more than a plain
// one.
func (c *Collider) gather(p *Patch) {
	widest := 0
	for i := range c.patches {
		q := &c.patches[i]
		if q.Gap > c.patches[widest].Gap {
			widest = i
		}
		if q.Normal.Dot(p.Normal) < 0.9998 {
			continue
		}
		points := append(c.polygon[:0], q.Points[:q.Count]...)
	next:
		for _, add := range p.Points[:p.Count] {
			for k, have := range points {
				if d := add.At.Sub(have.At); d.Dot(d) < 1e-6 {
					points[k].Gap = lin.Min(have.Gap, add.Gap)
					continue next
				}
			}
			points = append(points, add)
		}
		if p.Gap < q.Gap {
			q.Normal, q.Gap, q.Shift = p.Normal, p.Gap, p.Shift
		}
		c.polygon, q.Sharp = points, q.Sharp || p.Sharp
		q.keep(points, lin.Huge)
		return
	}
	if len(c.patches) < maxPatches {
		c.patches = append(c.patches, *p)
	} else if p.Gap < c.patches[widest].Gap {
		c.patches[widest] = *p
	}
}

// Near reports whether b comes within distance of a as it moves. Between the
// corners of two hulls it may also say so at up to twice that distance.
func (c *Collider) Near(a *Geometry, fa *lin.Frame, b *Geometry, fb *lin.Frame, motion vec, distance float32) (near bool) {
	c.each(a, fa, b, fb, motion, distance, func(m meeting) bool {
		var p Patch
		_, near = c.advance(&p, &m, distance, distance)
		return !near
	})
	return near
}

package collide

import "github.com/batonphys/baton/physics/internal/lin"

// touching is the distance under which two points give no direction.
const touching = 1e-6

// core returns the segment inside a sphere or capsule at f.
func (c *Convex) core(f *lin.Frame) (from, along vec) {
	return lin.MulAdd(f.Origin, f.Y, -c.half), f.Y.Scale(c.half + c.half)
}

// closest returns the nearest points of the segments from p by d and from q by
// e, as shares of each.
func closest(p, d, q, e vec) (s, t float32) {
	const point = 1e-14
	r := p.Sub(q)
	dd, ee, de, dr, er := d.Dot(d), e.Dot(e), d.Dot(e), d.Dot(r), e.Dot(r)
	if dd > point {
		if n := d.Cross(e); n.Dot(n) > 1e-10*dd*ee {
			s = lin.Clamp(e.Cross(r).Dot(n)/n.Dot(n), 0, 1)
		}
	}
	if ee > point {
		t = lin.Clamp((float32(de*s)+er)/ee, 0, 1)
	}
	if dd > point {
		s = lin.Clamp((float32(de*t)-dr)/dd, 0, 1)
	}
	return s, t
}

// rounds collides two spheres or capsules.
func rounds(out *Patch, a *Convex, fa *lin.Frame, b *Convex, fb *lin.Frame, margin float32) {
	p, d := a.core(fa)
	q, e := b.core(fb)
	s, t := closest(p, d, q, e)
	at := lin.MulAdd(q, e, t)
	apart := at.Sub(lin.MulAdd(p, d, s))
	distance := apart.Len()
	normal := vec{Y: 1}
	switch across := d.Cross(e); {
	case distance > touching:
		normal = apart.Scale(1 / distance)
	case across.Len() > touching:
		normal = across.Unit()
	case a.half > 0:
		normal = fa.X
	case b.half > 0:
		normal = fb.X
	}
	if out.begin(normal, distance-a.radius-b.radius); out.Gap <= margin {
		out.add(lin.MulAdd(at, normal, -b.radius), out.Gap)
		out.alongside(p, d, a.radius, q, e, b.radius, margin)
	}
}

// alongside adds the ends of the stretch where two nearly parallel segments lie
// side by side, without which one would rock on the other.
func (p *Patch) alongside(from, d vec, radiusA float32, q, e vec, radiusB, margin float32) {
	dd, de := d.Dot(d), d.Dot(e)
	if de*de <= 0.99*dd*e.Dot(e) {
		return
	}
	start := d.Dot(from.Sub(q))
	t0, t1 := lin.Clamp(start/de, 0, 1), lin.Clamp((start+dd)/de, 0, 1)
	if lin.Abs(t1-t0) < 0.01 {
		return
	}
	for _, t := range [2]float32{t0, t1} {
		at := lin.MulAdd(q, e, t)
		apart := at.Sub(lin.MulAdd(from, d, d.Dot(at.Sub(from))/dd))
		on := lin.MulAdd(at, p.Normal, -radiusB)
		if gap := apart.Len() - radiusA - radiusB; gap <= margin && on.Distance(p.Points[0].At) > 1e-3 {
			p.add(on, gap)
		}
	}
}

// boxBall collides a box with a sphere, in the box's frame.
func boxBall(out *Patch, extent, center vec, radius, margin float32) {
	apart := center.Sub(vec{
		X: lin.Clamp(center.X, -extent.X, extent.X),
		Y: lin.Clamp(center.Y, -extent.Y, extent.Y),
		Z: lin.Clamp(center.Z, -extent.Z, extent.Z),
	})
	distance := apart.Len()
	if distance > touching {
		out.begin(vec{X: apart.X / distance, Y: apart.Y / distance, Z: apart.Z / distance}, distance-radius)
		out.Sharp = apart.X*apart.Y != 0 || apart.Y*apart.Z != 0 || apart.Z*apart.X != 0
	} else {
		depth := lin.AbsVec(center).Sub(extent)
		normal, most := vec{Y: sign(center.Y)}, depth.Y
		if depth.X > most {
			normal, most = vec{X: sign(center.X)}, depth.X
		}
		if depth.Z > most {
			normal, most = vec{Z: sign(center.Z)}, depth.Z
		}
		out.begin(normal, most-radius)
	}
	if out.Gap <= margin {
		out.add(lin.MulAdd(center, out.Normal, -radius), out.Gap)
	}
}

// hullRound collides a hull with the points within radius of the segment from
// q by e, in the hull's frame.
func hullRound(out *Patch, h *hull, q, e vec, radius, margin float32) {
	var best *face
	height := float32(-lin.Huge)
	for i := range h.faces {
		f := &h.faces[i]
		if d := f.normal.Dot(q) + lin.Min(f.normal.Dot(e), 0) - f.offset; d > height {
			best, height = f, d
		}
	}
	if out.begin(best.normal, height-radius); out.Gap > margin {
		return
	}
	low := q
	if best.normal.Dot(e) < 0 {
		low = q.Add(e)
	}
	if height >= 0 && h.covers(best, low) {
		out.overFace(h, best, q, e, radius, margin)
		return
	}
	if height <= 0 && h.pierced(out, best, q, e, radius, margin) {
		return
	}

	// The segment is outside, and its nearest point is by an edge or is an end
	// that lies over some face.
	var nearest *edge
	var at, apart vec
	least := float32(lin.Huge)
	for i := range h.edges {
		p, d := h.edges[i].span(h.verts)
		s, t := closest(p, d, q, e)
		on := lin.MulAdd(q, e, t)
		if v := on.Sub(lin.MulAdd(p, d, s)); v.Dot(v) < least {
			nearest, at, apart, least = &h.edges[i], on, v, v.Dot(v)
		}
	}
	distance := lin.Sqrt(least)
	if nearest == nil || distance < touching {
		out.overFace(h, best, q, e, radius, margin)
		return
	}
	out.begin(apart.Scale(1/distance), distance-radius)
	if out.Gap > margin {
		return
	}
	if f := h.facing(out.Normal); e != (vec{}) && f.normal.Dot(out.Normal) > 0.9995 {
		flat := *out
		flat.Normal = f.normal
		if flat.overFace(h, f, q, e, radius, margin); flat.Count == 2 {
			*out = flat
			return
		}
	}
	out.Sharp = true
	out.add(lin.MulAdd(at, out.Normal, -radius), out.Gap)
	p, d := nearest.span(h.verts)
	out.alongside(p, d, 0, q, e, radius, margin)
}

// pierced reports whether the segment, which no face parts from the hull,
// passes through it, and if so finds the shortest way out.
func (h *hull) pierced(out *Patch, best *face, q, e vec, radius, margin float32) bool {
	if h.flat {
		rise := best.normal.Dot(e)
		if rise == 0 || !h.covers(best, lin.MulAdd(q, e, (best.offset-best.normal.Dot(q))/rise)) {
			return false
		}
	}
	var crossed *edge
	var normal vec
	height := out.Gap + radius
	for i := range h.edges {
		ed := &h.edges[i]
		axis := ed.along.Cross(e)
		if axis.Dot(axis) <= 1e-8*e.Dot(e) {
			continue
		}
		if axis.Dot(ed.wings[0].Add(ed.wings[1])) > 0 {
			axis = axis.Neg()
		}
		if !ed.leads(axis) {
			continue
		}
		axis = axis.Unit()
		if d := axis.Dot(q.Sub(h.verts[ed.from])); d > height {
			crossed, normal, height = ed, axis, d
		}
	}
	if height > 0 {
		return false
	}
	if crossed == nil || height-radius < out.Gap+edgeBias {
		out.overFace(h, best, q, e, radius, margin)
		return true
	}
	out.begin(normal, height-radius)
	p, d := crossed.span(h.verts)
	out.cross(p, d, lin.MulAdd(q, normal, -radius), e)
	return true
}

// overFace adds the ends of the part of a segment that lies over a face.
func (p *Patch) overFace(h *hull, f *face, q, e vec, radius, margin float32) {
	t0, t1 := float32(0), float32(1)
	for at, outward := range walls(h.verts, h.loop(f), f.normal) {
		if rate := outward.Dot(e); rate > 0 {
			t1 = lin.Min(t1, outward.Dot(at.Sub(q))/rate)
		} else if rate < 0 {
			t0 = lin.Max(t0, outward.Dot(at.Sub(q))/rate)
		}
	}
	t0, t1 = lin.Min(t0, 1), lin.Max(t1, 0)
	for i, t := range [2]float32{t0, t1} {
		at := lin.MulAdd(q, e, t)
		gap := f.normal.Dot(at) - f.offset - radius
		if gap <= margin && (i == 0 || t1 > t0 && e != vec{}) {
			p.add(lin.MulAdd(at, f.normal, -radius), gap)
		}
	}
}

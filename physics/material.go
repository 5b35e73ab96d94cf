package physics

import (
	"cmp"
	"slices"

	"github.com/batonphys/baton/physics/internal/lin"
)

// BodyMaterial is a surface. Its fields are as in a [BodyDef].
type BodyMaterial struct {
	Friction          float32
	Frictionless      bool
	Bounce            float32
	RollingResistance float32
}

// maxMaterials is as many as a byte can name, beside the body's own.
const maxMaterials = 255

// surface is a material with its defaults filled in.
type surface struct{ friction, bounce, rolling float32 }

func (m *BodyMaterial) surface() surface {
	if m.Frictionless {
		return surface{0, m.Bounce, m.RollingResistance}
	}
	return surface{cmp.Or(m.Friction, 0.6), m.Bounce, m.RollingResistance}
}

// materialOf returns the material of a convex part or a triangle, as in [Part.Material].
func (f *form) materialOf(part int32) uint8 { return f.Material(part) }

func (f *form) surfaceOf(part int32) *surface { return &f.surfaces[f.Material(part)] }

// mixed returns the surface that a pair has where two of its parts meet.
func mixed(a, b *form, parts [2]int32) surface {
	s, t := a.surfaceOf(parts[0]), b.surfaceOf(parts[1])
	return surface{lin.Sqrt(s.friction * t.friction), lin.Max(s.bounce, t.bounce), lin.Max(s.rolling, t.rolling)}
}

// soleFriction returns the friction of all of the form, or -1 if it has several materials.
func (f *form) soleFriction() float32 {
	if len(f.surfaces) > 1 {
		return -1
	}
	return f.surfaces[0].friction
}

// friction is that of mixed, with no look at the forms where the bodies can tell.
func friction(a, b *body, parts [2]int32) float32 {
	if a.friction < 0 || b.friction < 0 {
		return mixed(a.form, b.form, parts).friction
	}
	return lin.Sqrt(a.friction * b.friction)
}

// lively reports whether any of the form has bounce or rolling resistance.
func (f *form) lively() bool {
	return slices.ContainsFunc(f.surfaces, func(s surface) bool { return s.bounce > 0 || s.rolling > 0 })
}

// coat gives a new form the materials of its definition.
func (f *form) coat() {
	d := &f.def
	d.Materials = slices.Clone(d.Materials)
	own := BodyMaterial{d.Friction, d.Frictionless, d.Bounce, d.RollingResistance}
	f.surfaces = append(make([]surface, 0, 1+len(d.Materials)), own.surface())
	for i := range d.Materials {
		f.surfaces = append(f.surfaces, d.Materials[i].surface())
	}
	if f.IsMesh() {
		f.Materials = d.Shape.Materials
	} else if len(d.Materials) > 0 {
		f.Materials = d.Shape.partMaterials(nil, 0)
	}
}

// partMaterials appends one for each convex part of a valid shape.
func (s *Shape) partMaterials(dst []uint8, outer uint8) []uint8 {
	if s.Kind != ShapeCompound {
		return append(dst, outer)
	}
	for i := range s.Parts {
		dst = s.Parts[i].Shape.partMaterials(dst, cmp.Or(s.Parts[i].Material, outer))
	}
	return dst
}

// materials checks a body's, and that its shape names no others.
func (c *checker) materials(d *BodyDef) {
	if len(d.Materials) > maxMaterials {
		c.fail("the body has %d Materials; the most is %d", len(d.Materials), maxMaterials)
		return
	}
	for _, m := range d.Materials {
		c.between("a material's Friction", m.Friction, 0, maxRatio)
		c.between("a material's Bounce", m.Bounce, 0, 1)
		c.between("a material's RollingResistance", m.RollingResistance, 0, maxRatio)
	}
	s, highest := &d.Shape, uint8(0)
	s.eachPart(func(p *Part) { highest = max(highest, p.Material) })
	if s.Kind.surface() && len(s.Materials) > 0 {
		highest = slices.Max(s.Materials)
	}
	if int(highest) > len(d.Materials) {
		c.fail("the shape names material %d, and the body has only %d Materials", highest, len(d.Materials))
	}
}

// eachPart visits a compound's parts at every depth, as far as a valid one has them.
func (s *Shape) eachPart(visit func(*Part)) {
	left := MaxParts
	s.visitParts(&left, visit)
}

func (s *Shape) visitParts(left *int, visit func(*Part)) {
	for i := 0; s.Kind == ShapeCompound && i < len(s.Parts) && *left > 0; i++ {
		*left--
		visit(&s.Parts[i])
		s.Parts[i].Shape.visitParts(left, visit)
	}
}

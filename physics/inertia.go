package physics

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/physics/internal/lin"
)

// inertiaOf is [edits.Weigh].
func inertiaOf(d BodyDef) (edits.Inertia, error) {
	d.Kind = Dynamic
	f, err := newForm(&d, nil)
	if err != nil {
		return edits.Inertia{}, err
	}
	b := body{form: f}
	if b.setPose(geom.At(0, 0, 0)); d.Locks&turnLocks != 0 {
		b.setPose(normal(d.Pose))
	}
	in, answer := edits.Inertia{Mass: f.def.Mass, Center: f.Center}, b.invInertia()
	for i, axis := range worldAxes {
		in.Turns[i] = b.axes.Undo(answer.Mul(b.axes.Mul(axis)))
	}
	return in, nil
}

// weigh gives a form that has its mass an inertia.
func (f *form) weigh() error {
	mass, unit := f.def.Mass, f.Inertia
	trace := unit.XX + unit.YY + unit.ZZ
	// A needle's inertia about its length is raised, or rounding would spin it.
	unit = unit.Add(lin.Sym{XX: 1, YY: 1, ZZ: 1}.Scale(trace * 2e-5))
	if m := f.def.Moments; m != (vec{}) {
		var c checker
		least := lin.Max(mass*minSize*minSize, lin.Min(max(m.X, m.Y, m.Z), mass*maxSize*maxSize)*1e-5)
		for _, moment := range [...]float32{m.X, m.Y, m.Z} {
			c.between("one of the Moments", moment, least, mass*maxSize*maxSize)
		}
		if c.err != nil {
			return c.err
		}
		unit = lin.Sym{XX: m.X / mass, YY: m.Y / mass, ZZ: m.Z / mass}
		trace = unit.XX + unit.YY + unit.ZZ
	}
	f.inertia, f.invInertia = unit.Scale(mass), unit.Inverse().Scale(1/mass)
	f.even = lin.Abs(unit.XX-unit.YY)+lin.Abs(unit.XX-unit.ZZ)+lin.Abs(unit.XY)+lin.Abs(unit.XZ)+lin.Abs(unit.YZ) < trace*1e-6
	return nil
}

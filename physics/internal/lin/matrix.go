package lin

import "github.com/batonphys/baton/geom"

// Mat is a rotation, as the three axes that it turns x, y and z into.
type Mat struct{ X, Y, Z Vec }

// Set makes m the rotation q.
func (m *Mat) Set(q geom.Quat) {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float32(q.X*x), float32(q.Y*y), float32(q.Z*z)
	xy, xz, yz := float32(q.X*y), float32(q.X*z), float32(q.Y*z)
	wx, wy, wz := float32(q.W*x), float32(q.W*y), float32(q.W*z)
	m.X = Vec{X: 1 - yy - zz, Y: xy + wz, Z: xz - wy}
	m.Y = Vec{X: xy - wz, Y: 1 - xx - zz, Z: yz + wx}
	m.Z = Vec{X: xz + wy, Y: yz - wx, Z: 1 - xx - yy}
}

// Mul returns v turned by m.
func (m *Mat) Mul(v Vec) Vec {
	return Vec{
		X: float32(m.X.X*v.X) + float32(m.Y.X*v.Y) + float32(m.Z.X*v.Z),
		Y: float32(m.X.Y*v.X) + float32(m.Y.Y*v.Y) + float32(m.Z.Y*v.Z),
		Z: float32(m.X.Z*v.X) + float32(m.Y.Z*v.Y) + float32(m.Z.Z*v.Z),
	}
}

// Undo returns v turned by the inverse of m.
func (m *Mat) Undo(v Vec) Vec { return Vec{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)} }

// Frame is a pose whose rotation is a matrix.
type Frame struct {
	Mat
	Origin Vec
}

// FrameOf returns the frame at a pose.
func FrameOf(p geom.Pose) Frame {
	f := Frame{Origin: p.Position}
	f.Set(p.Rotation)
	return f
}

// Out maps a point out of the frame.
func (f *Frame) Out(p Vec) Vec { return f.Mul(p).Add(f.Origin) }

// In maps a point into the frame.
func (f *Frame) In(p Vec) Vec { return f.Undo(p.Sub(f.Origin)) }

// Compose makes f the frame inner, mapped out of outer.
func (f *Frame) Compose(outer, inner *Frame) {
	f.X, f.Y, f.Z, f.Origin = outer.Mul(inner.X), outer.Mul(inner.Y), outer.Mul(inner.Z), outer.Out(inner.Origin)
}

// Relate makes f the frame b, as seen from a.
func (f *Frame) Relate(a, b *Frame) {
	f.X, f.Y, f.Z, f.Origin = a.Undo(b.X), a.Undo(b.Y), a.Undo(b.Z), a.In(b.Origin)
}

// Sym is a symmetric matrix, such as an inertia.
type Sym struct{ XX, YY, ZZ, XY, XZ, YZ float32 }

// Mul returns s times v.
func (s *Sym) Mul(v Vec) Vec {
	return Vec{
		X: float32(s.XX*v.X) + float32(s.XY*v.Y) + float32(s.XZ*v.Z),
		Y: float32(s.XY*v.X) + float32(s.YY*v.Y) + float32(s.YZ*v.Z),
		Z: float32(s.XZ*v.X) + float32(s.YZ*v.Y) + float32(s.ZZ*v.Z),
	}
}

// Add returns s + t.
func (s Sym) Add(t Sym) Sym {
	return Sym{s.XX + t.XX, s.YY + t.YY, s.ZZ + t.ZZ, s.XY + t.XY, s.XZ + t.XZ, s.YZ + t.YZ}
}

// Scale returns s times k.
func (s Sym) Scale(k float32) Sym {
	return Sym{float32(s.XX * k), float32(s.YY * k), float32(s.ZZ * k), float32(s.XY * k), float32(s.XZ * k), float32(s.YZ * k)}
}

// Turn returns s as it is for a body that m has turned.
func (s *Sym) Turn(m *Mat) Sym {
	x, y, z := Vec{X: m.X.X, Y: m.Y.X, Z: m.Z.X}, Vec{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y}, Vec{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z}
	sx, sy, sz := s.Mul(x), s.Mul(y), s.Mul(z)
	return Sym{x.Dot(sx), y.Dot(sy), z.Dot(sz), x.Dot(sy), x.Dot(sz), y.Dot(sz)}
}

// Inverse returns the inverse of a positive definite s, and zero for any other.
func (s Sym) Inverse() Sym {
	trace := s.XX + s.YY + s.ZZ
	if !(trace > 1e-30) {
		return Sym{}
	}
	// The determinant of a very light or very heavy body would leave float32.
	s = s.Scale(1 / trace)
	x, y, z := Vec{X: s.XX, Y: s.XY, Z: s.XZ}, Vec{X: s.XY, Y: s.YY, Z: s.YZ}, Vec{X: s.XZ, Y: s.YZ, Z: s.ZZ}
	yz, zx, xy := y.Cross(z), z.Cross(x), x.Cross(y)
	det := x.Dot(yz)
	if !(det > 1e-20) {
		return Sym{}
	}
	return Sym{yz.X, zx.Y, xy.Z, yz.Y, yz.Z, zx.Z}.Scale(1 / det).Scale(1 / trace)
}

// PointInertia returns the inertia of a unit mass at r.
func PointInertia(r Vec) Sym {
	xx, yy, zz := float32(r.X*r.X), float32(r.Y*r.Y), float32(r.Z*r.Z)
	return Sym{yy + zz, xx + zz, xx + yy, float32(-r.X * r.Y), float32(-r.X * r.Z), float32(-r.Y * r.Z)}
}

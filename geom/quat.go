package geom

import "math"

// Quat is a rotation, as a unit quaternion. Baton's functions that take a pose
// from a game read the zero Quat as no rotation.
type Quat struct{ X, Y, Z, W float32 }

// Identity returns the rotation that changes nothing.
func Identity() Quat { return Quat{W: 1} }

// AxisAngle returns the rotation by angle about axis, anticlockwise when the
// axis points at the viewer. It uses trigonometry.
func AxisAngle(axis Vec3, angle float32) Quat { return Turn(axis.Unit().Scale(angle)) }

// Turn returns the rotation about v by an angle of v's length. It uses
// trigonometry.
func Turn(v Vec3) Quat {
	angle := v.Len()
	if angle < 1e-9 {
		return Identity()
	}
	sin, cos := math.Sincos(float64(angle) / 2)
	v = v.Scale(float32(sin) / angle)
	return Quat{v.X, v.Y, v.Z, float32(cos)}
}

// Vector is the inverse of [Turn]: the axis of q, scaled by its angle the short
// way round. It uses trigonometry.
func (q Quat) Vector() Vec3 {
	v, w := Vec3{q.X, q.Y, q.Z}, q.W
	if w < 0 {
		v, w = v.Neg(), -w
	}
	sin := v.Len()
	if sin < 1e-9 {
		return v.Scale(2)
	}
	return v.Scale(float32(2*math.Atan2(float64(sin), float64(w))) / sin)
}

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float32(q.W*r.X) + float32(q.X*r.W) + float32(q.Y*r.Z) - float32(q.Z*r.Y),
		float32(q.W*r.Y) + float32(q.Y*r.W) + float32(q.Z*r.X) - float32(q.X*r.Z),
		float32(q.W*r.Z) + float32(q.Z*r.W) + float32(q.X*r.Y) - float32(q.Y*r.X),
		float32(q.W*r.W) - float32(q.X*r.X) - float32(q.Y*r.Y) - float32(q.Z*r.Z),
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	t := axis.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(axis.Cross(t))
}

// Unit returns q scaled to length 1. The zero Quat becomes the identity.
func (q Quat) Unit() Quat {
	n := sqrt(float32(q.X*q.X) + float32(q.Y*q.Y) + float32(q.Z*q.Z) + float32(q.W*q.W))
	if n < tiny {
		return Identity()
	}
	return Quat{q.X / n, q.Y / n, q.Z / n, q.W / n}
}

// Angle returns the angle between two rotations, from 0 to π. It uses
// trigonometry.
func (q Quat) Angle(r Quat) float32 {
	if q == r {
		return 0
	}
	return r.Mul(q.Inverse()).Vector().Len()
}

// Slerp returns the rotation a share t of the short way from q to r, at
// constant speed. It uses trigonometry.
func (q Quat) Slerp(r Quat, t float32) Quat {
	return Turn(r.Mul(q.Inverse()).Vector().Scale(t)).Mul(q).Unit()
}

// Finite reports whether no component is NaN or infinite.
func (q Quat) Finite() bool { return finite(q.X) && finite(q.Y) && finite(q.Z) && finite(q.W) }

package lin

import (
	"math"

	"github.com/batonphys/baton/geom"
)

// Atan2 returns the angle of the point (x, y), to within a microradian.
func Atan2(y, x float32) float32 {
	ax, ay := Abs(x), Abs(y)
	if ax == 0 && ay == 0 {
		return 0
	}
	// Halving the angle twice leaves a tangent under 0.2, where five terms of
	// the series are enough.
	t := Min(ax, ay) / Max(ax, ay)
	t /= 1 + Sqrt(1+float32(t*t))
	t /= 1 + Sqrt(1+float32(t*t))
	s := float32(t * t)
	series := 1.0/5 - float32(s*(1.0/7-float32(s*(1.0/9))))
	angle := float32(4 * t * (1 - float32(s*(1.0/3-float32(s*series)))))
	if ay > ax {
		angle = math.Pi/2 - angle
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// Exp returns the rotation about v by an angle of v's length.
func Exp(v Vec) geom.Quat {
	s, halvings := v.Dot(v), 0
	for ; s > 0.25 && halvings < 32; halvings++ {
		v, s = v.Scale(0.5), float32(s*0.25)
	}
	v = v.Scale(0.5 - float32(s*(1.0/48-float32(s*(1.0/3840)))))
	q := geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: 1 - float32(s*(1.0/8-float32(s*(1.0/384-float32(s*(1.0/46080))))))}
	for range halvings {
		q = q.Mul(q).Unit()
	}
	return q
}

// Log is the inverse of [Exp], the short way round.
func Log(q geom.Quat) Vec {
	v := Vec{X: q.X, Y: q.Y, Z: q.Z}
	if q.W < 0 {
		v = v.Neg()
	}
	sin := v.Len()
	if sin < 1e-4 {
		return v.Scale(2)
	}
	return v.Scale(2 * Atan2(sin, Abs(q.W)) / sin)
}

// Turned returns the rotation from q0 to q as a vector, whose length is twice
// the sine of half the angle: the angle itself when that is small, and always
// the furthest that a point at distance 1 has moved.
func Turned(q0, q *geom.Quat) Vec {
	a, b := Vec{X: q.X, Y: q.Y, Z: q.Z}, Vec{X: q0.X, Y: q0.Y, Z: q0.Z}
	v := a.Scale(q0.W).Sub(b.Scale(q.W)).Sub(a.Cross(b))
	if a.Dot(b)+float32(q.W*q0.W) < 0 {
		return v.Scale(-2)
	}
	return v.Add(v)
}

// Arc returns the least rotation that takes one unit vector to another.
func Arc(from, to Vec) geom.Quat {
	axis, w := from.Cross(to), 1+from.Dot(to)
	if w < 1e-6 {
		axis, w = Perpendicular(from), 0
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: w}.Unit()
}

// Normal returns q at length 1. A q that is there already but for rounding
// keeps its bits, so that a pose reads back as it was written.
func Normal(q geom.Quat) geom.Quat {
	if Abs(QuatDot(q, q)-1) < 1e-6 {
		return q
	}
	return q.Unit()
}

// QuatDot returns the dot product of two quaternions.
func QuatDot(a, b geom.Quat) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) + float32(a.W*b.W)
}

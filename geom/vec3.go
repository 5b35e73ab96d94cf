package geom

import "math"

// Vec3 is a point, a direction or a velocity.
type Vec3 struct{ X, Y, Z float32 }

// V returns the vector (x, y, z).
func V(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Scale returns a times s.
func (a Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(a.X * s), float32(a.Y * s), float32(a.Z * s)}
}

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z)
}

// Cross returns the right-handed cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float32(a.Y*b.Z) - float32(a.Z*b.Y),
		float32(a.Z*b.X) - float32(a.X*b.Z),
		float32(a.X*b.Y) - float32(a.Y*b.X),
	}
}

// Len returns the length.
func (a Vec3) Len() float32 { return sqrt(a.Dot(a)) }

// Distance returns how far a is from b.
func (a Vec3) Distance(b Vec3) float32 { return a.Sub(b).Len() }

// Unit returns a scaled to length 1, or the zero vector if a has no direction.
func (a Vec3) Unit() Vec3 {
	n := a.Len()
	if n < tiny {
		return Vec3{}
	}
	return a.Scale(1 / n)
}

// Lerp returns the point a share t of the way from a to b.
func (a Vec3) Lerp(b Vec3, t float32) Vec3 { return a.Add(b.Sub(a).Scale(t)) }

// Finite reports whether no component is NaN or infinite.
func (a Vec3) Finite() bool { return finite(a.X) && finite(a.Y) && finite(a.Z) }

// tiny is the length below which a vector or a quaternion has no direction.
const tiny = 1e-18

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func finite(x float32) bool { return math.Float32bits(x)&0x7f800000 != 0x7f800000 }

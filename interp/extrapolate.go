package interp

import (
	"time"

	"github.com/batonphys/baton/geom"
)

const (
	// A guess runs at full speed for coastTime, and slows to a halt over
	// brakeTime.
	coastTime = 300 * time.Millisecond
	brakeTime = 400 * time.Millisecond

	// maxForce is the most acceleration that is taken to last. More is a blow.
	maxForce = 25
	// sudden is by how many times a blow exceeds the usual, as no waved hand does.
	sudden = 4
	// Across a span of more than longSpan, a blow looks like a force. With no other span to
	// go by, only a fall is believed.
	longSpan = 200 * time.Millisecond
	// still is the speed along an axis below which something is taken to be
	// holding a body there.
	still = 0.05
)

// acceleration returns the lasting acceleration that the samples show at the
// last of them, and by how much their accelerations exceed gravity, as a waved
// hand's do. Both are medians, which a single blow does not move.
func acceleration(past []Sample) (accel geom.Vec3, driven float32) {
	var seen [lookBack]geom.Vec3 // the newest first
	n := 0
	for i := len(past) - 1; i > 0; i-- {
		a, b := &past[i-1], &past[i]
		if a.Resting || a.Teleports != b.Teleports {
			break
		}
		seen[n] = change(a, b)
		n++
	}
	if n == 1 && seen[0].Len() < maxForce/2 {
		if seen[1] = seen[0]; past[len(past)-1].Time-past[len(past)-2].Time > longSpan {
			seen[1] = geom.Vec3{Y: min(seen[0].Y, 0)}
		}
	}
	v := past[len(past)-1].State.Velocity
	return geom.Vec3{
		X: lasting(v.X, seen[0].X, seen[1].X, seen[2].X),
		Y: lasting(v.Y, seen[0].Y, seen[1].Y, seen[2].Y),
		Z: lasting(v.Z, seen[0].Z, seen[1].Z, seen[2].Z),
	}, max(median(seen[0].Len(), seen[1].Len(), seen[2].Len())+gravity, 0)
}

// change is the mean acceleration from one sample to the next.
func change(a, b *Sample) geom.Vec3 {
	return b.State.Velocity.Sub(a.State.Velocity).Scale(1 / seconds(b.Time-a.Time))
}

func median(a, b, c float32) float32 { return max(min(a, b), min(max(a, b), c)) }

func lasting(v, newest, older, oldest float32) float32 {
	a := median(newest, older, oldest)
	// A blow would tip the median towards whatever rounding lies on its side.
	blow := max(maxForce, sudden*abs(a))
	a = median(unless(newest, blow), unless(older, blow), unless(oldest, blow))
	landed := abs(v) < still && abs(newest-a) > abs(a)/2
	if landed || !(abs(a) <= maxForce) {
		return 0
	}
	return a
}

// unless returns an acceleration, or zero if it is over a limit.
func unless(a, over float32) float32 {
	if abs(a) > over {
		return 0
	}
	return a
}

func extrapolate(from *geom.State, accel geom.Vec3, ahead time.Duration) geom.State {
	t := seconds(min(ahead, coastTime))
	if ahead > coastTime {
		braking := seconds(min(ahead-coastTime, brakeTime))
		t += braking - float32(braking*braking)/seconds(2*brakeTime)
	}
	// Velocity is left as the body's own, not that of the slowed drawing: whoever
	// takes the body over should carry on with the throw.
	s := *from
	s.Position.X, s.Velocity.X = slide(s.Position.X, s.Velocity.X, accel.X, t)
	s.Position.Z, s.Velocity.Z = slide(s.Position.Z, s.Velocity.Z, accel.Z, t)
	s.Position.Y, s.Velocity.Y = fly(s.Position.Y, s.Velocity.Y, accel.Y, t)
	s.Rotation = spun(from, t)
	return s
}

func fly(p, v, a, t float32) (position, velocity float32) {
	velocity = v + float32(a*t)
	return p + float32((v+velocity)*(t/2)), velocity
}

// slide is fly for an axis on which slowing is friction, which stops a body and
// never turns it round.
func slide(p, v, a, t float32) (position, velocity float32) {
	if v*a <= 0 && abs(a*t) > abs(v) {
		position, _ = fly(p, v, a, -v/a)
		return position, 0
	}
	return fly(p, v, a, t)
}

func spun(s *geom.State, t float32) geom.Quat {
	if s.Spin == (geom.Vec3{}) {
		return s.Rotation
	}
	return geom.Turn(s.Spin.Scale(t)).Mul(s.Rotation).Unit()
}

func abs(x float32) float32 { return max(x, -x) }

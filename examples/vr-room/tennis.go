package main

import (
	"math"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// These are those of web/room.json and web/tennis.js.
const (
	ballRadius, ballBounce, ballDrag = 0.03, 0.85, 0.25
	// batBounce is the ball's, less the bat's recoil.
	batBounce                      = 0.79
	landing, baseline              = 0.7, 1.55
	flightTime, swingTime, gravity = 0.62, 0.1, 9.81
)

var court = geom.V(-3.4, 0.76, 7.5)

// rally returns each ball that comes in reach, by swinging a bat at it. The person serves.
func (b *bot) rally(host peer.Avatar) game {
	// It works in the frame of its own end, which is at +z.
	table := geom.Pose{Position: court, Rotation: geom.Identity()}
	if host.Head.Position.Z > court.Z {
		table.Rotation = geom.Quat{Y: 1}
	}
	ready := geom.V(0, 0.35, baseline)
	bat, face := ready, geom.V(0, 0, -1)
	var meet geom.Vec3
	var speed, wait float32
	return func(peer.Avatar) {
		ball := b.see(authority.Named("tennis-ball"))
		wait -= dt
		at, in, coming := foresee(table.Inverse().Apply(ball.Position), table.Rotation.Inverse().Rotate(ball.Velocity))
		if coming > swingTime/3 && !ball.Held && at.Distance(ready) < 1 {
			out := geom.V(-at.X/2, ballRadius, -landing).Sub(at).Scale(1 / (flightTime * (1 - ballDrag*flightTime/2))).Add(up.Scale(gravity * flightTime / 2))
			face = out.Sub(in).Unit()
			meet, wait = at.Sub(face.Scale(ballRadius+0.015)), coming
			speed = out.Add(in.Scale(batBounce)).Dot(face) / (1 + batBounce)
		}
		want := ready
		if speed != 0 && wait > -swingTime {
			want = meet.Sub(face.Scale(speed * min(wait, swingTime)))
		}
		bat = bat.Lerp(want, 0.5)
		b.feet = flat(table.Apply(geom.V(bat.X-0.3, 0, baseline+0.55)))
		// The bat's face is its y, and its handle its z. This one stands with the handle down.
		standing := geom.AxisAngle(up, math.Pi).Mul(geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2))
		tilt := geom.Turn(geom.V(0, 0, -1).Cross(face).Unit().Scale(angleFrom(geom.V(0, 0, -1), face)))
		b.wield("bat", table.Mul(geom.Pose{Position: bat, Rotation: tilt.Mul(standing)}), geom.At(0, 0, 0.17))
	}
}

func angleFrom(a, b geom.Vec3) float32 { return float32(math.Acos(float64(min(a.Dot(b), 1)))) }

// foresee returns where, how and in how many seconds a ball will cross the baseline at +z. That is zero if it will not.
func foresee(at, velocity geom.Vec3) (geom.Vec3, geom.Vec3, float32) {
	const step = 0.002
	for wait := float32(0); velocity.Z > 0.5 && at.Y > -0.3; wait += step {
		if at.Z >= baseline {
			return at, velocity, wait
		}
		velocity = velocity.Sub(up.Scale(gravity * step)).Scale(1 / (1 + ballDrag*step))
		if at = at.Add(velocity.Scale(step)); at.Y < ballRadius && velocity.Y < 0 && max(at.X, -at.X) < 0.76 && max(at.Z, -at.Z) < 1.37 {
			velocity.Y *= -ballBounce
		}
	}
	return at, velocity, 0
}

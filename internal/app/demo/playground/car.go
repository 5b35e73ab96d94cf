package playground

import (
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics"
)

const (
	// The car's top speed and how fast it gains that, and each wheel's torques.
	cruising, pickUp, pulling, braking = 5, 3, 350, 700
	// The driver waits for a passenger for patience seconds, and has stopped parkedBy before the round ends.
	patience, parkedBy = 3.5, 0.5
)

// Where the two characters' middles are, in the car's frame. The driver's legs are drawn bent.
var (
	driverSeat     = geom.At(0, 0.3, 0.12).Mul(turned(up, math.Pi))
	passengerPlace = geom.V(0, 0.12+stature/2, -0.9)
)

// driver keeps the car, and drives it round the track and through the barrier.
type driver struct {
	seated bool
	speed  float32
}

func (*driver) entrance(p *player) geom.Vec3 {
	return level(p.see(plan.car[0]).Position).Unit().Scale(trackRadius - 2)
}

func (d *driver) play(p *player) string {
	car, seen := p.things[plan.car[0]], p.see(plan.car[0])
	if p.t < pause {
		p.stride(physics.Stride{})
		return "taking the car"
	}
	// Keeping ends if we freeze, or if another's claim was earlier.
	if !d.seated || seen.Owner != p.world.Self() {
		d.seated = p.try(p.world.Keep(car, true)) && p.try(p.world.Attach(p.self, car, driverSeat)) || d.seated
		return "taking the car"
	}
	angle := bearing(seen.Position)
	if astray := level(seen.Position).Len() - trackRadius; seen.Rotation.Rotate(up).Y < 0.3 || astray*astray > 4 {
		p.bring(plan.car, onTrack(angle).Mul(geom.At(0, chassisHeight+0.5, 0)))
	}
	if cos(angle-bearing(barrierPlace.Position)) < 0 {
		p.mendBarrier()
	}

	want := min(max(pickUp*(p.remaining-parkedBy), 0), cruising)
	if d.speed == 0 && p.t < patience && !p.carries(seen.Pose) {
		want = 0
	}
	d.speed += min(max(want-d.speed, -pickUp*p.dt), pickUp*p.dt)
	// It steers along the circle through a point of the track that is a little ahead.
	aim := level(seen.Inverse().Apply(onTrack(angle + 0.3).Position))
	p.control(d.speed, min(max(bearing(geom.V(2*wheelbase*aim.X, 0, aim.Dot(aim))), -0.6), 0.6))
	return "driving"
}

// carries reports whether a character is drawn in the passenger's place.
func (p *player) carries(car geom.Pose) bool {
	for _, v := range p.world.Draw(p.now, nil) {
		if v.Object != p.self && v.Position.Distance(car.Apply(passengerPlace)) < 0.2 {
			return true
		}
	}
	return false
}

func (p *player) control(speed, steer float32) {
	for i, axle := range plan.axles {
		c := physics.JointControl{MotorSpeed: speed / wheelRadius, MotorForce: pulling}
		if speed == 0 {
			c.MotorForce = braking
		} else if i < 2 {
			c.Target = steer
		}
		p.try(p.world.SetControl(p.links[axle], c))
	}
}

// mendBarrier nails back the planks that have been knocked out.
func (p *player) mendBarrier() {
	for _, plank := range plan.planks {
		if home := plan.home(plank); p.see(plank).Position.Distance(home.Position) > 0.2 && p.bring([]int{plank}, home) {
			_, err := p.world.Spawn(p.define(plan.nail(plank)))
			p.try(err)
		}
	}
}

// passenger runs after the car, jumps on the back, and stands there. It makes no call to ride.
type passenger struct {
	last   geom.Vec3
	metres float32
}

func (*passenger) entrance(p *player) geom.Vec3 {
	return p.see(plan.car[0]).Apply(geom.V(0, 0, -3.6))
}

func (r *passenger) play(p *player) string {
	car, at := p.see(plan.car[0]), p.view(p.self).Position
	way, moved := level(car.Apply(passengerPlace).Sub(at)), level(at.Sub(r.last)).Len()
	s := physics.Stride{Velocity: way.Scale(min(6, 1.5*walking/way.Len()))}
	r.last = at
	ground := p.world.Footing(p.self).Ground
	if under, _ := p.world.Object(ground); under != p.things[plan.car[0]] {
		if way.Len() < 1.7 {
			s.Jump = jumping
		}
		p.stride(s)
		return "boarding"
	}
	if s.Face = car.Rotation.Rotate(ahead); way.Len() < 0.1 {
		s.Velocity = geom.Vec3{}
	}
	if r.metres += moved; r.metres >= 1 {
		r.metres--
		p.count(metresRidden)
	}
	p.stride(s)
	return "riding"
}

package main

import (
	"cmp"
	"errors"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// setDriving takes the cart and stands the player behind its deck, or gives it up.
func (g *game) setDriving(on bool) error {
	if g.distanceTo(g.cart) > 3 {
		return errors.New("the cart is too far away")
	}
	if err := g.w.Keep(g.cart, on); errors.Is(err, peer.ErrHeld) {
		return errors.New("your friend is driving")
	} else if err != nil {
		return err
	}
	g.driving, g.heading = on, geom.Vec3{}
	if on {
		return g.w.Attach(g.me, g.cart, geom.At(-1.6, 0.7, 0))
	}
	return nil
}

// drive steers the cart towards the heading, in reverse if that is behind it. A motor
// runs on when its driver has gone, so an owner who is not driving sets the brakes.
func (g *game) drive() error {
	cart, _ := g.w.Inspect(g.cart)
	var way geom.Vec3 // as the cart sees it: x is ahead, and z to the right
	if g.driving {
		way = cart.Rotation.Inverse().Rotate(g.heading)
	} else if cart.Owner != g.w.Self() {
		return nil
	}
	steer := physics.JointControl{Target: -0.5 * way.Z}
	motor := physics.JointControl{MotorSpeed: way.Len() * pace / wheelRadius, MotorForce: 40}
	if way.X < -0.5 {
		motor.MotorSpeed *= -1
	}
	return cmp.Or(
		g.w.SetControl(g.axles[0], steer), g.w.SetControl(g.axles[1], steer),
		g.w.SetControl(g.axles[2], motor), g.w.SetControl(g.axles[3], motor),
	)
}

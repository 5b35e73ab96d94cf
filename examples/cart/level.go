package main

import (
	"fmt"
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// The yard has its middle at the origin. On the screen, x goes right and z goes down.
const (
	yardWidth, yardDepth = 18, 9
	goalLine             = 6 // the goal is all that lies beyond this x
	wheelRadius          = 0.25
)

// The scenery is the ground and four walls.
var scenery = []struct {
	size geom.Vec3
	at   geom.Pose
}{
	{geom.V(yardWidth, 1, yardDepth), geom.At(0, -0.5, 0)},
	{geom.V(yardWidth, 4, 1), geom.At(0, 1, -5)},
	{geom.V(yardWidth, 4, 1), geom.At(0, 1, 5)},
	{geom.V(1, 4, yardDepth), geom.At(-9.5, 1, 0)},
	{geom.V(1, 4, yardDepth), geom.At(9.5, 1, 0)},
}

// A level names the objects that both players have from the start.
type level struct {
	crate, cart peer.ObjectID
	axles       [4]peer.ObjectID // the joints of the wheels: two in front, and then two behind
}

// build makes the level. Each player's game makes the same calls.
func (l *level) build(w *peer.World) (err error) {
	for _, s := range scenery {
		_, err = w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(s.size), Pose: s.at})
		if err != nil {
			return err
		}
	}
	box := physics.BodyDef{Shape: physics.Box(geom.V(0.8, 0.6, 0.8)), Pose: geom.At(-6, 0.3, 0), Mass: 40}
	l.crate, err = w.Declare("crate", peer.Def{Prefab: "crate", Body: box, Policy: peer.Cooperative})
	if err != nil {
		return err
	}
	return l.buildCart(w)
}

// buildCart makes a deck on four wheels, which faces along x.
func (l *level) buildCart(w *peer.World) (err error) {
	deck := physics.BodyDef{Shape: physics.Box(geom.V(2.4, 0.2, 1.6)), Pose: geom.At(-1, 0.4, 0), Mass: 100}
	l.cart, err = w.Declare("cart", peer.Def{Prefab: "cart", Body: deck})
	if err != nil {
		return err
	}
	for i, corner := range []struct{ x, z float32 }{{1, -1.05}, {1, 1.05}, {-1, -1.05}, {-1, 1.05}} {
		at := deck.Pose.Mul(geom.At(corner.x, -0.15, corner.z))
		at.Rotation = geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2) // lays the cylinder on its side
		tyre := physics.BodyDef{Shape: physics.TrueCylinder(wheelRadius, 0.15), Pose: at, Mass: 10, Friction: 1.5}
		wheel, err := w.Declare(fmt.Sprint("wheel ", i), peer.Def{Prefab: "wheel", Body: tyre})
		if err != nil {
			return err
		}
		joint := physics.WheelJoint(deck.Pose, at, geom.V(0, 0, -1), geom.V(0, 1, 0))
		l.axles[i], err = w.Declare(fmt.Sprint("axle ", i), peer.Def{Joint: &peer.Joint{A: l.cart, B: wheel, Def: joint}})
		if err != nil {
			return err
		}
	}
	return nil
}

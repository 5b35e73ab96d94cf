package main

import (
	"cmp"
	"errors"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	pace     = 1.5 // metres a second, on foot or on wheels
	strength = 300 // newtons; the crate weighs 392
)

// enter gives the player a character. Ready comes again after a pause, when it has one.
func (g *game) enter() (err error) {
	if g.me == (peer.ObjectID{}) {
		body := physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(0.3, 1.8), Pose: g.start, Mass: 80}
		g.me, err = g.w.Spawn(peer.Def{Prefab: "player", Body: body, Policy: peer.Personal})
	}
	return err
}

func (g *game) walk() error {
	if g.driving {
		return nil
	}
	return cmp.Or(
		g.w.Detach(g.me), // from the cart, if the player was driving
		g.w.MoveCharacter(g.me, physics.Stride{Velocity: g.heading.Scale(pace)}),
	)
}

// grab takes hold of the crate by its middle.
func (g *game) grab() error {
	if g.distanceTo(g.crate) > 2.2 {
		return errors.New("the crate is too far away")
	}
	crate := g.position(g.crate)
	g.reach = crate.Sub(g.position(g.me))
	g.reach.Y = 0.3 // at the chest, so that the hand now pulls upwards
	return cmp.Or(
		g.hand.Move(geom.Pose{Position: crate}),
		g.hand.SetStrength(strength, 0),
		g.hand.Grab(g.crate),
	)
}

// carry takes the hand along with the player, and opens it if the crate is left behind.
func (g *game) carry() error {
	if _, holding := g.hand.Holding(); holding && g.distanceTo(g.crate) > 3 {
		return g.hand.Release()
	}
	return g.hand.Move(geom.Pose{Position: g.position(g.me).Add(g.reach)})
}

func (g *game) position(o peer.ObjectID) geom.Vec3 {
	v, _ := g.w.Inspect(o)
	return v.Position
}

func (g *game) distanceTo(o peer.ObjectID) float32 {
	return g.position(g.me).Distance(g.position(o))
}

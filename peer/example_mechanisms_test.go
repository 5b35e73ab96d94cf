package peer_test

import (
	"fmt"
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func ExampleWorld_MoveCharacter() {
	ann, ben, play := twoPlayers(peer.Config{})

	body := physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(0.3, 1.8), Mass: 80, Pose: geom.At(0, 0.9, 0)}
	hero := ok(ann.Spawn(peer.Def{Policy: peer.Personal, Body: body}))
	check(ann.MoveCharacter(hero, physics.Stride{Velocity: geom.V(2, 0, 0)}))
	play(2 * time.Second)
	check(ann.MoveCharacter(hero, physics.Stride{})) // stand still

	v, _ := ben.View(hero, play(time.Second))
	fmt.Printf("%.1f m, resting %v\n", v.Position.X, v.Resting)
	// Output: 4.0 m, resting true
}

func ExampleRoom_SetControl() {
	ann, ben, play := twoPlayers(peer.Config{})
	at := geom.At(0.5, 1.2, 0)
	door := ok(ann.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(1, 2, 0.05)), Pose: at, Mass: 10}}))

	def := physics.HingeJoint(at, geom.Pose{}, geom.V(0, 1.2, 0), geom.V(0, 1, 0))
	def.Stiffness, def.Damping = 400, 70
	hinge := ok(ann.Spawn(peer.Def{Joint: &peer.Joint{A: door, Def: def}})) // no B: the world
	play(time.Second)
	check(ben.SetControl(hinge, physics.JointControl{Target: math.Pi / 2})) // it opens for everyone

	v, _ := ann.View(door, play(3*time.Second))
	fmt.Printf("%.1f rad\n", v.Rotation.Angle(geom.Identity()))
	// Output: 1.6 rad
}

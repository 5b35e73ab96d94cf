package main

import (
	"fmt"
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	cubeSize    = 0.12
	tableTop    = 0.8
	towerHeight = 6
)

var towerFoot = geom.V(0, tableTop, -0.15)

// play is the whole script. The first player builds, and the rest play catch.
// The second also partners a person in the hall.
// Whatever fails is left for the next time round: a person may be in the way.
func (b *bot) play(seat int) {
	role, me := "catcher", peer.Scope{Peer: b.Self()}
	if seat == 0 {
		role = "builder"
	}
	_ = peer.Set(b, me, "role", role)
	_ = peer.Set(b, me, "colour", colours[seat%len(colours)])
	if seat == 0 {
		b.build(station(seat))
	}
	for {
		if seat == 1 {
			b.partner()
		}
		b.playCatch("ball-1", station(seat))
	}
}

// role is empty for a person.
func (b *bot) role(id peer.ID) string {
	role, _, _ := peer.Get[string](b, peer.Scope{Peer: id}, "role")
	return role
}

func (b *bot) cheer() { _ = b.Send(peer.Message{Topic: "cheer"}) }

func (b *bot) build(home geom.Vec3) {
	sweeper, _ := b.Spawn(peer.Def{Prefab: "sweeper", Policy: peer.Personal, Body: physics.BodyDef{
		Kind: physics.Kinematic, Shape: physics.Box(geom.V(0.28, 0.08, 0.28)), Pose: geom.At(1.5, 0.05, 0),
	}})
	for built := false; ; b.rest(0.3) {
		// A leg of the sweeper's round costs one message.
		if v := b.see(sweeper); v.Velocity.Len() == 0 {
			next := geom.AxisAngle(up, 1.2).Rotate(flat(v.Position).Unit()).Scale(1.2 + b.random.Float32())
			_ = b.WalkTo(sweeper, geom.V(next.X, 0.05, next.Z), 0.3)
		}
		height, spare, found := b.survey()
		if height < towerHeight && found {
			b.stack(spare)
			built = true
			continue
		}
		if built && height >= towerHeight {
			b.cheer()
		}
		built = false
		b.rest(2)
		b.tryFittings()
		b.approach(home, 0.1)
		b.gaze = towerFoot
		b.rest(6)
		if height >= towerHeight && b.fetch(b.things["ball-2"]) {
			b.approach(geom.V(-1.2, 0, 1.2), 0.1)
			b.throw(towerFoot.Add(up.Scale(3*cubeSize)), 0.35)
			b.rest(2)
		}
	}
}

// survey counts the tower's cubes, and finds the nearest spare one. What a person
// has put on the table is left alone.
func (b *bot) survey() (height int, spare peer.ObjectID, found bool) {
	nearest := float32(100)
	for i := range 10 {
		v := b.see(b.things[fmt.Sprint("cube-", i+1)])
		fromTower, distance := flat(v.Position.Sub(towerFoot)).Len(), v.Position.Distance(b.feet)
		switch onTable := v.Position.Y > tableTop; {
		case v.Held || v.Velocity.Len() > 0.1 || !reachable(v.Position):
		case onTable && fromTower < cubeSize/2:
			height++
		case onTable && (v.Position.Y > tableTop+cubeSize || b.role(v.Owner) == ""):
		case onTable && fromTower < 1.5*cubeSize:
			nearest, spare, found = 0, v.Object, true // it is in the way
		case distance < nearest:
			nearest, spare, found = distance, v.Object, true
		}
	}
	return height, spare, found
}

// reachable leaves out the cupboard, the drawer and the hall.
func reachable(at geom.Vec3) bool {
	return at.Z < doorway && at.Z > -2.7 && (at.Z > -2.1 || at.Y < 0.3 || at.Y > 1)
}

func (b *bot) stack(cube peer.ObjectID) {
	if !b.fetch(cube) {
		return
	}
	defer b.drop()
	b.approach(towerFoot.Add(b.feet.Scale(0.1)), 0)
	height, _, _ := b.survey()
	top := towerFoot.Add(up.Scale((float32(height)+0.5)*cubeSize + 0.004))
	for _, above := range []float32{0.12, 0} {
		offset := b.hand.Position.Sub(b.see(cube).Position)
		b.reach(top.Add(offset).Add(up.Scale(above)), 0.6)
		b.reach(b.hand.Position, 0.1)
	}
	b.drop()
	b.reach(b.hand.Position.Add(up.Scale(0.15)), 0.3)
}

// tryFittings opens the drawer or the door, and shuts it again.
func (b *bot) tryFittings() {
	o, handle, pull := b.things["drawer"], geom.V(0, 0, 0.28), geom.V(0, 0, 0.33)
	path := func(t float32) geom.Vec3 { return geom.V(-1.8, 0.83, -2.17).Add(pull.Scale(t)) }
	if b.random.IntN(2) == 0 {
		o, handle = b.things["door"], geom.V(-0.35, 0, 0.07)
		path = func(t float32) geom.Vec3 {
			return geom.V(2.13, 1.05, -2.8).Add(geom.AxisAngle(up, t).Rotate(geom.V(-0.78, 0, 0.07)))
		}
	}
	b.approach(path(1).Add(geom.V(-0.45, 0, 0.45)), 0.1)
	b.reach(b.see(o).Apply(handle), 0.5)
	if !b.take(o, 0.5) {
		return
	}
	for _, t := range []float32{1, 1, 0} {
		b.reach(path(t), 1.2)
	}
	b.drop()
}

func (b *bot) playCatch(name string, home geom.Vec3) {
	ball := b.things[name]
	v := b.see(ball)
	switch {
	case b.holds(ball):
		b.approach(home, 0.1)
		b.passOn(name)
	case !v.Held && v.Velocity.Len() > 1.5 && v.Position.Y > 0.5 && b.awaits(v):
		// It meets the ball half way, as far as an arm goes.
		chest := b.feet.Add(up.Scale(1.25))
		to := v.Position.Sub(chest)
		b.gaze, b.hand.Position = v.Position, b.hand.Position.Lerp(chest.Add(to.Unit().Scale(min(to.Len(), 0.75))), 0.3)
		if b.take(ball, 0.18) {
			b.incoming = peer.ObjectID{}
			b.rest(0.6)
		}
		b.tick()
	case !v.Held && v.Velocity.Len() < 0.3 && reachable(v.Position) && b.nearestTo(v.Position):
		b.incoming = peer.ObjectID{}
		b.fetch(ball)
	case !v.Held && v.Resting && v.Position.Z > doorway && v.Owner == b.Self():
		_ = b.Teleport(ball, geom.Pose{Position: home.Scale(0.7).Add(up)}) // it has rolled into the hall
		b.rest(1)
	case b.feet.Distance(home) > 0.3:
		b.approach(home, 0.1)
	default:
		b.gaze = v.Position
		b.rest(dt)
	}
}

// awaits reports whether a flying ball is meant for us, or is coming our way.
func (b *bot) awaits(ball peer.View) bool {
	return b.incoming == ball.Object || flat(ball.Velocity).Unit().Dot(b.feet.Sub(flat(ball.Position)).Unit()) > 0.8
}

func (b *bot) nearestTo(at geom.Vec3) bool {
	return !slices.ContainsFunc(b.others, func(a peer.Avatar) bool {
		return b.role(a.Peer) == "catcher" && flat(a.Head.Position).Distance(at) < b.feet.Distance(at)
	})
}

// passOn throws the ball to another player, or holds it out to one who is near.
func (b *bot) passOn(name string) {
	partners := slices.DeleteFunc(slices.Clone(b.others), func(a peer.Avatar) bool { return b.role(a.Peer) == "builder" || a.Head.Position.Z > doorway })
	if len(partners) == 0 {
		b.rest(1)
		return
	}
	partner := partners[b.random.IntN(len(partners))]
	chest := partner.Head.Position.Sub(up.Scale(0.3))
	b.gaze = chest
	b.rest(1)
	if way := flat(chest).Sub(b.feet); way.Len() < 1.6 {
		b.reach(b.feet.Add(way.Unit().Scale(0.6)).Add(up.Scale(1.2)), 0.5)
		for wait := 4 / dt; wait > 0 && b.holds(b.things[name]); wait-- {
			b.tick()
		}
		return
	}
	_ = b.Send(peer.Message{To: partner.Peer, Topic: "catch", Data: []byte(name)})
	b.throw(chest.Add(b.feet.Sub(flat(chest)).Unit().Scale(0.3)), 0.85)
	b.rest(0.5)
}

// throw swings, and lets go so that the thing reaches a point in this time.
func (b *bot) throw(at geom.Vec3, seconds float32) {
	b.gaze = at
	b.rest(0.5)
	way := flat(at).Sub(b.feet).Unit()
	b.reach(b.hand.Position.Sub(way.Scale(0.2)).Sub(up.Scale(0.15)), 0.3)
	b.reach(b.hand.Position.Add(way.Scale(0.45)).Add(up.Scale(0.35)), 0.15)
	b.gaze = at
	if o, full := b.grip.Holding(); full {
		_ = b.grip.Throw(at.Sub(b.see(o).Position).Scale(1/seconds).Add(up.Scale(9.81*seconds/2)), geom.Vec3{})
	}
}

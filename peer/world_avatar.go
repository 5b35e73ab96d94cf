package peer

import (
	"errors"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/physics"
)

// player is our avatar in a World.
type player struct {
	shown bool // SetAvatar has been called
	head  glide
	hands [2]*Hand

	capsule        ObjectID
	radius, height float32
}

// Hands returns the hands of our avatar, which SetAvatar moves. Other players
// draw what they hold locked to them.
func (w *World) Hands() (left, right *Hand) {
	if w.watched() {
		defer w.note("Hands")
	}
	for i, h := range w.player.hands {
		if h == nil {
			w.player.hands[i] = w.NewHand()
			w.player.hands[i].side = Side(i) + SideLeft
		}
	}
	return w.player.hands[0], w.player.hands[1]
}

func (w *World) setAvatar(a Avatar) error {
	p := &w.player
	left, right := w.Hands()
	p.head.target = geom.Pose{Position: a.Head.Position, Rotation: a.Head.Rotation.Unit()}
	if !p.shown {
		p.head.at, p.shown = p.head.target, true
	}
	return errors.Join(left.Move(a.Left), right.Move(a.Right))
}

// SetCapsule gives our avatar a body: an upright capsule that hangs from the
// head, and pushes objects aside as the player walks. A radius of zero removes it.
func (w *World) SetCapsule(radius, height float32) error {
	if w.watched() {
		defer w.note("SetCapsule", radius, height)
	}
	p := &w.player
	if radius == p.radius && height == p.height {
		return nil
	}
	if def := capsuleDef(radius, height); radius != 0 {
		if err := def.validate(); err != nil {
			return err
		}
	}
	if p.capsule != (ObjectID{}) {
		if err := w.Despawn(p.capsule); err != nil {
			return err
		}
	}
	p.capsule, p.radius, p.height = ObjectID{}, radius, height
	return nil
}

func capsuleDef(radius, height float32) Def {
	return Def{Policy: Personal, Body: physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(radius, height)}}
}

// driveAvatar runs once a tick, after the hands have moved.
func (w *World) driveAvatar(share float32) {
	p := &w.player
	if !p.shown || !w.Ready() {
		return
	}
	head := p.head.advance(share)
	err := w.moveAvatar(Avatar{Head: head, Left: p.hands[0].at, Right: p.hands[1].at})
	pose := geom.At(head.Position.X, head.Position.Y-p.height/2, head.Position.Z)
	switch {
	case err != nil || p.radius == 0:
	case p.capsule == ObjectID{}:
		def := capsuleDef(p.radius, p.height)
		def.Body.Pose = pose
		p.capsule, err = w.spawn(def, replica.Unseen)
	case w.physics.State(w.Body(p.capsule)).Position.Distance(pose.Position) > 1:
		// Nobody walks a metre in a tick, and a teleport should not plough through the room.
		err = w.replica.Teleport(p.capsule, pose)
	default:
		err = w.replica.Move(p.capsule, pose)
	}
	w.report(p.capsule, err)
}

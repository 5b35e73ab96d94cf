package peer

import (
	"errors"
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/physics"
)

// glide is a pose that the game sets once a frame and that ticks follow.
type glide struct {
	target geom.Pose // as last set
	at     geom.Pose // as at the last tick
}

// advance goes a share of the way that is left. The share is by time, so steady
// motion stays steady whatever the frame rate.
func (g *glide) advance(share float32) geom.Pose {
	if share >= 1 || g.at == g.target {
		g.at = g.target
	} else {
		g.at = geom.Pose{Position: g.at.Position.Lerp(g.target.Position, share), Rotation: g.at.Rotation.Slerp(g.target.Rotation, share)}
		if g.at.Position.Distance(g.target.Position) < 1e-5 && g.at.Rotation.Angle(g.target.Rotation) < 1e-4 {
			g.at = g.target
		}
	}
	return g.at
}

// player is our avatar in a World.
type player struct {
	shown bool // SetAvatar has been called
	head  glide
	hands [2]*Hand

	capsule        Object
	radius, height float32
}

// mover is an object on its way to where Move has put it.
type mover struct {
	object Object
	glide
}

// Hands returns the hands of our avatar, which SetAvatar moves. Other players
// draw what they hold locked to them.
func (w *World) Hands() (left, right *Hand) {
	for i, h := range w.player.hands {
		if h == nil {
			w.player.hands[i] = w.NewHand()
			w.player.hands[i].side = Side(i) + LeftHand
		}
	}
	return w.player.hands[0], w.player.hands[1]
}

// SetAvatar is [Session.SetAvatar], and also moves the [World.Hands] and the capsule.
func (w *World) SetAvatar(a Avatar) error {
	if err := w.checkAvatar(a); err != nil {
		return err
	}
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
	p := &w.player
	if radius == p.radius && height == p.height {
		return nil
	}
	if def := capsuleDef(radius, height); radius != 0 {
		if err := def.validate(); err != nil {
			return err
		}
	}
	if p.capsule != (Object{}) {
		if err := w.Despawn(p.capsule); err != nil {
			return err
		}
	}
	p.capsule, p.radius, p.height = Object{}, radius, height
	return nil
}

func capsuleDef(radius, height float32) Def {
	return Def{Policy: Personal, Body: physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(radius, height)}}
}

// moveAvatar runs once a tick, after the hands have moved.
func (w *World) moveAvatar(share float32) {
	p := &w.player
	if !p.shown || !w.Ready() {
		return
	}
	head := p.head.advance(share)
	err := w.Session.SetAvatar(Avatar{head, p.hands[0].at, p.hands[1].at})
	pose := geom.At(head.Position.X, head.Position.Y-p.height/2, head.Position.Z)
	switch {
	case err != nil || p.radius == 0:
	case p.capsule == Object{}:
		def := capsuleDef(p.radius, p.height)
		def.Body.Pose = pose
		p.capsule, err = w.spawn(def, replica.Unseen)
	case w.physics.State(w.Body(p.capsule)).Position.Distance(pose.Position) > 1:
		// Nobody walks a metre in a tick, and a teleport should not plough through the room.
		err = w.Session.Teleport(p.capsule, pose)
	default:
		err = w.Session.Move(p.capsule, pose)
	}
	w.report(p.capsule, err)
}

// Move is [Session.Move] at any frame rate: the ticks of the next Update share the way.
func (w *World) Move(o Object, pose geom.Pose) error {
	to, err := w.replica.Sound(geom.State{Pose: pose})
	if err != nil {
		return err
	}
	from, _ := w.View(o, w.due(w.next-1))
	if i := slices.IndexFunc(w.movers, func(m mover) bool { return m.object == o }); i >= 0 {
		w.movers[i].target = to.Pose
	} else if err = w.replica.MayMove(o); err == nil {
		w.movers = append(w.movers, mover{o, glide{target: to.Pose, at: from.Pose}})
	}
	return err
}

// WalkTo is [Session.WalkTo].
func (w *World) WalkTo(o Object, destination geom.Vec3, speed float32) error {
	return w.stopMoving(o, w.Session.WalkTo(o, destination, speed))
}

// Walk is [Session.Walk].
func (w *World) Walk(o Object, velocity geom.Vec3) error {
	return w.stopMoving(o, w.Session.Walk(o, velocity))
}

// stopMoving ends a Move that a later call has overruled, unless that failed.
func (w *World) stopMoving(o Object, err error) error {
	if err == nil {
		w.movers = slices.DeleteFunc(w.movers, func(m mover) bool { return m.object == o })
	}
	return err
}

func (w *World) moveObjects(share float32) {
	kept := w.movers[:0]
	for _, m := range w.movers {
		// It may have been despawned or taken in hand since.
		if w.Session.Move(m.object, m.advance(share)) == nil && m.at != m.target {
			kept = append(kept, m)
		}
	}
	w.movers = kept
}

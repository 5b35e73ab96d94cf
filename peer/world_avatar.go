package peer

import (
	"errors"

	"github.com/batonphys/baton/geom"
)

// player is our avatar in a World.
type player struct {
	shown bool // SetAvatar has been called
	head  glide
	hands [2]*Hand
	limbs limbs
}

// Hands returns the hands of our avatar, which SetAvatar moves. Other players
// draw what they hold locked to them.
func (w *World) Hands() (left, right *Hand) { return w.use().Hands() }

func (w *world) Hands() (left, right *Hand) {
	for i, h := range w.player.hands {
		if h == nil {
			w.player.hands[i] = w.NewHand()
			w.player.hands[i].hand.side = Side(i) + SideLeft
		}
	}
	return w.player.hands[0], w.player.hands[1]
}

func (w *world) SetAvatar(a Avatar) error {
	head, _ := w.Inspect(w.AvatarPart(SideNone))
	if head.Pose = w.player.head.target; w.player.shown && jumps(head.State, a.Head) {
		return w.TeleportAvatar(a)
	}
	return w.aimAvatar(a)
}

// aimAvatar says where the coming ticks take the avatar.
func (w *world) aimAvatar(a Avatar) error {
	if err := a.check(w.CheckState); err != nil {
		return err
	}
	if w.Member(w.Self()).Watcher {
		return w.session.SetAvatar(a) // for its error
	}
	p := &w.player
	left, right := w.Hands()
	p.head.target = geom.Pose{Position: a.Head.Position, Rotation: a.Head.Rotation.Unit()}
	if !p.shown {
		p.head.at, p.shown = p.head.target, true
	}
	return errors.Join(left.hand.Move(a.Left), right.hand.Move(a.Right))
}

func (w *world) TeleportAvatar(a Avatar) error {
	p, from := &w.player, w.player.head.target
	if err := w.aimAvatar(a); err != nil {
		return err
	}
	p.limbs.takeAlong(from, a.Head)
	p.head.at = p.head.target
	for _, h := range p.hands {
		h.hand.at, h.hand.trail = h.hand.target, h.hand.trail[:0]
	}
	defer w.sync()
	if w.closed || !w.Ready() {
		return nil
	}
	return w.session.TeleportAvatar(a)
}

func (w *world) SetCapsule(radius, height float32) error {
	defer w.sync()
	return w.session.SetCapsule(radius, height)
}

// driveAvatar runs once a tick, after the hands have moved.
func (w *world) driveAvatar(share float32) {
	p, first := &w.player, w.AvatarPart(SideNone) == ObjectID{}
	if !p.shown || !w.Ready() {
		return
	}
	w.report(ObjectID{}, w.placeAvatar(Avatar{Head: p.head.advance(share), Left: p.hands[0].hand.at, Right: p.hands[1].hand.at}, share))
	for _, h := range p.hands {
		if o, full := h.hand.Holding(); first && full {
			w.report(o, h.hand.claim(o)) // there was no hand yet to draw it with
		}
	}
}

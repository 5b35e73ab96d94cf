package peer

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/replica"
	"github.com/batonphys/baton/physics"
)

// Avatar is a player's head and hands.
type Avatar struct{ Head, Left, Right geom.Pose }

func (a Avatar) parts() [3]geom.Pose { return [...]geom.Pose{a.Head, a.Left, a.Right} }

// AvatarView is another player's avatar as it should be drawn.
type AvatarView struct {
	Peer ID
	Avatar
}

// Side names one of an avatar's hands.
type Side uint8

// The sides. They index an avatar's parts, after the head.
const (
	LeftHand Side = iota + 1
	RightHand
)

// SetAvatar says where our head and hands are. Call it every frame. Avatars are
// sent before all else, and are not among the objects of Draw and Events. Until
// we are ready, it does nothing.
func (s *Session) SetAvatar(a Avatar) error {
	if err := s.checkAvatar(a); err != nil {
		return err
	}
	var err error
	for i, pose := range a.parts() {
		if s.avatar[i] != (Object{}) {
			err = cmp.Or(err, s.replica.Move(s.avatar[i], pose))
			continue
		}
		var def Def
		def.Body.Kind, def.Body.Pose = physics.Kinematic, pose
		id, bad := s.spawn(def, replica.Part(i))
		s.avatar[i], err = id, cmp.Or(err, bad)
	}
	if errors.Is(err, ErrNotReady) {
		return nil
	}
	return err
}

func (s *Session) checkAvatar(a Avatar) error {
	for _, pose := range a.parts() {
		if _, err := s.replica.Sound(geom.State{Pose: pose}); err != nil {
			return fmt.Errorf("setting the avatar: %w", err)
		}
	}
	return nil
}

// Avatars appends the other players' avatars, in order of id, as [Session.Draw]
// does for objects.
func (s *Session) Avatars(displayTime time.Time, dst []AvatarView) []AvatarView {
	s.replica.Avatars(s.local(displayTime), func(id ID, parts [3]geom.Pose) {
		dst = append(dst, AvatarView{id, Avatar{parts[0], parts[1], parts[2]}})
	})
	return dst
}

// GrabWith is [Session.Grab] with a hand of our avatar. Other players draw the
// object locked to that hand, so that the two never come apart.
func (s *Session) GrabWith(o Object, hand Side) error {
	if hand != LeftHand && hand != RightHand {
		return fmt.Errorf("%w: side %d; use LeftHand or RightHand", ErrInvalid, hand)
	}
	return s.replica.Grab(o, s.avatar[hand].Counter)
}

package peer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/fingers"
)

const (
	// HandJoints is how many joints a hand has. They are in the order of OpenXR's XrHandJointEXT: the
	// palm, the wrist, four of the thumb, and five of each finger from the index on, each outwards.
	HandJoints = proto.HandJoints
	// MaxSkeletonPoints is the most tracked points in a [Skeleton].
	MaxSkeletonPoints = 16

	// maxJointReach is the most metres from a hand to its joints. It leaves room for giants.
	maxJointReach = 8
)

// Skeleton is an avatar with all else that is tracked of its player. Every pose is in the world.
type Skeleton struct {
	Avatar Avatar
	// LeftJoints and RightJoints each have [HandJoints] poses, or none while that hand's fingers
	// are not tracked. They are drawn on the avatar's hands, and bend 120 ms later than those move.
	LeftJoints, RightJoints []geom.Pose
	// Points are whatever the game tracks besides, such as hips and feet. Each is sent and drawn as
	// the head is.
	Points []geom.Pose
}

// SetSkeleton is [Room.SetAvatar] with fingers and tracked points, and needs protocol 2. They stay as
// they are until the next call, and go along with a [Room.TeleportAvatar].
func (r *Room) SetSkeleton(s Skeleton) error { return r.use().SetSkeleton(s) }

func (c *core) SetSkeleton(s Skeleton) error {
	if err := cmp.Or(c.Local.Lacks(model.Skeletons, "SetSkeleton"), s.check(c.checkState)); err != nil {
		return err
	}
	jump := c.headJumps(s.Avatar.Head)
	if err := c.placeAvatar(s.Avatar, jump); err != nil || !c.Local.Ready {
		return err
	}
	var left, right fingers.Hand
	c.OwnFingers.Set(c.avatar.parts[0], onHand(s.Avatar.Left, s.LeftJoints, &left), onHand(s.Avatar.Right, s.RightJoints, &right))
	return c.placePoints(s.Points, jump)
}

func (s *Skeleton) check(sound func(geom.State) error) error {
	if len(s.Points) > MaxSkeletonPoints {
		return fmt.Errorf("%w: a skeleton has at most %d points, not %d", ErrLimit, MaxSkeletonPoints, len(s.Points))
	}
	for i, pose := range s.Points {
		if err := sound(geom.State{Pose: pose}); err != nil {
			return fmt.Errorf("setting the skeleton's point %d: %w", i, err)
		}
	}
	return cmp.Or(s.Avatar.check(sound), checkJoints("left", s.Avatar.Left, s.LeftJoints), checkJoints("right", s.Avatar.Right, s.RightJoints))
}

func checkJoints(side string, hand geom.Pose, joints []geom.Pose) error {
	if len(joints) != 0 && len(joints) != HandJoints {
		return fmt.Errorf("%w: the %s hand has %d joints; give OpenXR's %d, or none", ErrInvalid, side, len(joints), HandJoints)
	}
	for i, pose := range joints {
		if !pose.Finite() || !(pose.Position.Distance(hand.Position) <= maxJointReach) {
			return fmt.Errorf("%w: joint %d of the %s hand is %v; it must be finite, in the world, and within %d m of the avatar's hand",
				ErrInvalid, i, side, pose, maxJointReach)
		}
	}
	return nil
}

// onHand puts joints into a hand's frame, and returns them, or nil if there are none.
func onHand(hand geom.Pose, joints []geom.Pose, into *fingers.Hand) *fingers.Hand {
	if len(joints) == 0 {
		return nil
	}
	back := hand.Rotation.Unit().Inverse()
	for i, pose := range joints {
		into[i] = geom.Pose{Position: back.Rotate(pose.Position.Sub(hand.Position)), Rotation: back.Mul(pose.Rotation.Unit())}
	}
	return into
}

// Skeletons is [Room.Avatars] with fingers and tracked points. It reuses the lists that it finds in
// dst's spare capacity, so passing the last frame's result, cut to no length, allocates nothing.
func (r *Room) Skeletons(displayTime time.Time, dst []Skeleton) []Skeleton {
	return r.calls.Skeletons(displayTime, dst)
}

func (c *core) Skeletons(displayTime time.Time, dst []Skeleton) []Skeleton {
	at := c.clock.peek(displayTime)
	c.Viewer.Avatars(at, func(id ID, parts [3]geom.Pose) {
		dst = slices.Grow(dst, 1)[:len(dst)+1]
		s, p := &dst[len(dst)-1], c.Roster.Peer(id)
		s.Avatar, s.Points = Avatar{id, parts[0], parts[1], parts[2]}, c.points.draw(p, at, s.Points[:0])
		for side, joints := range [...]*[]geom.Pose{&s.LeftJoints, &s.RightJoints} {
			var hand fingers.Hand
			if *joints = (*joints)[:0]; c.Fingers.Draw(p, side, at, &hand) {
				for _, pose := range hand {
					*joints = append(*joints, parts[1+side].Mul(pose))
				}
			}
		}
	})
	return dst
}

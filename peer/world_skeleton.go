package peer

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/fingers"
)

// limbs is what our skeleton has in a World, beyond the avatar.
type limbs struct {
	set    bool      // SetSkeleton has been called
	joints [2]glides // in the hands' frames
	points glides
	ticked Skeleton // scratch
}

// glides is a list of poses that the game sets once a frame.
type glides []glide

// aim sets the targets. If their number changes, all start from there.
func (g *glides) aim(poses []geom.Pose) {
	afresh := len(poses) != len(*g)
	if afresh {
		*g = make(glides, len(poses))
	}
	for i, pose := range poses {
		one := &(*g)[i]
		if one.target = (geom.Pose{Position: pose.Position, Rotation: pose.Rotation.Unit()}); afresh {
			one.at = one.target
		}
	}
}

// advance moves each on, and appends where that is in the world if they are in a frame.
func (g glides) advance(share float32, frame geom.Pose, dst []geom.Pose) []geom.Pose {
	for i := range g {
		dst = append(dst, frame.Mul(g[i].advance(share)))
	}
	return dst
}

func (w *world) SetSkeleton(s Skeleton) error {
	if w.lacksSkeletons() {
		return w.session.SetSkeleton(s) // for its error
	}
	err := s.check(w.CheckState)
	if err == nil {
		err = w.SetAvatar(s.Avatar)
	}
	if err != nil {
		return err
	}
	l := &w.player.limbs
	var left, right fingers.Hand
	onHand(s.Avatar.Left, s.LeftJoints, &left)
	onHand(s.Avatar.Right, s.RightJoints, &right)
	l.joints[0].aim(left[:len(s.LeftJoints)])
	l.joints[1].aim(right[:len(s.RightJoints)])
	l.points.aim(s.Points)
	l.set = true
	return nil
}

func (w *world) lacksSkeletons() bool {
	return w.Protocol() != 0 && !model.Protocol(w.Protocol()).Allows(model.Skeletons)
}

// placeAvatar gives the session this tick's avatar, with its limbs a share of their way on.
func (w *world) placeAvatar(a Avatar, share float32) error {
	l := &w.player.limbs
	if !l.set || w.lacksSkeletons() {
		return w.session.SetAvatar(a)
	}
	s := &l.ticked
	s.Avatar, s.Points = a, l.points.advance(share, geom.At(0, 0, 0), s.Points[:0])
	s.LeftJoints, s.RightJoints = l.joints[0].advance(share, a.Left, s.LeftJoints[:0]), l.joints[1].advance(share, a.Right, s.RightJoints[:0])
	return w.session.SetSkeleton(*s)
}

// takeAlong has the points jump with the head.
func (l *limbs) takeAlong(from, to geom.Pose) {
	for i := range l.points {
		point := &l.points[i]
		point.target = carried(point.target, from, to)
		point.at = point.target
	}
}

func (w *world) Skeletons(displayTime time.Time, dst []Skeleton) []Skeleton {
	return w.session.Skeletons(sessionTime(w.clock.peek(displayTime)), dst)
}

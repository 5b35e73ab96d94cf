package replica

import "github.com/batonphys/baton/geom"

// lock draws a held object relative to the hand that holds it. Played apart,
// the two would separate whenever either was a guess.
type lock struct {
	hand  *follow
	grip  geom.Pose // the object in the hand's frame
	slack geom.Pose // the error in that as the hand closed, which fades
}

// lockToHand runs after the object and the hand have been shown apart.
func (r *Replica) lockToHand(f *follow) {
	o := f.object
	var hand *follow
	if o.rec.Held && o.rec.Anchor != 0 {
		if h := r.index[objectID{Spawner: o.rec.Owner(), Counter: o.rec.Anchor}]; h != nil && h.follow != nil && h.follow.clock == f.clock {
			hand = h.follow
		}
	}
	if hand == nil || f.clock == nil || hand == f {
		f.lock.hand = nil
		return
	}
	// The grip is read at a moment for which both have real samples.
	first, _ := f.Track().First()
	last, _ := f.Track().Last()
	at := min(f.Time(), last.Time)
	if handLast, _ := hand.Track().Last(); !handLast.Resting {
		at = min(at, handLast.Time)
	}
	at = max(at, first.Time)
	object, _ := f.Track().At(at)
	holder, _ := hand.Track().At(at)
	grip, drawnHand := holder.Inverse().Mul(object.Pose), hand.object.shown.Pose

	l := &f.lock
	if l.hand != hand {
		drawn := drawnHand.Inverse().Mul(o.shown.Pose)
		l.slack = geom.Pose{Position: drawn.Position.Sub(grip.Position), Rotation: drawn.Rotation.Mul(grip.Rotation.Inverse())}
	} else {
		keep := float32(0.08 / (0.08 + r.period.Seconds()))
		l.slack = geom.Pose{Position: l.slack.Position.Scale(keep), Rotation: geom.Identity().Slerp(l.slack.Rotation, keep)}
	}
	l.hand = hand
	l.grip = geom.Pose{Position: grip.Position.Add(l.slack.Position), Rotation: l.slack.Rotation.Mul(grip.Rotation)}
	o.shown.Pose = drawnHand.Mul(l.grip)
}

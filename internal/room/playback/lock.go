package playback

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
)

// maxLeash is how far, in metres, a guess at a hand may take an object from its own samples. Nothing
// stops that guess, and a hand that its tracking has just moved by a jump seems very fast.
const maxLeash = 0.5

// lock draws a held object relative to the hand that holds it. Played apart,
// the two would separate whenever either was a guess.
type lock struct {
	hand  *follow
	grip  geom.Pose // the object in the hand's frame
	slack geom.Pose // the error in that as the hand closed, which fades
}

// within returns the moment nearest to at for which both have real samples.
func within(at time.Duration, f, g *follow) time.Duration {
	for _, each := range [...]*follow{f, g} {
		if last, _ := each.Track().Last(); !last.Resting {
			at = min(at, last.Time)
		}
	}
	for _, each := range [...]*follow{f, g} {
		if first, _ := each.Track().First(); !first.Resting {
			at = max(at, first.Time)
		}
	}
	return at
}

// keep returns the share of a fading error that is left after a tick.
func (p *Player) keep() float32 { return float32(0.08 / (0.08 + p.local.Period.Seconds())) }

// lockToHand runs after the object and the hand have been shown apart.
func (p *Player) lockToHand(f *follow) {
	o := f.object
	var hand *follow
	if o.Record.Held && o.Record.Anchor != 0 {
		if h := p.table.Get(model.ObjectID{Spawner: o.Record.Owner(), Counter: o.Record.Anchor}); h != nil && h.Extras().Carrier == o.Extras().Carrier {
			hand = p.follows.Get(h)
		}
	}
	if hand == nil || f.line == nil || hand.line != f.line || hand == f {
		f.lock.hand = nil
		return
	}
	at := within(f.Time(), f, hand)
	object, _ := f.Track().At(at)
	holder, _ := hand.Track().At(at)
	grip, l := holder.Inverse().Mul(object.Pose), &f.lock
	switch {
	case o.Jumped || hand.object.Jumped:
		l.slack = geom.At(0, 0, 0)
	case l.hand != hand:
		drawn := hand.drawn.Inverse().Mul(f.drawn.Pose)
		l.slack = geom.Pose{Position: drawn.Position.Sub(grip.Position), Rotation: drawn.Rotation.Mul(grip.Rotation.Inverse())}
	default:
		l.slack = geom.Pose{Position: l.slack.Position.Scale(p.keep()), Rotation: geom.Identity().Slerp(l.slack.Rotation, p.keep())}
	}
	l.hand = hand
	l.grip = geom.Pose{Position: grip.Position.Add(l.slack.Position), Rotation: l.slack.Rotation.Mul(grip.Rotation)}
	locked := hand.drawn.Mul(l.grip)
	if way := locked.Position.Sub(f.drawn.Position); hand.guessed && way.Len() > maxLeash {
		locked.Position = f.drawn.Position.Add(way.Unit().Scale(maxLeash))
	}
	if f.drawn.Pose = locked; !o.Record.Relative() {
		o.Shown.Pose = f.drawn.Pose
	}
}

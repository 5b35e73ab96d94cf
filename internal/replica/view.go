package replica

import (
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
)

// View is an object as it should be drawn. Package peer documents the fields.
type View struct {
	Object        authority.ObjectID
	Owner         authority.PeerID
	Held, Resting bool
	geom.State
	Time time.Duration
}

// Draw yields every object as it is at a time near the last tick.
func (r *Replica) Draw(at time.Duration, yield func(View)) {
	r.show()
	for _, o := range r.slots {
		if o != nil && o.counted {
			yield(r.view(o, at))
		}
	}
}

// View is Draw for one object.
func (r *Replica) View(id objectID, at time.Duration) (View, bool) {
	o := r.index[id]
	if o == nil || !o.visible {
		return View{}, false
	}
	r.show()
	return r.view(o, at), true
}

func (r *Replica) view(o *object, at time.Duration) View {
	since := min(max(at-r.now, -r.period), 2*r.period)
	if since.Abs() < 10*time.Microsecond {
		since = 0
	}
	walking := o.walk != nil && o.walk.going
	v := View{
		Object: o.rec.ID, Owner: o.rec.Owner(), Held: o.rec.Held, Resting: o.rec.Resting && o.follow == nil && !walking,
		State: o.shown, Time: r.Now() + since,
	}
	switch f := o.follow; {
	case f != nil && f.clock != nil:
		v.State = f.Between(since)
		if hand := f.lock.hand; hand != nil {
			v.Pose = hand.Between(since).Mul(f.lock.grip)
		}
		v.Time = f.Time() + since + f.clock.roomOffset
	case (walking || o.mine && !o.asleep) && since != 0:
		// Running on from the last step costs no lag, where blending the last two would.
		dt := float32(since.Seconds())
		v.Position = v.Position.Add(v.Velocity.Scale(dt))
		v.Rotation = geom.Turn(v.Spin.Scale(dt)).Mul(v.Rotation)
	}
	return v
}

// Inspect returns an object's record and newest known state.
func (r *Replica) Inspect(id objectID) (rec authority.Record, state geom.State, ok bool) {
	o := r.index[id]
	if o == nil || !o.visible {
		return rec, state, false
	}
	return o.rec.Record, r.latest(o), true
}

func (r *Replica) latest(o *object) geom.State {
	switch {
	case o.walk != nil:
		return o.walk.at(r.Now())
	case o.mine:
		return o.shown
	case o.follow != nil:
		return o.follow.latest
	}
	return r.grid.Restore(o.rec.State)
}

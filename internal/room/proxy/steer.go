package proxy

import (
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/playback"
)

// The owner's news is a trip old, and knows nothing of a contact that has just been solved
// here. So it is compared with where the proxy was at that moment, not with where it is
// (a Smith predictor). Where both machines solve the same contact, nothing is corrected.
//
//	owner's news   o---o---o
//	the proxy      x---x---x---x---x---x
//	                       ^ compared  ^ corrected
//
// Only velocities are corrected, so a proxy never jumps through what it leans on.
const (
	// stiffness and damping make an error die away in about half a second, without ringing.
	stiffness, damping = 36, 12
	// Errors under these, in metres or radians and the same a second, are left alone.
	slack, speedSlack = 0.02, 0.05
	// sharedSlack is that for what several hold. Each machine keeps it nearest to its own hand.
	sharedSlack = 0.08
	// A proxy may be astray by so many metres for about so long.
	astray, astrayTime = 0.3, 600 * time.Millisecond
	// lost is the error at which it does not wait.
	lost = 2
	// memory is the oldest news that is of use.
	memory = 500 * time.Millisecond
	// skew is how far two peers may differ on when something happened.
	skew = 40 * time.Millisecond
)

type steering struct {
	// past has the proxy's states, as they would have been with the corrections since.
	past   []moment
	astray time.Duration
}

type moment struct {
	at time.Duration
	geom.State
}

// steer readies a proxy for the next step, and reports whether that changed it.
func (x *Proxies) steer(o *objects.Object, s *steering, owner *mesh.Peer) bool {
	corrected := x.correct(o, s, owner)
	// If corrections were all that passed a shove on, each machine would add the weight of both.
	drive := o.Extras().Drive.Acceleration()
	o.Proxy.Velocity = o.Proxy.Velocity.Add(drive.Scale(float32(x.local.Period.Seconds())))
	return corrected || drive != geom.Vec3{}
}

func (x *Proxies) correct(o *objects.Object, s *steering, owner *mesh.Peer) bool {
	now, dt := x.local.Now, float32(x.local.Period.Seconds())
	s.past = append(slices.DeleteFunc(s.past, func(m moment) bool { return now-m.at > memory }), moment{now, *o.Proxy})
	known, age := x.player.Known(o)
	i := slices.IndexFunc(s.past, func(m moment) bool { return m.at >= now-age })
	if i < 0 || i == 0 && s.past[0].at > now-age+x.local.Period {
		return false
	}
	was, seconds := model.Coast(s.past[i].State, float32((now-age-s.past[i].at).Seconds())), float32(age.Seconds())
	// Two machines may solve one blow a few ticks apart.
	for _, m := range s.past {
		if (now-age-m.at).Abs() <= skew && m.Velocity.Distance(known.Velocity) < was.Velocity.Distance(known.Velocity) {
			was.Velocity, was.Spin = m.Velocity, m.Spin
		}
	}
	velocity, spin := known.Velocity.Sub(was.Velocity), known.Spin.Sub(was.Spin)
	shift, twist := known.Position.Sub(was.Position), known.Rotation.Mul(was.Rotation.Inverse()).Vector()

	if s.astray += x.local.Period; shift.Len() < astray {
		s.astray = 0
	}
	if !o.Record.Held && s.astray == 0 && max(known.Velocity.Len(), o.Proxy.Velocity.Len()) < speedSlack && max(known.Spin.Len(), o.Proxy.Spin.Len()) < 10*speedSlack {
		return false // friction would hold it against the correction, and nothing could sleep
	}
	if shift.Len() > lost || s.astray > x.patience(o, owner) {
		*o.Proxy, *s = model.Coast(known, seconds), steering{past: s.past[:0]}
		return true
	}
	slack := float32(slack)
	if x.table.Shareable(o) {
		slack = sharedSlack
	}
	pull := func(off, rate geom.Vec3) geom.Vec3 {
		off = beyond(off.Add(rate.Scale(seconds)), slack)
		return off.Scale(stiffness * dt).Add(beyond(rate, speedSlack).Scale(damping * dt)).Scale(1 / (1 + damping*dt))
	}
	velocity, spin = pull(shift, velocity), pull(twist, spin)
	for k := range s.past {
		m := &s.past[k]
		back := float32((m.at - now).Seconds())
		m.Position, m.Rotation = m.Position.Add(velocity.Scale(back)), geom.Turn(spin.Scale(back)).Mul(m.Rotation)
		m.Velocity, m.Spin = m.Velocity.Add(velocity), m.Spin.Add(spin)
	}
	o.Proxy.Velocity, o.Proxy.Spin = o.Proxy.Velocity.Add(velocity), o.Proxy.Spin.Add(spin)
	return velocity != geom.Vec3{} || spin != geom.Vec3{}
}

// patience returns how long a proxy may stay astray before it is put where its owner has it.
func (x *Proxies) patience(o *objects.Object, owner *mesh.Peer) time.Duration {
	switch {
	case !playback.ShowsProxy(o):
		return 0 // it would push things where nobody sees it
	case owner.ID > x.local.Self:
		return astrayTime
	}
	return 2 * astrayTime // so that two blades do not swap sides
}

// beyond returns what is left of an error once it is shortened by some slack.
func beyond(v geom.Vec3, slack float32) geom.Vec3 {
	if size := v.Len(); size > slack {
		return v.Scale(1 - slack/size)
	}
	return geom.Vec3{}
}

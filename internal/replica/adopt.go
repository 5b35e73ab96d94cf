package replica

import (
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
)

// silenceMargin is how far past a missing owner's last known tick an adoption
// reaches. It covers what the owner wrote but never got out, which would
// otherwise rewind the object when a frozen owner came back.
const silenceMargin = 300 * time.Millisecond

// orphan is an object whose owner was not alive when it was last settled.
type orphan struct {
	*object
	since time.Duration
}

// adopt takes the orphans that fall to us. The others need no watching: any
// merge, and any change in who is alive, settles them again.
func (r *Replica) adopt() {
	if !r.ready || len(r.orphans) == 0 {
		return
	}
	var room [maxRemotes + 1]peerID
	heirs := room[:0]
	if !r.cfg.Spectator {
		heirs = append(heirs, r.self)
	}
	for _, p := range r.remotes {
		if p.heir {
			heirs = append(heirs, p.id)
		}
	}
	r.orphans = slices.DeleteFunc(r.orphans, func(o orphan) bool {
		owner := o.rec.Owner()
		if o.is(Pinned) {
			if o.exists && !o.mine && r.referee == r.self {
				r.inherit(o.object, nil)
			}
		} else if o.exists && !r.isLive(owner) {
			p := r.remote(owner)
			// A record can outrun all word of its owner.
			if owner != 0 && (p == nil || p.tick == 0) && r.now-o.since < missingAfter {
				return false
			}
			if authority.Heir(o.rec.ID, heirs) == r.self {
				r.inherit(o.object, p)
			}
		}
		o.isOrphan = false
		return true
	})
}

// inherit adopts an object from a peer, which is nil if it is unknown.
func (r *Replica) inherit(o *object, from *remote) {
	var silent uint64
	if from != nil {
		silent = from.tick + ticksIn(silenceMargin, from.rate)
	}
	o.shown = r.lastSeen(o)
	r.unfollow(o)
	r.claim(o, o.rec.Adopt(r.self, silent, r.writeTick()))
}

// lastSeen returns the state from which an heir carries an object on.
func (r *Replica) lastSeen(o *object) geom.State {
	if o.walk != nil {
		return o.shown
	}
	state := r.grid.Restore(o.rec.State)
	if o.rec.Resting {
		return state
	}
	if f := o.follow; f != nil {
		state = f.latest
		// A guess that no engine has checked may be inside a wall.
		if last, ok := f.Track().Last(); ok && f.checked {
			// The guess has halted by now, but the throw is not over.
			moving, _ := f.Track().At(min(f.Time(), last.Time+400*time.Millisecond))
			state = geom.State{Pose: o.shown.Pose, Velocity: moving.Velocity, Spin: moving.Spin}
		}
	}
	if o.rec.Held {
		return geom.State{Pose: state.Pose}
	}
	return state
}

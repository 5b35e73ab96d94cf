package replica

import (
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
)

// avatar is a player's head, left hand and right hand: Personal objects whose
// policy says which they are.
type avatar [3]*object

// Part returns the policy flags of an avatar's part, by its index.
func Part(i int) Policy { return Personal | Unseen | Policy(i+1)<<partShift }

// noteAvatar files an object under its player if it is a part of an avatar.
func (r *Replica) noteAvatar(o *object) {
	if part := o.spec.policy() >> partShift & 3; part != 0 {
		if p := r.remote(o.rec.Owner()); p != nil {
			p.avatar[part-1] = o
		}
	}
}

// Avatars yields the other players' avatars as they should be drawn.
func (r *Replica) Avatars(at time.Duration, yield func(authority.PeerID, [3]geom.Pose)) {
	r.show()
	for _, p := range r.remotes {
		var poses [3]geom.Pose
		whole := true
		for i, o := range p.avatar {
			if whole = whole && o != nil && o.visible; whole {
				poses[i] = r.view(o, at).Pose
			}
		}
		if whole {
			yield(p.id, poses)
		}
	}
}

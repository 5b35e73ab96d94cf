package scenario

import (
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/peer"
)

// checkClaims holds that a peer claims only what it touches. In particular an
// heir makes no claim, with which it could roll back an owner that is alive.
func checkClaims(r *run) checker {
	records := ledger[authority.Record]{}
	acted := ledger[int]{}                     // the tick of its last deed, plus one
	rests := map[*object][]authority.Version{} // all in which it has rested, on any peer
	meant := map[objectClaim]uint64{}          // the definition that each claim named
	orphan := func(p *player, v authority.Version) bool {
		return !slices.ContainsFunc(p.world.Links(nil), func(l peer.Link) bool { return l.Peer == v.Owner() })
	}
	return checker{name: "claims", tick: func(p *player) error {
		known, last := records.of(r, p), acted.of(r, p)
		for _, d := range p.deeds {
			last[d.object.index] = r.tick + 1
		}
		for _, o := range r.objects {
			now, ok := p.inspect(o.id)
			was, is := known[o.index], now.Record
			known[o.index] = is
			if ok && is.Resting && is != was && !slices.Contains(rests[o], is.Version) {
				rests[o] = append(rests[o], is.Version)
			}
			// A claimer that left in the same frame was never looked at.
			if c := (objectClaim{o, is.Claim}); ok && is.Claim != was.Claim && (is.Owner() == p.id() || meant[c] == 0) {
				meant[c] = seam.Open(p.world.Room).Spec(o.id)
			}
			if !ok || is.Claim.Peer != p.id() || is.Claim == was.Claim || was.Owner() == p.id() || last[o.index] > r.tick || p.entered == r.tick {
				continue
			}
			// An heir that wakes what it found at rest does touch it. The record may be
			// one that reached it in this very tick.
			woke := func(rest authority.Version) bool {
				return rest.Claim.Hold == is.Claim.Hold && rest.Claim.Touch+1 == is.Claim.Touch && rest.Compare(was.Version) >= 0 && orphan(p, rest)
			}
			if was.Owner() == 0 || was.Resting && orphan(p, was.Version) || slices.ContainsFunc(rests[o], woke) {
				continue
			}
			// A helper takes over from a holder, and a change that was undone is made again.
			if is.Held && p.handWith(o.id) != nil && r.cooperative(p, o) || remade(p, o, is.Claim, meant) {
				continue
			}
			if !r.walksInto(p, o) && !slices.ContainsFunc(r.objects, func(by *object) bool { return r.couldTouch(p, by, o, last) }) {
				return fmt.Errorf("claims %s at %s without touching it", o.name, place(now.State.Position))
			}
		}
		return nil
	}}
}

type objectClaim struct {
	object *object
	authority.Claim
}

// remade reports whether a claim gives an object its claimer's definition, straight after
// another's claim that lacked it.
func remade(p *player, o *object, c authority.Claim, meant map[objectClaim]uint64) bool {
	is := p.definition(o)
	if !slices.ContainsFunc(o.revisions, func(v revision) bool { return v.by == p && v.hash == is }) {
		return false
	}
	for before, definition := range meant {
		if before.object == o && before.Hold == c.Hold && before.Touch+1 == c.Touch && definition != is {
			return true
		}
	}
	return false
}

// reach returns the radius of the largest shape that an object has had.
func (o *object) reach() float32 {
	reach := o.def.Body.Shape.BoundingRadius()
	for i := range o.revisions {
		reach = max(reach, o.revisions[i].def.Body.Shape.BoundingRadius())
	}
	return reach
}

// within reports whether, in this frame or the last, p drew an object within reach of a
// sphere that moves at a speed.
func (r *run) within(p *player, o *object, centre geom.Vec3, radius, speed float32) bool {
	const margin, ticks = 0.25, 3
	seconds := ticks / float32(min(r.scenario.rate(p.name), tickRate))
	return slices.ContainsFunc([]*picture{&p.before, &p.picture}, func(in *picture) bool {
		v, ok := in.view(o)
		return ok && centre.Distance(v.Position) <= radius+o.reach()+(speed+v.Velocity.Len())*seconds+margin
	})
}

// walksInto reports whether the capsule of p's avatar was close to an object in this tick.
func (r *run) walksInto(p *player, o *object) bool {
	a := p.avatar
	return a != nil && a.capsule != capsule{} && slices.ContainsFunc([]*picture{&p.before, &p.picture}, func(in *picture) bool {
		head, ok := r.find(in, a.parts[peer.SideNone])
		return ok && r.within(p, o, a.capsule.below(head.Position).Pose.Position, a.capsule.height/2, head.Velocity.Len())
	})
}

// couldTouch reports whether, in this tick, an object of p's was close to another,
// or a joint led to that from one of p's. deeds is as in checkClaims.
func (r *run) couldTouch(p *player, by, o *object, deeds []int) bool {
	owns := func(o *object) bool {
		was, _ := p.before.view(o)
		is, _ := p.picture.view(o)
		return deeds[o.index] > r.tick || was != nil && was.Owner == p.id() || is != nil && is.Owner == p.id()
	}
	if j := by.def.Joint; j != nil {
		return j.A == o.id && owns(r.byID[j.B]) || j.B == o.id && owns(r.byID[j.A])
	}
	if !owns(by) {
		return false
	}
	// A throw that is bound for another's hand is further on than it is drawn.
	if is, ok := p.world.Inspect(by.id); ok && by != o && is.Owner == p.id() && r.within(p, o, is.Position, by.reach(), is.Velocity.Len()) {
		return true
	}
	// A hand may as well be pulling the other towards it.
	var pulled float32
	if v, ok := p.picture.view(o); ok {
		pulled = min(r.lunge(p, o, v.Position), o.reach())
	}
	return by != o && slices.ContainsFunc([]*picture{&p.before, &p.picture}, func(in *picture) bool {
		u, ok := in.view(by)
		if !ok {
			return false
		}
		return r.within(p, o, u.Position, by.reach()+r.lunge(p, by, u.Position)+pulled, u.Velocity.Len())
	})
}

// lunge returns how far from a place an object may be pulled on p: to its own hand, or
// if that is Cooperative to another player's, which it feels until it hears that it has opened.
func (r *run) lunge(p *player, o *object, from geom.Vec3) (metres float32) {
	const heard = time.Second
	if h := p.handWith(o.id); h != nil {
		metres = h.pose.Position.Distance(from)
	}
	for q, last := range o.pulls {
		if q != p && timeOf(r.tick-last.tick) <= heard && r.cooperative(p, o) {
			metres = max(metres, last.to.Distance(from)+o.reach()) // it also swings round to that hand
		}
	}
	return metres
}

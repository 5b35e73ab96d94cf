package ownership

import (
	"slices"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/room/objects"
)

// Joints gives an assembly, which is the dynamic objects that joints connect, one
// owner at a time. A touch spreads through it as through a pile. What is left for
// here is two holders, and parts that came to rest with different owners.
type Joints struct {
	*Claims
	touches *Touches
	doubted *objects.List // parts whose assembly may be split
}

// NewJoints returns the rules for assemblies.
func NewJoints(t *Touches) *Joints {
	j := &Joints{Claims: t.Claims, touches: t, doubted: objects.NewList(t.table)}
	t.table.Notify(j)
	return j
}

// Settled keeps track of the parts whose owners may have changed.
func (j *Joints) Settled(o *objects.Object, was objects.Life) {
	switch {
	case o.Life < objects.Visible:
	case len(j.table.Joints.On(o)) > 0:
		j.doubted.Add(o)
	case was < objects.Visible:
		for _, end := range o.Def.Ends {
			if part := j.table.Get(end); part != nil {
				j.doubted.Add(part)
			}
		}
	}
}

// opposes reports whether another player has a part in hand. Where hands can share, one that has
// fallen silent pulls no more, and is in nobody's way.
func (j *Joints) opposes(part *objects.Object) bool {
	return j.touches.heldAgainstUs(part) && (!j.table.Shareable(part) || j.touches.proxies.Heard(j.roster.Peer(part.Record.Owner())))
}

// rival returns the part joined to o that another player took in hand first, or nil.
func (j *Joints) rival(o *objects.Object) (first *objects.Object) {
	for _, part := range j.table.Joints.Assembly(o)[1:] {
		if j.opposes(part) && (first == nil || earlier(part.Record.Claim, first.Record.Claim)) {
			first = part
		}
	}
	return first
}

func earlier(a, b authority.Claim) bool { return a.At < b.At || a.At == b.At && a.Peer > b.Peer }

func byID(a, b *objects.Object) int { return a.Record.ID.Compare(b.Record.ID) }

func foreign(o *objects.Object) bool { return !o.Ours() }

// Tick applies the rules.
func (j *Joints) Tick() {
	for _, o := range j.table.Active.Objects {
		if o.InHand && len(j.table.Joints.On(o)) > 0 {
			j.hold(o)
		}
	}
	for _, o := range j.doubted.Objects {
		if o.Life >= objects.Visible && j.local.Ready && j.doubted.Has(o) {
			j.unite(o)
		}
	}
	j.doubted.Clear()
}

func (j *Joints) hold(o *objects.Object) {
	if rival := j.rival(o); rival == nil {
		if j.table.Joints.Any(o, foreign) {
			j.touches.renew(o) // a newer push has part of it, so ours must be the newest again
		}
	} else if earlier(rival.Record.Claim, o.Record.Claim) {
		// Two players took hold of it before either could hear of the other.
		if j.table.YieldHand(o, rival.Record.Owner()); o.Helping {
			j.release(o, o.Shown.Velocity, o.Shown.Spin)
		} else {
			j.release(o, geom.Vec3{}, geom.Vec3{})
		}
	}
}

// unite gives one owner to an assembly that heirs have shared out, or that has just
// been joined. The owner of its first part wakes that, and the touch spreads.
func (j *Joints) unite(o *objects.Object) {
	if o.Extras().Attached {
		return
	}
	parts := j.table.Joints.Assembly(o)
	first := slices.MinFunc(parts, byID)
	split := slices.ContainsFunc(parts, func(part *objects.Object) bool { return foreign(part) && part.Record.Resting })
	for _, part := range parts {
		j.doubted.Strike(part)
	}
	if split && first.Ours() && first.Asleep && !first.Fixed() {
		if !first.InHand {
			j.touches.push(first)
		}
		j.set(first, first.Shown)
	}
}

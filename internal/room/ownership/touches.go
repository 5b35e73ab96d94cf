package ownership

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/proxy"
)

const (
	// pushPause is how long a pusher must be out of contact before it begins a new push.
	pushPause = 250 * time.Millisecond
	// stowPause is how long a load is left to a push that has taken it back from its carrier's owner.
	stowPause = time.Second
	// heavier is the ratio of masses from which a thing shrugs another off.
	heavier = 8
)

// Touches spreads our ownership to what we push.
type Touches struct {
	*Claims
	rides   *Rides
	proxies *proxy.Proxies
	ours    *objects.Column[push] // by the object, or on it by an impulse
	rivals  *objects.Column[push] // the newest on it by another peer that we have heard of
	// overruled has the last push from which we took a load because it was stowed.
	overruled *objects.Column[push]
	pairs     [][2]*objects.Object
}

// push is a spell of contact by a hand or an impulse. It keeps the time at
// which it began, so that two pushers cannot outbid each other without end.
type push struct {
	at    int64
	began uint64 // the tick, or zero before the first push
	last  time.Duration
}

// NewTouches returns the touch rule.
func NewTouches(r *Rides, p *proxy.Proxies) *Touches {
	return &Touches{
		Claims: r.Claims, rides: r, proxies: p,
		ours: objects.NewColumn[push](r.table), rivals: objects.NewColumn[push](r.table), overruled: objects.NewColumn[push](r.table),
	}
}

// renew has an object's next contact begin a new push.
func (t *Touches) renew(o *objects.Object) { *t.ours.Of(o) = push{} }

// pushTime returns the At with which a source's push takes a target.
func (t *Touches) pushTime(source, target *objects.Object) int64 {
	p, tick := t.ours.Of(source), t.local.Writing()
	if p.began == 0 || t.local.Now-p.last > pushPause {
		*p = push{at: t.local.At(), began: tick}
	}
	if p.began == tick && target.Taken != tick {
		p.at = max(p.at, target.Record.Claim.At+1)
	}
	p.last = t.local.Now
	return p.at
}

// push claims an object for an impulse, and reports whether it is now ours.
func (t *Touches) push(o *objects.Object) bool {
	o.Leaned = t.local.Writing()
	if at := t.pushTime(o, o); t.yields(o, at) {
		t.capture(o, at)
	}
	return o.Ours()
}

// capture claims an object that yields to a push.
func (t *Touches) capture(o *objects.Object, at int64) {
	if !o.Record.Yields(t.local.Self, at) {
		*t.overruled.Of(o) = push{at: o.Record.Claim.At, began: t.local.Writing(), last: t.local.Now}
	}
	t.touch(o, at)
}

// yields reports whether a push that began at a time takes an object. A load that stands
// still on a carrier of ours is as good as resting.
func (t *Touches) yields(o *objects.Object, at int64) bool {
	return o.Record.Yields(t.local.Self, at) || t.stowed(o)
}

// stowed holds of an assembly only as a whole, or the parts that we could not take would take the rest back.
func (t *Touches) stowed(o *objects.Object) bool {
	stands := func(o *objects.Object) bool {
		rec, carrier := &o.Record, t.player.Carrier(o)
		// Something of its owner's leans on one that has been taken straight back.
		was := t.overruled.Get(o)
		retaken := was.began != 0 && was.at == rec.Claim.At && t.local.Now-was.last < stowPause
		return carrier != nil && carrier.Ours() && !rec.Held && rec.State == rec.State.Still() && !retaken
	}
	return !o.Ours() && stands(o) && !t.table.Joints.Any(o, func(part *objects.Object) bool { return !part.Ours() && !part.Record.Resting && !stands(part) })
}

// guarded reports whether contact by one of ours cannot take an object, however new the push.
func (t *Touches) guarded(o, by *objects.Object) bool {
	if o.Wilful() || o.Is(model.Driven) || !o.Claimable() {
		return true
	}
	if o.Ours() {
		return false
	}
	// A holder takes its parts back at once, so two whose assemblies met would outbid each other for ever.
	if o.Extras().Attached || t.joinedToHand(o) {
		return true
	}
	if !t.local.Protocol.Allows(model.Together) {
		return false
	}
	// Once we have part of an assembly, the rest must follow.
	parts := t.table.Joints.Assembly(o)
	return !slices.Contains(parts, by) && (t.rides.Under(o) || slices.ContainsFunc(parts, func(part *objects.Object) bool { return !part.Ours() && shrugsOff(part, by) }))
}

// shrugsOff reports whether an object that its owner has set going is too heavy for another
// to turn. A pebble must not take a truck from its driver.
func shrugsOff(o, by *objects.Object) bool {
	return o.Extras().Pushed && !o.Record.Resting && o.Dynamic() && by.Dynamic() && o.Def.Mass().Mass > heavier*by.Def.Mass().Mass
}

// joinedToHand reports whether another player holds part of an object's assembly, and we hold none.
func (t *Touches) joinedToHand(o *objects.Object) bool {
	if len(t.table.Joints.On(o)) == 0 {
		return false
	}
	parts := t.table.Joints.Assembly(o)
	return slices.ContainsFunc(parts, t.heldAgainstUs) && !slices.ContainsFunc(parts, func(part *objects.Object) bool { return part.InHand })
}

func (t *Touches) heldAgainstUs(o *objects.Object) bool { return o.Record.Held && !o.Ours() }

// noteRival remembers the newest push on an object, even if its claim lost.
// Claims that cross are ranked by the earlier At, so the newest push may have to
// claim again, and older pushes that know of it should not join in.
func (t *Touches) noteRival(o *objects.Object, in *wire.Record) {
	if in.Held || in.Resting {
		return
	}
	if rival := t.rivals.Of(o); in.Claim.At >= rival.at || t.local.Now-rival.last > pushPause {
		*rival = push{at: in.Claim.At, last: t.local.Now}
	}
}

func (t *Touches) outpushed(o *objects.Object, at int64) bool {
	rival := t.rivals.Get(o)
	return !o.Record.Resting && !t.stowed(o) && at < rival.at && t.local.Now-rival.last <= pushPause
}

// Near notes a pair of objects for Spread. It ignores one that has gone.
func (t *Touches) Near(a, b model.ObjectID) {
	if x, y := t.table.Get(a), t.table.Get(b); x != nil && y != nil && min(x.Life, y.Life) >= objects.Visible {
		t.pairs = append(t.pairs, [2]*objects.Object{x, y})
	}
}

// Spread takes what our moving objects contact, and so on through the pairs
// given to Near. It appends the objects that it claimed. What it cannot take may
// become a proxy.
func (t *Touches) Spread(taken []model.ObjectID) []model.ObjectID {
	t.player.Show()
	for again := t.local.MayWrite() == nil; again; {
		again = false
		for _, pair := range t.pairs {
			for i, source := range pair {
				if target := pair[1-i]; t.contact(source, target) {
					taken, again = append(taken, target.Record.ID), true
				}
			}
		}
	}
	for _, pair := range t.pairs {
		for i, ours := range pair {
			if theirs := pair[1-i]; t.local.Shares() && ours.Ours() && !theirs.Ours() && !t.rides.Under(theirs) && !t.player.Rides(ours, theirs) {
				t.proxies.Near(ours, theirs, t.guarded(theirs, ours))
			}
		}
	}
	clear(t.pairs)
	t.pairs = t.pairs[:0]
	return taken
}

// contact applies the touch rule one way, and reports whether it made a claim.
//
// A claim does not wake a body: the engine does that, if they really meet. But
// the record stays unrested for as long as something stirs it, or two players
// who are both near a sleeping body would take it in turns.
func (t *Touches) contact(source, target *objects.Object) bool {
	tick := t.local.Writing()
	if source.Record.Held || source.Ours() && !source.Asleep {
		target.Stirred = tick
	}
	spreads := source.Ours() && (!source.Asleep || source.InHand || source.Taken == tick)
	pushes, at := source.InHand || source.Is(model.Personal|model.Driven), source.Record.Claim.At
	if !spreads || !pushes && target.Ours() && !target.Record.Resting && at <= target.Record.Claim.At {
		return false // as for nearly every pair in a pile of ours
	}
	if source == target || target.Wilful() || target.Is(model.Driven) || !target.Claimable() || t.player.Rides(source, target) {
		return false
	}
	// Two players' Personal objects in one pile can never give it one owner, so
	// one that lies still must leave it alone.
	if source.Is(model.Personal) && !source.InHand && !t.player.Rides(target, source) && !moves(t.player.InFrame(source)) {
		return false
	}
	if pushes {
		if at = t.pushTime(source, target); !t.player.Rides(target, source) {
			target.Leaned = tick
		}
	}
	if !t.yields(target, at) || t.outpushed(target, at) || t.guarded(target, source) {
		return false
	}
	t.capture(target, at)
	return true
}

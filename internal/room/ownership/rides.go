package ownership

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// A character rides on what reaches at least riderShare as far as it does. Any other
	// load rides on what a player moves if that reaches loadShare as far, and on what
	// merely moves if it reaches cargoShare as far. Less is a pile, not a ride.
	riderShare, loadShare, cargoShare = 0.6, 1.25, 3
	// settleSpeed is the most at which a load boards. A ball that is about to be batted is none.
	settleSpeed = 0.7
	// tumbling is the spin at which a thing carries nothing. In its frame, what it has thrown
	// off would seem to race away, and be guessed so.
	tumbling = 10
	// A load stays on its carrier through a bounce, and through a jump while it is near.
	bounceTime, jumpTime = 250 * time.Millisecond, 1500 * time.Millisecond
	// carrierPatience is how long a carrier that is not known to have gone is waited for.
	carrierPatience = 500 * time.Millisecond
)

// Rides decides what our objects ride on.
type Rides struct {
	*Claims
	since   *objects.Column[time.Duration] // when a load last stood on its carrier, or came to us
	stood   *objects.Column[time.Duration] // when it last stood on anything
	under   *objects.List                  // others' objects that bear our player
	towing  *objects.List                  // scratch
	capsule *objects.Object                // our avatar's, or nil
	seat    *objects.Object                // what our avatar is attached to, or nil
	flat    bool                           // flatten has done its work
}

// NewRides returns the rules for carriers.
func NewRides(c *Claims) *Rides {
	r := &Rides{
		Claims: c, since: objects.NewColumn[time.Duration](c.table), stood: objects.NewColumn[time.Duration](c.table),
		under: objects.NewList(c.table), towing: objects.NewList(c.table),
	}
	c.table.Notify(r)
	// An engine that knows nothing of carriers would have these jam against theirs.
	c.table.Engine.Withholds = func(o *objects.Object) bool {
		for carrier := c.player.Carrier(o); carrier != nil && !c.local.OptedIn && o.Extras().Attached; carrier = c.player.Carrier(carrier) {
			if carrier.Def.Mass != nil {
				return true
			}
		}
		return false
	}
	return r
}

// OptIn says that the engine knows of carriers, and gives it what was withheld.
func (r *Rides) OptIn() {
	r.local.OptedIn = true
	for _, o := range r.player.Loads() {
		if o.Life >= objects.Visible {
			r.table.Engine.Mark(o)
		}
	}
}

// Settled notes our capsule, and the loads that come to us.
func (r *Rides) Settled(o *objects.Object, was objects.Life) {
	if !o.Ours() || was == objects.Ours {
		return
	}
	if o.Is(model.Unseen) && o.Def.Reach > 0 {
		r.capsule = o
	}
	if o.Record.Relative() {
		*r.since.Of(o) = r.local.Now
	}
}

// Under reports whether our player stands or sits on an object, or on its assembly.
func (r *Rides) Under(o *objects.Object) bool { return r.under.Has(o) }

// Supports says that one object stands on another, or on scenery if that is zero.
func (r *Rides) Supports(load, support model.ObjectID) {
	o := r.table.Visible(load)
	if o == nil || !o.Ours() || o.Asleep || o.Extras().Attached || o.Gripped() || r.player.Walks.Of(o) != nil || !r.local.Shares() {
		return
	}
	*r.stood.Of(o) = r.local.Now
	carrier := r.table.Visible(support)
	if was := r.player.Carrier(o); carrier != was && (carrier == nil || !bears(carrier, o)) {
		if carrier != nil {
			carrier = r.player.Carrier(carrier) // as in a stack on a truck
		}
		if carrier == nil && r.since.Get(o) == r.local.Now {
			return // it has a foot on each
		}
	}
	if carrier != nil && carrier != r.player.Carrier(o) && !o.Is(model.Personal|model.Driven) && model.Relative(carrier.Shown, o.Shown).Velocity.Len() > settleSpeed {
		return
	}
	r.ride(o, carrier, false)
	r.bring(o)
}

// bring has the larger parts that a load holds up ride with it, as a chassis must with its wheels.
func (r *Rides) bring(load *objects.Object) {
	carrier := r.player.Carrier(load)
	if carrier == nil {
		return
	}
	for part := range r.table.Joints.Neighbours(load) {
		heldUp := part.Dynamic() && !part.Gripped() && part.Def.Reach > load.Def.Reach && r.local.Now-r.stood.Get(part) > jumpTime
		if was := r.player.Carrier(part); heldUp && part.Ours() && !part.Asleep && (was == nil || was == carrier) {
			r.ride(part, carrier, false)
		}
	}
}

func bears(carrier, load *objects.Object) bool {
	share := carrier.Def.Reach / load.Def.Reach
	switch {
	case carrier.Shown.Spin.Len() > tumbling:
		return false
	case load.Is(model.Personal | model.Driven):
		return share >= riderShare
	case carrier.Wilful():
		return share >= loadShare
	case carrier.Is(model.Driven | model.Pinned):
		return share >= loadShare && moves(carrier.Shown)
	}
	return share >= cargoShare && moves(carrier.Shown)
}

// ride keeps an object of ours on a carrier, or on none, unless that is part of it or rides on it.
func (r *Rides) ride(o, carrier *objects.Object, attached bool) {
	if carrier != r.player.Carrier(o) || attached != o.Extras().Attached {
		if carrier != nil && (r.player.Rides(carrier, o) || slices.Contains(r.table.Joints.Assembly(o), carrier)) {
			return
		}
		r.board(o, carrier, attached)
	}
	if carrier != nil { // or one that is missing would be waited for as long as the load stands on the ground
		*r.since.Of(o) = r.local.Now
	}
}

// board changes the frame of a record of ours.
func (r *Rides) board(o, carrier *objects.Object, attached bool) {
	if o.Record.Relative() {
		o.Shown = r.player.Start(o)
	}
	r.wake(o)
	state, id := o.Shown, model.ObjectID{}
	if carrier != nil {
		state, id = model.Relative(r.player.Start(carrier), state), carrier.Record.ID
	}
	o.SetExtras(func(e *proto.Extras) { e.Carrier, e.Attached = id, attached && carrier != nil })
	o.Record.State, *r.since.Of(o) = r.table.Space.Quantise(state), r.local.Now
	r.table.Active.Add(o)
	r.table.Engine.Mark(o)
	r.player.Board(o)
	r.noteUnder(o)
}

func (r *Rides) noteUnder(rider *objects.Object) {
	for c := r.player.Carrier(rider); c != nil && rider.Is(model.Personal|model.Driven); c = r.player.Carrier(c) {
		for _, part := range r.table.Joints.Assembly(c) {
			if !part.Ours() {
				r.under.Add(part)
			}
		}
	}
}

// Tick takes our loads off the carriers that they have left, or that have gone.
func (r *Rides) Tick() {
	r.under.Clear()
	if !r.local.Protocol.Allows(model.Together) {
		r.flatten()
		return
	}
	for _, o := range r.player.Loads() {
		if o.Life < objects.Visible || r.untether(o) || !o.Ours() || !o.Record.Relative() {
			continue
		}
		carrier, id, waited := r.player.Carrier(o), o.Extras().Carrier, r.local.Now-r.since.Get(o)
		switch {
		case carrier == nil:
			if waited > carrierPatience || r.table.Visible(id) != nil || r.table.Tombstones.Contains(id) {
				r.detach(o)
			}
		case o.Extras().Attached || o.Asleep:
			*r.since.Of(o) = r.local.Now
		case waited > 2*r.local.Period && carrier.Shown.Spin.Len() > tumbling,
			waited > jumpTime || waited > bounceTime+2*r.local.Period && o.Shown.Position.Distance(carrier.Shown.Position) > carrier.Def.Reach+4*o.Def.Reach:
			r.board(o, nil, false)
		}
		r.noteUnder(o)
	}
}

// flatten rids the records of what a save has put there, in a room that cannot carry it.
func (r *Rides) flatten() {
	if r.local.Offering || r.flat {
		return
	}
	r.flat = true
	for o := range r.table.All(objects.Hidden) {
		if o.Record.Relative() {
			o.Record.State = r.table.Space.Rest(o.Shown.Pose)
		}
		o.Record.Extra = ""
	}
}

// Follow has our avatar's parts, and what our hands hold, ride on what our player does.
// It comes last in a tick, when they have all moved.
func (r *Rides) Follow() {
	if r.seat != nil && r.seat.Life < objects.Visible {
		r.seat = nil
	}
	carrier := r.seat
	if carrier == nil && r.capsule != nil && r.capsule.Ours() && !r.capsule.Extras().Attached {
		carrier = r.player.Carrier(r.capsule)
	}
	if carrier == nil && len(r.player.Loads()) == 0 {
		return
	}
	for _, o := range r.table.Active.Objects {
		part := o.Is(model.Unseen) && (o != r.capsule || r.seat != nil || o.Extras().Attached)
		if o.Ours() && !o.Record.Resting && (part || o.Holding()) {
			r.ride(o, carrier, part && r.seat != nil)
		}
	}
}

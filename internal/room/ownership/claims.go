package ownership

import (
	"fmt"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/playback"
)

// stirTicks is how long after its last contact a sleeping body is left unrested.
const stirTicks = 2

// Claims takes objects, and writes what becomes of them.
type Claims struct {
	local  *model.Local
	roster *mesh.Roster
	table  *objects.Table
	player *playback.Player
	outbox *outbox.Outbox
	ledger ledger
}

// NewClaims returns the writer of a table's records.
func NewClaims(l *model.Local, r *mesh.Roster, t *objects.Table, p *playback.Player, out *outbox.Outbox) *Claims {
	return &Claims{l, r, t, p, out, newLedger(l, t)}
}

// reach returns an object that the game wants to act on.
func (c *Claims) reach(id model.ObjectID) (*objects.Object, error) {
	if err := c.local.MayWrite(); err != nil {
		return nil, err
	}
	c.player.Show()
	o, err := c.table.Find(id)
	if err == nil && !o.Claimable() {
		return nil, fmt.Errorf("%w: %v is another player's Personal object, or is Pinned to the referee", model.ErrNotOwner, o)
	}
	return o, err
}

// reachFree is reach for an object that no other hand may be holding.
func (c *Claims) reachFree(id model.ObjectID) (*objects.Object, error) {
	o, err := c.reach(id)
	if err == nil && o.Record.Held && !o.Ours() {
		return nil, errHeld(o)
	}
	return o, err
}

func errHeld(o *objects.Object) error {
	verb := "holds"
	if o.Kept() {
		verb = "keeps"
	}
	return fmt.Errorf("%w: %v %s %v", model.ErrHeld, o.Record.Owner(), verb, o)
}

// claim makes an object ours, from the state in which we were drawing it: what
// the player sees is what the player hits.
func (c *Claims) claim(o *objects.Object, rec authority.Record) {
	if !o.Ours() {
		if was := o.Record.Owner(); was != 0 && was != c.local.Self {
			c.local.Transfers++
		}
		o.Shown, o.Asleep = c.player.Restrain(o, c.player.Start(o)), o.Record.Resting && !c.player.Following(o) && o.Proxy == nil
		if o.Record.Relative() && !o.Extras().Attached {
			o.Asleep = o.Asleep && !moves(o.Shown)
		}
		c.inherit(o)
	}
	o.Record.Record, o.Record.Anchor = o.Rule.Stamp(o.Record.Record, rec), 0
	o.Taken, o.Stirred = c.local.Writing(), c.local.Writing()
	c.table.Active.Add(o)
	c.table.Settle(o)
}

// touch claims an object for a push that began at a time.
func (c *Claims) touch(o *objects.Object, at int64) {
	c.claim(o, o.Record.Touch(c.local.Self, at, c.local.Writing()))
}

// seize claims an object whoever was pushing it.
func (c *Claims) seize(o *objects.Object) { c.touch(o, max(c.local.At(), o.Record.Claim.At+1)) }

// wake readies an object of ours to be written again, if it rests. Whatever woke it was
// no push of ours, so its At is not renewed.
func (c *Claims) wake(o *objects.Object) {
	if o.Record.Resting {
		c.touch(o, o.Record.Claim.At)
	}
}

func moves(s geom.State) bool {
	return s.Velocity.Len() >= model.Creep || s.Spin.Len() >= 10*model.Creep
}

// set gives an object of ours a state that the engine must take up.
func (c *Claims) set(o *objects.Object, state geom.State) {
	o.Shown, o.Asleep = state, false
	c.table.Active.Add(o)
	c.table.Engine.Mark(o)
}

// Simulated takes the state of one awake body after a step. It ignores a body
// that is no longer ours, since the engine may not have heard yet.
func (c *Claims) Simulated(id model.ObjectID, state geom.State) error {
	o, err := c.table.Find(id)
	if err != nil || !o.Ours() && o.Proxy == nil || o.Fixed() {
		return err
	}
	o.Simulated = c.local.Writing()
	if c.table.Engine.Pending(o) && c.table.Engine.Has(o) && (!o.Asleep || o.Proxy != nil) {
		return nil // the game has acted since the step, and that stands
	}
	if state, err = c.table.Space.Sound(state); err != nil {
		return err
	}
	if o.Proxy != nil {
		*o.Proxy = state
		return nil
	}
	c.wake(o)
	o.Shown, o.Asleep = state, false
	return nil
}

// Rest brings to rest the bodies of ours that this tick did not simulate.
func (c *Claims) Rest() {
	tick, engine := c.local.Tick, c.table.Engine
	for _, o := range c.table.Active.Objects {
		if !o.Ours() || o.Record.Resting || o.Simulated == tick {
			continue
		}
		if engine.Pending(o) && !o.Asleep && (engine.Has(o) || o.Taken == tick) {
			continue // the engine has yet to hear that it moves
		}
		o.Asleep, o.Shown = true, geom.State{Pose: o.Shown.Pose}
		if !o.InHand && tick > o.Stirred+stirTicks {
			// One version means one state, so the body takes the pose that is sent.
			c.rest(o)
			o.Shown = c.player.Recorded(o)
			engine.Mark(o)
		}
	}
}

// rest rests a record where its object is. A load keeps its carrier only if that could
// not take it on setting off.
func (c *Claims) rest(o *objects.Object) {
	if o.Record.Extra != "" {
		o.SetExtras(func(e *proto.Extras) {
			if e.Pushed, e.Drive = e.Pushed && c.ledger.has(o), (proto.Drive{}); !e.Attached && !o.Is(model.Personal) {
				e.Carrier = model.ObjectID{}
			}
		})
	}
	o.Record.Resting, o.Record.State = true, c.table.Space.Rest(c.player.InFrame(o).Pose)
}

// quantise returns the state to write for a moving object. A load that only trembles
// on its carrier is written as standing still, which costs no bytes.
func (c *Claims) quantise(o *objects.Object) wire.State {
	space, s := c.table.Space, c.player.InFrame(o)
	if !o.Record.Relative() || moves(s) || o.Leaned+stirTicks >= c.local.Tick {
		return space.Quantise(s)
	}
	if was := o.Record.State.Still(); space.Near(space.Restore(was).Pose, s.Pose) {
		return was
	}
	return space.Rest(s.Pose)
}

// Write writes this tick's version of each active object, and queues it. Nothing
// else changes what is sent, so no half-written version ever leaves.
func (c *Claims) Write() {
	c.table.Active.Sweep(func(o *objects.Object) bool {
		if !o.Ours() {
			return false
		}
		rec := &o.Record
		if rec.Tick() > c.local.Tick {
			rec.Record = o.Rule.Resume(rec.Record) // a version never goes back
		}
		rec.SetTick(c.local.Tick)
		if rec.Held = rec.Held && o.InHand; !rec.Resting {
			rec.State = c.quantise(o)
		}
		c.table.Rehash(o)
		class := stream.Normal
		if o.InHand || o.Is(model.Personal) {
			class = stream.Vital
		}
		c.outbox.PostRecord(o, class)
		return !rec.Resting
	})
	c.outbox.QueuePosted()
}

// Written reports whether every claim of ours has been queued.
func (c *Claims) Written() bool {
	for _, o := range c.table.Active.Objects {
		if o.Ours() && o.Taken >= c.local.Writing() {
			return false
		}
	}
	return true
}

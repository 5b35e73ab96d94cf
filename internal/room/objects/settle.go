package objects

import (
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/room/digest"
)

// Dependent is a part that keeps something which follows from objects.
type Dependent interface {
	// Settled says that an object's record or life may have changed. The game has
	// been told that it appeared, and has yet to be told that it is ours.
	Settled(o *Object, was Life)
}

// Notify adds a dependent. They are told in this order.
func (t *Table) Notify(d Dependent) { t.dependents = append(t.dependents, d) }

// Settle brings all that follows from an object's record, and from who is alive,
// up to date.
func (t *Table) Settle(o *Object) {
	switch owned := o.Rule.Owned(o.Record.Version); {
	case o.Def == nil || !owned && !o.Rule.Outlives():
		t.become(o, Hidden)
	case !t.local.Started && o.Life < Visible:
		t.become(o, Present)
	case !owned || !t.local.Ready || o.Record.Owner() != t.local.Self:
		t.become(o, Visible)
	default:
		t.become(o, Ours)
	}
}

// SettleAll settles every object.
func (t *Table) SettleAll() {
	for o := range t.All(Hidden) {
		t.Settle(o)
	}
}

// become changes an object's life. Events come from the difference, so they always alternate.
func (t *Table) become(o *Object, life Life) {
	was := o.Life
	o.Life = life
	t.accounts.charge(o)
	t.Rehash(o)
	t.present += count(life >= Present) - count(was >= Present)
	if life == Hidden && (t.hidden.Add(o) || was != Hidden) {
		o.hiddenAt = t.local.Now
	}
	if life != Visible {
		o.Proxy = nil
	}
	if o.Helping && (life < Visible || !t.local.Ready) {
		t.OpenHand(o, t.local.Self)
	}
	if was == Ours && life != Ours {
		t.YieldHand(o, o.Record.Owner())
		t.announce(o, model.Lost)
	}
	if visible := life >= Visible; visible != (was >= Visible) {
		drawn := t.drawn.Of(o)
		t.seen -= count(*drawn)
		*drawn, o.Jumped = visible && !o.Is(model.Unseen), true
		if kind, crosses := t.Crosses(o); crosses && !o.Is(model.Unseen) {
			t.local.Emit(model.Event{Kind: kind, Object: o.Record.ID, Peer: o.Record.Owner()})
		}
		if t.seen += count(*drawn); visible {
			t.announce(o, model.Spawned)
		} else {
			// If it comes back, no update need come with it. A load is put in its place then.
			o.Shown = t.Space.Restore(o.Record.State)
			if id := o.Record.ID; t.Tombstones.broken.Contains(id) && t.Tombstones.Contains(id) {
				t.local.Emit(model.Event{Kind: model.Broke, Object: id})
			}
			t.announce(o, model.Despawned)
		}
	}
	for _, d := range t.dependents {
		d.Settled(o, was)
	}
	if life == Ours && was != Ours {
		t.Active.Add(o)
		t.announce(o, model.Gained)
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// announce tells the engine, and the game unless it never sees the object.
func (t *Table) announce(o *Object, kind model.EventKind) {
	t.Engine.Mark(o)
	if !o.Is(model.Unseen) {
		t.local.Emit(model.Event{Kind: kind, Object: o.Record.ID, Peer: o.Record.Owner()})
	}
}

// Drawn reports whether the game sees an object.
func (t *Table) Drawn(o *Object) bool { return t.drawn.Get(o) }

// OpenHand empties our hand against the player's will.
func (t *Table) OpenHand(o *Object, taker model.ID) {
	if o.InHand || o.Helping {
		o.InHand, o.Helping = false, false
		t.local.Emit(model.Event{Kind: model.Dropped, Object: o.Record.ID, Peer: taker})
	}
}

// YieldHand is OpenHand, but for an object that our hand may share with the taker's.
func (t *Table) YieldHand(o *Object, taker model.ID) {
	if o.Holding() && o.Life >= Visible && t.local.Ready && t.Shareable(o) {
		o.InHand, o.Helping = false, true
	} else {
		t.OpenHand(o, taker)
	}
}

// Shareable reports whether we may hold an object together with other players.
func (t *Table) Shareable(o *Object) bool {
	return t.local.Shares() && o.Dynamic() && t.Joints.Any(o, func(part *Object) bool { return part.Is(model.Cooperative) })
}

// Rehash updates an object's part of the digest.
func (t *Table) Rehash(o *Object) {
	var hash uint64
	if o.Life >= Present {
		hash = digest.OfRecord(o.Record.ID, o.Record.Record)
	}
	if hash != o.hash {
		t.digest.Toggle(digest.BucketOf(o.Record.ID), hash^o.hash)
		o.hash = hash
	}
}

package ownership

import (
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

// Owners change while impulses are on their way, and a claim goes back to the state that
// its claimer was drawing. So a record says which impulses its state has, and each
// sender watches the record, and makes up what it lacks:
//
//	Ann   pushes, claims        hears of Ben's claim, which lacks hers: sends it
//	Ben   pushes, claims, wins                                adds it, and marks the record
const (
	// impulseLife is how long a sender sees to it that an impulse counts.
	impulseLife = time.Second
	// impulseGrace is how much later an owner still takes it, for its trip and for clocks.
	impulseGrace = 200 * time.Millisecond
	// markLife is how long a record must say that it has one.
	markLife = 2 * time.Second
)

// ledger has our impulses of the last markLife.
type ledger struct {
	local    *model.Local
	objects  *objects.List
	accounts *objects.Column[*account]
}

// account is those on one object.
type account struct {
	impulses []proto.Impulse // in order of number
	// The owner of the version sentTo has been sent those up to the number sent.
	sentTo authority.Version
	sent   uint64
	// drivenAt is when the record's Drive last changed.
	drivenAt time.Duration
}

func newLedger(l *model.Local, t *objects.Table) ledger {
	return ledger{l, objects.NewList(t), objects.NewColumn[*account](t)}
}

func (l *ledger) has(o *objects.Object) bool { return l.accounts.Get(o) != nil }

// add enters an impulse, and reports whether the tick had a number left for it. A tick's
// pushes are entered as one.
func (l *ledger) add(o *objects.Object, i proto.Impulse) bool {
	if l.objects.Add(o) {
		*l.accounts.Of(o) = new(account)
	}
	a, tick := l.accounts.Get(o), l.local.Writing()
	i.Number, i.Teleports, i.Time = tick*proto.ImpulsesPerTick, o.Record.Teleports, l.local.RoomTime()
	for k := len(a.impulses) - 1; k >= 0 && a.impulses[k].Number >= tick*proto.ImpulsesPerTick; k-- {
		if same := &a.impulses[k]; !same.Blow() && !i.Blow() && same.Teleports == i.Teleports {
			same.Velocity, same.Spin = same.Velocity.Add(i.Velocity), same.Spin.Add(i.Spin)
			return true
		}
		i.Number = max(i.Number, a.impulses[k].Number+1)
	}
	// The last number is kept for a push.
	if last := proto.LastImpulse(tick); i.Number > last || i.Number == last && i.Blow() {
		return false
	}
	a.impulses = append(a.impulses, i)
	return true
}

// lacking returns those that still count, and that come after a mark.
func (l *ledger) lacking(o *objects.Object, mark uint64) []proto.Impulse {
	a := l.accounts.Get(o)
	if a == nil {
		return nil
	}
	first := slices.IndexFunc(a.impulses, func(i proto.Impulse) bool { return i.Number > mark && l.local.RoomTime()-i.Time <= impulseLife })
	if first < 0 {
		return nil
	}
	return a.impulses[first:]
}

// expire forgets an object's old impulses, and reports whether it has any left.
func (l *ledger) expire(o *objects.Object) bool {
	if o.Life == objects.Gone {
		return false
	}
	a := l.accounts.Get(o)
	if a.impulses = slices.DeleteFunc(a.impulses, func(i proto.Impulse) bool { return l.local.RoomTime()-i.Time > markLife }); len(a.impulses) == 0 {
		*l.accounts.Of(o) = nil
	}
	return l.has(o)
}

// outlived reports whether a peer's impulse is too old to need a mark. That goes by its ticks, which
// a jump of its clock moves on, while room time stays.
func outlived(p *mesh.Peer, number uint64) bool {
	return p.Tick > number/proto.ImpulsesPerTick+model.TicksIn(markLife, p.Rate)
}

// inherit says which impulses are in the state from which we are about to claim an
// object, and adds those of ours that are not.
func (c *Claims) inherit(o *objects.Object) {
	marks, amend := c.player.StartMarks(o)
	if o.Shown.Velocity = o.Shown.Velocity.Add(amend); len(marks) == 0 && o.Record.Extra == "" && !c.ledger.has(o) {
		return
	}
	o.SetExtras(func(e *proto.Extras) {
		e.Marks, e.Pushed, e.Kept, e.Drive = marks, c.ledger.has(o), false, proto.Drive{}
		for _, i := range c.ledger.lacking(o, e.Mark(c.local.Self)) {
			// Our own engine has solved a blow.
			if !i.Blow() && i.Teleports == o.Record.Teleports {
				o.Shown, o.Asleep = i.Applied(o.Shown), false
			}
		}
		e.Marks = slices.DeleteFunc(marks, func(m proto.Mark) bool {
			p := c.roster.Peer(m.Peer)
			return p == nil || outlived(p, m.Number)
		})
	})
}

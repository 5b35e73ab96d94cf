package ownership

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/conduct"
	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// maxArrivals is the most impulses of one peer's that wait here.
	maxArrivals = 8192
	// perMessage is the most that one message holds.
	perMessage = 64
)

// Impulses carries impulses between peers: the pushes that a record lacks, and blows on
// what could not be claimed.
type Impulses struct {
	*Touches
	judge    *conduct.Judge
	arrivals mesh.Table[[]arrival]
	solved   []solved       // blows that our engine has solved on Wilful objects of ours
	felt     []model.Impact // others' blows that this tick has applied
}

type arrival struct {
	scene  model.SceneID // the next may have an object of the same id, saved with this impulse in it
	object model.ObjectID
	proto.Impulse
}

// NewImpulses returns the rule for impulses.
func NewImpulses(t *Touches, j *conduct.Judge) *Impulses {
	return &Impulses{Touches: t, judge: j, arrivals: mesh.NewTable[[]arrival](t.roster, mesh.WhileStreaming)}
}

// Send sends each owner those of our impulses that its record lacks.
func (m *Impulses) Send() {
	m.ledger.objects.Sweep(func(o *objects.Object) bool {
		if !m.ledger.expire(o) {
			return false
		}
		a, version := m.ledger.accounts.Get(o), o.Record.Version
		if a.sentTo.Claim != version.Claim || a.sentTo.Owner() != version.Owner() || a.sentTo.Adoption.Gen != version.Adoption.Gen {
			a.sentTo, a.sent = version, 0
		}
		owner := m.roster.Peer(version.Owner())
		if owner == nil {
			return true
		}
		var after uint64
		message := proto.Impulses{Object: o.Record.ID}
		for _, i := range m.ledger.lacking(o, o.Extras().Mark(m.local.Self)) {
			if i.After, after = after, i.Number; i.Number > a.sent && len(message.List) < perMessage {
				message.List = append(message.List, i)
			}
		}
		if n := len(message.List); n > 0 && m.outbox.Request(owner, message) {
			a.sent = message.List[n-1].Number
		}
		return true
	})
}

// Receive takes a peer's impulses, and reports whether there was room.
func (m *Impulses) Receive(from *mesh.Peer, message proto.Impulses) bool {
	waiting := m.arrivals.Of(from)
	if len(*waiting)+len(message.List) > maxArrivals {
		return false
	}
	for _, i := range message.List {
		*waiting = append(*waiting, arrival{m.local.Scene, message.Object, i})
	}
	return true
}

// Tick applies the impulses whose turn has come.
func (m *Impulses) Tick() {
	m.felt = m.felt[:0]
	m.solved = slices.DeleteFunc(m.solved, func(s solved) bool { return m.local.Now-s.at > sameBlow })
	for _, p := range m.roster.Peers {
		waiting := m.arrivals.Of(p)
		*waiting = slices.DeleteFunc(*waiting, func(a arrival) bool { return a.scene != m.local.Scene || m.take(p, &a) })
	}
}

// take reports whether an arrival is done with.
func (m *Impulses) take(from *mesh.Peer, a *arrival) bool {
	o, age := m.table.Get(a.object), m.local.RoomTime()-a.Time
	expired := age.Abs() > impulseLife+impulseGrace || outlived(from, a.Number)
	if o == nil || !o.Ours() || o.Is(model.Pinned) || m.local.MayWrite() != nil {
		return expired
	}
	mark := o.Extras().Mark(from.ID)
	switch {
	case a.Number <= mark:
		return true
	case a.After > mark:
		return expired
	case a.Blow() && age < sameBlow && !m.player.Played(from, a.Number/proto.ImpulsesPerTick+model.TicksIn(blowDelay, from.Rate)):
		return false
	}
	o.SetExtras(func(e *proto.Extras) { e.SetMark(from.ID, a.Number) })
	m.table.Active.Add(o)
	if expired || a.Teleports != o.Record.Teleports || a.Blow() && !m.feel(o, &a.Impulse) || !o.Dynamic() {
		return true
	}
	m.judge.Speed(from, a.object, a.Velocity.Len()/2) // a bounce changes a speed by twice itself
	m.wake(o)
	m.set(o, a.Applied(o.Shown))
	if a.After != 0 && !a.Blow() {
		m.standAside(o)
	}
	return true
}

// standAside lets another player's lasting push have an object, if ours is over. That push
// began before ours did, so we claim again as of long ago. An heir makes no claim.
func (m *Impulses) standAside(o *objects.Object) {
	const long = int64(time.Hour / time.Millisecond)
	idle := m.local.Writing() > o.Leaned+model.TicksIn(pushPause, m.local.Rate)
	if rec := &o.Record; idle && !o.Wilful() && rec.Adoption.Gen == 0 && rec.Claim.At > m.local.At()-long/2 {
		m.touch(o, m.local.At()-long)
	}
}

package stream

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto/wire"
)

// audience is a hub that passes Alice's restless objects on, over links that lose and reorder.
type audience struct {
	*testing.T
	rand    *rand.Rand
	grid    *wire.Grid
	now     uint64
	records []wire.Record
	sent    map[wire.Record]bool
	spawned uint64
	lane    *Lane
	seats   []*seat
	loss    float64
	limit   int
}

// seat is one link. Its twin has editions to itself, so nothing is ever coded for it by another.
type seat struct {
	bundle, twin *Bundle
	player       *Unbundler
	flying       []flight
	got          map[authority.ObjectID]wire.Record
}

type flight struct {
	seq, due      uint64
	data          []byte
	landed, acked bool
}

func newAudience(t *testing.T, seed uint64, objects, seats int) *audience {
	a := &audience{T: t, rand: rand.New(rand.NewPCG(seed, 1)), grid: bundleGrid(), records: make([]wire.Record, objects), sent: map[wire.Record]bool{}, limit: 1100}
	bundle := func() *Bundle { return NewBundle(NewSender(a.grid, theHub, bob, 45), &lone{}, &a.now) }
	a.lane = new(NewLane(a.grid, alice, 3, rate))
	for range seats {
		a.seats = append(a.seats, &seat{
			bundle: bundle(), twin: bundle(), player: NewUnbundler(NewReceiver(a.grid, theHub, bob, 45)),
			got: map[authority.ObjectID]wire.Record{},
		})
	}
	for slot := range a.records {
		a.respawn(int32(slot))
	}
	return a
}

func (a *audience) respawn(slot int32) {
	for _, s := range a.seats {
		s.bundle.Forget(a.lane, slot)
		s.twin.Forget(a.lane, slot)
	}
	a.spawned++
	a.records[slot] = wire.Record{ID: authority.ObjectID{Spawner: alice + authority.PeerID(a.spawned%2), Counter: a.spawned}, Spec: a.spawned % 3}
	a.records[slot].Claim.Peer = alice
	a.move(slot)
}

func (a *audience) move(slot int32) (shared *Edition) {
	r := &a.records[slot]
	state := a.grid.Restore(r.State)
	state.Velocity = state.Velocity.Scale(0.9).Add(geom.V(a.rand.Float32(), a.rand.Float32(), a.rand.Float32()).Sub(geom.V(0.5, 0.5, 0.5)))
	state.Position, state.Rotation = state.Position.Add(state.Velocity.Scale(1./45)), geom.Identity()
	r.State = a.grid.Quantise(state)
	r.SetTick(2*a.now + 2)
	a.sent[*r] = true
	for _, s := range a.seats {
		shared = shared.Of(r)
		s.bundle.Queue(a.lane, slot, shared, slot%2 == 1, 2, true)
		s.twin.Queue(a.lane, slot, (*Edition)(nil).Of(r), slot%2 == 1, 2, true)
	}
	return shared
}

// play runs for some ticks, in each of which an object changes by a chance.
func (a *audience) play(ticks int, chance float64) {
	for range ticks {
		for slot := range int32(len(a.records)) {
			switch luck := a.rand.Float64() / chance; {
			case luck < 0.01:
				a.respawn(slot)
			case luck < 0.05:
				a.records[slot].Claim.Touch++
				fallthrough
			case luck < 1:
				a.move(slot)
			}
		}
		a.now++
		a.lane.Tick = 2 * a.now
		for i, s := range a.seats {
			data := s.bundle.Append(nil, a.limit, a.now)
			require.LessOrEqual(a, len(data), a.limit)
			require.Equal(a, s.twin.Append(nil, a.limit, a.now), data)
			s.flying = append(s.flying, flight{seq: a.now, due: a.now + 1 + a.rand.Uint64N(uint64(1+2*i)), data: data})
			a.deliver(s)
		}
	}
}

func (a *audience) deliver(s *seat) {
	for i := range s.flying {
		switch f := &s.flying[i]; {
		case f.due != a.now:
		case f.landed:
			s.bundle.Outcome(f.seq, !f.acked)
			s.twin.Outcome(f.seq, !f.acked)
		case a.rand.Float64() < a.loss:
			f.landed, f.due = true, a.now+6
		default:
			updates, _, err := s.player.Decode(nil, nil, f.data, f.seq, f.seq)
			require.NoError(a, err)
			for _, u := range updates {
				require.True(a, a.sent[u.Record], "no such record was sent: %v", u.Record)
				if had := s.got[u.Record.ID]; u.Record.Tick() >= had.Tick() {
					s.got[u.Record.ID] = u.Record
				}
			}
			f.landed, f.acked, f.due = true, a.rand.Float64() >= a.loss, a.now+2
		}
	}
	s.flying = slices.DeleteFunc(s.flying, func(f flight) bool { return f.due == a.now })
}

func (a *audience) requireDelivered() {
	for _, s := range a.seats {
		for slot, r := range a.records {
			require.Equal(a, r, s.got[r.ID])
			require.False(a, s.bundle.Forget(a.lane, int32(slot)), "it is known to have arrived")
			s.twin.Forget(a.lane, int32(slot))
		}
	}
}

func TestEveryLinkGetsALanesNewestRecordsWhateverIsLost(t *testing.T) {
	for seed, limit := range []int{1100, 300, 90} {
		a := newAudience(t, uint64(seed), 20, 4)
		a.loss, a.limit = 0.2, limit
		a.play(300, 0.5)
		a.play(200, 1e-12)
		a.requireDelivered()
	}
}

func TestLinksThatLossesHavePartedComeToShareTheirCodingAgain(t *testing.T) {
	a := newAudience(t, 1, 1, 16)
	a.loss = 0.1
	a.play(100, 1)
	a.loss = 0
	var last *Edition
	for range 100 { // all are now acknowledged at once
		last = a.move(0)
		a.now++
		a.lane.Tick = 2 * a.now
		for _, s := range a.seats {
			s.bundle.Append(nil, a.limit, a.now)
			s.bundle.Outcome(a.now, false)
		}
	}
	assert.Len(t, last.codings, 1)
}

func TestAPlayerHoldsFewBaselinesAndNoneForLong(t *testing.T) {
	a := newAudience(t, 1, 5, 1)
	a.play(600, 1)
	assert.Less(t, a.seats[0].player.held, 5*4*reorder)
	a.play(maxBack+3*reorder, 1e-12)
	assert.Empty(t, a.seats[0].player.lanes)

	a.play(20, 1) // the hub knows that they are gone
	a.play(20, 1e-12)
	a.requireDelivered()
}

func TestARecordThatIsTooLargeForNowHoldsUpNoOther(t *testing.T) {
	a := newAudience(t, 1, 4, 1)
	a.records[1].Extra, a.limit = strings.Repeat("\x00", 300), 200
	a.move(1)
	a.play(20, 1e-12)
	assert.Len(t, a.seats[0].got, 3)
	a.limit = 1100
	a.play(20, 1e-12)
	a.requireDelivered()
}

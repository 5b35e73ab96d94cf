package stream

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
)

// held counts the elements that both ends have memory for, slots apart.
func (r *rig) held() int {
	s, c := r.sender, r.receiver
	return cap(s.items) + cap(s.entries) + cap(s.heap) + cap(s.incoming) + len(s.changes.ring) + len(s.carried.ring) +
		cap(c.entries) + cap(c.log) + len(c.changes.ring) + len(c.newWords.ring)
}

func TestMinutesWithoutAcknowledgementsCostBoundedMemory(t *testing.T) {
	for _, cut := range []string{"packets", "acknowledgements"} {
		r := crowd(t, 4)
		r.run(50)
		if cut == "packets" {
			r.loss = 1
		} else {
			r.ackLoss = 1
		}
		r.run(15 * rate)
		early := r.held()
		r.run(120 * rate)
		assert.LessOrEqual(t, r.held(), early, cut)
		r.loss, r.ackLoss = 0, 0
		r.run(1 + int(r.delay))
		assert.Equal(t, r.tick-r.delay, r.heard[r.objects[0].record.ID], "the first packet after losing %s decodes", cut)
		r.requireAgreement()
	}
}

func TestSpawnsAndDespawnsLeaveMemoryFlat(t *testing.T) {
	r := crowd(t, 30)
	r.unchecked = true
	churn := func(ticks int) {
		for range ticks {
			for slot := range int32(30) {
				r.sender.Forget(slot)
				r.respawn(slot, r.vec(9))
				r.objects[slot].record.Spec = r.rand.Uint64()
				r.sender.Queue(slot, Backlog)
				r.throw(slot)
			}
			r.run(1)
		}
	}
	churn(300)
	early := r.held()
	churn(1500)
	assert.LessOrEqual(t, r.held(), early)
}

func TestMemoryIsGivenBackOnceACrowdSleeps(t *testing.T) {
	r := crowd(t, 1500) // more than there are handles
	r.unchecked = true
	r.run(150)
	require.Len(t, r.sender.slotOf, maxHandles)
	for slot := range r.objects {
		r.rest(int32(slot))
	}
	r.run(12 * rate)
	assert.Less(t, r.held(), 400)
}

func TestMoreBodiesThanHandlesAllArrive(t *testing.T) {
	r := crowd(t, maxHandles+100)
	r.run(60)
	assert.Len(t, r.got, len(r.objects))
	r.requireAgreement()
}

func TestSteadyMotionAllocatesNothing(t *testing.T) {
	t.Run("version 1", func(t *testing.T) { allocatesNothing(t, crowd(t, 50)) })
	t.Run("pressed", func(t *testing.T) { allocatesNothing(t, crowd(t, 150).thrifty()) })
	t.Run("hasty", func(t *testing.T) { allocatesNothing(t, crowd(t, 8).thrifty()) })
}

func allocatesNothing(t *testing.T, r *rig) {
	section, updates := make([]byte, 0, 1100), make([]Update, 0, 150)
	tick := func() {
		r.move()
		r.seq++
		r.sender.Acked(r.seq - 6)
		r.sender.Need()
		if _, err := r.receiver.Decode(updates, r.sender.Append(section, 200, r.seq, r.tick, r), r.seq, r.tick); err != nil {
			t.Fatal(err)
		}
	}
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range 300 {
			tick()
		}
	}))
}

func TestARefusedSectionChangesNothing(t *testing.T) {
	r := crowd(t, 10)
	r.loss = 0.2
	refused := 0
	for range 300 {
		r.move()
		r.send()
		if len(r.packets) > 0 {
			p := r.packets[0]
			_, err := r.receiver.Decode(nil, append(slices.Clone(p.data), 0), p.seq, p.tick)
			require.Error(t, err)
			refused++
		}
		r.deliver()
	}
	assert.Greater(t, refused, 200)
	assert.Zero(t, r.refused)
}

func TestALinkRecoversFromAReceiverThatLostItsTable(t *testing.T) {
	r := crowd(t, 5)
	r.run(50)
	r.receiver = NewReceiver(r.grid, alice, bob, rate)
	r.run(window + 20)
	assert.Equal(t, r.tick-r.delay, r.heard[r.objects[0].record.ID])
}

// FuzzDecode feeds sections, each after its length, to a receiver that has
// baselines.
func FuzzDecode(f *testing.F) {
	warm := func(tb testing.TB, newest bool) *rig {
		r := newRig(tb, 1)
		if newest {
			r.thrifty()
		}
		for range 3 {
			r.throw(r.add(r.vec(3).Add(geom.V(0, 3, 0))))
		}
		r.unchecked, r.delay = true, 0
		r.run(4)
		return r
	}
	for _, newest := range []bool{false, true} {
		r := warm(f, newest)
		var seed []byte
		r.onPacket = func(p packet, _ []Update) { seed = append(append(seed, byte(len(p.data)), 9), p.data...) }
		for range 12 {
			r.meddle()
			r.run(1)
			f.Add(slices.Clone(seed), newest)
		}
	}
	f.Fuzz(func(t *testing.T, input []byte, newest bool) {
		r := warm(t, newest)
		for len(input) >= 2 {
			size, step := min(int(input[0]), len(input)-2), uint64(input[1])-8
			r.seq, r.tick = r.seq+step, r.tick+step
			updates, err := r.receiver.Decode(nil, input[2:2+size], r.seq, r.tick)
			if err != nil {
				require.Empty(t, updates)
			}
			for _, u := range updates {
				s := r.grid.Restore(u.Record.State)
				require.True(t, r.grid.Contains(s))
				require.InDelta(t, 1, s.Rotation.Rotate(geom.V(1, 0, 0)).Len(), 1e-4)
			}
			input = input[2+size:]
		}
	})
}

func BenchmarkTick(b *testing.B) {
	r := crowd(b, 360)
	var section []byte
	for b.Loop() {
		r.move()
		r.seq++
		r.sender.Acked(r.seq - 6)
		section = r.sender.Append(section[:0], 350, r.seq, r.tick, r)
	}
}

func TestAReceiverThatIsFullRefusesSectionsAndRecovers(t *testing.T) {
	r := newRig(t, 1)
	for range 500 { // all alike, so that one section holds them all
		o := &r.objects[r.add(geom.V(0, 1e4, 0))]
		o.record.Resting = false
	}
	r.unchecked, r.limit, r.ackLoss = true, maxSection, 1
	r.run(2 * window)
	assert.Positive(t, r.refused)
	assert.LessOrEqual(t, len(r.receiver.changes.ring), maxChanges)

	r.ackLoss = 0
	r.run(2 * window)
	refused := r.refused
	r.run(20)
	assert.Equal(t, refused, r.refused)
	assert.NotZero(t, r.sender.horizon)
}

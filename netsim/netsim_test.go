package netsim_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

const ms = time.Millisecond

type arrival struct {
	number int
	took   time.Duration
}

// stream sends a numbered packet of 106 bytes each millisecond, and returns what arrives.
func stream(t *testing.T, seed uint64, c netsim.Conditions, packets int) (got []arrival) {
	n := netsim.New(seed)
	require.NoError(t, n.Set(c))
	a, b := n.Join("a"), n.Join("b")
	buf := make([]byte, peer.MaxPacket)
	for i := range packets + 1000 {
		if i < packets {
			binary.LittleEndian.PutUint32(buf, uint32(i))
			require.NoError(t, a.Send(b.Self(), buf[:106]))
		}
		for _, _, ok := b.Receive(buf); ok; _, _, ok = b.Receive(buf) {
			number := int(binary.LittleEndian.Uint32(buf))
			got = append(got, arrival{number, time.Duration(i-number) * ms})
		}
		n.Advance(ms)
	}
	return got
}

func byNumber(a, b arrival) int { return a.number - b.number }

func TestDelayAndJitter(t *testing.T) {
	steady := stream(t, 1, netsim.Conditions{Delay: 50 * ms}, 100)
	require.Len(t, steady, 100)
	for i, a := range steady {
		assert.Equal(t, arrival{i, 50 * ms}, a)
	}
	got := stream(t, 1, netsim.Conditions{Delay: 50 * ms, Jitter: 10 * ms}, 20000)
	assert.False(t, slices.IsSortedFunc(got, byNumber))
	counts := map[time.Duration]int{}
	for _, a := range got {
		counts[a.took]++
	}
	for took := 41 * ms; took <= 60*ms; took += ms {
		assert.InEpsilon(t, 1000, counts[took], 0.15, took)
	}
	assert.Len(t, counts, 20)
}

func TestLossDuplicationAndBursts(t *testing.T) {
	assert.InEpsilon(t, 16000, len(stream(t, 1, netsim.Conditions{Loss: 0.2}, 20000)), 0.02)
	assert.InEpsilon(t, 22000, len(stream(t, 1, netsim.Conditions{Duplicate: 0.1}, 20000)), 0.02)
	assert.Empty(t, stream(t, 1, netsim.Conditions{Loss: 1, Burst: ms}, 100))

	got := stream(t, 1, netsim.Conditions{Loss: 0.2, Burst: 30 * ms}, 100000)
	assert.InEpsilon(t, 80000, len(got), 0.03)
	outages := 0
	for i := range got[1:] {
		if got[i+1].number != got[i].number+1 {
			outages++
		}
	}
	assert.InEpsilon(t, 30, (100000-len(got))/outages, 0.15)
}

func TestARateLimitCountsOverheadAndBoundsItsQueue(t *testing.T) {
	// A packet is 2,000 bits on the wire, so the link carries 100 a second.
	got := stream(t, 1, netsim.Conditions{Rate: 200_000, Queue: 100 * ms}, 5000)
	assert.InDelta(t, 510, len(got), 2)
	assert.InDelta(t, 110*ms, got[len(got)-1].took, float64(ms))
}

func TestTheSeedDecidesEverything(t *testing.T) {
	c := netsim.Conditions{Delay: 20 * ms, Jitter: 20 * ms, Loss: 0.1, Duplicate: 0.1}
	assert.Equal(t, stream(t, 1, c, 500), stream(t, 1, c, 500))
	assert.NotEqual(t, stream(t, 1, c, 500), stream(t, 2, c, 500))
}

func reaches(t *testing.T, from, to *netsim.Endpoint) bool {
	require.NoError(t, from.Send(to.Self(), []byte{1}))
	_, _, ok := to.Receive(make([]byte, 1))
	return ok
}

func TestCutsBelongToNamesAndDirections(t *testing.T) {
	n := netsim.New(1)
	n.CutOneWay("a", "b")
	a, b, c := n.Join("a"), n.Join("b"), n.Join("c")
	assert.False(t, reaches(t, a, b))
	assert.True(t, reaches(t, b, a))
	assert.Equal(t, netsim.Traffic{Packets: 1, Bytes: 1 + netsim.Overhead, Lost: 1}, n.Traffic("a", "b"))

	n.Partition([]string{"a", "b"}, []string{"c"})
	assert.False(t, reaches(t, c, a))
	assert.True(t, reaches(t, b, a))
	again := n.Join("c")
	assert.NotEqual(t, c.Self(), again.Self())
	assert.False(t, reaches(t, b, again))
	assert.ErrorIs(t, c.Send(a.Self(), nil), peer.ErrClosed)

	n.Heal()
	require.NoError(t, n.SetOneWay("b", "a", netsim.Conditions{Loss: 1}))
	assert.True(t, reaches(t, a, b))
	assert.False(t, reaches(t, b, a))
	require.NoError(t, n.Set(netsim.Conditions{}))
	assert.True(t, reaches(t, b, a))
}

func TestTheRosterFollowsLate(t *testing.T) {
	n := netsim.New(1)
	require.NoError(t, n.Set(netsim.Conditions{Delay: 50 * ms}))
	a, b, c := n.JoinAsReferee("a"), n.Join("b"), n.Join("c")
	require.NoError(t, b.Send(a.Self(), []byte("bye")))
	require.NoError(t, b.Close())
	c.Crash()
	assert.Len(t, a.Members(nil), 3)
	n.Advance(100 * ms)
	assert.Len(t, a.Members(nil), 2)
	from, size, _ := a.Receive(make([]byte, 9))
	assert.Equal(t, b.Self(), from)
	assert.Equal(t, 3, size)
	n.Advance(5 * time.Second)
	assert.Equal(t, []peer.Member{{ID: a.Self(), Name: "a", Referee: true, Route: peer.Direct}}, a.Members(nil))
}

func TestTapsChangeOrDropAndInjectionPassesThem(t *testing.T) {
	n := netsim.New(1)
	a, b := n.Join("a"), n.Join("b")
	n.Tap(func(p netsim.Packet) bool { p.Data[0]++; return p.From == a })
	sent, buf := []byte{1}, make([]byte, 1)
	require.NoError(t, a.Send(b.Self(), sent))
	b.Receive(buf)
	assert.Equal(t, []byte{1, 2}, append(sent, buf...))
	assert.False(t, reaches(t, b, a))
	require.NoError(t, n.Inject(7, a, sent))
	from, _, _ := a.Receive(buf)
	assert.Equal(t, peer.ID(7), from)
}

func TestAnUnreadInboxKeepsTheNewestAndAllocatesNothing(t *testing.T) {
	n := netsim.New(1)
	a, b := n.Join("a"), n.Join("b")
	buf := make([]byte, 2)
	for i := range 8192 + 5 {
		require.NoError(t, a.Send(b.Self(), binary.LittleEndian.AppendUint16(buf[:0], uint16(i))))
	}
	b.Receive(buf)
	assert.Equal(t, []byte{5, 0}, buf)
	assert.Zero(t, testing.AllocsPerRun(100, func() { _ = a.Send(b.Self(), buf) }))
}

func TestBadArgumentsAreRefused(t *testing.T) {
	n := netsim.New(1)
	for _, c := range []netsim.Conditions{{Delay: -1}, {Loss: 5}, {Loss: math.NaN()}, {Duplicate: -1}, {Rate: -1}, {Burst: 1}} {
		assert.ErrorIs(t, n.SetLink("a", "b", c), netsim.ErrInvalid, c)
	}
	assert.ErrorIs(t, n.Join("a").Send(1, make([]byte, peer.MaxPacket+1)), netsim.ErrInvalid)
	assert.ErrorIs(t, n.Inject(1, nil, nil), netsim.ErrInvalid)
}

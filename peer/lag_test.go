package peer_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

func TestLagLosesAndReordersEachWay(t *testing.T) {
	r, a, b, _ := three(t, clean)
	require.NoError(t, a.SetLag(peer.Lag{Delay: 40 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2}))
	const count = 1000
	for i := range count {
		for _, p := range []*simPlayer{a, b} {
			require.NoError(t, p.Send(peer.Message{Topic: "loose", Data: []byte{byte(i >> 8), byte(i)}, Unreliable: true}))
		}
		r.run(3 * tickPeriod)
	}
	r.run(time.Second)
	for _, p := range []*simPlayer{a, b} {
		assert.InDelta(t, 0.8*count, len(p.messages), 0.05*count)
		assert.False(t, slices.IsSortedFunc(p.messages, func(x, y peer.Message) int { return slices.Compare(x.Data, y.Data) }))
	}
}

func TestClosingUnderLagStillSaysGoodbye(t *testing.T) {
	r, a, b, _ := three(t, clean)
	require.NoError(t, a.SetLag(peer.Lag{Delay: time.Second}))
	require.NoError(t, a.Send(peer.Message{Topic: "last"}))
	require.NoError(t, a.Close())
	r.run(200 * time.Millisecond)
	assert.Len(t, b.Members(nil), 2)
	assert.Len(t, b.messages, 1)
	assert.ErrorIs(t, a.SetLag(peer.Lag{}), peer.ErrClosed)
}

func TestLagIsChecked(t *testing.T) {
	a := newSimRoom(t, clean).join("a", peer.Config{})
	for _, lag := range []peer.Lag{
		{Delay: -1}, {Jitter: -1}, {Delay: time.Second, Jitter: 1}, {Delay: math.MaxInt64, Jitter: math.MaxInt64},
		{Loss: -0.1}, {Loss: 5}, {Loss: float32(math.NaN())},
	} {
		assert.ErrorIs(t, a.SetLag(lag), peer.ErrInvalid, "%+v", lag)
	}
}

// torrent is a transport that always has another packet.
type torrent struct {
	peer.Transport
	taken int
}

func (f *torrent) Receive([]byte) (peer.ID, int, bool) {
	f.taken++
	return 7, 1, true
}

func TestLagHoldsBackOnlySoMuch(t *testing.T) {
	network := netsim.New(1)
	flood := &torrent{Transport: network.Join("a")}
	s, err := peer.New(flood, peer.Config{})
	require.NoError(t, err)
	require.NoError(t, s.SetLag(peer.Lag{Delay: time.Second}))
	network.Run(time.Second/2, s.Tick)
	assert.Equal(t, 8192, flood.taken)
}

package link

import (
	"bytes"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// FuzzOpen feeds a busy link a run of packets, each preceded by its length and
// by how long to wait.
func FuzzOpen(f *testing.F) {
	var seed []byte
	a, b := New(), New()
	for i := range 12 {
		now := time.Duration(i) * tick
		take(f, a, now, emit(b, now, Motion))
		require.NoError(f, a.Send(Channel(i%channels), bytes.Repeat([]byte{byte(i)}, 12*i)))
		if i%3 == 0 {
			require.True(f, a.SendLive(now, []byte("speech"), false))
		}
		packet, _ := a.Begin(nil, now, 100, Idle)
		a.Sent(now, len(packet))
		seed = append(append(seed, byte(len(packet)), 1), packet...)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		l, now := New(), time.Duration(0)
		for c := range Channel(channels) {
			require.NoError(t, l.Send(c, make([]byte, 2000)))
		}
		for len(script) >= 2 {
			n := min(int(script[0]), len(script)-2)
			now += tick * time.Duration(script[1])
			packet := script[2:][:n]
			script = script[2+n:]

			if limit, ok := l.Due(now, tick, Motion, false); ok {
				out, _ := l.Begin(nil, now, limit, Motion)
				require.LessOrEqual(t, len(out), limit)
				require.LessOrEqual(t, limit, MaxPacket)
				l.Sent(now, limit)
			}
			if _, _, err := l.Open(packet); err != nil {
				require.True(t, errors.Is(err, ErrMalformed) || errors.Is(err, ErrStale), err)
			}
			l.Accept(now)
			for _, o := range l.Outcomes(now, nil) {
				require.True(t, o.Seq > 0 && o.Seq < l.sent.next)
			}
			for c := range Channel(channels) {
				message, _ := l.Receive(c)
				require.LessOrEqual(t, len(message), MaxMessage)
			}
			live, _ := l.ReceiveLive()
			require.LessOrEqual(t, len(live), math.MaxUint8, "it came whole in one packet")
			require.False(t, math.IsNaN(l.path.allowed))
			require.GreaterOrEqual(t, l.path.allowed, float64(minRate))
		}
	})
}

func TestAFloodOfGapsAndFragmentsCostsBoundedMemory(t *testing.T) {
	l, refused := New(), 0
	for seq := uint64(1); seq <= 2000; seq++ {
		h := header{seq: seq}
		w := framer{out: h.append(nil), end: MaxPacket, lastTag: -1}
		w.out[0] |= flagFrames
		if seq%2 == 0 {
			for i := range uint64(100) {
				w.put(kindBytes, Game, []byte{1}, (seq*100+i)*2)
			}
		} else {
			w.put(kindFragment, Loose, []byte{1}, seq, MaxMessage, 0)
			w.put(kindWhole, Loose, make([]byte, 1000))
		}
		if _, _, err := l.Open(w.out); err != nil {
			require.ErrorIs(t, err, errHoles)
			refused++
		}
		l.Accept(0)
	}
	require.Positive(t, refused)
	require.Less(t, len(l.messages.in[Game].have), maxHoles+MaxPacket)
	require.LessOrEqual(t, len(l.messages.looseIn.queue.buf), maxUnread+maxPrefix)
}

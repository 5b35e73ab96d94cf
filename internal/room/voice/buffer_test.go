package voice

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/proto"
)

// Whatever a speaker stamps on its frames, and whenever they come, each is played at most once,
// and a call's work is bounded.
func FuzzBuffer(f *testing.F) {
	f.Add([]byte{20, 20, 1, 20, 20, 1, 60, 60, 1, 0, 236, 1, 20, 40, 0})
	f.Add([]byte{255, 127, 0x81, 0, 128, 0x81, 255, 0, 3, 255, 0, 3, 1, 20, 1})
	f.Fuzz(func(t *testing.T, steps []byte) {
		var b buffer
		var now, stamp time.Duration
		played := map[*byte]bool{}
		for ; len(steps) >= 3; steps = steps[3:] {
			by, flags := time.Duration(int8(steps[1]))*time.Millisecond, steps[2]
			if flags&0x80 != 0 {
				by <<= 20
			}
			now, stamp = now+time.Duration(steps[0])*time.Millisecond, max(stamp+by, 0)
			b.add(proto.Speech{At: stamp, Data: make([]byte, flags&1)}, now, flags&4 != 0)
			require.LessOrEqual(t, len(b.frames), maxFrames)
			for n := 0; flags&2 == 0; n++ {
				frame, ok := b.play(now)
				if !ok {
					break
				}
				require.Less(t, n, (maxConcealed+1)*(maxFrames+1))
				if !frame.Lost {
					require.False(t, played[&frame.Data[0]])
					played[&frame.Data[0]] = true
				}
			}
		}
	})
}

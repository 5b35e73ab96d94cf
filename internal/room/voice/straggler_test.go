package voice

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/internal/proto"
)

func TestAFrameThatIsSecondsLateIsNotTakenForAJumpOfTheClock(t *testing.T) {
	const frames, straggler, trip = 250, 10, 50 * time.Millisecond
	var b buffer
	var played []byte
	send := func(n int, now time.Duration) {
		b.add(proto.Speech{At: time.Duration(n) * FrameTime, Level: 1, Data: []byte{byte(n)}}, now, false)
	}
	for n := range frames + 10 {
		now := time.Duration(n)*FrameTime + trip
		if n < frames && n != straggler {
			send(n, now)
		}
		if n == straggler+150 {
			send(straggler, now)
		}
		for frame, ok := b.play(now); ok; frame, ok = b.play(now) {
			played = append(played, frame.Data...)
		}
	}
	assert.IsIncreasing(t, played)
	assert.GreaterOrEqual(t, len(played), frames-2, "one is lost, and one is left out to shorten the first delay")
	assert.NotContains(t, played, byte(straggler))
}

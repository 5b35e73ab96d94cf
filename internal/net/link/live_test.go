package link

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLiveMessagesGoWholeThroughAFullLink(t *testing.T) {
	p := newPair(t, 1, path{delay: 20 * ms})
	p.a.saturate()
	p.run(sec)
	for i := range byte(50) {
		assert.True(t, p.a.SendLive(p.now, []byte{i, 79: 0}, false))
		p.run(5 * tick)
		message, _ := p.b.ReceiveLive()
		assert.Equal(t, []byte{i, 79: 0}, message)
	}
}

func TestLiveMessagesKeepToTheirShare(t *testing.T) {
	l, message := New(), make([]byte, 200)
	var bytes [2]int // by whether they are spare
	for now := tick; now <= 10*sec; now += tick {
		for _, kind := range []int{1, 0} {
			if l.SendLive(now, message, kind == 1) {
				bytes[kind] += len(message)
			}
		}
		assert.LessOrEqual(t, l.LiveRoom(now), (2*len(message)+8)*int(liveLife/tick+2), "they do not wait for ever")
	}
	assert.Less(t, 8*(bytes[0]+bytes[1])/10, 2*DefaultBudget/3)
	assert.Equal(t, 900*len(message), bytes[0], "the spare ones give way")
	assert.False(t, New().SendLive(0, make([]byte, MaxLive+1), false))
}

package voice

import (
	"slices"
	"time"
)

const (
	// The wait is judged from the last memory frames, of which one in lateShare may come too late.
	memory, lateShare = 200, 100
	// longestWait is the most that it exceeds the usual transit by.
	longestWait = 300 * time.Millisecond
	// A few frames understate the spread: by doubt at first, and by nothing once there are settled.
	doubt, settled = 30 * time.Millisecond, 25
	// jump is a change that no queue explains: a clock has jumped.
	jump = 2 * time.Second
)

// transits judges how long to wait for a speaker's frames. A transit is our time at a frame's
// arrival less its own, so it has the difference of the two clocks in it, and so has the wait.
type transits struct {
	recent []time.Duration // the newest last
	wait   time.Duration
}

// add takes a transit, and reports whether it made nonsense of those before.
func (t *transits) add(transit time.Duration) (jumped bool) {
	if jumped = len(t.recent) > 0 && (transit-t.wait).Abs() > jump; jumped {
		t.recent = t.recent[:0]
	} else if len(t.recent) == memory {
		t.recent = slices.Delete(t.recent, 0, 1)
	}
	t.recent = append(t.recent, transit)

	var space [memory]time.Duration
	n, sorted := len(t.recent), append(space[:0], t.recent...)
	slices.Sort(sorted)
	// A stall that is over is forgotten in half the time.
	t.wait = min(sorted[n-1-n/lateShare], slices.Max(t.recent[max(n-memory/2, 0):]), sorted[n/2]+longestWait)
	t.wait += doubt * time.Duration(max(settled-n, 0)) / settled
	return jumped
}

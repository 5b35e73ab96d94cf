package signaling

import (
	"maps"
	"sync"
	"time"
)

const (
	// maxThrottled bounds a throttle's keys. Those that come beyond it share one allowance.
	maxThrottled = 100_000
	sweepEvery   = 10 * time.Second
)

// throttle lets each key, such as an address, do something once a period, and a burst at once.
type throttle struct {
	period time.Duration
	burst  int

	mu      sync.Mutex
	debts   map[uint64]time.Time // when each is paid off
	sweptAt time.Time
}

func newThrottle(period time.Duration, burst int) *throttle {
	return &throttle{period: period, burst: burst, debts: map[uint64]time.Time{}}
}

// allow reports whether every key has a turn left, and if so and with spend, takes it from each.
func (t *throttle) allow(keys []uint64, spend bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if now.Sub(t.sweptAt) > sweepEvery {
		t.sweptAt = now
		maps.DeleteFunc(t.debts, func(_ uint64, paid time.Time) bool { return paid.Before(now) })
	}
	for _, key := range keys {
		if t.debts[t.account(key)].Sub(now) > time.Duration(t.burst-1)*t.period {
			return false
		}
	}
	for i := 0; spend && i < len(keys); i++ {
		key := t.account(keys[i])
		t.debts[key] = now.Add(max(t.debts[key].Sub(now), 0) + t.period)
	}
	return true
}

func (t *throttle) account(key uint64) uint64 {
	if _, known := t.debts[key]; !known && len(t.debts) >= maxThrottled {
		return 0
	}
	return key
}

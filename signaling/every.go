package signaling

import (
	"sync"
	"time"
)

// every calls f once a period until stopped, and holds no goroutine between
// calls. A call that has begun may outlast stop.
func every(period time.Duration, f func()) (stop func()) {
	var mu sync.Mutex
	var timer *time.Timer
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(period, func() {
		f()
		mu.Lock()
		defer mu.Unlock()
		if timer != nil {
			timer.Reset(period)
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		timer = nil
	}
}

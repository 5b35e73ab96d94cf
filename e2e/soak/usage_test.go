//go:build e2e && linux

package soak

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"strings"
	"syscall"
	"time"
)

const usageLine = "usage at %d: %d goroutines, %d files, %d bytes\n"

// usage is what a process holds.
type usage struct{ goroutines, files, heap int }

func (u usage) String() string {
	return fmt.Sprintf("%3d goroutines %2d files %5d KiB", u.goroutines, u.files, u.heap>>10)
}

func (u usage) within(limit usage) bool {
	return u.goroutines <= limit.goroutines && u.files <= limit.files && u.heap <= limit.heap
}

// reportUsage prints this process's usage every second, and writes profiles on SIGUSR1.
func reportUsage(prefix string) {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, syscall.SIGUSR1)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(time.Second); ; {
		select {
		case now := <-tick:
			runtime.GC()
			runtime.GC() // a sync.Pool outlasts one
			metrics.Read(live)
			files, err := os.ReadDir("/proc/self/fd")
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf(usageLine, now.UnixMilli(), runtime.NumGoroutine(), len(files), live[0].Value.Uint64())
		case <-asked:
			for _, kind := range []string{"heap", "goroutine"} {
				var profile bytes.Buffer
				_ = pprof.Lookup(kind).WriteTo(&profile, 0)
				if err := os.WriteFile(fmt.Sprintf("%s-%d.%s", prefix, time.Now().Unix(), kind), profile.Bytes(), 0o644); err != nil {
					log.Fatal(err)
				}
			}
		}
	}
}

// floor returns the least of each figure that a process has printed since
// some time. A leak raises the floor, and passing work does not.
func floor(output string, from time.Time) (least usage, ok bool) {
	for line := range strings.Lines(output) {
		var at int64
		var u usage
		if !strings.HasPrefix(line, "usage") {
			continue
		}
		if _, err := fmt.Sscanf(line, usageLine, &at, &u.goroutines, &u.files, &u.heap); err != nil || at < from.UnixMilli() {
			continue
		}
		if !ok {
			least, ok = u, true
		}
		least = usage{min(least.goroutines, u.goroutines), min(least.files, u.files), min(least.heap, u.heap)}
	}
	return least, ok
}

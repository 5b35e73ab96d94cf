//go:build e2e && linux

package soak

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/internal/demo/agree"
)

var duration = flag.Duration("duration", 40*time.Second, "how long players come and go")

const (
	// warmUp is a round of the script, in which buffers grow to their working size.
	warmUp = 18 * time.Second
	// calmAfter is the least time in which cubes stop and links shrink.
	calmAfter = 6 * time.Second
	// forgottenAfter is how long a peer keeps the link of a player that has vanished.
	forgottenAfter = time.Minute
	// window is how long a floor at rest is taken over.
	window = 4 * time.Second

	// The heap at rest may grow by this much, however many players have gone.
	serverAllowance = 64 << 10
	playerAllowance = 1 << 20
)

func TestARoomStaysFlatWhilePlayersComeAndGo(t *testing.T) {
	r := openRoom(t)
	time.Sleep(warmUp)
	r.signalPlayers(syscall.SIGUSR2)
	before := r.baseline()
	r.profile()
	r.signalPlayers(syscall.SIGUSR2)

	var quarters [4][]usage
	began := time.Now()
	for i := range quarters {
		from := time.Now()
		r.churn(time.Until(began.Add(*duration * time.Duration(i+1) / 4)))
		quarters[i] = r.floors(fmt.Sprint("quarter ", i+1), from)
	}
	t.Logf("%d players left, %d were killed in play, and %d while joining", r.left, r.killed, r.cutShort)
	// In play, a peer also holds those who went in the last minute. So a short
	// run has no steady state, and only the figures at rest can be judged.
	if *duration >= 8*forgottenAfter {
		for i, early := range quarters[1] {
			limit := usage{early.goroutines * 5 / 4, early.files * 5 / 4, early.heap * 3 / 2}
			assert.True(t, quarters[3][i].within(limit), "in play, %s grew from %v to %v", nameOf(i), early, quarters[3][i])
		}
	}

	r.signalPlayers(syscall.SIGUSR2)
	time.Sleep(forgottenAfter)
	r.mustReturnTo(before)
	r.mustAgree()
}

func (r *room) atRest(label string) []usage {
	from := time.Now()
	time.Sleep(window)
	return r.floors(label, from)
}

// baseline waits for the links to give back the memory that motion takes, which
// would otherwise hide a leak of that size.
func (r *room) baseline() []usage {
	time.Sleep(calmAfter)
	for last := r.atRest("before"); ; {
		now := r.atRest("before")
		if slices.EqualFunc(last, now, func(a, b usage) bool { return b.heap > a.heap*98/100 }) {
			return now
		}
		last = now
	}
}

// mustReturnTo allows not one goroutine or file more than there were.
func (r *room) mustReturnTo(before []usage) {
	var faults []string
	for began := time.Now(); time.Since(began) < process.Patience; {
		faults = nil
		for i, after := range r.atRest("after") {
			limit := before[i]
			if limit.heap += playerAllowance; i == 0 {
				limit.heap = before[i].heap + serverAllowance
			}
			if !after.within(limit) {
				faults = append(faults, fmt.Sprintf("%s has %v, and may have %v", nameOf(i), after, limit))
			}
		}
		if faults == nil {
			break
		}
	}
	r.profile()
	assert.Empty(r.t, faults)
}

func (r *room) mustAgree() {
	r.signalPlayers(syscall.SIGTERM)
	var names []string
	var worlds []agree.World
	for seat, p := range r.players {
		var o outcome
		require.NoError(r.t, json.Unmarshal([]byte(p.Await(`outcome (.*)\n`)), &o))
		r.t.Logf("seat-%d: %.0f s at %.1f Hz, %d transfers, %.1f%% of %d datagrams lost, %d objects, digest %s",
			seat, o.Seconds, o.TickHz, o.Transfers, 100*float64(o.Sent.Lost)/float64(o.Sent.Packets), o.Sent.Packets, o.Objects, o.Digest)
		assert.True(r.t, o.Settled, "seat %d has settled", seat)
		assert.Equal(r.t, seats, o.Peers, "the players that seat %d sees", seat)
		if seat < residents {
			assert.Positive(r.t, o.Transfers, "seat %d has played", seat)
			assert.Positive(r.t, o.Sent.Lost, "seat %d has met loss", seat)
		}
		names, worlds = append(names, fmt.Sprint("seat ", seat)), append(worlds, o.World)
	}
	assert.Empty(r.t, agree.Compare(names, worlds).Faults)
}

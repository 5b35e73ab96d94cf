//go:build e2e && linux

package soak

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/internal/app/demo/agree"
)

var duration = flag.Duration("duration", 48*time.Second, "how long players come and go")

const (
	// warmUp is a round of the script, in which buffers grow to their working size.
	warmUp = 18 * time.Second
	// calmAfter is the least time in which cubes stop and links shrink.
	calmAfter = 6 * time.Second
	// forgottenAfter is how long a peer keeps the link of a player that has vanished.
	forgottenAfter = time.Minute
	// window is how long a floor at rest is taken over.
	window = 4 * time.Second
)

// allowance is how many bytes a heap at rest may grow, however many players have gone.
type allowance struct{ server, player int }

var (
	// Buffers keep the size of their busiest moment, and the runtime its threads.
	// The first minutes, in which each object is first thrown, raise those most.
	sinceStart = allowance{server: 128 << 10, player: 2 << 20}
	sinceWarm  = allowance{server: 64 << 10, player: 1 << 20}
)

// inPlay is held by the room whose players are busy. The other may wait at rest meanwhile,
// but two in play would starve a small machine.
var inPlay sync.Mutex

func TestAMeshStaysFlatWhilePlayersComeAndGo(t *testing.T) { soak(t, false) }
func TestAHubStaysFlatWhilePlayersComeAndGo(t *testing.T)  { soak(t, true) }

func soak(t *testing.T, onHub bool) {
	// In play, a peer also holds those who went in the last minute. So a short
	// run has no steady state, and only its start and its end can be compared.
	long := *duration >= 8*forgottenAfter

	t.Parallel()
	inPlay.Lock()
	endPlay := sync.OnceFunc(inPlay.Unlock)
	defer endPlay()

	r := openRoom(t, onHub)
	time.Sleep(warmUp)
	limits := r.limits(sinceStart, r.pause("start", calmAfter))

	var quarters [4][]usage
	for i := range quarters {
		from := time.Now()
		r.churn(*duration / 4)
		quarters[i] = r.floors(fmt.Sprint("quarter ", i+1), from.Add(min(*duration/8, forgottenAfter)))
		t.Logf("so far %d players have left, %d were killed in play, and %d while joining", r.left, r.killed, r.cutShort)
		if long && i == 0 {
			for j, limit := range r.limits(sinceWarm, r.pause("warm", forgottenAfter)) {
				limits[j].heap = min(limits[j].heap, limit.heap)
			}
		}
	}
	for i, early := range quarters[1] {
		limit := usage{early.goroutines * 3 / 2, early.files * 3 / 2, early.heap * 3 / 2}
		assert.True(t, !long || quarters[3][i].within(limit), "in play, %s grew from %v to %v", nameOf(i), early, quarters[3][i])
	}

	r.signalPlayers(syscall.SIGUSR2)
	endPlay()
	deadline := time.Now().Add(forgottenAfter + process.Patience)
	if long {
		time.Sleep(forgottenAfter) // its figures are to be the least, and not the first that pass
	}
	r.mustComeWithin(limits, deadline)
	r.mustAgree()
	if onHub {
		r.mustHaveBeenServed()
	}
}

// limits returns those for the watched: not one goroutine or file more. A hub holds the room and
// a link to each player, as a player of a mesh does, and has the same allowance.
func (r *room) limits(a allowance, base []usage) (limits []usage) {
	if r.onHub {
		a.server = a.player
	}
	limits = slices.Clone(base)
	limits[0].heap += a.server
	for i := range limits[1:] {
		limits[1+i].heap += a.player
	}
	return limits
}

func (r *room) atRest(label string) []usage {
	from := time.Now()
	time.Sleep(window)
	return r.floors(label, from)
}

// pause has the players let go, and measures. It waits for the links to give back
// the memory that motion takes, which would otherwise hide a leak of that size.
func (r *room) pause(label string, atLeast time.Duration) []usage {
	r.signalPlayers(syscall.SIGUSR2)
	defer r.signalPlayers(syscall.SIGUSR2)
	defer r.profile()
	time.Sleep(atLeast)
	for last := r.atRest(label); ; {
		now := r.atRest(label)
		if slices.EqualFunc(last, now, func(a, b usage) bool { return b.heap > a.heap*98/100 && b.goroutines == a.goroutines }) {
			return now
		}
		last = now
	}
}

func (r *room) mustComeWithin(limits []usage, deadline time.Time) {
	var faults []string
	for time.Now().Before(deadline) {
		faults = nil
		for i, now := range r.atRest("end") {
			if !now.within(limits[i]) {
				faults = append(faults, fmt.Sprintf("%s has %v, and may have %v", nameOf(i), now, limits[i]))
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
		r.t.Logf("seat-%d: heard %d players in %d frames, with %d concealed, and saw the fingers of %d move",
			seat, o.Heard.Voices, o.Heard.Frames, o.Heard.Concealed, o.Heard.Hands)
		assert.True(r.t, o.Settled, "seat %d has settled", seat)
		assert.Equal(r.t, seats, o.Peers, "the players that seat %d sees", seat)
		if seat < residents {
			assert.Positive(r.t, o.Transfers, "seat %d has played", seat)
			assert.Positive(r.t, o.Sent.Lost, "seat %d has met loss", seat)
			assert.Greater(r.t, o.Heard.Frames, o.Heard.Concealed, "most speech has reached seat %d in time", seat)
			// A hub sends only the nearest fingers.
			assert.Greater(r.t, o.Heard.Hands, r.met()/2, "the players whose fingers seat %d has seen move", seat)
		}
		names, worlds = append(names, fmt.Sprint("seat ", seat)), append(worlds, o.World)
	}
	assert.Empty(r.t, agree.Compare(names, worlds).Faults)
}

func (r *room) mustHaveBeenServed() {
	var stats hub.Stats
	r.watched[0].Signal(syscall.SIGTERM)
	require.NoError(r.t, json.Unmarshal([]byte(r.watched[0].Await(`outcome (.*)\n`)), &stats))
	r.t.Logf("the hub: %+v", stats)
	assert.Positive(r.t, stats.BytesSent)
	assert.Zero(r.t, stats.Damaged)
}

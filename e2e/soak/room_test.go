//go:build e2e && linux

package soak

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

const (
	seats = 8
	// residents stay from first to last. The other seats change hands.
	residents = 3
	// turnover is the least time between two changes of a seat.
	turnover = 3 * time.Second
	// leastTurns keeps a busy machine from making a short run blind to a leak.
	leastTurns = 4
)

var full = fmt.Sprintf("players in the room: %d\n", seats)

// room is a server and its players, each a process.
type room struct {
	t       *testing.T
	url     string
	onHub   bool // which runs in the server's process
	players [seats]*process.Process
	// watched are the server, and then the residents.
	watched                []*process.Process
	left, killed, cutShort int
}

func openRoom(t *testing.T, onHub bool) *room {
	r, artifacts := &room{t: t, onHub: onHub}, t.ArtifactDir()
	watch := func(role ...string) *process.Process {
		p := process.Start(t, append([]string{os.Args[0], "-profiles", filepath.Join(artifacts, nameOf(len(r.watched)))}, role...)...)
		r.watched = append(r.watched, p)
		return p
	}
	role := "-as-server"
	if onHub {
		role = "-as-hub"
	}
	r.url = watch(role).Await(`listening on (\S+)\n`) + "/rooms/soak"
	for seat := range seats {
		if seat < residents {
			r.players[seat] = watch(r.asPlayer(seat)...)
		} else {
			r.players[seat] = r.visit(seat)
		}
	}
	for _, p := range r.players {
		p.Await(full)
		if onHub {
			p.Await(`(?s)link open.*link open`) // to the hub, and to its partner
		}
	}
	return r
}

// nameOf names one of the watched.
func nameOf(i int) string {
	if i == 0 {
		return "server"
	}
	return fmt.Sprint("seat-", i-1)
}

func (r *room) asPlayer(seat int) []string {
	return []string{"-as-player", r.url, "-seat", fmt.Sprint(seat)}
}

func (r *room) visit(seat int) *process.Process {
	return process.Start(r.t, append([]string{os.Args[0]}, r.asPlayer(seat)...)...)
}

// churn gives seats to new players for a while. The old ones leave and are
// killed by turns, and every fourth time another is killed with its links half made.
// Each newcomer must hear somebody, and the residents must hear them all.
func (r *room) churn(span time.Duration) {
	for n, began := 0, time.Now(); n < leastTurns || time.Since(began) < span; n++ {
		next, turn := time.After(turnover), r.left+r.killed
		seat := residents + turn%(seats-residents)
		if turn%2 == 0 {
			require.Zero(r.t, r.players[seat].Stop(syscall.SIGTERM), "the status of a player that left")
			r.left++
		} else {
			require.Equal(r.t, -1, r.players[seat].Stop(syscall.SIGKILL), "a player had ended by itself")
			r.killed++
		}
		if turn%4 == 3 {
			p := r.visit(seat)
			p.Await("link open")
			p.Stop(syscall.SIGKILL)
			r.cutShort++
		}
		r.players[seat] = r.visit(seat)
		r.players[seat].Await(full)
		r.players[seat].Await(fmt.Sprintf(heardLine, 1))
		<-next
	}
	for _, p := range r.players[:residents] {
		p.Await(fmt.Sprintf(heardLine, r.met()))
	}
}

// met returns how many others have played with a resident.
func (r *room) met() int { return seats - 1 + r.left + r.killed }

func (r *room) signalPlayers(signal syscall.Signal) {
	for _, p := range r.players {
		p.Signal(signal)
	}
}

// floors returns the floor of each of the watched since some time, and logs them.
func (r *room) floors(label string, from time.Time) (all []usage) {
	line := fmt.Sprintf("%-10s", label)
	for i, p := range r.watched {
		var least usage
		process.Until(r.t, nameOf(i)+" to report", func() (ok bool) {
			least, ok = floor(p.Output(), from)
			return ok
		})
		all, line = append(all, least), line+fmt.Sprintf(" | %s %v", nameOf(i), least)
	}
	r.t.Log(line)
	return all
}

// profile has the watched write their profiles.
func (r *room) profile() {
	for _, p := range r.watched {
		p.Signal(syscall.SIGUSR1)
	}
}

//go:build e2e && linux

package godot

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
	"github.com/batonphys/baton/geom"
)

var measure = flag.Bool("measure", false, "measure Baton beside MultiplayerSynchronizer, in real time")

// The guest carries its cube for the first seconds of compare.gd, and all is at rest in the last.
const carrySeconds, restFrom, restUntil = 6, 12, 15

type frame struct {
	Time  float32
	Hand  geom.Vec3
	Cubes []geom.Vec3 // the last is carried
}

func TestBesideMultiplayerSynchronizer(t *testing.T) {
	if !*measure {
		t.Skip("it gives figures, and needs -measure and an idle machine")
	}
	_, err := project()
	require.NoError(t, err)
	for _, way := range []string{"baton", "always", "on_change"} {
		t.Run(way, func(t *testing.T) {
			forHost := site.RoomAt(site.Serve(t), "compare")
			forGuest, crossings := forHost, 1.0
			if way != "baton" {
				forHost, forGuest, crossings = "7777", relay(t, 7777), 2
			}
			began := time.Now().Add(10 * time.Second)
			at := fmt.Sprintf("%.3f", float64(began.UnixMilli())/1000)
			hosting, visiting := script(t, "compare", "", way, "host", forHost, at), script(t, "compare", "", way, "guest", forGuest, at)
			kbits := func(from, until time.Duration) float64 {
				before := loopbackBytes(t, began.Add(from*time.Second))
				return (loopbackBytes(t, began.Add(until*time.Second)) - before) * 8 / 1000 / crossings / float64(until-from)
			}
			playing, resting := kbits(0, carrySeconds), kbits(restFrom, restUntil)
			host, guest := framesOf(t, hosting), framesOf(t, visiting)

			var slips, gaps []float32
			for _, f := range guest {
				if f.Time > 0 && f.Time < carrySeconds {
					slips, gaps = append(slips, f.Hand.Distance(f.Cubes[len(f.Cubes)-1])), append(gaps, furthest(f, host))
				}
			}
			lag := lifted(t, guest, func(f frame) geom.Vec3 { return f.Cubes[len(f.Cubes)-1] }) - lifted(t, guest, func(f frame) geom.Vec3 { return f.Hand })
			t.Logf("%.0f kbit/s in play, %.1f at rest; the grab lags by %.0f ms; the cube is %.1f cm from the hand; the screens differ by %.1f cm, and by %.2f mm at rest; %d frames",
				playing, resting, 1000*lag, 100*mean(slips), 100*mean(gaps), 1000*furthest(guest[len(guest)-1], host), len(slips))
		})
	}
}

// relay passes a guest's datagrams to a port and back, 50 ms late and losing 1%, and returns its own port.
func relay(t *testing.T, port int) string {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	type datagram struct {
		due  time.Time
		to   *net.UDPAddr
		data []byte
	}
	queue := make(chan datagram, 4096)
	go func() {
		for d := range queue {
			time.Sleep(time.Until(d.due))
			_, _ = conn.WriteToUDP(d.data, d.to)
		}
	}()
	go func() {
		defer close(queue)
		var guest *net.UDPAddr
		for random, buffer := rand.New(rand.NewPCG(1, 2)), make([]byte, 1<<16); ; {
			n, from, err := conn.ReadFromUDP(buffer)
			if err != nil {
				return
			}
			to := guest
			if from.Port != port {
				guest, to = from, &net.UDPAddr{IP: from.IP, Port: port}
			}
			if random.Float64() >= 0.01 {
				queue <- datagram{time.Now().Add(50 * time.Millisecond), to, slices.Clone(buffer[:n])}
			}
		}
	}()
	return strconv.Itoa(conn.LocalAddr().(*net.UDPAddr).Port)
}

// loopbackBytes waits for a moment, and returns all that the tests' own network has carried by then.
func loopbackBytes(t *testing.T, at time.Time) float64 {
	time.Sleep(time.Until(at))
	table, err := os.ReadFile("/proc/self/net/dev")
	require.NoError(t, err)
	count, err := strconv.ParseFloat(string(regexp.MustCompile(`lo: *(\d+)`).FindSubmatch(table)[1]), 64)
	require.NoError(t, err)
	return count
}

func framesOf(t *testing.T, godot *process.Process) (frames []frame) {
	require.NoError(t, json.Unmarshal([]byte(godot.Await(`FRAMES (.*)\n`)), &frames))
	return frames
}

// lifted returns when something had first risen by 20 cm, between two frames.
func lifted(t *testing.T, frames []frame, of func(frame) geom.Vec3) float32 {
	height := of(frames[0]).Y + 0.2
	i := slices.IndexFunc(frames, func(f frame) bool { return of(f).Y >= height })
	require.Positive(t, i, "the cube was never lifted")
	a, b := frames[i-1], frames[i]
	return a.Time + (b.Time-a.Time)*(height-of(a).Y)/(of(b).Y-of(a).Y)
}

// furthest returns the most that a cube is from where the other screen's nearest frame has it.
func furthest(f frame, others []frame) (far float32) {
	nearest := others[0]
	for _, other := range others {
		if max(other.Time-f.Time, f.Time-other.Time) < f.Time-nearest.Time {
			nearest = other
		}
	}
	for i, cube := range f.Cubes {
		far = max(far, cube.Distance(nearest.Cubes[i]))
	}
	return far
}

func mean(values []float32) (mean float32) {
	for _, v := range values {
		mean += v / float32(len(values))
	}
	return mean
}

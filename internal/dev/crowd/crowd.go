// Package crowd plays a large room on a hub in virtual time, and measures it for `bench crowd`.
// docs/performance.md has the method.
//
// It imports hub, peer, physics and netsim.
package crowd

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	rate = 90
	// viewRange is the hub's default, which the check of agreement must know.
	viewRange = 64
	// side is that of the square in which the resting objects lie, in metres.
	side = 200
)

// Conditions are those of every link, one way.
var Conditions = netsim.Conditions{Delay: 40 * time.Millisecond, Loss: 0.02}

// Config says what to play.
type Config struct {
	// Players is at least 2. Objects counts all but heads and hands.
	Players, Objects int
	// Duration is how long is measured.
	Duration time.Duration
	Seed     uint64
	// CPU returns the time that the process has used.
	CPU func() time.Duration
}

// Report is what was measured.
type Report struct {
	Players int `json:"players"`
	Objects int `json:"objects"`
	// Moving is the mean number of objects that moved. The next two are the least that a player had
	// within 5 m, in the mean over time.
	Moving      float64 `json:"moving"`
	NearPlayers float64 `json:"near_players_min"`
	NearMoving  float64 `json:"near_moving_min"`
	Agreed      bool    `json:"agreed"`
	Down        float64 `json:"down_kbps_p99"`
	Up          float64 `json:"up_kbps_p99"`
	NearError   float64 `json:"near_error_p99_m"`
	NearLate    float64 `json:"near_late_p99_ms"`
	HubCores    float64 `json:"hub_cores"`
	// WebRTCCores is for whoever has a real clock to fill in, from the packets.
	WebRTCCores float64 `json:"webrtc_cores"`
	Join        float64 `json:"join_s"`
	// These are the hub's, in all.
	PacketsIn  float64 `json:"hub_packets_in_per_s"`
	PacketsOut float64 `json:"hub_packets_out_per_s"`
	MbpsIn     float64 `json:"hub_mbps_in"`
	MbpsOut    float64 `json:"hub_mbps_out"`
}

type room struct {
	Config
	net     *netsim.Network
	hub     *hub.Room
	players []*player
	frames  int
	hubTime time.Duration
	err     error
}

// Play furnishes a room, fills it, measures it, and lets it come to rest.
func Play(cfg Config) (Report, error) {
	r := &room{Config: cfg, net: netsim.New(cfg.Seed)}
	if r.Objects < r.Players*thingsEach {
		return Report{}, fmt.Errorf("%d players throw %d objects, so there cannot be %d in all", r.Players, r.Players*thingsEach, r.Objects)
	}
	r.err = r.net.Set(Conditions)
	hub, err := hub.NewRoom(r.net.JoinAs(peer.Member{Name: "hub", Hub: true}), hub.Config{})
	if r.hub, r.err = hub, errors.Join(r.err, err); r.err != nil {
		return Report{}, r.err
	}
	r.furnish()
	for range r.Players - 2 {
		r.join()
	}
	r.until("all are ready", func() bool { return !slices.ContainsFunc(r.players, func(p *player) bool { return !p.Ready() }) })
	r.begin()
	r.run(2 * time.Second)

	// The last joins a room in full play.
	report, began, last := Report{Players: r.Players}, r.net.Elapsed(), r.join()
	r.until("the last is ready", last.Ready)
	report.Join = (r.net.Elapsed() - began).Seconds()
	r.begin()
	r.run(cycle / 2)
	r.measure(&report)

	for _, p := range r.players {
		p.stopped = true
	}
	r.until("all is at rest", func() bool { return !slices.ContainsFunc(r.players, (*player).moves) })
	r.run(2 * time.Second)
	report.Agreed, report.Objects = r.agreed(), r.hub.Stats().Objects-3*r.Players
	return report, r.err
}

// furnish has the first player spawn the resting objects.
func (r *room) furnish() {
	first, luck := r.join(), rand.New(rand.NewPCG(r.Seed, 0))
	r.until("the first is ready", first.Ready)
	for range r.Objects - r.Players*thingsEach {
		at := geom.V((luck.Float32()-0.5)*side, 0.15, (luck.Float32()-0.5)*side)
		_, err := first.Spawn(peer.Def{Prefab: "crate", Body: physics.BodyDef{
			Shape: physics.Box(geom.V(0.3, 0.3, 0.3)), Pose: geom.Pose{Position: at, Rotation: geom.AxisAngle(geom.V(0, 1, 0), 6*luck.Float32())}, Asleep: true,
		}})
		r.fail(err)
	}
	r.run(time.Second)
	r.until("the hub has the room", first.Flushed)
}

func (r *room) join() *player {
	p, err := newPlayer(r.net.Join(fmt.Sprint(len(r.players))), len(r.players), r.Players, r.Seed)
	r.fail(err)
	r.players = append(r.players, p)
	return p
}

// begin has those who are not playing yet start to.
func (r *room) begin() {
	for _, p := range r.players {
		if p.things == nil && r.err == nil {
			r.fail(p.begin())
		}
	}
}

func (r *room) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *room) frame(now time.Time) {
	for _, p := range r.players {
		p.socket.fill()
	}
	var ticking sync.WaitGroup
	workers, errs := runtime.GOMAXPROCS(0), make([]error, len(r.players))
	for worker := range workers {
		ticking.Go(func() {
			for i := worker; i < len(r.players); i += workers {
				errs[i] = r.players[i].tick(now)
			}
		})
	}
	ticking.Wait()
	for i, p := range r.players {
		p.socket.flush()
		r.fail(errs[i])
	}
	if r.frames++; r.frames%(rate/hub.TickRate) == 0 {
		began := r.CPU()
		r.hub.Tick(now)
		r.hubTime += r.CPU() - began
	}
}

func (r *room) run(d time.Duration) { r.net.RunUntil(d, r.frame, func() bool { return r.err != nil }) }

func (r *room) until(what string, done func() bool) {
	const limit = 2 * time.Minute
	if !r.net.RunUntil(limit, r.frame, func() bool { return r.err != nil || done() }) {
		r.fail(fmt.Errorf("it took over %v until %s", limit, what))
	}
}

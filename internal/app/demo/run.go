package demo

import (
	"context"
	"io"
	"math"
	"time"

	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
)

const (
	// settleLimit is how long a room is given to come to rest and agree.
	settleLimit = 30 * time.Second
	// calmFor is how long it must then stay so.
	calmFor = 500 * time.Millisecond
	// reloadGrace keeps the demo going while a visitor reloads the page.
	reloadGrace = 2 * time.Second
)

// Config says what to [Run].
type Config struct {
	Scene game.Scene
	Mode  game.Mode
	// Peers is at least 2. With more than a mesh holds, the room runs on a hub.
	Peers int
	// Duration is how long they play, unless the viewer is open for longer.
	Duration time.Duration
	// Patience is how long they play, if that is longer, while nobody has yet opened the viewer.
	Patience   time.Duration
	Conditions rtctest.Conditions
	// Record, if not nil, is written the first player's recording.
	Record io.Writer
	// Viewer, if not nil, shows the room and takes visitors' commands.
	Viewer *viewer.Server
	// Progress is called about ten times a second.
	Progress func(Progress)
}

// Phase is a part of a run.
type Phase string

// The phases, in order.
const (
	Joining  Phase = "joining"
	Playing  Phase = "playing"
	Settling Phase = "settling"
)

// Progress is how a run stands.
type Progress struct {
	Phase Phase
	// Elapsed counts from the start of play.
	Elapsed                          time.Duration
	Peers, Transfers, ContestedGrabs int
	RoundTripMS                      float64
}

// Report is the outcome of [Run]. docs/reference/command.md describes its fields.
type Report struct {
	Scene          string         `json:"scene"`
	Mode           string         `json:"mode"`
	Peers          int            `json:"peers"`
	Hub            bool           `json:"hub"`
	Objects        int            `json:"objects"`
	Seconds        float64        `json:"played_s"`
	Deeds          map[string]int `json:"deeds"`
	Transfers      int            `json:"transfers"`
	ContestedGrabs int            `json:"contested_grabs"`
	TickHz         float64        `json:"tick_hz"`
	SendHz         int            `json:"max_send_hz"`
	KbpsPerLink    float64        `json:"kbps_per_link"`
	PacketLoss     float64        `json:"packet_loss"`
	RoundTripMS    float64        `json:"round_trip_ms"`
	SettleSeconds  float64        `json:"settled_s"`
	Agreed         bool           `json:"agreed"`
	MaxRestError   float64        `json:"max_rest_error_m"`
	Faults         []string       `json:"faults,omitempty"`
}

// Run plays a scene, lets the room settle, and compares every peer's world.
// The end of ctx cuts the play short, and the rest still happens.
func Run(ctx context.Context, cfg Config) (Report, error) {
	show, err := newShow(cfg.Viewer, cfg.Scene)
	if err != nil {
		return Report{}, err
	}
	cfg.Progress(Progress{Phase: Joining, Peers: cfg.Peers})
	r, err := openRoom(ctx, cfg.Peers, cfg.Mode, cfg.Conditions, cfg.Record)
	if err != nil {
		return Report{}, err
	}
	defer r.close()
	defer show.follow(r)()

	report := Report{Scene: cfg.Scene.Name, Mode: cfg.Mode.Name, Peers: cfg.Peers, Hub: r.hub != nil, SendHz: r.sendRate, Deeds: map[string]int{}}
	for _, deed := range cfg.Scene.Deeds {
		report.Deeds[deed] = 0
	}
	began := time.Now()
	tell := func(phase Phase) error {
		readings, err := r.read()
		cfg.Progress(progressOf(phase, time.Since(began), readings))
		return err
	}
	if err := play(ctx, r, cfg, &report, tell); err != nil {
		return Report{}, err
	}
	show.announce("The players have let go, and the room is settling…")
	if err := settle(context.WithoutCancel(ctx), r, &report, tell); err != nil {
		return Report{}, err
	}
	if report.Agreed {
		show.announce("Finished: every peer has exactly the same world.")
	} else {
		show.announce("Finished: the peers' worlds differ.")
	}
	return report, nil
}

func play(ctx context.Context, r *room, cfg Config, report *Report, tell func(Phase) error) error {
	before, _ := r.read()
	traffic, began := r.network.Total(), time.Now()
	r.start()
	end := max(cfg.Duration, cfg.Patience)
	_, err := await(ctx, func() (bool, error) {
		if cfg.Viewer != nil && cfg.Viewer.Visitors() > 0 {
			end = max(cfg.Duration, time.Since(began)+reloadGrace)
		}
		return time.Since(began) >= end, tell(Playing)
	})
	after, _ := r.read()
	sent, played := r.network.Total(), time.Since(began)

	slowest := math.Inf(1)
	for i, p := range r.players {
		slowest = min(slowest, after[i].tickRateSince(before[i]))
		p.with(func() {
			p.game.Stop()
			for verb, n := range p.deeds {
				report.Deeds[verb] += n
			}
		})
	}
	report.Seconds, report.TickHz = round(played.Seconds(), 2), round(slowest, 2)
	report.KbpsPerLink = round(kbps(sent.Bytes-traffic.Bytes, played, r.links()), 1)
	report.PacketLoss = round(lossBetween(traffic, sent), 4)
	report.RoundTripMS = round(progressOf(Playing, played, after).RoundTripMS, 1)
	return err
}

func settle(ctx context.Context, r *room, report *Report, tell func(Phase) error) error {
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	began := time.Now()
	calmSince := began
	var verdict agree.Verdict
	var world agree.World
	_, err := await(ctx, func() (bool, error) {
		if verdict, world = r.compare(); !verdict.Agreed() {
			calmSince = time.Now()
		}
		return time.Since(calmSince) >= calmFor, tell(Settling)
	})
	readings, _ := r.read()
	report.Transfers, report.ContestedGrabs = totals(readings)
	report.Objects, report.SettleSeconds = len(world), round(calmSince.Sub(began).Seconds(), 1)
	report.Agreed, report.MaxRestError, report.Faults = verdict.Agreed(), verdict.MaxError, verdict.Faults
	return err
}

func progressOf(phase Phase, elapsed time.Duration, readings []reading) Progress {
	p := Progress{Phase: phase, Elapsed: elapsed, Peers: len(readings)}
	p.Transfers, p.ContestedGrabs = totals(readings)
	for _, r := range readings {
		p.RoundTripMS += r.mean.RoundTripMS / float64(len(readings))
	}
	return p
}

func round(x float64, digits int) float64 {
	scale := math.Pow10(digits)
	return math.Round(x*scale) / scale
}

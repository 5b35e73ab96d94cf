//go:build e2e && linux

package soak

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/signald"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

var (
	asServer = flag.Bool("as-server", false, "be the soak's server")
	asHub    = flag.Bool("as-hub", false, "be the soak's server, with a hub for every room")
	atSeat   = flag.Int("seat", 0, "as a player, which")
	asPlayer = flag.String("as-player", "", "be one of the soak's players, in the room at this `URL`")
	profiles = flag.String("profiles", "", "as either, write profiles to files with this `prefix` on SIGUSR1")
)

// What the datagrams of each player, and of the hub, meet on their way out.
var network = rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}

// sendRate leaves a small machine time for all 56 directions of the links.
const sendRate = 30

// TestMain makes the test's binary its own server and players, which can then
// report on their heaps.
func TestMain(m *testing.M) {
	flag.Parse()
	if !*asServer && !*asHub && *asPlayer == "" {
		m.Run()
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	if *profiles != "" {
		runtime.MemProfileRate = 4096 // the default is too coarse for so small a heap
		go reportUsage(*profiles)
	}
	run := play
	if *asServer {
		run = serve
	} else if *asHub {
		run = serveHub
	}
	if err := run(ctx); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context) error {
	daemon, err := signald.Start(signald.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		return err
	}
	fmt.Println("listening on", daemon.URL)
	return daemon.Wait(ctx)
}

// serveHub is put together by hand, so that the hub's datagrams can be lost.
func serveHub(ctx context.Context) error {
	lossy, err := rtctest.NewLoopback()
	if err != nil {
		return err
	}
	defer lossy.Close()
	lossy.Set(network)
	rooms, err := signaling.New(signaling.Config{HubOnly: true})
	if err != nil {
		return err
	}
	defer rooms.Close()
	hubs, err := hub.Start(lossy.NewHost().Context(ctx), rooms, hub.ServerConfig{Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer hubs.Close()
	web := httptest.NewServer(rooms)
	fmt.Println("listening on", web.URL)
	<-ctx.Done()
	line, err := json.Marshal(hubs.Stats())
	fmt.Printf("outcome %s\n", line)
	return err
}

func play(ctx context.Context) error {
	_, mode, err := demo.Find("", "")
	if err != nil {
		return err
	}
	lossy, err := rtctest.NewLoopback()
	if err != nil {
		return err
	}
	defer lossy.Close()
	lossy.Set(network)
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var p player
	report, err := demo.RunPeer(lossy.NewHost().Context(ctx), demo.PeerConfig{
		URL: *asPlayer, Mode: p.wrap(mode),
		Session: peer.Config{SendRate: sendRate, Network: peer.Network{Logger: logger}},
		Tell:    func(line string) { fmt.Println(line) },
	})
	if err != nil {
		return err
	}
	line, err := json.Marshal(outcome{report, lossy.Total(), p.talker.tally})
	fmt.Printf("outcome %s\n", line)
	return err
}

// player is the demo's, with a voice and fingers. Each SIGUSR2 has it let go and fall silent, or play on.
type player struct {
	game.Game
	talker           *talker
	whistle          chan os.Signal
	started, resting bool
}

// wrap returns a mode whose game is p.
func (p *player) wrap(mode game.Mode) game.Mode {
	p.whistle = make(chan os.Signal, 1)
	signal.Notify(p.whistle, syscall.SIGUSR2)
	plain := mode.New
	mode.New = func(setup game.Setup) (_ game.Game, err error) {
		p.Game, err = plain(setup)
		p.talker = newTalker(setup.Session.Room, *atSeat)
		return p, err
	}
	return mode
}

func (p *player) Start(origin time.Duration) {
	p.started = true
	p.Game.Start(origin)
}

func (p *player) Update(now time.Time) error {
	if p.started && len(p.whistle) > 0 {
		<-p.whistle
		if p.resting = !p.resting; p.resting {
			p.Stop()
		} else {
			p.Start(0)
		}
	}
	if err := p.Game.Update(now); err != nil || !p.started {
		return err
	}
	return p.talker.update(now, !p.resting)
}

// outcome is a player's last word.
type outcome struct {
	demo.PeerReport
	Sent  rtctest.Traffic
	Heard tally
}

//go:build e2e && linux

package soak

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/signald"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
	"github.com/batonphys/baton/peer"
)

var (
	asServer = flag.Bool("as-server", false, "be the soak's server")
	asPlayer = flag.String("as-player", "", "be one of the soak's players, in the room at this `URL`")
	profiles = flag.String("profiles", "", "as either, write profiles to files with this `prefix` on SIGUSR1")
)

// What each player's datagrams meet on their way out.
var network = rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}

// sendRate leaves a small machine time for all 56 directions of the links.
const sendRate = 30

// TestMain makes the test's binary its own server and players, which can then
// report on their heaps.
func TestMain(m *testing.M) {
	flag.Parse()
	if !*asServer && *asPlayer == "" {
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
	report, err := demo.RunPeer(lossy.NewHost().Context(ctx), demo.PeerConfig{
		URL: *asPlayer, Mode: withBreaks(mode),
		Session: peer.Config{SendRate: sendRate, Network: peer.Network{Logger: logger}},
		Tell:    func(line string) { fmt.Println(line) },
	})
	if err != nil {
		return err
	}
	line, err := json.Marshal(outcome{report, lossy.Total()})
	fmt.Printf("outcome %s\n", line)
	return err
}

// withBreaks has each SIGUSR2 make the player let go, or play on.
func withBreaks(mode game.Mode) game.Mode {
	whistle, plain := make(chan os.Signal, 1), mode.New
	signal.Notify(whistle, syscall.SIGUSR2)
	mode.New = func(setup game.Setup) (game.Game, error) {
		g, err := plain(setup)
		return &breakable{Game: g, whistle: whistle}, err
	}
	return mode
}

type breakable struct {
	game.Game
	whistle          <-chan os.Signal
	started, resting bool
}

func (b *breakable) Start(origin time.Duration) {
	b.started = true
	b.Game.Start(origin)
}

func (b *breakable) Update(now time.Time) error {
	if b.started && len(b.whistle) > 0 {
		<-b.whistle
		if b.resting = !b.resting; b.resting {
			b.Stop()
		} else {
			b.Start(0)
		}
	}
	return b.Game.Update(now)
}

// outcome is a player's last word.
type outcome struct {
	demo.PeerReport
	Sent rtctest.Traffic
}

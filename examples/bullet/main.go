// Bullet has a C++ player, whose engine is Bullet, trade throws with a Go player,
// whose engine is the built-in one. On Linux, from the repository's root:
//
//	apt install g++ pkg-config libbullet-dev
//	go run ./examples/bullet
//
// The example is in src. This builds it, and is the server and the other player.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/batonphys/baton/signaling"
)

func main() {
	rounds := flag.Int("rounds", 0, "stop after this many throws each, and not at Ctrl-C")
	flag.Parse()
	if err := run(*rounds); err != nil {
		log.Fatal(err)
	}
}

func run(rounds int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := command(ctx, "examples/bullet/build").Run(); err != nil {
		return fmt.Errorf("building the C++ player, from the repository's root: %w", err)
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server, err := signaling.New(signaling.Config{})
	if err != nil {
		return err
	}
	go func() { log.Fatal(http.Serve(listener, server)) }()
	url := fmt.Sprintf("ws://%s/rooms/bullet", listener.Addr())

	player := command(ctx, "dist/linux-"+runtime.GOARCH+"/bullet", url)
	if err := player.Start(); err != nil {
		return err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = player.Wait()
		stop()
	}()
	err = play(ctx, url, rounds)
	stop()
	if <-ended; err == nil && player.ProcessState.ExitCode() != 0 {
		err = fmt.Errorf("the C++ player ended with %v", player.ProcessState)
	}
	return err
}

func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

package webhost

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

// Game is a folder of examples/, whose page is in web/ and joins /rooms/NAME.
type Game struct {
	Name string
	// Bots is how many scripted players there are by default.
	Bots int
	// NewBot makes the scripted player in a seat, from 0, and returns its frame.
	NewBot func(w *peer.World, seat int) (frame func(now time.Time) error, err error)
}

type options struct {
	listen            string
	bots              int
	roundTrip         time.Duration
	loss              float64
	tls               bool
	certFile, keyFile string
}

// Main runs the game until it is interrupted. It exits with 2 for a bad flag.
func Main(game Game) {
	var o options
	flag.StringVar(&o.listen, "listen", "127.0.0.1:8080", "address to serve on; :8443 lets in anyone on your network")
	flag.IntVar(&o.bots, "bots", game.Bots, "scripted players, from 0 to 15")
	flag.DurationVar(&o.roundTrip, "rtt", 0, "round trip to add to every scripted player's links, such as 100ms")
	flag.Float64Var(&o.loss, "loss", 0, "share of their packets to lose each way, such as 0.05")
	flag.BoolVar(&o.tls, "tls", false, "serve HTTPS, which a headset needs, with a self-signed certificate")
	flag.StringVar(&o.certFile, "tls-cert", "", "serve HTTPS with the certificate in this PEM file")
	flag.StringVar(&o.keyFile, "tls-key", "", "the PEM file of that certificate's key")
	flag.Parse()
	if err := o.check(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", game.Name, err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, game, o)
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", game.Name, err)
		os.Exit(1)
	}
	stop()
}

func (o options) check() error {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	case o.bots < 0 || o.bots > len(botNames):
		return fmt.Errorf("--bots is from 0 to %d", len(botNames))
	case o.roundTrip < 0 || o.roundTrip > 1800*time.Millisecond:
		return errors.New("--rtt is from 0 to 1.8s")
	case !(o.loss >= 0 && o.loss < 1):
		return errors.New("--loss is a share from 0 to under 1, such as 0.05")
	case (o.certFile == "") != (o.keyFile == ""):
		return errors.New("--tls-cert and --tls-key go together")
	}
	return nil
}

func run(ctx context.Context, game Game, o options) error {
	public, err := net.Listen("tcp", o.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer public.Close()
	address := public.Addr().(*net.TCPAddr)
	ips, scheme := reachableAt(address.IP), "http"
	if o.tls || o.certFile != "" {
		cert, err := certificate(o.certFile, o.keyFile, ips, os.Stderr)
		if err != nil {
			return err
		}
		public, scheme = tls.NewListener(public, &tls.Config{Certificates: []tls.Certificate{cert}}), "https"
	}
	// The scripted players have a door of their own, where they need no certificate.
	private, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer private.Close()

	checkout, err := Build(ctx, os.Stderr)
	if err != nil {
		return err
	}
	rooms, err := signaling.New(signaling.Config{})
	if err != nil {
		return err
	}
	defer rooms.Close()
	server := &http.Server{
		Handler: checkout.Site("examples/"+game.Name+"/web", rooms), ReadHeaderTimeout: 10 * time.Second,
		// A browser breaks off several handshakes before it accepts a self-signed certificate.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return server.Serve(public) })
	tasks.Go(func() error { return server.Serve(private) })
	context.AfterFunc(ctx, func() { _ = server.Close() })

	lag := peer.Lag{Delay: o.roundTrip / 2, Jitter: o.roundTrip / 20, Loss: float32(o.loss)}
	url := fmt.Sprintf("ws://%s/rooms/%s", private.Addr(), game.Name)
	for seat := range o.bots {
		cfg := peer.Network{AnyInterface: !address.IP.IsLoopback()}
		tasks.Go(func() error { return runBot(ctx, game, url, cfg, lag, seat) })
	}
	for _, ip := range ips {
		fmt.Printf("Open %s://%s/\n", scheme, net.JoinHostPort(ip.String(), strconv.Itoa(address.Port)))
	}
	return tasks.Wait()
}

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/internal/app/demo/plaza"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/peer"
)

func init() { commands = append(commands, newDemo) }

type demoFlags struct {
	demo.Config
	sceneFlags
	port           int
	noViewer, json bool
}

func newDemo() *cobra.Command {
	var f demoFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch scripted players share a room, and join in",
		Long: `Start a signaling server and scripted players on loopback, over real WebRTC,
and print the address of a page that shows each player's own view.

They play for --duration, and on for as long as that page is open. With neither
--duration nor --json, they also play until it is first opened: for up to 10
minutes on a terminal, and a minute elsewhere. Then, or at Ctrl-C, they let go,
the room settles, and every peer's world is compared.
The exit status is 1 if the worlds differ.`,
		Example: `  baton demo
  baton demo --scene football --mode lockstep --record match.baton
  baton demo --scene together --delay 50ms --loss 2%
  baton demo --peers 64
  baton demo --peers 8 --delay 100ms --loss 10%
  baton demo --duration 10s --delay 50ms --jitter 15ms --loss 5% --no-viewer --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.IntVar(&f.Peers, "peers", 4, "number of players, from 2 to 64; over 16, they play plaza on a hub")
	set.DurationVar(&f.Duration, "duration", 20*time.Second, "how long they play")
	set.DurationVar(&f.Conditions.Delay, "delay", 0, "delay of each UDP packet, one way")
	set.DurationVar(&f.Conditions.Jitter, "jitter", 0, "most by which a packet's delay varies, either way")
	set.Var((*lossFlag)(&f.Conditions.Loss), "loss", "share of UDP packets that are lost, like 5%")
	f.define(set)
	set.IntVar(&f.port, "port", 0, "the viewer's port on 127.0.0.1 (default: any that is free)")
	set.BoolVar(&f.noViewer, "no-viewer", false, "serve no page")
	set.BoolVar(&f.json, "json", false, "print the outcome as one JSON object")
	return cmd
}

func (f *demoFlags) resolve() (err error) {
	const longest = 2 * time.Second
	switch c := f.Conditions; {
	case f.Peers < 2 || f.Peers > plaza.Seats:
		return fmt.Errorf("--peers is from 2 to %d, not %d", plaza.Seats, f.Peers)
	case f.Duration <= 0:
		return fmt.Errorf("--duration must be positive, not %v", f.Duration)
	case c.Delay < 0 || c.Delay > longest:
		return fmt.Errorf("--delay is from 0 to %v, not %v", longest, c.Delay)
	case c.Jitter < 0 || c.Jitter > longest:
		return fmt.Errorf("--jitter is from 0 to %v, not %v", longest, c.Jitter)
	case f.port < 0 || f.port > 65535:
		return fmt.Errorf("--port is from 0 to 65535, not %d", f.port)
	}
	if f.Scene, f.Mode, err = demo.Find(f.scene, f.mode); err == nil && f.Peers > max(f.Scene.Seats, peer.MaxPeers) {
		return fmt.Errorf("the scene %s is for at most %d players; %s is for more", f.scene, peer.MaxPeers, plaza.Name)
	}
	return err
}

func (f *demoFlags) run(cmd *cobra.Command) (err error) {
	if f.Peers > peer.MaxPeers && !cmd.Flags().Changed("scene") {
		f.scene = plaza.Name
	}
	if err := f.resolve(); err != nil {
		return inputError{err}
	}
	out := cmd.OutOrStdout()
	if !f.noViewer {
		if f.Viewer, err = viewer.Listen(f.port); err != nil {
			return inputError{err}
		}
		defer f.Viewer.Close()
		notices := out
		if f.json {
			notices = cmd.ErrOrStderr()
		}
		fmt.Fprintf(notices, "Watch and play at %s\n", f.Viewer.URL())
		if f.Patience = f.patience(cmd); f.Patience > 0 {
			fmt.Fprintf(notices, "They play until you have opened and closed it, or for %.0f min if nobody does. Ctrl-C ends it now.\n", f.Patience.Minutes())
		}
	}
	var endRecording func() error
	if f.Record, endRecording, err = startRecording(f.record, f.Mode); err != nil {
		return inputError{err}
	}
	defer func() { err = errors.Join(err, endRecording()) }()
	meter := newProgressMeter(cmd.ErrOrStderr())
	f.Progress = meter.show
	report, err := demo.Run(cmd.Context(), f.Config)
	meter.clear()
	if err != nil {
		return err
	}
	return printDemoReport(out, report, f.json)
}

// patience is how long a person is given to open the page. A script still comes to an end.
func (f *demoFlags) patience(cmd *cobra.Command) time.Duration {
	switch {
	case f.json || cmd.Flags().Changed("duration"):
		return 0
	case isTerminal(cmd.OutOrStdout()):
		return 10 * time.Minute
	}
	return time.Minute
}

// printDemoReport returns an error if the peers did not agree.
func printDemoReport(out io.Writer, r demo.Report, asJSON bool) (err error) {
	if asJSON {
		err = json.NewEncoder(out).Encode(r)
	} else {
		_, err = fmt.Fprintf(out, `%d peers played with %d objects for %.1f s: %s.
  transfers         %d
  contested grabs   %d
  tick rate         %.1f Hz
  each link         %.1f kbit/s one way, %.0f ms round trip, %.1f%% lost
  rest error        %g m
`, r.Peers, r.Objects, r.Seconds, listDeeds(r.Deeds), r.Transfers, r.ContestedGrabs, r.TickHz,
			r.KbpsPerLink, r.RoundTripMS, r.PacketLoss*100, r.MaxRestError)
		if r.Agreed {
			_, last := fmt.Fprintln(out, "Agreed: every peer has exactly the same world.")
			err = cmp.Or(err, last)
		}
	}
	if !r.Agreed {
		err = errors.Join(err, fmt.Errorf("the peers differ on %d of %d objects; the first: %s", len(r.Faults), r.Objects, r.Faults[0]))
	}
	return err
}

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/peer"
)

func init() { commands = append(commands, newPeer) }

type peerFlags struct {
	demo.PeerConfig
	sceneFlags
	keep keepFlags
	json bool
}

func newPeer() *cobra.Command {
	var f peerFlags
	cmd := &cobra.Command{
		Use:   "peer --url ws://HOST/rooms/NAME",
		Short: "Run one scripted player in a room",
		Long: `Join a room and play the demo's script with whoever else is there.

After --duration the player lets go, waits up to 10 s for the others to finish,
and prints the world once it has settled. Peers that agree print one digest.`,
		Example: `  baton signal &
  baton peer --url ws://127.0.0.1:8080/rooms/lobby --duration 20s &
  baton peer --url ws://127.0.0.1:8080/rooms/lobby --duration 20s
  baton peer --url ws://127.0.0.1:8080/rooms/lobby --keep lobby.baton
  baton peer --url ws://127.0.0.1:8080/rooms/darts --code K7WM-4RXH`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.URL, "url", "", "`address` of the room")
	set.StringVar(&f.Code, "code", "", "`code` of a room in the lobby at --url, to join that")
	set.DurationVar(&f.Duration, "duration", 0, "how long to play (default: until Ctrl-C)")
	set.StringVar(&f.Session.Network.Name, "name", "", "`name` that the other players see, if the server asks for no token")
	set.StringVar(&f.Session.Network.Token, "token", "", "room `token`, if the server asks for one (default: $BATON_TOKEN)")
	set.StringVar(&f.Session.Network.Game, "game", "", "`name` of the game and its version, if the room's players set Network.Game")
	set.IntVar(&f.Session.Protocol, "protocol", 0, "newest `version` to speak: 1 while some players have the first release (default: the newest)")
	f.define(set)
	f.keep.define(set)
	set.BoolVar(&f.Headless, "referee", false, "stand as a referee with no player, by default of football")
	set.BoolVar(&f.json, "json", false, "print the outcome and the whole world as one JSON object")
	_ = cmd.MarkFlagRequired("url")
	return cmd
}

func (f *peerFlags) run(cmd *cobra.Command) (err error) {
	if f.Duration < 0 {
		return inputError{fmt.Errorf("--duration must not be negative, as %v is", f.Duration)}
	}
	if cmd.Flags().Changed("code") && f.Code == "" {
		return inputError{errors.New("--code is empty; leave it out to join the room at --url itself")}
	}
	f.Session.Network.Token = cmp.Or(f.Session.Network.Token, os.Getenv("BATON_TOKEN"))
	if cmd.Flags().Changed("keep") {
		return f.keep.run(cmd, f.URL, f.Code, f.Session, f.Duration)
	}
	for _, name := range []string{"keep-every", "position-precision", "rotation-precision", "gravity"} {
		if cmd.Flags().Changed(name) {
			return inputError{fmt.Errorf("--%s needs --keep", name)}
		}
	}
	if f.Headless && !cmd.Flags().Changed("scene") {
		f.scene = "football"
	}
	if f.Headless && !cmd.Flags().Changed("mode") {
		f.mode = "referee"
	}
	if _, f.Mode, err = demo.Find(f.scene, f.mode); err != nil {
		return inputError{err}
	}
	if f.Headless && !f.Mode.Refereed {
		return inputError{fmt.Errorf("--referee needs --mode referee, not %s", f.mode)}
	}
	f.Session.Network.Referee = f.Headless
	var endRecording func() error
	if f.Record, endRecording, err = startRecording(f.record, f.Mode); err != nil {
		return inputError{err}
	}
	defer func() { err = errors.Join(err, endRecording()) }()
	f.Tell = func(line string) { cmd.PrintErrln(line) }
	r, err := demo.RunPeer(cmd.Context(), f.PeerConfig)
	if errors.Is(err, peer.ErrInvalid) {
		return inputError{err}
	}
	if err != nil {
		return err
	}
	if f.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
	}
	state := "The room was still in motion."
	if r.Settled {
		state = "The room has settled, with digest " + r.Digest
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Played with %d objects for %.1f s at %.1f Hz, and took over %d: %s.\n%s\n",
		r.Objects, r.Seconds, r.TickHz, r.Transfers, listDeeds(r.Deeds), state)
	return err
}

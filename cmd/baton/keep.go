package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonphys/baton/internal/keeper"
	"github.com/batonphys/baton/peer"
)

// keepFlags turn baton peer into a keeper.
type keepFlags struct {
	path  string
	every time.Duration
}

func (f *keepFlags) define(set *pflag.FlagSet) {
	set.StringVar(&f.path, "keep", "", "do not play: keep the room alive, and saved in this `file`")
	set.DurationVar(&f.every, "keep-every", 2*time.Second, "time between saves, with --keep")
}

func (f *keepFlags) run(cmd *cobra.Command, url string, session peer.Config, duration time.Duration) error {
	if f.path == "" || f.every <= 0 {
		return inputError{fmt.Errorf("--keep needs a file, and --keep-every a time above zero, not %q and %v", f.path, f.every)}
	}
	for _, name := range []string{"scene", "mode", "json", "referee", "record"} {
		if cmd.Flags().Changed(name) {
			return inputError{fmt.Errorf("--%s is for a peer that plays, and a keeper does not", name)}
		}
	}
	save, err := keeper.Open(f.path)
	if err != nil {
		return inputError{err}
	}
	ctx := cmd.Context()
	if duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, duration)
		defer cancel()
	}
	tell := func(line string) { cmd.PrintErrln(line) }
	err = keeper.Run(ctx, keeper.Config{URL: url, Session: session, Path: f.path, Every: f.every, Tell: tell}, save)
	if errors.Is(err, peer.ErrInvalid) {
		return inputError{err}
	}
	return err
}

package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/app/keeper"
	"github.com/batonphys/baton/peer"
)

// keepFlags turn baton peer into a keeper.
type keepFlags struct {
	path  string
	every time.Duration
	// position, rotation and gravity are the game's Config.
	position, rotation float32
	gravity            []float32
}

func (f *keepFlags) define(set *pflag.FlagSet) {
	set.StringVar(&f.path, "keep", "", "do not play: keep the room alive, and saved in this `file`")
	set.DurationVar(&f.every, "keep-every", 2*time.Second, "time between saves, with --keep")
	set.Float32Var(&f.position, "position-precision", 0, "the game's Config.PositionPrecision in `metres`, with --keep")
	set.Float32Var(&f.rotation, "rotation-precision", 0, "the game's Config.RotationPrecision in `radians`, with --keep")
	set.Float32SliceVar(&f.gravity, "gravity", []float32{0, -9.81, 0}, "the game's Config.Gravity as `x,y,z`, with --keep")
	set.Lookup("gravity").DefValue = "0,-9.81,0"
}

func (f *keepFlags) run(cmd *cobra.Command, url, code string, session peer.Config, duration time.Duration) error {
	if f.path == "" || f.every <= 0 {
		return inputError{fmt.Errorf("--keep needs a file, and --keep-every a time above zero, not %q and %v", f.path, f.every)}
	}
	for _, name := range []string{"scene", "mode", "json", "referee", "record"} {
		if cmd.Flags().Changed(name) {
			return inputError{fmt.Errorf("--%s is for a peer that plays, and a keeper does not", name)}
		}
	}
	if len(f.gravity) != 3 {
		return inputError{fmt.Errorf("--gravity needs three numbers, like 0,-9.81,0, not %d", len(f.gravity))}
	}
	session.PositionPrecision, session.RotationPrecision = f.position, f.rotation
	session.Gravity = geom.V(f.gravity[0], f.gravity[1], f.gravity[2])
	session.NoGravity = session.Gravity == geom.Vec3{}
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
	err = keeper.Run(ctx, keeper.Config{URL: url, Code: code, Session: session, Path: f.path, Every: f.every, Tell: tell}, save)
	if errors.Is(err, peer.ErrInvalid) || errors.Is(err, peer.ErrConflict) {
		return inputError{err}
	}
	return err
}

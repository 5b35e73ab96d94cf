package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/batonphys/baton/internal/app/replayer"
	"github.com/batonphys/baton/internal/app/viewer"
)

func init() { commands = append(commands, newReplay) }

// maxRecording bounds the file, which is held in memory.
const maxRecording = 2 << 30

type replayFlags struct {
	verify, json bool
	port         int
}

// replayReport is the outcome of --verify. docs/reference/replays.md describes its fields.
type replayReport struct {
	Kind     string  `json:"kind"`
	Game     string  `json:"game"`
	Arch     string  `json:"recorded_on"`
	Seconds  float64 `json:"length_s"`
	Hashes   int     `json:"equal_hashes"`
	Cut      bool    `json:"cut_short"`
	Verified bool    `json:"verified"`
	Fault    string  `json:"fault,omitempty"`
}

func newReplay() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Watch or verify a recording",
		Long: `Play a recording in the viewer, with pause and seek, until Ctrl-C.

With --verify, run it again with no viewer, as fast as possible. The exit status
is 1 at the first hash that differs. A recording of another release, or of a game
with its own engine, can be watched even if it does not verify. One that a crash
cut short plays up to the cut.`,
		Example: `  baton demo --scene football --mode lockstep --record match.baton
  baton replay match.baton
  baton replay --verify match.baton`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	set := cmd.Flags()
	set.SortFlags = false
	set.BoolVar(&f.verify, "verify", false, "check every hash, and serve no page")
	set.BoolVar(&f.json, "json", false, "with --verify, print the outcome as one JSON object")
	set.IntVar(&f.port, "port", 0, "the viewer's port on 127.0.0.1 (default: any that is free)")
	cmd.MarkFlagsMutuallyExclusive("verify", "port")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, path string) error {
	if f.json && !f.verify {
		return inputError{errors.New("--json needs --verify")}
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxRecording) {
		return inputError{fmt.Errorf("%s is not a file of up to %d GiB", path, maxRecording>>30)}
	}
	file, err := os.Open(path)
	if err != nil {
		return inputError{err}
	}
	r, err := replayer.Open(file)
	_ = file.Close() // it was only read
	if err != nil {
		return replayError(path, err)
	}
	if r.Cut() {
		cmd.PrintErrf("%s was cut short, and plays up to the cut at %.1f s.\n", path, r.Length().Seconds())
	}
	if f.verify {
		return f.check(cmd, path, r)
	}
	page, err := viewer.Listen(f.port)
	if err != nil {
		return inputError{err}
	}
	defer page.Close()
	fmt.Fprintf(cmd.OutOrStdout(), "Watch at %s\n", page.URL())
	return replayError(path, r.Show(cmd.Context(), page))
}

func (f *replayFlags) check(cmd *cobra.Command, path string, r *replayer.Recording) error {
	hashes, err := r.Verify(cmd.Context())
	if cmd.Context().Err() != nil {
		return fmt.Errorf("interrupted after %d equal hashes", hashes)
	}
	report := replayReport{Kind: r.Kind, Game: r.Game, Arch: r.Arch, Seconds: r.Length().Seconds(), Hashes: hashes, Cut: r.Cut(), Verified: err == nil}
	switch {
	case err != nil && f.json:
		report.Fault = err.Error()
		_ = json.NewEncoder(cmd.OutOrStdout()).Encode(report) // the fault matters more
	case f.json:
		return json.NewEncoder(cmd.OutOrStdout()).Encode(report)
	case err == nil:
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "Verified: %.1f s of %q by %s, with all %d hashes equal.\n", report.Seconds, r.Game, r.Kind, hashes)
		return err
	}
	return replayError(path, err)
}

// replayError blames the file for everything but a differing hash.
func replayError(path string, err error) error {
	if err == nil {
		return nil
	}
	if err = fmt.Errorf("%s: %w", path, err); replayer.Diverged(err) {
		return err
	}
	return inputError{err}
}

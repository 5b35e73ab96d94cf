package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/batonphys/baton/internal/dev/fuzz"
	"github.com/batonphys/baton/internal/dev/scenario"
)

func init() { commands = append(commands, fuzzCommand) }

type fuzzFlags struct {
	fuzz.Campaign
	out         string
	shrink      int
	json, print bool
}

// fuzzSummary is what --json prints.
type fuzzSummary struct {
	Seeds            int           `json:"seeds"`
	Failures         int           `json:"failures"`
	LargeRooms       int           `json:"large_rooms"`
	SimulatedSeconds float64       `json:"simulated_seconds"`
	PeerSeconds      float64       `json:"peer_seconds"`
	WallSeconds      float64       `json:"wall_seconds"`
	ContestedClaims  int           `json:"contested_claims"`
	Transfers        int           `json:"transfers"`
	Failed           []fuzzFailure `json:"failed"`
}

type fuzzFailure struct {
	Seed      uint64 `json:"seed"`
	Invariant string `json:"invariant"`
	Detail    string `json:"detail"`
	File      string `json:"file"`
}

func fuzzCommand() *cobra.Command {
	var f fuzzFlags
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Search invented rooms for faults in the protocol",
		Long: `Invent a room of 2 to 16 peers for each seed, crowd it with grabs, throws, crashes
and network faults, and check that the protocol's promises hold.

Each failure is written as a scenario file that "baton sim" reproduces, and the
command exits 1. docs/reference/fuzzer.md lists what is checked.`,
		Example: "  baton fuzz\n  baton fuzz --seeds 10000 --json\n  baton fuzz --start 42 --seeds 1 --print",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.validate(); err != nil {
				return inputError{err}
			}
			if !f.print {
				return f.run(cmd)
			}
			for i := range uint64(f.Seeds) {
				if _, err := fmt.Fprintln(cmd.OutOrStdout(), fuzz.Invent(f.Start+i, f.Length)); err != nil {
					return err
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&f.Seeds, "seeds", 100, "how many seeds to play")
	flags.Uint64Var(&f.Start, "start", 1, "the first seed")
	flags.DurationVar(&f.Length, "duration", 10*time.Second, "how long the players of each seed act, in virtual time")
	flags.IntVar(&f.Workers, "workers", runtime.GOMAXPROCS(0), "how many seeds to play at once")
	flags.IntVar(&f.MaxFailures, "max-failures", 20, "stop after this many failures; 0 never stops")
	flags.IntVar(&f.shrink, "shrink", 3, "how many of the failures to shrink")
	flags.StringVar(&f.out, "out", ".", "the `directory` for the failures' files")
	flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	flags.BoolVar(&f.print, "print", false, "print the seeds' scenarios instead of playing them")
	return cmd
}

func (f *fuzzFlags) validate() error {
	switch {
	case f.Seeds < 1 || f.Workers < 1:
		return errors.New("--seeds and --workers must be at least 1")
	case f.MaxFailures < 0 || f.shrink < 0:
		return errors.New("--max-failures and --shrink cannot be negative")
	case f.Start > math.MaxUint64-uint64(f.Seeds-1):
		return fmt.Errorf("--start and --seeds go past the last seed, %d", uint64(math.MaxUint64))
	case f.Length <= 0 || f.Length > time.Hour:
		return fmt.Errorf("--duration is %v; it must be above 0 and at most 1h", f.Length)
	}
	return os.MkdirAll(f.out, 0o777)
}

func (f *fuzzFlags) run(cmd *cobra.Command) error {
	began := time.Now()
	progress := newFuzzProgress(cmd.ErrOrStderr(), f.Seeds)
	f.Progress = progress.show
	report, err := f.Run(cmd.Context())
	progress.finish()
	if err != nil {
		err = fmt.Errorf("stopped after %d of %d seeds: %w", report.Seeds, f.Seeds, err)
	}
	summary := fuzzSummary{
		Seeds: report.Seeds, Failures: len(report.Findings), LargeRooms: report.LargeRooms,
		SimulatedSeconds: math.Round(report.Simulated.Seconds()*100) / 100, PeerSeconds: math.Round(report.PeerTime.Seconds()),
		WallSeconds:     time.Since(began).Round(time.Millisecond).Seconds(),
		ContestedClaims: report.ContestedClaims, Transfers: report.Transfers, Failed: []fuzzFailure{},
	}
	for i, finding := range report.Findings {
		failure, saveErr := f.save(cmd, finding, i < f.shrink)
		summary.Failed, err = append(summary.Failed, failure), errors.Join(err, saveErr)
	}
	if summary.Failures > 0 {
		err = errors.Join(err, fmt.Errorf("%d of %d seeds failed; replay one with: baton sim %s", summary.Failures, summary.Seeds, summary.Failed[0].File))
	}
	if f.json {
		return errors.Join(err, json.NewEncoder(cmd.OutOrStdout()).Encode(summary))
	}
	_, printErr := fmt.Fprintf(cmd.OutOrStdout(),
		"%d seeds, %d failures: %.0f s simulated, %d contested claims, %d transfers, %.0f peer-seconds a second\n",
		summary.Seeds, summary.Failures, summary.SimulatedSeconds, summary.ContestedClaims, summary.Transfers,
		summary.PeerSeconds/max(summary.WallSeconds, 0.001))
	return errors.Join(err, printErr)
}

func (f *fuzzFlags) save(cmd *cobra.Command, finding fuzz.Finding, shrink bool) (fuzzFailure, error) {
	text, failure := scenario.Format(finding.Story.Lines), finding.Failure
	if shrink {
		cmd.PrintErrf("shrinking seed %d\n", finding.Seed)
		text, failure = fuzz.Shrink(cmd.Context(), finding.Story, failure)
	}
	path := filepath.Join(f.out, finding.Story.File)
	detail := firstLine(failure)
	cmd.PrintErrf("%s: %s\n", path, detail)
	err := os.WriteFile(path, []byte("# Fails "+detail+"\n"+text), 0o666)
	if err != nil {
		cmd.PrintErr(text)
	}
	return fuzzFailure{finding.Seed, failure.Kind, detail, path}, err
}

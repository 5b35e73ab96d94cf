package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/batonphys/baton/internal/dev/fuzz"
	"github.com/batonphys/baton/internal/dev/scenario"
)

func init() { commands = append(commands, simCommand) }

func simCommand() *cobra.Command {
	var seed uint64
	var frames string
	var trace, shrink, solo, compare bool
	cmd := &cobra.Command{
		Use:   "sim FILE",
		Short: "Play a scenario file in virtual time",
		Long: `Play a scenario file in virtual time, on the code that ships. The same file and
seed give the same frames, byte for byte. docs/reference/scenarios.md describes the format.

With --solo, all players play on one machine, with no network. With --compare,
it plays both ways, and prints how far each object ends from its place there.

It exits 0 if every expectation holds, 1 if one fails, and 2 if the file cannot
be read. FILE may be - for standard input.`,
		Example: "  baton sim internal/dev/scenario/testdata/grab-race.scenario\n  baton sim story.scenario --seed 7 --frames frames.jsonl\n  baton sim story.scenario --compare",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			story, err := readScenario(args[0], cmd.InOrStdin())
			if err != nil {
				return inputError{err}
			}
			if !cmd.Flags().Changed("seed") {
				seed = story.Seed
			}
			if shrink {
				return shrinkScenario(cmd, story, seed)
			}
			options := scenario.Options{Seed: seed, Solo: solo && !compare}
			if trace {
				options.Trace = cmd.ErrOrStderr()
			}
			return playScenario(cmd, story, options, frames, compare)
		},
	}
	cmd.Flags().Uint64Var(&seed, "seed", 1, "picks the peers' ids and the network's luck, in place of the file's seed line")
	cmd.Flags().StringVar(&frames, "frames", "", "write what each peer draws at each tick to this `file`, as JSON lines (- for standard output)")
	cmd.Flags().BoolVar(&trace, "trace", false, "tell each action, event and change of claim on standard error")
	cmd.Flags().BoolVar(&shrink, "shrink", false, "print the shortest scenario found that fails in the same way")
	cmd.Flags().BoolVar(&solo, "solo", false, "play with all players on one machine, which no fault of the network reaches")
	cmd.Flags().BoolVar(&compare, "compare", false, "print how far the shared result is from that of --solo, for each object")
	for _, other := range []string{"frames", "trace", "solo", "compare"} {
		cmd.MarkFlagsMutuallyExclusive("shrink", other)
	}
	return cmd
}

func readScenario(path string, in io.Reader) (*scenario.Scenario, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	return scenario.Read(path, in)
}

func playScenario(cmd *cobra.Command, story *scenario.Scenario, options scenario.Options, frames string, compare bool) (err error) {
	how, report := fmt.Sprint("with seed ", options.Seed), cmd.OutOrStdout()
	if options.Solo {
		how = "on one machine"
	}
	switch frames {
	case "":
	case "-":
		options.Frames, report = report, cmd.ErrOrStderr()
	default:
		if sameFile(frames, story.File) {
			return inputError{fmt.Errorf("--frames would overwrite the scenario %s", story.File)}
		}
		file, createErr := os.Create(frames)
		if createErr != nil {
			return inputError{createErr}
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		options.Frames = file
	}
	var result scenario.Result
	if compare {
		result, err = compareScenario(cmd, story, options, report)
	} else {
		result, err = story.Play(cmd.Context(), options)
	}
	if err != nil {
		return err
	}
	for _, failure := range result.Failures {
		cmd.PrintErrln(failure)
	}
	if len(result.Failures) > 0 {
		return fmt.Errorf("%s fails %s", story.File, how)
	}
	_, err = fmt.Fprintf(report, "%s holds %s (%.1f s played, expectations: %d)\n", story.File, how, result.Simulated.Seconds(), result.Expectations)
	return err
}

func shrinkScenario(cmd *cobra.Command, story *scenario.Scenario, seed uint64) error {
	lines := slices.DeleteFunc(slices.Clone(story.Lines), func(l scenario.Line) bool { return !l.Timed && strings.EqualFold(l.Words[0], "seed") })
	seeded, err := scenario.Parse(story.File, fmt.Appendf(nil, "seed %d\n%s", seed, scenario.Format(lines)))
	if err != nil {
		return err
	}
	result, err := seeded.Play(cmd.Context(), scenario.Options{Seed: seed, FailFast: true})
	if err != nil {
		return err
	}
	if len(result.Failures) == 0 {
		return inputError{fmt.Errorf("%s holds with seed %d, so there is nothing to shrink", story.File, seed)}
	}
	text, failure := fuzz.Shrink(cmd.Context(), seeded, result.Failures[0])
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "# Fails %s\n%s", firstLine(failure), text)
	return errors.Join(err, fmt.Errorf("%s fails with seed %d", story.File, seed))
}

func firstLine(failure scenario.Failure) string {
	line, _, _ := strings.Cut(failure.Summary(), "\n")
	return line
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

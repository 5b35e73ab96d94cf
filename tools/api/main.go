// Api holds Baton to the interfaces that are recorded in api/. Run it through
// scripts/api, which says how.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const module = "github.com/batonphys/baton"

// surface is one interface that users rely on, recorded in api/NAME.txt.
type surface struct {
	name string
	// describe returns the record that the checkout would have now.
	describe func() (string, error)
	// broken lists the promises of an older record that no longer hold.
	broken func(recorded, now string) ([]string, error)
}

var surfaces = []surface{
	{"go", describeGo, incompatible},
	{"c", describeC, lost},
	{"command", describeCommand, lost},
	{"server", describeServer, lost},
	{"npm", describeNpm, lost},
	{"csharp", describeCSharp, lost},
	{"godot", describeGodot, lost},
}

// scratch is a folder for what is built along the way.
var scratch string

func main() {
	log.SetFlags(0)
	record := flag.Bool("record", false, "rewrite the records, if the changes are compatible")
	force := flag.Bool("force", false, "with -record, rewrite them even if not")
	flag.Parse()
	if err := run(flag.Args(), *record, *force); err != nil {
		log.Fatal(err)
	}
}

func run(names []string, record, force bool) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(surfaces, func(s surface) bool { return s.name == name }) {
			return fmt.Errorf("there is no record called %q: see api/", name)
		}
	}
	// The go command runs us in the tools module, and every path is from the root.
	if err := os.Chdir(".."); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp("", "baton-api"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	for _, s := range surfaces {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		if fault := s.check(record, force); fault != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", s.path(), fault))
		}
	}
	return err
}

func (s surface) path() string { return filepath.Join("api", s.name+".txt") }

func (s surface) check(record, force bool) error {
	now, err := s.describe()
	if err != nil {
		return err
	}
	if strings.TrimSpace(now) == "" {
		return errors.New("found nothing to record")
	}
	data, err := os.ReadFile(s.path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded := string(data)
	if recorded != "" && (!record || !force) {
		broken, err := s.broken(recorded, now)
		if err != nil {
			return err
		}
		if len(broken) > 0 {
			return fmt.Errorf("these changes would break users:\n\t%s", strings.Join(broken, "\n\t"))
		}
	}
	switch {
	case now == recorded:
		fmt.Println(s.path(), "is current")
	case record:
		fmt.Println(s.path(), "is rewritten")
		return os.WriteFile(s.path(), []byte(now), 0o644)
	default:
		changes := append(linesOnlyIn(recorded, now, "- "), linesOnlyIn(now, recorded, "+ ")...)
		return fmt.Errorf("out of date. If this is to be kept for good, run scripts/api -record:\n\t%s", strings.Join(changes, "\n\t"))
	}
	return nil
}

// lost is the rule for a record in which each line is a promise of its own.
func lost(recorded, now string) ([]string, error) {
	return linesOnlyIn(recorded, now, "removed or changed: "), nil
}

func linesOnlyIn(text, other, label string) (only []string) {
	others := map[string]int{}
	for line := range strings.Lines(other) {
		others[line]++
	}
	for line := range strings.Lines(text) {
		if others[line]--; others[line] < 0 {
			only = append(only, label+strings.TrimSpace(line))
		}
	}
	return only
}

// sorted makes a record of lines.
func sorted(lines []string) string {
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n") + "\n"
}

// output runs a program, and returns what it printed.
func output(args ...string) (string, error) {
	var complaints bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", strings.Join(args, " "), err, out, &complaints)
	}
	return string(out), nil
}

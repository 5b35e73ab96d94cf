package manual

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// others are the programs that are not ours, of whose lines only the syntax is checked
// here. e2e/install runs those of docs/guide/install.md.
var others = []string{"aplay", "apt", "arecord", "cc", "cd", "cp", "dotnet", "git", "godot", "mkdir", "npm", "openssl", "sha256sum", "tar"}

// goFlags are the go command's own, as far as the manual uses them.
var goFlags = []string{
	"all", "bench", "benchtime", "buildmode", "count", "cpu", "fuzz", "ldflags", "modfile", "o", "race", "run", "short", "tags", "timeout", "v",
}

func (r *Repo) checkCommand(names *index, c Command) error {
	program := strings.TrimPrefix(c.Args[0], "$BATON/")
	if program == "bash" && len(c.Args) > 1 {
		program = c.Args[1]
	}
	switch {
	case program == "go" && len(c.Args) > 1:
		return r.checkGo(names, c.Args[1], c.Args[2:])
	case program == "baton", slices.Contains(others, program):
		return nil
	case !strings.Contains(program, "/"):
		return fmt.Errorf("%s is no program that the manual knows: if readers will have it, add it to others in %scommands.go", program, self)
	case !r.has(program):
		return fmt.Errorf("there is no script %s: give its path from the repository's root", program)
	}
	return nil
}

func (r *Repo) checkGo(names *index, verb string, args []string) error {
	if !slices.Contains([]string{"build", "doc", "generate", "install", "run", "test", "vet"}, verb) {
		return nil
	}
	var packages, patterns []string
	for i, arg := range args {
		flag, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch {
		case strings.HasPrefix(arg, "./"):
			folder := path.Clean(strings.TrimSuffix(arg, "..."))
			if !r.has(folder) {
				return fmt.Errorf("there is no package %s: give its path from the repository's root", arg)
			}
			packages = append(packages, folder)
		case !strings.HasPrefix(arg, "-"):
		case verb == "test" && slices.Contains([]string{"run", "bench", "fuzz"}, flag):
			patterns = append(patterns, value)
		case !slices.Contains(goFlags, flag) && !names.flags[flag]:
			return fmt.Errorf("no program of ours has the flag %s: if it is go's own, add it to goFlags in %scommands.go", arg, self)
		}
	}
	for _, pattern := range patterns {
		if err := names.checkTests(packages, pattern); err != nil {
			return err
		}
	}
	return nil
}

// checkTests catches a pattern that selects nothing, with which go test would pass.
func (x *index) checkTests(packages []string, pattern string) error {
	if pattern == "NONE" || pattern == "^$" {
		return nil
	}
	top, _, _ := strings.Cut(pattern, "/")
	selects, err := regexp.Compile(top)
	if err != nil {
		return err
	}
	for _, test := range x.tests {
		within := func(folder string) bool { return folder == "." || strings.HasPrefix(test, folder+"/") }
		if slices.ContainsFunc(packages, within) && selects.MatchString(path.Base(test)) {
			return nil
		}
	}
	return fmt.Errorf("%s selects no test in %s: use the test's present name", pattern, strings.Join(packages, " "))
}

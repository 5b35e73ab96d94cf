package manual

import (
	"fmt"
	"go/build"
	"io"
	"path"
	"slices"
	"strings"
)

// language says which files a block may quote.
type language struct {
	ext string
	// under has the folders in which CI compiles every such file, and sample is where
	// to put code that has no other home.
	under  []string
	sample string
}

var languages = map[string]language{
	"go":       {".go", []string{""}, "an Example in the package's example_test.go"},         // go vet, go test
	"js":       {".js", []string{""}, "bindings/js/test/manual.js"},                          // javascript.sh, embed.sh
	"c":        {".c", []string{"e2e/embed/c/"}, "e2e/embed/c/manual.c"},                     // native.sh
	"cpp":      {".cpp", []string{"examples/bullet/src/"}, "examples/bullet/src"},            // native.sh
	"gdscript": {".gd", []string{"examples/godot/", "e2e/godot/"}, "examples/godot/main.gd"}, // godot.sh
	"csharp":   {".cs", []string{"bindings/csharp/"}, "bindings/csharp/Tests/Manual.cs"},     // native.sh
}

// elisions are the lines that stand for any number of others.
var elisions = []string{"...", "// ...", "/* ... */"}

func (r *Repo) checkExcerpt(l language, text string) error {
	want := linesOf(text)
	if !slices.ContainsFunc(want, func(line string) bool { return !slices.Contains(elisions, line) }) {
		return fmt.Errorf("the block has no code: quote some from %s", l.sample)
	}
	best, nearest := 0, ""
	for _, name := range r.files(l.ext) {
		if !r.compiled(l, name) {
			continue
		}
		if n := quoted(want, r.lines(name)); n == len(want) {
			return nil
		} else if n > best {
			best, nearest = n, name
		}
	}
	if nearest == "" {
		return fmt.Errorf("no compiled file has the line %q: put the code in %s, and quote it", want[0], l.sample)
	}
	return fmt.Errorf("the block parts from %s at %q: copy it again, with a line of \"// ...\" wherever it skips", nearest, want[best])
}

func (r *Repo) compiled(l language, name string) bool {
	if strings.Contains(name, "testdata/") || !slices.ContainsFunc(l.under, func(folder string) bool { return strings.HasPrefix(name, folder) }) {
		return false
	}
	if l.ext != ".go" {
		return true
	}
	ci := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", BuildTags: []string{"e2e"}, ReleaseTags: build.Default.ReleaseTags}
	ci.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(r.text[name])), nil }
	ok, _ := ci.MatchFile(path.Split(name))
	return ok
}

func (r *Repo) lines(name string) []string {
	if r.split[name] == nil {
		r.split[name] = linesOf(r.text[name])
	}
	return r.split[name]
}

// linesOf leaves out blank lines, indentation and alignment.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

// quoted returns how many of a block's lines, from the first, follow a source.
func quoted(block, source []string) (n int) {
	for n < len(block) {
		if slices.Contains(elisions, block[n]) {
			n++
			continue
		}
		run := block[n:]
		if end := slices.IndexFunc(run, func(line string) bool { return slices.Contains(elisions, line) }); end >= 0 {
			run = run[:end]
		}
		at, length := longestStart(run, source)
		if n += length; length < len(run) {
			break
		}
		source = source[at+length:]
	}
	return n
}

// longestStart finds the first place where source has as much of run's start as it has anywhere.
func longestStart(run, source []string) (at, length int) {
	for i := range source {
		n := 0
		for n < len(run) && i+n < len(source) && run[n] == source[i+n] {
			n++
		}
		if n > length {
			at, length = i, n
		}
	}
	return at, length
}

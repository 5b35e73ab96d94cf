package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const npmPackage = "bindings/js"

var (
	declaration = regexp.MustCompile(`^export (?:declare )?(class|const|function|interface|type) (\w+)`)
	union       = regexp.MustCompile(`^"[^"]*"( \| "[^"]*")*$`)
)

// describeNpm lists the package's entry points, the names that it exports, and
// each member of their TypeScript declarations.
func describeNpm() (string, error) {
	var manifest struct {
		Name    string
		Exports map[string]any
	}
	data, err := os.ReadFile(npmPackage + "/package.json")
	if err != nil {
		return "", err
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		return "", err
	}
	var lines []string
	for path := range manifest.Exports {
		lines = append(lines, "import "+manifest.Name+strings.TrimPrefix(path, "."))
	}

	printed, err := output("node", "--input-type=module", "--eval",
		`for (const entry of ["index", "three", "voice"]) console.log(...Object.keys(await import("./`+npmPackage+`/src/" + entry + ".js")))`)
	if err != nil {
		return "", err
	}
	values := strings.Fields(printed)
	for _, name := range values {
		lines = append(lines, "export "+name)
	}

	folder := filepath.Join(scratch, "types")
	if _, err := output("node_modules/.bin/tsc", "-p", npmPackage, "--removeComments", "--outDir", folder); err != nil {
		return "", err
	}
	files, _ := filepath.Glob(folder + "/*.d.ts")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		// api.ts exports the first whole, and the second is an entry point.
		allPublic := slices.Contains([]string{"types.d.ts", "voice.d.ts"}, filepath.Base(file))
		lines = append(lines, members(string(source), func(name string) bool { return allPublic || slices.Contains(values, name) })...)
	}
	recorded, _ := os.ReadFile("api/npm.txt") // check reports one that cannot be read
	return sorted(asAdditions(string(recorded), lines)), nil
}

// members flattens a declaration file, so that each line names what it is within.
func members(source string, public func(name string) bool) (lines []string) {
	var within []string // by depth of indentation
	for line := range strings.Lines(source) {
		text := strings.TrimSpace(line)
		depth := (len(line) - len(strings.TrimLeft(line, " "))) / 4
		if depth == 0 && !strings.HasPrefix(text, "}") {
			within = nil
			if match := declaration.FindStringSubmatch(text); match != nil && public(match[2]) {
				within = []string{match[2]}
				lines = append(lines, alternatives(match[2]+": "+match[1]+strings.TrimPrefix(text, match[0]))...)
			}
			continue
		}
		if within == nil || strings.HasPrefix(text, "#") || strings.HasPrefix(text, "protected ") || strings.Trim(text, "};") == "" {
			continue
		}
		if strings.HasPrefix(text, "}") { // the rest of a line that an inline type broke
			lines = append(lines, strings.Join(within[:min(depth+1, len(within))], ".")+" {"+strings.TrimRight(text, " {;"))
			continue
		}
		within = within[:min(max(depth, 1), len(within))]
		lines = append(lines, strings.Join(within, ".")+"."+strings.TrimRight(text, " {;"))
		within = append(within, strings.TrimRight(text, ": {"))
	}
	return lines
}

// alternatives gives each string of a union a line, so that one more is an addition.
func alternatives(line string) (lines []string) {
	line = strings.TrimRight(line, " {;")
	name, value, _ := strings.Cut(line, " = ")
	if !union.MatchString(value) {
		return []string{line}
	}
	for alternative := range strings.SplitSeq(value, " | ") {
		lines = append(lines, name+" may be "+alternative)
	}
	return lines
}

// asAdditions rewrites each field whose union of strings has grown at its end: the recorded line
// stands, since the field may still be any of those, and each later string has a line of its own.
func asAdditions(recorded string, lines []string) (grown []string) {
	for _, line := range lines {
		for old := range strings.SplitSeq(recorded, "\n") {
			name, _, ofStrings := strings.Cut(old, `: "`)
			if more, ok := strings.CutPrefix(line, old+" | "); ok && ofStrings && union.MatchString(more) {
				grown, line = append(grown, alternatives(name+" = "+more)...), old
				break
			}
		}
		grown = append(grown, line)
	}
	return grown
}

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const addon = "bindings/godot"

var (
	className = regexp.MustCompile(`(?m)^class_name (\w+)\nextends (\w+)$`)
	// An annotation's arguments are hints to the editor, and promise nothing.
	gdMember = regexp.MustCompile(`^(?:(@export)\w*(?:\(.*?\))? )?((?:static )?(?:func|signal|var|const|enum)) (\w+)(.*?):?$`)
	// gdSilent begins the other lines that a script has at its left margin.
	gdSilent  = regexp.MustCompile(`^(\s|$|#|@tool$|@export_group\(|class_name |extends |[\])}])`)
	ownMethod = regexp.MustCompile(`add_method\(&class, "(\w+)"`)
)

// describeGodot lists the classes of the addon, and their members. It reads the scripts, and so needs
// no Godot. The class Baton has the functions and constants of baton.h too, which the record c holds.
func describeGodot() (string, error) {
	extension, err := os.ReadFile(addon + "/src/extension.c")
	if err != nil {
		return "", err
	}
	var lines []string
	for _, method := range ownMethod.FindAllStringSubmatch(string(extension), -1) {
		lines = append(lines, "Baton."+method[1]+": static func")
	}
	files, _ := filepath.Glob(addon + "/addons/baton/*.gd")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		members, err := scriptMembers(string(source))
		if err != nil {
			return "", fmt.Errorf("%s: %w", file, err)
		}
		lines = append(lines, members...)
	}
	return sorted(lines), nil
}

// scriptMembers lists a script's class, and each member whose name has no underscore before it.
// It refuses what it cannot read, so that nothing goes unrecorded.
func scriptMembers(source string) ([]string, error) {
	class := className.FindStringSubmatch(source)
	if class == nil {
		return nil, errors.New("it has no class_name, with extends below that")
	}
	lines := []string{class[1] + " extends " + class[2]}
	for line := range strings.SplitSeq(source, "\n") {
		if gdSilent.MatchString(line) {
			continue
		}
		m := gdMember.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("cannot read %q", line)
		}
		kind, name, rest := strings.TrimSpace(m[1]+" "+m[2]), class[1]+"."+m[3], m[4]
		switch {
		case m[3][0] == '_' || strings.HasPrefix(rest, ` := preload("internal/`):
		case strings.Count(rest, "(")+strings.Count(rest, "{") != strings.Count(rest, ")")+strings.Count(rest, "}"):
			return nil, fmt.Errorf("put all of %s on one line", name)
		case kind == "enum":
			values, err := enumValues(name, rest)
			if err != nil {
				return nil, err
			}
			lines = append(lines, values...)
		default:
			rest, _, _ = strings.Cut(rest, ": return ") // the body of a lambda
			lines = append(lines, name+": "+kind+rest)
		}
	}
	return lines, nil
}

// enumValues gives each value a line, with its number, which scenes store.
func enumValues(name, body string) (lines []string, err error) {
	next := 0
	for value := range strings.SplitSeq(strings.Trim(body, " {}"), ", ") {
		value, number, numbered := strings.Cut(value, " = ")
		if numbered {
			if next, err = strconv.Atoi(number); err != nil {
				return nil, fmt.Errorf("%s.%s: %w", name, value, err)
			}
		}
		lines = append(lines, fmt.Sprintf("%s.%s = %d", name, value, next))
		next++
	}
	return lines, nil
}

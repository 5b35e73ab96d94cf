package main

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const header = "cmd/libbaton/baton.h"

// describeC lists what the built library exports, and what the C compiler makes
// of the header.
func describeC() (string, error) {
	var lines []string
	for _, part := range []func() ([]string, error){symbols, macros, declarations} {
		more, err := part()
		if err != nil {
			return "", err
		}
		lines = append(lines, more...)
	}
	return sorted(lines), nil
}

// symbols leaves out those of Go's runtime, which vary with its version.
func symbols() (lines []string, err error) {
	if _, err := output("scripts/release", "library"); err != nil {
		return nil, err
	}
	library, err := elf.Open("dist/linux-" + runtime.GOARCH + "/libbaton.so")
	if err != nil {
		return nil, err
	}
	defer library.Close()
	all, err := library.DynamicSymbols()
	for _, symbol := range all {
		if symbol.Section != elf.SHN_UNDEF && strings.HasPrefix(symbol.Name, "baton") {
			lines = append(lines, "symbol "+symbol.Name)
		}
	}
	return lines, err
}

func macros() ([]string, error) {
	defined, err := output("gcc", "-dM", "-E", header)
	return regexp.MustCompile(`#define BATON_\w+.* \S+`).FindAllString(defined, -1), err
}

// declarations reads the prototypes and the debugging information of the compiled header.
func declarations() (lines []string, err error) {
	objectPath, prototypesPath := filepath.Join(scratch, "header.o"), filepath.Join(scratch, "prototypes")
	if _, err := output("gcc", "-std=c99", "-g", "-fno-eliminate-unused-debug-types", "-aux-info", prototypesPath,
		"-x", "c", "-c", header, "-o", objectPath); err != nil {
		return nil, err
	}
	prototypes, err := os.ReadFile(prototypesPath)
	if err != nil {
		return nil, err
	}
	for _, match := range regexp.MustCompile(`\*/ (?:extern )?([^;]*?)(baton_\w+) (\(.*?\));`).FindAllStringSubmatch(string(prototypes), -1) {
		lines = append(lines, fmt.Sprintf("function %s%s %s", match[2], match[3], strings.TrimSpace(match[1])))
	}

	object, err := elf.Open(objectPath)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	debugging, err := object.DWARF()
	if err != nil {
		return nil, err
	}
	for entries := debugging.Reader(); ; {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return lines, err
		}
		name, _ := entry.Val(dwarf.AttrName).(string)
		switch {
		case entry.Tag == dwarf.TagEnumerator && strings.HasPrefix(name, "BATON_"):
			lines = append(lines, fmt.Sprintf("const %s = %v", name, entry.Val(dwarf.AttrConstValue)))
		case entry.Tag == dwarf.TagTypedef && strings.HasPrefix(name, "Baton"):
			typedef, err := debugging.Type(entry.Offset)
			if err != nil {
				return nil, err
			}
			lines = append(lines, layout(name, typedef.(*dwarf.TypedefType).Type)...)
		}
	}
}

// layout leaves out reserved space, so that giving it a meaning is an addition.
func layout(name string, t dwarf.Type) []string {
	lines := []string{fmt.Sprintf("type %s is %s, of %d bytes", name, t, t.Size())}
	if s, ok := t.(*dwarf.StructType); ok {
		for _, f := range s.Field {
			if !strings.HasPrefix(f.Name, "reserved") {
				lines = append(lines, fmt.Sprintf("type %s, at %3d: %s %s", name, f.ByteOffset, f.Name, f.Type))
			}
		}
	}
	return lines
}

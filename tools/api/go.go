package main

import (
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

// describeGo returns the public packages as Go source with no bodies. Unlike
// apidiff's own export data, that can be reviewed, and any later Go can read it.
func describeGo() (string, error) {
	listed, err := output("go", "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return "", err
	}
	public := slices.DeleteFunc(strings.Fields(listed), func(path string) bool {
		return strings.Contains(path+"/", "/internal/") || strings.HasPrefix(path, module+"/e2e/") || strings.Contains(path, "/node_modules/")
	})
	loaded, err := load(".", public...)
	if err != nil {
		return "", err
	}
	all := stubs{}
	for _, p := range loaded {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				all.declare(object)
			}
		}
	}
	archive, err := all.archive()
	if err != nil {
		return "", err
	}
	return string(txtar.Format(archive)), nil
}

// incompatible makes a module of the record, and has apidiff compare the checkout with it.
func incompatible(recorded, _ string) (broken []string, err error) {
	folder := filepath.Join(scratch, "recorded")
	archive := txtar.Parse([]byte(recorded))
	for _, file := range archive.Files {
		// The compiler lets a function have no body if its package has assembly.
		archive.Files = append(archive.Files, txtar.File{Name: strings.TrimSuffix(file.Name, ".go") + ".s"})
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
	}
	files, err := txtar.FS(archive)
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(folder, files); err != nil {
		return nil, err
	}
	before, err := load(folder, "./...")
	if err != nil {
		return nil, fmt.Errorf("reading the record: %w", err)
	}
	// The record has an internal package only if a public declaration leads to it.
	var paths []string
	for _, p := range before {
		if sources, _ := filepath.Glob(strings.TrimPrefix(p.Path(), module+"/") + "/*.go"); len(sources) > 0 {
			paths = append(paths, p.Path())
		}
	}
	now, err := load(".", paths...)
	if err != nil {
		return nil, err
	}
	report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: before}, &apidiff.Module{Path: module, Packages: now})
	for _, change := range report.Changes {
		if !change.Compatible {
			broken = append(broken, change.Message)
		}
	}
	slices.Sort(broken)
	return broken, nil
}

func load(folder string, patterns ...string) (all []*types.Package, err error) {
	loaded, err := packages.Load(&packages.Config{Dir: folder, Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
		return nil, errors.New("the packages do not compile")
	}
	for _, p := range loaded {
		all = append(all, p.Types)
	}
	return all, nil
}

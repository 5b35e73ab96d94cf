package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, public...)
	if err != nil {
		return "", err
	}
	if packages.PrintErrors(loaded) > 0 {
		return "", errors.New("the packages do not compile")
	}
	all := stubs{}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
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

// apidiff makes a module of the record, and has apidiff compare the checkout with it.
func apidiff(recorded, _ string) (broken []string, err error) {
	folder, exports := filepath.Join(scratch, "recorded"), filepath.Join(scratch, "exports")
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
	tool, err := output("go", "tool", "-modfile=tools/go.mod", "-n", "apidiff")
	if err != nil {
		return nil, err
	}
	tool = strings.TrimSpace(tool)
	if _, err := output("env", "-C", folder, tool, "-m", "-w", exports, module); err != nil {
		return nil, fmt.Errorf("reading the record: %w", err)
	}
	// The record has an internal type only if a public declaration leads to it.
	report, err := output(tool, "-m", "-allow-internal", "-incompatible", exports, module)
	return linesOnlyIn(report, "", ""), err
}

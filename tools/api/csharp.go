package main

import (
	"path/filepath"
	"strings"
)

// describeCSharp lists the binding's public types and members, by reflection.
func describeCSharp() (string, error) {
	built := filepath.Join(scratch, "csharp")
	if _, err := output("dotnet", "build", "--disable-build-servers", "--artifacts-path", built, "tools/api/csharp"); err != nil {
		return "", err
	}
	listed, err := output("dotnet", filepath.Join(built, "bin/Surface/debug/Surface.dll"))
	return sorted(strings.Split(strings.TrimSpace(listed), "\n")), err
}

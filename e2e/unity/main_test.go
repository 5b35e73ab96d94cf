//go:build e2e && linux

package unity

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

var (
	root, _      = filepath.Abs("../..")
	buildLibrary = sync.OnceValues(exec.Command(root+"/scripts/release", "library").CombinedOutput)
)

// library returns the folder of libbaton.so and baton.h.
func library(t *testing.T) string {
	output, err := buildLibrary()
	require.NoError(t, err, "%s", output)
	return root + "/dist/linux-" + runtime.GOARCH
}

// try runs a program. One that a collector has deadlocked is killed.
func try(t *testing.T, args ...string) (string, error) {
	t.Helper()
	process.Need(t, args[0])
	ctx, cancel := context.WithTimeout(t.Context(), 3*process.Patience)
	defer cancel()
	output, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput()
	return string(output), err
}

func run(t *testing.T, args ...string) string {
	t.Helper()
	output, err := try(t, args...)
	require.NoError(t, err, "%v:\n%s", args, output)
	return output
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, files, pattern)
	return files
}

//go:build e2e && linux

package embed

import (
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// native holds the library, and the programs that the tests build against it.
var native = checkout.Path("dist/linux-" + runtime.GOARCH)

var buildLibrary = sync.OnceValues(exec.Command(checkout.Path("scripts/release"), "library").CombinedOutput)

func mustRun(t *testing.T, args ...string) {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput()
	require.NoError(t, err, "%v, for which .ci/steps/native.sh installs the tools:\n%s", args, output)
}

func needLibrary(t *testing.T) {
	output, err := buildLibrary()
	require.NoError(t, err, "%s", output)
}

// compileC builds a test of the library, under the sanitizers.
func compileC(t *testing.T, name string) string {
	needLibrary(t)
	program := filepath.Join(t.TempDir(), name)
	mustRun(t, "gcc", "-std=c99", "-Wall", "-Wpedantic", "-Werror", "-Wno-missing-braces", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover",
		"-o", program, checkout.Path("e2e/embed/c/"+name+".c"), "-I", native, "-L", native, "-Wl,-rpath,"+native, "-lbaton", "-lm", "-pthread")
	return program
}

func TestNativeCMistakesAreErrors(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	mustRun(t, compileC(t, "misuse"), roomAt(serve(t), "c"), roomAt("http://"+silent.Addr().String(), "c"))
}

func TestNativeCSharesEverything(t *testing.T) {
	mustRun(t, compileC(t, "sharing"), filepath.Join(t.TempDir(), "room.save"))
}

func TestNativeCActsTogether(t *testing.T) { mustRun(t, compileC(t, "together")) }

func TestNativeCSpeaksAndWaves(t *testing.T) { mustRun(t, compileC(t, "voice")) }

func TestNativeCUsesTheEngine(t *testing.T) { mustRun(t, compileC(t, "engine")) }

func TestNativeCClientOfTheManual(t *testing.T) {
	mustRun(t, "timeout", "60", compileC(t, "manual"), roomAt(serve(t), "manual"))
}

package main

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTwoPlayersTakeTurnsWithTheCube(t *testing.T) {
	if testing.Short() {
		t.Skip("runs two processes")
	}
	binary := filepath.Join(t.TempDir(), "throw.exe")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)
	// start returns a function that gives the rest of the next line with some text.
	start := func(args ...string) func(string) string {
		cmd := exec.CommandContext(t.Context(), binary, args...)
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		limit := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
		t.Cleanup(func() { limit.Stop(); _ = cmd.Wait() })
		lines := bufio.NewScanner(stdout)
		return func(text string) string {
			for lines.Scan() {
				if _, rest, found := strings.Cut(lines.Text(), text); found {
					return rest
				}
			}
			require.FailNow(t, "no line has "+text)
			return ""
		}
	}
	first := start()
	url := first("./examples/throw ")
	first("thrown: true")
	second := start(url)
	second("thrown: true")
	first("ours: false")
}

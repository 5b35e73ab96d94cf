//go:build e2e && linux

package godot

import (
	"flag"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
)

var fuzzSeconds = flag.String("fuzz-seconds", "0", "how long TestSpoiltValues goes on")

// Godot logs each bad string and each cut-off value of its own, so only the script's faults are kept.
func TestSpoiltValues(t *testing.T) {
	process.Need(t, "godot")
	path, err := project()
	require.NoError(t, err)
	out, err := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c",
		`godot --path "$1" --headless --script cbor.gd -- "$2" 2>&1 | grep -a -m 20 -E 'SCRIPT ERROR|FAILED|DONE'`, "-", path, *fuzzSeconds).Output()
	assert.Regexp(t, `^DONE with \d+ values.\nDONE\n$`, string(out))
	assert.NoError(t, err)
	t.Log(string(out))
}

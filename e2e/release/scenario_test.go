//go:build e2e && linux

package release

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The release's fuzzer uses more of the words, in more ways, than its stories do.
func TestScenariosThatTheReleasePrintsPass(t *testing.T) {
	for seed := 1; seed <= 10; seed++ {
		story, err := exec.Command(released.program("baton"), "fuzz", "--print", "--seeds", "1", "--start", fmt.Sprint(seed)).Output()
		require.NoError(t, err)
		path := filepath.Join(t.TempDir(), fmt.Sprint(seed, ".scenario"))
		require.NoError(t, os.WriteFile(path, story, 0o666))
		assert.NoError(t, run(".", current.program("baton"), "sim", path))
	}
}

//go:build e2e && linux

package godot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var scratch string

func TestMain(m *testing.M) {
	site.Enter()
	var err error
	if scratch, err = os.MkdirTemp("", "baton-godot"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	// Godot keeps its editor's settings and its logs there.
	for _, folder := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"} {
		os.Setenv(folder, scratch)
	}
	os.Setenv("GODOT_SILENCE_ROOT_WARNING", "1")
	m.Run()
}

// project is the sample, with the addon that was last built and the tests' own programs and settings,
// as the editor has imported it.
var project = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "project")
	// Godot 4.6 crashes as it quits if it has only just found an extension, so that is listed beforehand.
	out, err := exec.Command("sh", "-ec", `mkdir -p "$2/.godot"
		cp -R "$1"/examples/godot/* "$2"
		cp -R "$1"/e2e/godot/project/* "$1/bindings/godot/addons" "$2"
		echo res://addons/baton/baton.gdextension >"$2/.godot/extension_list.cfg"
		godot --headless --path "$2" --import`, "-", site.Checkout.Path("."), path).CombinedOutput()
	if err != nil || strings.Contains(string(out), "ERROR") {
		return "", fmt.Errorf("importing the project failed:\n%s", out)
	}
	return path, nil
})

// start runs Godot in the project. The test fails if it logs an error, or a script says FAILED.
func start(t *testing.T, args ...string) *process.Process {
	process.Need(t, "godot")
	path, err := project()
	require.NoError(t, err)
	godot := process.Start(t, append([]string{"godot", "--path", path, "--audio-driver", "Dummy"}, args...)...)
	t.Cleanup(func() {
		for line := range strings.Lines(godot.Output()) {
			assert.NotRegexp(t, `ERROR|FAILED`, line)
		}
	})
	return godot
}

// script runs one of the tests' programs, at so many frames a second of virtual time or with "" in real time.
func script(t *testing.T, name, frames string, args ...string) *process.Process {
	flags := []string{"--headless", "--script", name + ".gd"}
	if frames != "" {
		flags = append(flags, "--fixed-fps", frames)
	}
	return start(t, append(append(flags, "--"), args...)...)
}

// goPeer plays while the test waits on it.
type goPeer struct {
	*peer.World
	t *testing.T
}

func join(t *testing.T, room string) goPeer {
	session, err := peer.Join(t.Context(), room, peer.Config{Network: peer.Network{Name: "go"}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	w, err := peer.NewWorld(session, physics.Config{})
	require.NoError(t, err)
	_, err = w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(200, 1, 200)), Pose: geom.At(0, -0.5, 0)})
	require.NoError(t, err)
	return goPeer{w, t}
}

func (g goPeer) until(what string, done func() bool) {
	g.t.Helper()
	process.Until(g.t, what, func() bool {
		g.Update(time.Now())
		return g.Ready() && done()
	})
}

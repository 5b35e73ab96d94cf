//go:build e2e && linux

package godot

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// The sample plays in Monado's simulated headset, whose head wanders while its controllers hold still.
func TestASimulatedHeadsetMovesTheSamplesAvatar(t *testing.T) {
	root := os.Getenv("BATON_XR_ROOT")
	require.NotEmpty(t, root, ".ci/steps/godot.sh unpacks Monado and Mesa, and sets this")
	t.Setenv("DISPLAY", ":"+process.Start(t, "Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24").Await(`(?m)^(\d+)\n`))
	t.Setenv("VK_DRIVER_FILES", filepath.Join(root, "usr/share/vulkan/icd.d/lvp_icd.json"))
	t.Setenv("XR_RUNTIME_JSON", filepath.Join(root, "usr/share/openxr/1/openxr_monado.json"))
	process.Start(t, "env", "SIMULATED_ENABLE=1", "SIMULATED_LEFT=simple", "SIMULATED_RIGHT=simple", "XRT_COMPOSITOR_NULL=1", "XRT_NO_STDIN=1", "monado-service")
	process.Until(t, "Monado to listen", func() bool {
		_, err := os.Stat(filepath.Join(scratch, "monado_comp_ipc"))
		return err == nil
	})

	room := site.RoomAt(site.Serve(t), "headset")
	start(t, "--xr-mode", "on", "--resolution", "160x120", "--script", "headset.gd", "--", room)
	g := join(t, room)
	var first, last peer.Avatar
	g.until("the hands to be tracked, and the head to move", func() bool {
		for _, last = range g.Avatars(time.Now(), nil) {
			if first.Peer == 0 && min(last.Head.Position.Y, last.Left.Position.Y, last.Right.Position.Y) > 1 {
				first = last
			}
		}
		return first.Peer != 0 && first.Head.Position.Distance(last.Head.Position) > 0.1
	})
	// The sample stands its player 3 m from the middle, at any bearing. Monado has the controllers at (±0.2, 1.3, -0.5).
	across := last.Right.Position.Sub(last.Left.Position)
	origin := last.Left.Position.Add(across.Scale(0.5)).Add(across.Unit().Cross(geom.V(0, 0.5, 0)))
	assert.InDelta(t, 0.4, across.Len(), 0.005)
	assert.InDelta(t, 1.3, origin.Y, 0.005)
	assert.InDelta(t, 3, geom.V(origin.X, 0, origin.Z).Len(), 0.01)
	assert.Len(t, g.Draw(time.Now(), nil), 10, "the sample's bodies and its hinge")
}

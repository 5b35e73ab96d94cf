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
)

// The sample plays in Monado's simulated headset, whose head and controllers wander by themselves.
func TestASimulatedControllerMovesTheSamplesAvatar(t *testing.T) {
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
	start(t, "--xr-mode", "on", "--resolution", "160x120", "--", room)
	g := join(t, room)
	var trail []geom.Vec3 // of the right hand, from when it is tracked
	g.until("the controller to move by 5 cm", func() bool {
		for _, a := range g.Avatars(time.Now(), nil) {
			if a.Left.Position.Distance(a.Right.Position) > 0.1 && a.Head.Position.Y > 0.5 && a.Right.Position.Y > 0.5 {
				trail = append(trail, a.Right.Position)
			}
		}
		return len(trail) > 100 && trail[50].Distance(trail[len(trail)-1]) > 0.05
	})
	assert.Len(t, g.Draw(time.Now(), nil), 10, "the sample's bodies and its hinge")
}

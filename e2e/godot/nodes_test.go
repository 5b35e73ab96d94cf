//go:build e2e && linux

package godot

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/e2e/internal/site"
)

func TestTheNodes(t *testing.T) {
	script(t, "nodes", "90").Await("DONE")
}

func TestTheLobby(t *testing.T) {
	script(t, "lobby", "", site.RoomAt(site.Serve(t), "lobby")).Await("DONE")
}

// A headset's 90 frames a second meet Godot's 60 ticks.
func TestTwoGodotsPlayTogether(t *testing.T) {
	for _, scene := range []string{"plank", "truck,true", "truck,false", "tray_handed_over,1.5", "tray_put_down,1.5", "swords,0.5", "swords,3.5"} {
		t.Run(scene, func(t *testing.T) {
			first := script(t, "together", "90", scene)
			second := script(t, "together", "90", scene, first.Await(`port (\d+)\.`))
			first.Await("DONE")
			second.Await("DONE")
			assert.Contains(t, first.Output(), "ok: ")
			assert.Contains(t, second.Output(), "ok: ")
			t.Log(first.Output(), second.Output())
		})
	}
}

//go:build e2e && linux

package embed

import (
	"flag"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
)

var pictures = flag.String("pictures", "", "write pictures of the games into this folder")

func buildGame(t *testing.T, name string) string {
	program := filepath.Join(t.TempDir(), name)
	out, err := exec.Command("go", "build", "-o", program, checkout.Path("examples/"+name)).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return program
}

// startGame runs an example's command, and returns the URL of its page.
func startGame(t *testing.T, name string, flags ...string) string {
	args := append([]string{buildGame(t, name), "--listen", "127.0.0.1:0"}, flags...)
	return process.Start(t, args...).Await(`Open (\S+)\n`)
}

func TestAGameSaysWhatToInstall(t *testing.T) {
	cmd := exec.Command(buildGame(t, "football"), "--listen", "127.0.0.1:0")
	cmd.Env = []string{"PATH=" + t.TempDir()}
	out, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "needs Node.js 20 or later with npm")
}

// TestPictures takes the pictures of docs/images.
func TestPictures(t *testing.T) {
	if *pictures == "" {
		t.Skip("-pictures asks for it")
	}
	for name, moment := range map[string]string{
		"football": "match.standing.goals > 0 && !match.standing.dead && Math.abs(match.ball.position.x) > 5 && " +
			"match.players.every((p) => match.players.every((q) => p === q || Math.hypot(p.view.position.x - q.view.position.x, p.view.position.z - q.view.position.z) > 2.5))",
		"vr-room": "player.world.draw(performance.now()).some((v) => v.resting && v.position.y > 1.2 && v.position.y < 1.4) && " +
			"player.world.draw(performance.now()).some((v) => !v.held && v.position.y > 1.7 && v.position.y < 1.95)",
	} {
		t.Run(name, func(t *testing.T) {
			// Painting in software is too slow to play by, so the page paints only when told.
			bots := map[string]string{"football": "5", "vr-room": "3"}[name]
			page := browser.Start(t).Open(startGame(t, name, "--bots", bots) + "?name=You&fps=0&room=" + name)
			page.Resize(1280, 720)
			page.Await("(globalThis.player ?? globalThis.match)?.world?.ready")
			// The figures there would be those of a page that painting has just frozen.
			page.Eval(nil, `document.getElementById("status").hidden = true; paint()`)
			time.Sleep(3 * time.Second)
			page.Await(moment + " && (paint(), true)")
			page.Screenshot(filepath.Join(*pictures, name+".jpg"))
		})
	}
}

//go:build e2e && linux

package three

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/lan"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/signaling"
)

// project is set in the copy of this program that has a network for Chromium.
const project = "BATON_E2E_PROJECT"

func TestAFreshViteProject(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	manual, err := os.ReadFile(filepath.Join(root, "docs/reference/three.md"))
	require.NoError(t, err)
	// npm keeps to the versions that a folder already names, so the manual's commands run as they are.
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/pins")))
	pinned := installed(t, folder)
	commands := regexp.MustCompile("(?s)```sh\n(.*?)```").FindSubmatch(manual)
	require.NotNil(t, commands)
	shell := exec.Command("sh", "-ec", string(commands[1])+"npx vite build")
	shell.Dir, shell.Env = folder, append(os.Environ(), "BATON="+root)
	out, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Subset(t, installed(t, folder), pinned)

	out, err = lan.Again(project+"="+folder, "-test.v", "-test.run", "^TestTwoWindows$").CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Contains(t, string(out), "--- PASS: TestTwoWindows")
}

// installed returns the version of each package in a folder's lock file.
func installed(t *testing.T, folder string) map[string]string {
	file, err := os.ReadFile(filepath.Join(folder, "package-lock.json"))
	require.NoError(t, err)
	var lock struct {
		Packages map[string]struct{ Version string }
	}
	require.NoError(t, json.Unmarshal(file, &lock))
	delete(lock.Packages, "") // the project itself
	versions := map[string]string{}
	for path, p := range lock.Packages {
		versions[path] = p.Version
	}
	return versions
}

// Drawing in software at full rate would starve the game.
const drawSeldom = `
	let drawn = 0;
	const seldom = setInterval(() => {
		if (!globalThis.renderer) return;
		const { render } = renderer;
		renderer.render = (...args) => drawn++ % 200 || render.apply(renderer, args);
		clearInterval(seldom);
	}, 10);`

func TestTwoWindows(t *testing.T) {
	folder := os.Getenv(project)
	if folder == "" {
		t.Skip("TestAFreshViteProject runs it")
	}
	iwer, err := os.ReadFile("../../node_modules/iwer/build/iwer.min.js")
	require.NoError(t, err, "npm ci installs it")
	vite := func(command string) string {
		server := process.Start(t, "env", "-C", folder, "NO_COLOR=1", "node_modules/.bin/vite", command, "--host", "127.0.0.1")
		return server.Await(`(http://127\.0\.0\.1:\d+)/`)
	}
	dev, built := vite("dev"), vite("preview")
	rooms, err := signaling.New(signaling.Config{Origins: []string{dev, built}})
	require.NoError(t, err)
	server := httptest.NewServer(rooms)
	t.Cleanup(func() {
		_ = rooms.Close()
		server.Close()
	})
	room := "/#ws" + strings.TrimPrefix(server.URL, "http") + "/rooms/lobby"

	// A browser each, so that neither page is hidden.
	mouse := browser.Start(t).Open(dev+room, drawSeldom)
	headset := browser.Start(t).Open(built+room, drawSeldom, string(iwer),
		`globalThis.device = new IWER.XRDevice(IWER.metaQuest3); device.installRuntime({ forceInstall: true });`)
	for _, page := range []*browser.Page{mouse, headset} {
		page.Await(`globalThis.player?.world.avatars(performance.now()).length === 1`)
	}

	var at struct{ X, Y float64 }
	mouse.Eval(&at, `(({ x, y }) => ({ x: (x + 1) / 2 * innerWidth, y: (1 - y) / 2 * innerHeight }))(cube.position.clone().project(camera))`)
	mouse.Mouse("mousePressed", at.X, at.Y)
	mouse.Mouse("mouseMoved", at.X, at.Y-80)
	headset.Await(`cube.position.y > 1.15`)
	mouse.Mouse("mouseReleased", at.X, at.Y-80)
	const resting = `player.world.draw(performance.now()).some((view) => view.resting && view.position.y < 0.91 && cube.position.distanceTo(view.position) < 1e-6)`
	headset.Await(resting)

	headset.Eval(nil, `document.getElementById("VRButton").click()`)
	headset.Await(`renderer.xr.isPresenting && player.avatar.right.position.y > 1.45`)
	headset.Eval(nil, `
		const { right } = device.controllers;
		right.position.copy(camera.parent.worldToLocal(cube.position.clone()));`)
	headset.Await(`player.pointedAt.size === 1`)
	headset.Eval(nil, `right.updateButtonValue("trigger", 1)`)
	headset.Await(`player.world.hands.right.holding`)
	headset.Eval(nil, `right.position.y += 0.6`)
	mouse.Await(`cube.position.y > 1.45 && cube.position.distanceTo(player.world.avatars(performance.now())[0].right.position) < 0.15`)
}

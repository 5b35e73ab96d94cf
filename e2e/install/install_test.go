//go:build e2e && linux

package install

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/lan"
	"github.com/batonphys/baton/e2e/internal/process"
)

// Every game prints as examples/throw does. The second of these is a cube that
// another player has thrown over a metre high.
const (
	thrown = `thrown: true`
	seen   = `cube at \W* *[-\d.]+,? +[1-9]\.\d+.*ours: false`
)

// pageFolder is set in the copy of this program that has a network for Chromium.
const pageFolder = "BATON_E2E_PAGE"

func TestInstalls(t *testing.T) {
	u := newUser(t)
	baton := filepath.Join(u.gopath, "bin", "baton")
	require.True(t, t.Run("command", func(t *testing.T) {
		u.shell(t, t.TempDir(), commands(t, "docs/guide/install.md", "Go")[0]+manual(t, "The command"))
		assert.Contains(t, u.shell(t, u.clone, baton+" version"), strings.TrimSpace(u.shell(t, u.clone, "git rev-parse --short=12 HEAD")))
		demoWorks(t, baton)
	}))

	t.Run("Go", func(t *testing.T) {
		folder := project(t, root+"/examples/throw")
		u.shell(t, folder, "rm *_test.go; go mod init example.org/game\n"+manual(t, "Go"))
		assert.NotContains(t, u.shell(t, folder, "cat go.mod"), "replace")
		assert.NotRegexp(t, "nats-io|prometheus|spf13|testify", u.shell(t, folder, "go version -m game"))
		takeTurns(t, baton, filepath.Join(folder, "game"))
	})

	t.Run("tutorial", func(t *testing.T) { followTutorial(t, u, baton) })

	t.Run("README", func(t *testing.T) {
		assert.Contains(t, manual(t, "Go"), strings.Join(commands(t, "README.md", "A client"), ""))
	})

	t.Run("archive", func(t *testing.T) {
		folder := project(t, "testdata/native")
		assert.Contains(t, u.shell(t, folder, "export VERSION=v7.8.9\n"+manual(t, "The archives")), "baton v7.8.9 (go")
		assert.Contains(t, u.shell(t, folder, "cat baton/LICENSE"), "MIT")
		assert.Regexp(t, `==== github.com/pion/webrtc/v\d+\s+MIT License`, u.shell(t, folder, "cat baton/NOTICES"))
		// Nothing may lean on the place where it was built.
		require.NoError(t, os.RemoveAll(filepath.Join(u.clone, "dist")))
		server := filepath.Join(folder, "baton", "baton")
		t.Run("C", func(t *testing.T) {
			u.shell(t, folder, manual(t, "C and C++"))
			takeTurns(t, server, filepath.Join(folder, "game"))
		})
		t.Run("C#", func(t *testing.T) {
			u.shell(t, folder, manual(t, "C#"))
			takeTurns(t, server, "dotnet", filepath.Join(folder, "out", "Game.dll"))
		})
	})

	t.Run("JavaScript", func(t *testing.T) {
		folder := project(t, "testdata/page")
		u.shell(t, folder, "npm init -y\n"+manual(t, "JavaScript"))
		require.NoError(t, os.Symlink(baton, filepath.Join(folder, "baton")))
		out, err := lan.Again(pageFolder+"="+folder, "-test.v", "-test.run", "^TestTwoPages$").CombinedOutput()
		require.NoError(t, err, "%s", out)
		require.Contains(t, string(out), "--- PASS: TestTwoPages")
	})
}

// demoWorks checks the command with no checkout at hand: the viewer's page is inside it.
func demoWorks(t *testing.T, baton string) {
	demo := process.Start(t, "env", "-C", t.TempDir(), baton, "demo", "--peers", "2", "--duration", "5s", "--json")
	address := demo.Await(`(http://127\.0\.0\.1:\d+)\D`)
	const page = root + "/internal/app/viewer/page"
	files, err := os.ReadDir(page)
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		want, err := os.ReadFile(filepath.Join(page, file.Name()))
		require.NoError(t, err)
		response, err := http.Get(address + "/" + file.Name())
		require.NoError(t, err)
		got, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		response.Body.Close()
		assert.Equal(t, string(want), string(got), file.Name())
	}
	assert.Equal(t, "true", demo.Await(`"agreed":(true|false)`))
}

func serve(t *testing.T, baton string, flags ...string) (room string) {
	server := process.Start(t, append([]string{baton, "signal", "--listen", "127.0.0.1:0"}, flags...)...)
	return server.Await(`Listening on (\S+/rooms/)NAME`) + "lobby"
}

// takeTurns runs two copies of a game. Each must throw the cube, and see the other's throw.
func takeTurns(t *testing.T, baton string, game ...string) {
	game = append(game, serve(t, baton))
	first := process.Start(t, game...)
	first.Await(thrown)
	second := process.Start(t, game...)
	second.Await(thrown)
	first.Await(seen)
	second.Await(seen)
}

func TestTwoPages(t *testing.T) {
	folder := os.Getenv(pageFolder)
	if folder == "" {
		t.Skip("TestInstalls runs it")
	}
	site := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer site.Close()
	address := site.URL + "/#" + serve(t, filepath.Join(folder, "baton"), "--origin", site.URL)
	await := func(page *browser.Page, pattern string) {
		page.Await("new RegExp(%s).test(document.body.innerText)", pattern)
	}
	// A browser each, so that neither page is hidden.
	first := browser.Start(t).Open(address)
	await(first, thrown)
	second := browser.Start(t).Open(address)
	await(second, thrown)
	await(first, seen)
	await(second, seen)
}

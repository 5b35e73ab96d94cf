//go:build e2e && linux

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const root = "../.."

// user has a clone of Baton, and follows the manual.
type user struct {
	clone, gopath string
	env           []string
}

// newUser commits the checkout's files, as they now are, to a repository of their own.
func newUser(t *testing.T) *user {
	u := &user{clone: filepath.Join(t.TempDir(), "baton"), gopath: t.TempDir()}
	u.env = append(os.Environ(), "BATON="+u.clone, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1")
	u.shell(t, root, `
		go mod tidy -diff # which also downloads all that a game needs
		git -c core.quotePath=false ls-files --cached --others --exclude-standard | tar -c --ignore-failed-read -T - | tar -x --one-top-level="$BATON"
		cd "$BATON"
		git init -q && git add -A && git -c user.name=test -c user.email=test@example.org commit -qm test`)
	// Go gets an empty module cache, which the real one serves as its only proxy.
	// So nothing is left in that, and nothing is asked of any host.
	modules := strings.TrimSpace(u.shell(t, root, "go env GOMODCACHE"))
	u.env = append(u.env, "GOPATH="+u.gopath, "GOMODCACHE="+filepath.Join(u.gopath, "modules"), "GOBIN="+filepath.Join(u.gopath, "bin"),
		"GOPROXY=file://"+modules+"/cache/download", "GOSUMDB=off", "GOWORK=off", "GIT_ALLOW_PROTOCOL=file", "CGO_ENABLED=0",
		// Without -trimpath, every module would be compiled again in its new place.
		"GOFLAGS=-trimpath -modcacherw -buildvcs=false",
		"MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false", "npm_config_audit=false", "npm_config_fund=false")
	return u
}

func (u *user) shell(t *testing.T, folder, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = folder, u.env
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", script, out)
	return string(out)
}

// commands returns the shell blocks under a heading of a page.
func commands(t *testing.T, page, heading string) (blocks []string) {
	text, err := os.ReadFile(filepath.Join(root, page))
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	require.NotEmpty(t, blocks, "%s has no commands under %q", page, heading)
	return blocks
}

// manual returns the commands under a heading of docs/guide/install.md.
func manual(t *testing.T, heading string) string {
	return strings.Join(commands(t, "docs/guide/install.md", heading), "")
}

// project returns a new folder with a copy of a game's sources.
func project(t *testing.T, sources string) string {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(sources)))
	return folder
}

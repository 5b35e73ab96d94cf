package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkout is a copy of the bindings, as a module beside the repository's.
type checkout struct {
	*testing.T
	root string
}

func newCheckout(t *testing.T) checkout {
	c, repository := checkout{t, t.TempDir()}, must(filepath.Abs("../.."))
	for _, folder := range []string{"cmd/libbaton", "cmd/baton-wasm", "bindings/js/src"} {
		require.NoError(t, os.CopyFS(filepath.Join(c.root, folder), os.DirFS(filepath.Join(repository, folder))))
	}
	require.NoError(t, os.MkdirAll(filepath.Join(c.root, "bindings/csharp/Baton"), 0o755))
	c.write(manifestPath, read(filepath.Join(repository, manifestPath)))
	c.write("go.mod", "module copy\n\ngo 1.26.0\n")
	c.write("go.work", fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", repository))
	return c
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func (c checkout) read(path string) string { return read(filepath.Join(c.root, path)) }

func (c checkout) write(path, text string) {
	require.NoError(c, os.WriteFile(filepath.Join(c.root, path), []byte(text), 0o644))
}

// edit changes the manifest.
func (c checkout) edit(from, to string) {
	require.Contains(c, c.read(manifestPath), from)
	c.write(manifestPath, strings.Replace(c.read(manifestPath), from, to, 1))
}

func (c checkout) run(args ...string) string {
	cmd := exec.CommandContext(c.Context(), args[0], args[1:]...)
	cmd.Dir = c.root
	output, err := cmd.CombinedOutput()
	require.NoError(c, err, "%s", output)
	return string(output)
}

const (
	memberEnd = "does not let it kick. */\n"
	lastCall  = "call world contact_events() out[]\n"
)

func TestNewCallsAndFieldsNeedOnlyTheManifest(t *testing.T) {
	c := newCheckout(t)
	c.edit(lastCall, lastCall+read("testdata/calls.txt"))
	c.edit(memberEnd, memberEnd+"  backlogged\n  wire_bytes\n")
	c.write("cmd/libbaton/calls.go", read("testdata/calls.go"))
	c.write("cmd/baton-wasm/calls.go", read("testdata/calls.go"))
	require.ErrorContains(t, run(c.root, true), "cmd/libbaton/baton.h is out of date")
	require.NoError(t, run(c.root, false))
	require.NoError(t, run(c.root, true))

	assert.Contains(t, c.read("cmd/libbaton/baton.h"), `
  bool no_kick; /* Its token does not let it kick. */
  bool backlogged;
  uint8_t reserved_36[4];
  uint64_t wire_bytes;
} BatonMember;`)
	assert.Contains(t, c.read("bindings/csharp/Baton/Structs.cs"), "Load Flip(this Axes a, Load v) { v.At = a.Flip(v.At); return v; }")
	assert.Contains(t, c.read("bindings/js/src/flat.js"), "item.weight = rows.floats[(at + 44) >> 2];")
	c.run("env", "GOOS=js", "GOARCH=wasm", "go", "vet", "./cmd/baton-wasm")

	c.write("cmd/libbaton/check.go", read("testdata/check.go"))
	assert.Equal(t, []string{
		"0 2",   // an id for each definition
		"4 2",   // a short buffer
		"0 4",   // which did not make them again
		"0 6 2", // structs in and out
		"0 7",   // a new field
		"1",     // what is still reserved is refused
	}, strings.Split(strings.TrimSpace(c.run("go", "run", "./cmd/libbaton")), "\n"))
}

func TestMistakesNameTheirCause(t *testing.T) {
	for _, mistake := range []struct{ from, to, cause string }{
		{"push(object, velocity, spin)", "push(object, velocity)", "Go has func"},
		{"room push(", "room shove(", "a room has no method Shove"},
		{"events() out[] +takes", "events() out[] +take", "there is no option +take"},
		{"commit(awake[count])", "commit(awake)", "a list is written awake[count]"},
		{"events() out[] +takes", "events() out[] +rows", "key cannot cross in rows"},
		{"unlinked, direct,", "unlinked,", "there is no line for peer.Direct"},
		{"  room_full = 50\n", "", "there is no line for peer.ErrRoomFull"},
		{memberEnd, memberEnd + "  more\n", "there is no type BatonMemberMore"},
		{memberEnd, memberEnd + "  age\n", "peer.Member has no field age"},
		{memberEnd, memberEnd + "  backlogged, name\n", "name needs 16 bytes, and Member has 12 left"},
	} {
		t.Run(mistake.cause, func(t *testing.T) {
			c := newCheckout(t)
			c.edit(mistake.from, mistake.to)
			err := run(c.root, true)
			require.ErrorContains(t, err, manifestPath+":")
			require.ErrorContains(t, err, mistake.cause)
		})
	}
}

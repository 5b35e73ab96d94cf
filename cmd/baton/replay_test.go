package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/proto/tape"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/replay"
)

// recordScene plays three seconds on the virtual network.
func recordScene(t *testing.T, scene, modeName string) []byte {
	_, mode, err := demo.Find(scene, modeName)
	require.NoError(t, err)
	network, file := netsim.New(1), &bytes.Buffer{}
	var games []game.Game
	for name, record := range []io.Writer{file, nil} {
		s, err := peer.New(network.Join(string(rune('a'+name))), peer.Config{})
		require.NoError(t, err)
		g, err := mode.New(game.Setup{Session: s, Record: record, Did: func(string, string) {}})
		require.NoError(t, err)
		g.Start(0)
		games = append(games, g)
	}
	network.Run(3*time.Second, func(now time.Time) {
		require.NoError(t, errors.Join(games[0].Update(now), games[1].Update(now)))
	})
	require.NoError(t, games[0].(io.Closer).Close())
	return file.Bytes()
}

// rewrite copies a recording under a name, and spoils the hash of one entry.
func rewrite(t *testing.T, file []byte, name string, spoil int) []byte {
	r, err := tape.NewReader(bytes.NewReader(file))
	require.NoError(t, err)
	var out bytes.Buffer
	r.Game = name
	w, err := tape.NewWriter(&out, r.Header)
	require.NoError(t, err)
	const hashKey = 5
	for entry := map[int]any{}; r.Next(&entry) == nil; clear(entry) { // of the main track
		if hash, ok := entry[hashKey].(uint64); ok {
			if spoil--; spoil == 0 {
				entry[hashKey] = hash ^ 1
			}
		}
		w.Put(entry)
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func verifyRecording(t *testing.T, file []byte) (status int, stdout, stderr string) {
	path := filepath.Join(t.TempDir(), "match.baton")
	require.NoError(t, os.WriteFile(path, file, 0o666))
	return run(t, "replay", "--verify", "--json", path)
}

func TestReplayVerifiesEitherKindOfRecording(t *testing.T) {
	for _, mode := range []string{"ownership", "lockstep"} {
		file := recordScene(t, "football", mode)
		status, stdout, stderr := verifyRecording(t, file)
		assert.Zero(t, status, stderr)
		assert.Regexp(t, `"kind":"`+mode+`".*"equal_hashes":2\d\d,"cut_short":false,"verified":true`, stdout)

		status, stdout, stderr = verifyRecording(t, file[:len(file)*3/4])
		assert.Zero(t, status)
		assert.Contains(t, stdout, `"cut_short":true,"verified":true`)
		assert.Contains(t, stderr, "cut short")

		status, stdout, stderr = verifyRecording(t, rewrite(t, file, "football/2", 100))
		assert.Equal(t, statusFailed, status)
		assert.Contains(t, stdout, `"equal_hashes":99,`)
		assert.Contains(t, stderr, "tick 100")

		status, _, stderr = verifyRecording(t, rewrite(t, file, "chess", -1))
		if mode == "lockstep" {
			assert.Equal(t, statusBadInput, status)
			assert.Contains(t, stderr, `"chess"`)
		} else {
			assert.Zero(t, status, "it needs none of the game's code")
		}

		file[len(file)/2] ^= 1
		status, _, stderr = verifyRecording(t, file)
		assert.Equal(t, statusBadInput, status)
		assert.Contains(t, stderr, "damaged near byte")
	}
}

func TestReplayVerifiesTheCubes(t *testing.T) {
	status, stdout, stderr := verifyRecording(t, recordScene(t, "cubes", "ownership"))
	assert.Zero(t, status, stderr)
	assert.Contains(t, stdout, `"equal_hashes":270,"cut_short":false,"verified":true`)
}

func TestReplayCannotVerifyAGamesOwnEngine(t *testing.T) {
	s, err := peer.New(netsim.New(1).Join("a"), peer.Config{})
	require.NoError(t, err)
	var file bytes.Buffer
	_, err = replay.RecordSession(&file, s, nil, replay.Config{})
	require.NoError(t, err)
	require.NoError(t, s.Close())
	status, _, stderr := verifyRecording(t, file.Bytes())
	assert.Equal(t, statusBadInput, status)
	assert.Contains(t, stderr, "its own engine")
}

func TestRecordingAndRefereeingRefuseBadInput(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	require.NoError(t, os.WriteFile("notes.txt", []byte("not a recording"), 0o666))
	for line, cause := range map[string]string{
		"replay missing.baton":    "missing.baton",
		"replay .":                "not a file",
		"replay notes.txt":        "not a usable recording",
		"replay --json notes.txt": "--verify",
		"demo --no-viewer --scene football --mode referee --record notes.txt": "ownership or lockstep",
		"demo --no-viewer --scene football --record no/such/dir":              "--record",
		"peer --url ws://127.0.0.1:1/rooms/a --referee --mode lockstep":       "--mode referee",
	} {
		status, _, stderr := run(t, strings.Fields(line)...)
		assert.Equal(t, statusBadInput, status, line)
		assert.Contains(t, stderr, cause)
	}
	notes, err := os.ReadFile("notes.txt")
	require.NoError(t, err)
	assert.Equal(t, "not a recording", string(notes))
}

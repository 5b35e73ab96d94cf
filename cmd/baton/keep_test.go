package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// visit joins a room, ticks until done says so, and leaves.
func visit(t *testing.T, url string, done func(s *peer.Session) bool) {
	t.Helper()
	s, err := peer.Join(t.Context(), url, peer.Config{PositionPrecision: 0.001, NoGravity: true, Network: peer.Network{Game: "statues/2"}})
	require.NoError(t, err)
	defer s.Close()
	for limit := time.Now().Add(2 * time.Minute); !s.Ready() || !done(s); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(limit), "the visit never ended")
		s.Tick(time.Now())
		require.NoError(t, s.Commit(nil))
	}
}

// savedScore returns the score in a save, which must be whole.
func savedScore(t *testing.T, path string) int {
	save, err := peer.ReadSaveFile(path)
	require.NoError(t, err)
	s, err := peer.New(netsim.New(1).Join("reader"), peer.Config{})
	require.NoError(t, err)
	require.NoError(t, s.Load(save))
	s.Tick(time.Now())
	score, _, err := peer.Get[int](s, peer.Scope{}, "score")
	require.NoError(t, err)
	return score * s.Stats().Objects
}

func TestAKilledKeeperComesBackWithTheRoom(t *testing.T) {
	if testing.Short() {
		t.Skip("runs three processes")
	}
	t.Parallel()
	binary, url := startServerProcess(t)
	path := filepath.Join(t.TempDir(), "lobby.baton")
	args := []string{"peer", "--url", url, "--keep", path, "--game", "statues/2", "--position-precision", "0.001", "--gravity", "0,0,0"}
	keeper := startChild(t, binary, append(args, "--keep-every", "1ms")...)
	keeper.await(t, "keeping 0 objects")

	var statue peer.ObjectID
	visit(t, url, func(s *peer.Session) bool {
		var err error
		if statue == (peer.ObjectID{}) {
			statue, err = s.Spawn(peer.Def{Prefab: "statue", Body: physics.BodyDef{Pose: geom.At(1, 2, 3)}})
			require.NoError(t, err)
			require.NoError(t, peer.Set(s, peer.Scope{}, "score", 7))
		}
		return savedScore(t, path) == 7
	})
	require.NoError(t, keeper.Process.Kill())

	startChild(t, binary, args...).await(t, "keeping 1 objects")
	visit(t, url, func(s *peer.Session) bool {
		v, _ := s.View(statue, time.Now())
		if v.Owner != s.Self() {
			return false
		}
		score, _, err := peer.Get[int](s, peer.Scope{}, "score")
		require.NoError(t, err)
		assert.Equal(t, 7, score)
		assert.Less(t, v.Position.Distance(geom.V(1, 2, 3)), float32(0.002))
		return true
	})
}

func TestAKeeperStartsItsRoomInTheVersionThatItIsGiven(t *testing.T) {
	if testing.Short() {
		t.Skip("runs three processes")
	}
	t.Parallel()
	binary, url := startServerProcess(t)
	keep := func(url string, flags ...string) error {
		args := []string{"peer", "--url", url, "--keep", filepath.Join(t.TempDir(), "lobby.baton")}
		startChild(t, binary, append(args, flags...)...).await(t, "keeping 0 objects")
		old, err := peer.Join(t.Context(), url, peer.Config{Protocol: 1})
		if err != nil {
			return err
		}
		return old.Close()
	}
	assert.NoError(t, keep(url, "--protocol", "1"))
	assert.ErrorIs(t, keep(url+"-newest"), peer.ErrVersion)

	status, _, stderr := run(t, "peer", "--url", url, "--protocol", "3")
	assert.Equal(t, statusBadInput, status)
	assert.Contains(t, stderr, "Protocol is 3")
}

func TestAKeeperAndAPlayerFindARoomByItsCode(t *testing.T) {
	if testing.Short() {
		t.Skip("runs three processes")
	}
	t.Parallel()
	binary, url := startServerProcess(t)
	host, err := peer.CreateRoom(t.Context(), url, peer.Listing{}, peer.Config{})
	require.NoError(t, err)
	defer host.Close()
	args := []string{"peer", "--url", url, "--code", strings.ToLower(host.Listing().Code)}
	startChild(t, binary, args...)
	startChild(t, binary, append(args, "--keep", filepath.Join(t.TempDir(), "darts.baton"))...)
	require.Eventually(t, func() bool { return host.Listing().Players == 3 }, 2*time.Minute, 10*time.Millisecond)

	_, _, stderr := run(t, "peer", "--url", url, "--code", "2222-2222")
	assert.Contains(t, stderr, "no room has this code")
	status, _, stderr := run(t, "peer", "--url", url, "--code", "")
	assert.Equal(t, statusBadInput, status)
	assert.Contains(t, stderr, "--code is empty")
}

func TestAKeeperLeavesAnotherGamesFileAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("runs two processes")
	}
	t.Parallel()
	_, url := startServerProcess(t)
	chess, err := os.ReadFile("../../peer/testdata/room-v2.baton")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "lobby.baton")
	require.NoError(t, os.WriteFile(path, chess, 0o600))
	status, _, stderr := run(t, "peer", "--url", url, "--keep", path, "--game", "golf/1", "--duration", "20s")
	assert.Equal(t, statusBadInput, status)
	assert.Contains(t, stderr, `the save is of the game "chess/1"`)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, chess, data)
}

func TestAKeeperLeavesAFileThatItCannotReadAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(path, []byte("my notes"), 0o600))
	status, _, stderr := run(t, "peer", "--url", "ws://127.0.0.1:1/rooms/a", "--keep", path)
	assert.Equal(t, statusBadInput, status)
	assert.Contains(t, stderr, "not a saved room")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "my notes", string(data))
}

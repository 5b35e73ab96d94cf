package lockstep_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/lockstep"
)

// record records a player who joins late, and sees another leave.
func record(t testing.TB, d time.Duration) ([]byte, *player) {
	r := newRoom(t, 1, 2, rollback)
	var file bytes.Buffer
	cfg := r.cfg
	cfg.Record = &file
	p := r.join(cfg)
	r.await("a seat", r.playing(3, p))
	r.players[0].frozen = true
	r.run(d)
	require.NoError(t, p.match.Close())
	return file.Bytes(), p
}

func play(r *lockstep.Playback) error {
	for {
		if err := r.Step(); err != nil {
			return err
		}
	}
}

func TestAReplayRunsTheMatchAgainAndSeeks(t *testing.T) {
	file, p := record(t, 15*time.Second)
	game, first := newBlender(), p.saw(lockstep.Loaded)[0].Tick
	r, err := lockstep.NewPlayback(bytes.NewReader(file), game)
	require.NoError(t, err)
	assert.False(t, r.Cut())
	assert.EqualValues(t, p.match.Status().Confirmed-first, r.Len())
	for _, position := range []int{r.Len(), 1030, 3, 1024, 1100} {
		require.NoError(t, r.Seek(position))
		assert.Equal(t, p.game.final[first+uint64(position)], game.state)
	}
	assert.Equal(t, io.EOF, play(r))
	assert.Error(t, r.Seek(r.Len()+1))

	game = newBlender()
	game.flipAt = 700
	r, err = lockstep.NewPlayback(bytes.NewReader(file), game)
	require.NoError(t, err)
	err = play(r)
	assert.ErrorIs(t, err, lockstep.ErrDiverged)
	assert.ErrorContains(t, err, "tick 700 ")
}

func TestARecordingThatIsCutPlaysUpToTheCut(t *testing.T) {
	file, _ := record(t, time.Second)
	longest := 0
	for size := 100; size < len(file); size += 37 {
		r, err := lockstep.NewPlayback(bytes.NewReader(file[:size]), newBlender())
		require.NoError(t, err)
		require.True(t, r.Cut())
		require.GreaterOrEqual(t, r.Len(), longest)
		require.NoError(t, r.Seek(0))
		require.Equal(t, io.EOF, play(r))
		longest = r.Len()
	}
	assert.Greater(t, longest, 100)
}

type fullDisk struct{ room int }

var errFull = errors.New("disk full")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestAMatchOutlivesItsRecording(t *testing.T) {
	r := newRoom(t, 1, 1, lockstep.Config{Record: &fullDisk{1000}})
	r.run(5 * time.Second)
	p := r.players[0]
	require.Len(t, p.saw(lockstep.Problem), 1)
	assert.Greater(t, p.match.Status().Tick, uint64(450))
	assert.ErrorIs(t, p.match.Close(), errFull)
}

func FuzzPlayback(f *testing.F) {
	file, _ := record(f, 0)
	f.Add(file)
	f.Fuzz(func(t *testing.T, file []byte) {
		if r, err := lockstep.NewPlayback(bytes.NewReader(file), newBlender()); err == nil {
			require.Error(t, play(r))
		}
	})
}

var update = flag.Bool("update", false, "write testdata afresh")

func TestARecordingOfVersion1StillPlays(t *testing.T) {
	const path = "testdata/match-v1.baton"
	if *update {
		file, _ := record(t, 2*time.Second)
		require.NoError(t, os.WriteFile(path, file, 0o666))
	}
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	r, err := lockstep.NewPlayback(bytes.NewReader(file), newBlender())
	require.NoError(t, err)
	assert.Equal(t, io.EOF, play(r))
	assert.Greater(t, r.At(), 200)
}

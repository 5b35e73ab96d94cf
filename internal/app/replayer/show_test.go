package replayer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/app/demo"
	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/demo/game"
	"github.com/batonphys/baton/internal/app/football/scene"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
)

// record plays for four seconds, and also returns the recorded game's world.
func record(t *testing.T, mode game.Mode) (*Recording, agree.World) {
	network, file := netsim.New(1), &bytes.Buffer{}
	start := func(name string, out io.Writer) game.Game {
		s, err := peer.New(network.Join(name), peer.Config{})
		require.NoError(t, err)
		g, err := mode.New(game.Setup{Session: s, Record: out, Did: func(string, string) {}})
		require.NoError(t, err)
		g.Start(0)
		return g
	}
	a, b := start("a", file), start("b", nil)
	network.Run(4*time.Second, func(now time.Time) { require.NoError(t, errors.Join(a.Update(now), b.Update(now))) })
	r, err := Open(file)
	require.NoError(t, err)
	return r, a.World(network.Now())
}

func TestAReplayCountsTheObjectsThatTheDemoDid(t *testing.T) {
	for _, name := range []string{"cubes", "together", "playground", "plaza"} {
		_, mode, err := demo.Find(name, "")
		require.NoError(t, err)
		r, world := record(t, mode)
		require.NoError(t, r.jump(r.Length()))
		r.picture(r.Length(), nil)
		assert.Equal(t, fmt.Sprintf("Objects: %d, players: 2", len(world)), r.caption(), name)
	}
}

// The ball is stuck at its end, for longer than the later rules allow.
func TestAMatchUnderTheFirstRulesStillVerifies(t *testing.T) {
	file, err := os.ReadFile("testdata/football-1.baton")
	require.NoError(t, err)
	r, err := Open(bytes.NewReader(file))
	require.NoError(t, err)
	hashes, err := r.Verify(t.Context())
	require.NoError(t, err)
	assert.Greater(t, hashes, 1000)
	bodies, _ := r.picture(r.Length(), nil)
	assert.True(t, slices.ContainsFunc(bodies, func(b viewer.Body) bool { return b.Pose.Position.X > 11 }))
}

func TestSeekingShowsTheSamePictureFromEitherSide(t *testing.T) {
	for _, mode := range scene.Scene().Modes {
		if !mode.Recordable {
			continue
		}
		r, _ := record(t, mode)
		s := &show{Recording: r}
		obey := func(c viewer.Command) []viewer.Body {
			require.NoError(t, s.obey(c))
			for s.Elapsed() < s.at {
				require.NoError(t, s.advance())
			}
			bodies, _ := s.picture(s.at, nil)
			return bodies
		}
		early := obey(viewer.Command{Verb: viewer.Seek, At: 1.505})
		require.Len(t, early, 3, mode.Name)
		assert.Equal(t, early, obey(viewer.Command{Verb: viewer.Pause}))
		assert.True(t, s.paused)

		assert.NotEqual(t, early, obey(viewer.Command{Verb: viewer.Seek, At: 1e300}))
		assert.Equal(t, s.Length(), s.at)
		assert.Equal(t, early, obey(viewer.Command{Verb: viewer.Seek, At: 1.505}))

		obey(viewer.Command{Verb: viewer.Seek, At: 99})
		obey(viewer.Command{Verb: viewer.Play})
		assert.Zero(t, s.at, "Play at the end starts again")
		assert.NoError(t, s.fault)
	}
}

func TestEitherFormatIsShownWithAvatarsAndTheSceneryThatStands(t *testing.T) {
	for _, name := range []string{"joiner-v1", "joiner-v2"} {
		file, err := os.ReadFile("../../../replay/testdata/" + name + ".baton")
		require.NoError(t, err)
		r, err := Open(bytes.NewReader(file))
		require.NoError(t, err)
		s := &show{Recording: r}
		for _, at := range []struct {
			seconds        float64
			props, players int
		}{{8, 1, 3}, {1, 2, 2}} {
			require.NoError(t, s.obey(viewer.Command{Verb: viewer.Seek, At: at.seconds}))
			for s.Elapsed() < s.at {
				require.NoError(t, s.advance())
			}
			bodies, look := s.picture(s.at, nil)
			assert.Len(t, look.Scenery, at.props, name)
			objects := len(bodies) - 3*at.players
			assert.Equal(t, fmt.Sprintf("Objects: %d, players: %d", objects, at.players), s.caption(), name)
		}
	}
}

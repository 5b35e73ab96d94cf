package replayer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/internal/app/football/scene"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/lockstep"
	"github.com/batonphys/baton/peer"
)

// match is a lockstep recording. It holds only inputs, so it needs its game's code.
type match struct {
	*lockstep.Playback
	game  *football.Simulation
	shown bool
}

func openMatch(file io.Reader, name string) (*match, error) {
	game, err := football.SimulationOf(name)
	if err != nil {
		return nil, err
	}
	r, err := lockstep.NewPlayback(file, game)
	return &match{Playback: r, game: game}, err
}

func (m *match) time(ticks int) time.Duration {
	return time.Duration(ticks) * time.Second / time.Duration(m.TickRate())
}

func (m *match) Length() time.Duration  { return m.time(m.Len()) }
func (m *match) Elapsed() time.Duration { return m.time(m.At()) }
func (m *match) caption() string        { return m.game.Draw(1).Scoreline() }

func (m *match) jump(to time.Duration) error {
	if to >= m.Elapsed() {
		return nil
	}
	return m.Seek(min(int(to/m.time(1)), m.Len()))
}

func (m *match) Verify(ctx context.Context) (hashes int, err error) {
	for ; ctx.Err() == nil; hashes++ {
		if err := m.Step(); errors.Is(err, io.EOF) {
			return hashes, nil
		} else if err != nil {
			return hashes, err
		}
	}
	return hashes, ctx.Err()
}

// Step goes by way of Seek, which keeps the states that make seeking back quick.
func (m *match) Step() error {
	if m.At() == m.Len() {
		return m.Playback.Step()
	}
	return m.Seek(m.At() + 1)
}

func (m *match) picture(at time.Duration, dst []viewer.Body) (_ []viewer.Body, look *viewer.Scene) {
	if !m.shown {
		pitch := scene.Look()
		look, m.shown = &pitch, true
	}
	between := 1 - min(max(float32(m.Elapsed()-at)/float32(m.time(1)), 0), 1)
	return scene.Bodies(m.game.Draw(between), func(peer.ID) int { return viewer.Nobody }, dst), look
}

package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func TestScriptedPlayersStandApart(t *testing.T) {
	for seat := range peer.MaxPeers - 1 {
		assert.Greater(t, station(seat).Len(), float32(aisle))
		for other := range seat {
			assert.Greater(t, station(seat).Distance(station(other)), float32(0.5), "seats %d and %d", other, seat)
		}
	}
}

func TestScriptedPlayersBuildAndPlayCatch(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays for a minute of virtual time, on one goroutine")
	}
	network := netsim.New(1)
	var (
		worlds []*peer.World
		frames []func(time.Time) error
	)
	for seat, name := range []string{"builder", "left", "right"} {
		session, err := peer.New(network.Join(name), peer.Config{})
		require.NoError(t, err)
		w, err := peer.NewWorld(session, physics.Config{})
		require.NoError(t, err)
		frame, err := newBot(w, seat)
		require.NoError(t, err)
		worlds, frames = append(worlds, w), append(frames, frame)
	}
	things, err := furnish(worlds[0])
	require.NoError(t, err)
	watcher := &bot{World: worlds[0], things: things}

	var (
		tallest, catches int
		flying, opened   bool
	)
	for range 60 * 90 {
		network.Advance(time.Second / 90)
		for _, frame := range frames {
			require.NoError(t, frame(network.Now()))
		}
		watcher.now = network.Now()
		height, _, _ := watcher.survey()
		tallest = max(tallest, height)
		ball := watcher.see(things["ball-1"])
		if ball.Held && flying {
			catches++
		}
		flying = !ball.Held && ball.Position.Y > 0.5 && ball.Velocity.Len() > 1.5
		opened = opened || watcher.see(things["door"]).Position.Z > -2.55 || watcher.see(things["drawer"]).Position.Z > -2.2
	}
	t.Logf("the tower reached %d, and the ball was caught %d times", tallest, catches)
	assert.Equal(t, towerHeight, tallest)
	assert.GreaterOrEqual(t, catches, 8)
	assert.True(t, opened, "the door or the drawer")
}

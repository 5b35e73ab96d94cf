package hub_test

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/signaling"
)

// venue is a signaling server with a hub, and players on real WebRTC.
type venue struct {
	*testing.T
	url     string
	hub     *hub.Server
	players []*peer.Session
}

// newVenue has meshes of two, so that few players outgrow one.
func newVenue(t *testing.T, cfg hub.ServerConfig) *venue {
	rooms, err := signaling.New(signaling.Config{Limits: signaling.Limits{RoomSize: 2}})
	require.NoError(t, err)
	server := httptest.NewServer(rooms)
	v := &venue{T: t, url: "ws" + strings.TrimPrefix(server.URL, "http") + "/rooms/"}
	v.hub, err = hub.Start(context.Background(), rooms, cfg)
	require.NoError(t, err)
	t.Cleanup(func() {
		for _, p := range v.players {
			_ = p.Close()
		}
		assert.NoError(t, v.hub.Shutdown(context.Background()))
		_ = rooms.Close()
		server.Close()
	})
	return v
}

// try ticks those who are in while it joins.
func (v *venue) try(room string, cfg peer.Config) (p *peer.Session, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		p, err = peer.Join(v.Context(), v.url+room, cfg)
	}()
	v.until("the join ends", func() bool {
		select {
		case <-done:
			return true
		default:
			return false
		}
	})
	if err == nil {
		v.players = append(v.players, p)
	}
	return p, err
}

func (v *venue) join(room string) *peer.Session {
	v.Helper()
	p, err := v.try(room, peer.Config{})
	require.NoError(v, err)
	v.until("it is ready", p.Ready)
	return p
}

func (v *venue) until(what string, done func() bool) {
	v.Helper()
	for began := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		require.Less(v, time.Since(began), time.Minute, what)
		for _, p := range v.players {
			p.Tick(time.Now())
			p.Changes(nil)
			require.NoError(v, p.Commit(nil))
		}
	}
}

func routes(p *peer.Session, route peer.Route, n int) func() bool {
	return func() bool {
		links := p.Links(nil)
		return len(links) == n && !slices.ContainsFunc(links, func(l peer.Link) bool { return l.Route != route })
	}
}

func TestARoomIsAMeshUntilItOutgrowsOneAndThenFillsItsHub(t *testing.T) {
	t.Parallel()
	v := newVenue(t, hub.ServerConfig{RoomSize: 3})
	ann, bob := v.join("hall"), v.join("hall")
	box, err := ann.Spawn(peer.Def{Prefab: "box"})
	require.NoError(t, err)
	v.until("it is a mesh", routes(bob, peer.Direct, 1))
	assert.Zero(t, v.hub.Stats())

	cy := v.join("hall")
	_, has := cy.Inspect(box)
	assert.True(t, has)
	v.until("all are on the hub", routes(bob, peer.ViaHub, 2))
	v.until("the hub counts them", func() bool { return v.hub.Stats().Players == 3 })
	_, err = v.try("hall", peer.Config{})
	require.ErrorIs(t, err, peer.ErrRoomFull)
	assert.ErrorContains(t, err, "limit of 3 players")
}

func TestARoomOfTheFirstProtocolStaysAMesh(t *testing.T) {
	t.Parallel()
	v := newVenue(t, hub.ServerConfig{})
	for i := range 3 {
		_, err := v.try("old", peer.Config{Protocol: 1})
		assert.Equal(t, i == 2, err != nil, err)
	}
	assert.Zero(t, v.hub.Stats())
}

func TestUnderARuleEveryRoomStartsOnAHubOrNotAtAll(t *testing.T) {
	t.Parallel()
	v := newVenue(t, hub.ServerConfig{Config: hub.Config{Rule: hub.Owner()}, Players: 2})
	_, err := v.try("table", peer.Config{Protocol: 1})
	assert.ErrorContains(t, err, "needs protocol 2")
	ann, _ := v.join("table"), v.join("table")
	v.until("they meet on the hub", routes(ann, peer.ViaHub, 1))
	v.until("the hub counts them", func() bool { return v.hub.Stats().Players == 2 })
	for _, room := range []string{"table", "another"} {
		_, err = v.try(room, peer.Config{})
		require.ErrorIs(t, err, peer.ErrRoomFull)
		assert.ErrorContains(t, err, "hub")
	}
}

func TestAHubKeepsItsRoomsAndNeverReplacesAFileThatItCannotRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	v := newVenue(t, hub.ServerConfig{Dir: dir})
	ann := v.join("den")
	box, err := ann.Spawn(peer.Def{Prefab: "box"})
	require.NoError(t, err)
	v.until("the hub has it", func() bool { return v.hub.Stats().Objects == 1 })
	require.NoError(t, v.hub.Close())

	damaged := filepath.Join(dir, "attic.room")
	require.NoError(t, os.WriteFile(damaged, []byte("not a room"), 0o600))
	v = newVenue(t, hub.ServerConfig{Dir: dir})
	_, has := v.join("den").Inspect(box)
	assert.True(t, has)
	_, err = v.try("attic", peer.Config{})
	assert.ErrorContains(t, err, "needs a hub")
	kept, _ := os.ReadFile(damaged)
	assert.Equal(t, "not a room", string(kept))
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	rooms, err := signaling.New(signaling.Config{})
	require.NoError(t, err)
	defer rooms.Close()
	for cause, cfg := range map[string]hub.ServerConfig{
		"range of -1":       {Config: hub.Config{Range: -1}},
		"download of 9":     {Config: hub.Config{Limits: hub.Limits{Download: 9}}},
		"bytes of messages": {Config: hub.Config{Limits: hub.Limits{MessageBytes: 9}}},
		"objects":           {Config: hub.Config{Limits: hub.Limits{Objects: -1}}},
		"to 256":            {RoomSize: 257},
		"2 players":         {Players: 1},
		"range of ports":    {MinPort: 9, MaxPort: 8},
		"cannot save":       {Dir: "server_test.go"},
	} {
		_, err := hub.Start(t.Context(), rooms, cfg)
		assert.ErrorContains(t, err, cause)
	}
}

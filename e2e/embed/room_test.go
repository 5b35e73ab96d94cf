//go:build e2e && linux

package embed

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// Many tests name a variable after the package.
var serve, roomAt = site.Serve, site.RoomAt

// floor has its top at y = 0.
var floor = physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(100, 1, 100)), Pose: geom.At(0, -0.5, 0)}

// pagePeer opens a page with the globals baton (the package) and world, which has
// the floor, is ready, and is updated on every animation frame.
func pagePeer(b *browser.Browser, site, room string, scripts ...string) *browser.Page {
	page := b.Open(site, scripts...)
	enter(page, room)
	return page
}

// tab is a page of either browser.
type tab interface {
	Eval(result any, expression string, args ...any)
	Await(expression string, args ...any)
}

func enter(page tab, room string) {
	page.Eval(nil, `await (async () => {
		globalThis.baton = await import("@batonphys/baton");
		globalThis.world = await baton.World.join(%s, { network: { name: "page" } });
		world.addBody({ kind: "static", shape: baton.shapes.box(100, 1, 100), pose: { position: { x: 0, y: -0.5, z: 0 } } });
		globalThis.frame = (now) => world.update(now);
		frame(performance.now());
		requestAnimationFrame(function loop(now) {
			frame(now);
			requestAnimationFrame(loop);
		});
	})()`, room)
	page.Await("world.ready")
}

// goWorld is a Go peer that runs on a goroutine of its own.
type goWorld struct {
	t     *testing.T
	mu    sync.Mutex
	world *peer.World
	frame func(time.Time)
}

// joinWorld enters a room with some scenery, and waits until it is ready.
func joinWorld(ctx context.Context, t *testing.T, room string, scenery ...physics.BodyDef) *goWorld {
	session, err := peer.Join(ctx, room, peer.Config{Network: peer.Network{Name: "go"}})
	require.NoError(t, err)
	w, err := peer.NewWorld(session, physics.Config{})
	require.NoError(t, err)
	for _, def := range scenery {
		_, err := w.AddBody(def)
		require.NoError(t, err)
	}
	g := &goWorld{t: t, world: w, frame: w.Update}
	var loop sync.WaitGroup
	loop.Go(func() {
		for range time.Tick(time.Second / 90) {
			if t.Context().Err() != nil {
				return
			}
			g.with(func(*peer.World) { g.frame(time.Now()) })
		}
	})
	t.Cleanup(func() {
		loop.Wait()
		_ = session.Close()
	})
	g.until("the Go peer to be ready", (*peer.World).Ready)
	return g
}

// with runs f between two frames.
func (g *goWorld) with(f func(*peer.World)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	f(g.world)
}

func (g *goWorld) until(what string, done func(*peer.World) bool) {
	g.t.Helper()
	process.Until(g.t, what, func() (ok bool) {
		g.with(func(w *peer.World) { ok = done(w) })
		return ok
	})
}

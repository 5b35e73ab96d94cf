//go:build e2e && linux

package embed

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/peer"
)

func TestNativeCFindsAGame(t *testing.T) {
	mustRun(t, "timeout", "60", compileC(t, "lobby"), roomAt(serve(t), "c"))
}

func TestAPageFindsAGameAndWatchesIt(t *testing.T) {
	site := serve(t)
	page := browser.Start(t).Open(site)
	var code string
	page.Eval(&code, `
		const { World, Session, listRooms, shapes } = await import("@batonphys/baton");
		const failure = (promise) => promise.then(() => "none", (error) => error.code);
		const properties = JSON.parse('{"map": "pièr", "__proto__": "<b>"}');
		const host = await World.createRoom("/rooms/darts", { size: 2, listed: true, properties });
		host.listing.code`)
	want := peer.Listing{Code: code, Players: 1, Size: 2, Listed: true, Properties: map[string]string{"map": "pièr", "__proto__": "<b>"}}
	var listed peer.RoomPage
	page.Eval(&listed, `await listRooms("/rooms/darts", { properties: { map: "pièr" }, vacant: true })`)
	assert.Equal(t, peer.RoomPage{Rooms: []peer.Listing{want}, Total: 1}, listed)

	page.Eval(nil, `
		const guest = await Session.quickMatch("/rooms/darts", { size: 2 });
		const watcher = await World.joinCode("/rooms/darts", %s.toLowerCase().replace("-", " "), { network: { watcher: true } });
		const kicks = [];
		setInterval(() => {
			host.update(performance.now());
			guest.tick(performance.now());
			watcher.update(performance.now());
			kicks.push(...watcher.events().filter((e) => e.kind === "kicked"));
		}, 11);`, code)
	page.Await(`host.ready && watcher.ready && host.members().length === 3 && watcher.members().length === 3`)
	page.Eval(nil, `const ball = host.spawn({ body: { shape: shapes.sphere(0.1), weightless: true } }); host.setListing({ locked: true })`)
	page.Await(`watcher.inspect(ball) && guest.listing.locked && host.member(watcher.self).watcher`)
	var failures []string
	page.Eval(&failures, `await Promise.all([
		(async () => watcher.despawn(ball))(), World.joinCode("/rooms/darts", host.listing.code), World.joinCode("/rooms/darts", "2323-2323"),
		World.createRoom("/rooms/darts", { properties: { players: 4 } }), listRooms("/rooms/darts", { properties: new Map([["map", "pier"]]) }),
		(async () => host.setListing({ lock: true }))(),
	].map(failure))`)
	assert.Equal(t, []string{"not-allowed", "locked", "no-room", "invalid", "invalid", "invalid"}, failures)

	page.Eval(nil, `host.kick(watcher.self)`)
	page.Await(`kicks.length === 1 && kicks[0].by === host.self`)
	want.Players, want.Locked = 2, true
	process.Until(t, "Go to list it", func() bool {
		found, err := peer.ListRooms(t.Context(), roomAt(site, "darts"), peer.RoomQuery{}, peer.Config{})
		require.NoError(t, err)
		return assert.ObjectsAreEqual([]peer.Listing{want}, found.Rooms)
	})
}

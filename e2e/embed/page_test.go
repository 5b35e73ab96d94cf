//go:build e2e && linux

package embed

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// countCalls counts every entry into WebAssembly, whoever makes it.
const countCalls = `
	globalThis.calls = 0;
	const instantiate = WebAssembly.instantiate;
	WebAssembly.instantiate = async (...args) => {
		const instance = await instantiate(...args);
		const exports = { ...instance.exports, resume: () => (calls++, instance.exports.resume()) };
		return Object.create(WebAssembly.Instance.prototype, { exports: { value: exports } });
	};`

func TestAFrameMakesAFixedNumberOfCalls(t *testing.T) {
	site := serve(t)
	room := roomAt(site, "calls")
	page := pagePeer(browser.Start(t), site, room, countCalls)
	page.Eval(nil, `
		let [frames, within, drawn] = [0, new Set(), 0];
		world.background = frame = (now) => {
			const before = calls;
			world.update(now);
			world.events();
			drawn = world.draw(now).length;
			within.add(calls - before);
			frames++;
		};`)
	for range 3 {
		joinWorld(t.Context(), t, room).with(func(w *peer.World) {
			for i := range 50 {
				_, err := w.Spawn(peer.Def{Body: physics.BodyDef{
					Shape: physics.Sphere(0.1), Pose: geom.At(float32(i), float32(w.Self()%1000), 0), Spin: geom.V(0, 1, 0), Weightless: true,
				}})
				require.NoError(t, err)
			}
		})
	}
	page.Await(`drawn === 150 && world.links().every((link) => link.route === "direct")`)
	var got struct {
		Within           []int
		Between, Seconds float64
	}
	page.Eval(&got, `
		const start = { calls, frames, at: performance.now() };
		await new Promise((resolve) => setTimeout(resolve, 2000));
		({ within: [...within], between: calls - start.calls - 3 * (frames - start.frames), seconds: (performance.now() - start.at) / 1000 })`)
	t.Logf("%+v", got)
	assert.Equal(t, []int{3}, got.Within)
	assert.Less(t, got.Between/got.Seconds, 10.0, "only timers may enter between frames, not packets")
}

func TestAHiddenTabKeepsTickingAndAClosedOneHandsOver(t *testing.T) {
	site := serve(t)
	room := roomAt(site, "hidden")
	b := browser.Start(t)
	watcher, page := joinWorld(t.Context(), t, room, floor), pagePeer(b, site, room)
	page.Eval(nil, `
		const cube = world.spawn({ body: { shape: baton.shapes.box(1, 1, 1), pose: { position: { x: 0, y: 30, z: 0 } } } });
		world.newHand().grab(cube);`)
	var cube peer.View
	see := func(w *peer.World) bool {
		views := w.Draw(time.Now(), nil)
		if len(views) > 0 {
			cube = views[0]
		}
		return len(views) > 0
	}
	watcher.until("the held cube", func(w *peer.World) bool { return see(w) && cube.Held })

	b.Open("about:blank")
	page.Await("document.hidden")
	page.Eval(nil, `let [frames, before] = [0, world.stats().ticks]; frame = () => frames++;`)
	// It falls for longer than the second after which a silent peer loses its objects.
	watcher.until("the cube to fall and rest", func(w *peer.World) bool { return see(w) && cube.Resting && cube.Position.Y < 0.51 })
	assert.True(t, page.Is("frames === 0 && world.stats().ticks - before > 150"))
	assert.True(t, page.Is("world.self === %s", cube.Owner.String()), "the hidden page should have kept the cube")

	page.Close()
	watcher.until("the cube to be adopted", func(w *peer.World) bool { return see(w) && cube.Owner == w.Self() })
}

func TestTwoPagesMeetAndAHiddenSessionHandsOver(t *testing.T) {
	site := serve(t)
	room := roomAt(site, "pages")
	b := browser.Start(t)
	first := b.Open(site)
	first.Eval(nil, `
		const { Session } = await import("@batonphys/baton");
		const session = await Session.join(%s);
		const tick = (now) => (session.tick(now), session.changes(), session.commit([]));
		session.background = tick;
		tick(performance.now());`, room)
	first.Await("session.ready")
	var flag string
	first.Eval(&flag, `session.spawn({ prefab: "flag" })`)

	second := pagePeer(b, site, room)
	first.Await("document.hidden")
	second.Await(`world.links()[0]?.route === "direct" && world.inspect(%s)?.owner === world.links()[0].peer`, flag)
	first.Eval(nil, "session.background = null")
	second.Await(`world.inspect(%s).owner === world.self`, flag)
}

//go:build e2e && linux

package embed

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/geom"
)

func TestChromiumAndFirefoxPlayTogether(t *testing.T) {
	site := serve(t)
	room := roomAt(site, "both")
	chromium, firefox := pagePeer(browser.Start(t), site, room), browser.OpenFirefox(t, site, "")
	enter(firefox, room)
	tabs := []tab{chromium, firefox}
	for _, page := range tabs {
		page.Await(`world.links()[0]?.route === "direct"`)
		page.Eval(nil, `globalThis.cube = world.declare("cube", { body: { shape: baton.shapes.box(0.4, 0.4, 0.4), pose: { position: { x: 0, y: 0.2, z: 0 } } } })`)
	}

	// Each in turn takes the cube in its avatar's hand, lifts it, and throws it.
	var last geom.Vec3
	for i, thrower := range tabs {
		watcher := tabs[1-i]
		const pose = `world.setAvatar({ head: { position: { x: 0, y: 1.6, z: 3 } }, left: { position: { x: 0, y: 1, z: 3 } }, right: { position: %s } })`
		at := func(v geom.Vec3) map[string]float32 { return map[string]float32{"x": v.X, "y": v.Y, "z": v.Z} }
		thrower.Await(`world.ready && world.inspect(cube)?.resting`)
		thrower.Eval(&last, `world.inspect(cube).position`)
		thrower.Eval(nil, pose+`, world.hands.right.grab(cube)`, at(last))
		thrower.Eval(nil, pose, at(last.Add(geom.V(0, 0.8, 0))))
		watcher.Await(`world.view(cube, performance.now()).held && world.view(cube, performance.now()).position.y > 0.95 && world.avatars(performance.now())[0]?.right.position.y > 0.95`)
		thrower.Eval(nil, `world.hands.right.throw({ x: 3, y: 2, z: 1 }, { x: 1, y: 2, z: 0 }), world.send({ topic: "thrown" })`)
		watcher.Await(`world.messages()[0]?.topic === "thrown"`)

		var rest [2]geom.Pose
		for k, page := range []tab{thrower, watcher} {
			page.Await(`world.view(cube, performance.now()).resting && world.view(cube, performance.now()).position.y < 0.21`)
			page.Eval(&rest[k], `world.view(cube, performance.now())`)
		}
		assert.Equal(t, rest[0], rest[1])
		assert.Greater(t, rest[0].Position.X, last.X+1)
		thrower.Await(`world.inspect(cube).owner === world.self`)
	}

	// Who makes the offer goes by the ids, so Go peers join until Firefox has had either part.
	goPeers := 0
	for below, above := false, false; (!below || !above) && goPeers < 4; goPeers++ {
		id := joinWorld(t.Context(), t, room, floor).world.Self()
		var lower bool
		firefox.Eval(&lower, "%s < world.self", id.String())
		below, above = below || lower, above || !lower
	}
	firefox.Await(`world.links().length === %s && world.links().every((link) => link.route === "direct")`, goPeers+1)
	firefox.Eval(nil, `frame = () => {}, await world.close()`)
	chromium.Await(`world.links().length === %s && world.members().some(({ id }) => id === world.inspect(cube).owner)`, goPeers)
}

//go:build e2e && linux

package embed

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// vrHelpers finds things by name, and moves the emulated right controller.
const vrHelpers = `
	const { world, things, rig } = player;
	const named = (name) => [...things].find(([, piece]) => piece.name === name)[0];
	const where = (name) => world.inspect(named(name)).position;
	const frame = () => new Promise(requestAnimationFrame);
	const glide = async (to, milliseconds) => {
		const { position } = device.controllers.right;
		const [from, began] = [{ x: position.x, y: position.y, z: position.z }, performance.now()];
		// The grip is a little off the controller's own place.
		const hand = player.avatar.right.position.clone();
		for (let t = 0; t < 1; await frame()) {
			t = Math.min(1, (performance.now() - began) / milliseconds);
			position.set(...["x", "y", "z"].map((axis) => from[axis] + t * (to[axis] - hand[axis])));
		}
	};
	const squeeze = (value) => device.controllers.right.updateButtonValue("squeeze", value);
	const take = async (to) => {
		await glide(to, 100);
		await frame();
		squeeze(1);
	};`

// openInHeadset enters the VR room in an emulated headset, and defines vrHelpers.
func openInHeadset(t *testing.T, site string) *browser.Page {
	iwer, err := os.ReadFile(checkout.Path("node_modules/iwer/build/iwer.min.js"))
	require.NoError(t, err, "npm ci installs it")
	page := browser.Start(t).Open(site+"?room=vr-room&fps=0&name=Headset", string(iwer),
		`globalThis.device = new IWER.XRDevice(IWER.metaQuest3); device.installRuntime({ forceInstall: true });`)
	page.Await(`globalThis.player?.world.ready && !document.getElementById("enter").hidden`)
	page.Eval(nil, vrHelpers+`document.getElementById("enter").click();`)
	page.Await(`device.activeSession && player.avatar.right.position.y > 1.45`)
	return page
}

func TestTheVRRoomWithEmulatedControllers(t *testing.T) {
	site := startGame(t, "vr-room", "--bots", "0")
	page := openInHeadset(t, site)

	// The watcher declares nothing, so all that it sees has come from the page.
	watcher := joinWorld(t.Context(), t, roomAt(site, "vr-room"))
	var id string
	page.Eval(&id, `named("cube-3")`)
	cube := func(w *peer.World) (found peer.View) {
		for _, v := range w.Draw(time.Now(), nil) {
			if v.Object.String() == id {
				found = v
			}
		}
		return found
	}

	page.Eval(nil, `await take(where("cube-3"))`)
	page.Await(`player.hands.right.holding === named("cube-3")`)
	page.Eval(nil, `await glide({ x: 1, y: 1.4, z: 1 }, 400); device.controllers.right.updateButtonValue("a-button", 1)`)
	watcher.until("the painted cube, in the avatar's hand", func(w *peer.World) bool {
		v, avatars := cube(w), w.Avatars(time.Now(), nil)
		colour, _, _ := peer.Get[string](w, peer.Scope{Object: v.Object}, "colour")
		return v.Held && colour == "#b388eb" && len(avatars) == 1 &&
			avatars[0].Right.Position.Distance(geom.V(1, 1.4, 1)) < 0.02 && avatars[0].Right.Position.Distance(v.Position) < 0.02
	})

	// The hand opens near z = 0, moving at 4 m/s, and stops at -1. A page that is
	// starved of frames just then drops the cube, and has to try again.
	var landed geom.Vec3
	process.Until(t, "the cube to be thrown, not dropped", func() bool {
		page.Eval(nil, `
			if (!player.hands.right.holding) await take(where("cube-3")).then(frame).then(frame);
			await glide({ x: 1, y: 1.4, z: 1 }, 200);
			const swing = glide({ x: 1, y: 1.7, z: -1 }, 500);
			while (player.avatar.right.position.z > 0.2) await frame();
			squeeze(0);
			await swing;`)
		page.Await(`world.inspect(named("cube-3")).resting`)
		page.Eval(&landed, `where("cube-3")`)
		return landed.Z < -1.5
	})
	watcher.until("the cube to land", func(w *peer.World) bool {
		v := cube(w)
		return v.Resting && !v.Held && v.Position.Distance(landed) < 0.001
	})

	page.Eval(nil, `await take({ x: -1.8, y: 0.83, z: -2.14 })`)
	page.Await(`player.hands.right.holding === named("drawer")`)
	page.Eval(nil, `await glide({ x: -1.8, y: 0.83, z: -1.5 }, 900)`)
	page.Await(`Math.abs(where("drawer").z + 2.45 - 0.36) < 0.01 && where("gem").z > -2.3`)
	page.Eval(nil, `squeeze(0); await frame(); await frame(); await take({ x: 1.35, y: 1.05, z: -2.72 })`)
	page.Await(`player.hands.right.holding === named("door")`)
	page.Eval(nil, `await glide({ x: 1.6, y: 1.05, z: -2.2 }, 900)`)
	page.Await(`where("door").z > -2.6`)
	page.Eval(nil, `squeeze(0); await frame(); await frame(); await glide({ x: 0, y: 1.3, z: 1.2 }, 100); squeeze(1); await frame()`)

	// A closed hand catches, and another player can take the ball from it.
	throwUntilCaught(watcher, page, geom.V(0, 1.3, 1.2))
	watcher.until("the catch", func(w *peer.World) bool {
		v, _ := w.View(ball, time.Now())
		return v.Held && w.NewHand().Grab(ball) == nil
	})
	page.Await(`!player.hands.right.holding && world.inspect(named("ball-2")).owner !== world.self`)

	page.Eval(nil, `device.controllers.left.updateAxes("thumbstick", 1, 0); device.controllers.right.updateButtonValue("b-button", 1)`)
	page.Await(`player.avatar.head.position.x > 1 && player.showOwners`)
	page.Eval(nil, "player.cheer(); paint()")
	watcher.until("the cheer", func(w *peer.World) bool { return len(w.Messages(nil)) > 0 })
}

var ball = authority.Named("ball-2")

// throwUntilCaught lobs the ball through a point, again and again: on a busy
// machine, a page may have no frame while it passes.
func throwUntilCaught(thrower *goWorld, page *browser.Page, at geom.Vec3) {
	var thrown time.Time
	thrower.until("the page to catch the ball", func(w *peer.World) bool {
		if v, _ := w.Inspect(ball); v.Held {
			return true
		}
		if time.Since(thrown) > 1500*time.Millisecond {
			thrown = time.Now()
			// It is at the top of its flight after 0.4 s.
			_ = w.Teleport(ball, geom.Pose{Position: at.Sub(geom.V(0.8, 0.785, 0))})
			_ = w.Push(ball, geom.V(2, 3.924, 0), geom.Vec3{})
		}
		return false
	})
	page.Await(`player.hands.right.holding === named("ball-2")`)
}

func TestTheVRRoomWithAMouseAndThenOverTLS(t *testing.T) {
	b := browser.Start(t)
	site := startGame(t, "vr-room", "--bots", "0")
	page := b.Open(site + "?room=vr-room&fps=0")
	page.Await(`globalThis.player?.world.ready`)
	page.Eval(nil, vrHelpers)
	mouse := func(event, at string) {
		var p struct{ X, Y float64 }
		page.Eval(&p, `{
			const { x, y } = camera.position.clone().copy(`+at+`).project(camera);
			({ x: (x + 1) / 2 * innerWidth, y: (1 - y) / 2 * innerHeight })
		}`)
		page.Mouse(event, p.X, p.Y)
	}
	mouse("mousePressed", `where("cube-2")`)
	page.Await(`player.hands.right.holding === named("cube-2")`)
	mouse("mouseMoved", `{ ...where("cube-3"), y: 0.92 }`)
	const above = `Math.hypot(where("cube-2").x - where("cube-3").x, where("cube-2").z - where("cube-3").z) < 0.02`
	page.Await(above + ` && Math.abs(world.inspect(named("cube-2")).velocity.x) < 0.005`)
	mouse("mouseReleased", `{ ...where("cube-3"), y: 0.92 }`)
	page.Await(above + ` && world.inspect(named("cube-2")).resting && Math.abs(where("cube-2").y - 0.98) < 0.005`)

	mouse("mousePressed", `where("cube-2")`)
	mouse("mouseMoved", `{ x: 1, y: 1.5, z: -2.7 }`)
	page.Await(`where("cube-2").y > 1.3`)
	page.Key("Space", true)
	page.Await(`!player.hands.right.holding && where("cube-2").z < -2`)

	page.Key("Space", false)
	page.Key("Space", true)
	throwUntilCaught(joinWorld(t.Context(), t, roomAt(site, "vr-room")), page, geom.V(0, 1.3, 1.2))
	page.Key("KeyO", true)
	page.Await(`document.getElementById("legend").textContent.includes("You")`)
	page.Close()

	// As a headset would find it. The scripted player has declared the same room, and builds in it.
	page = b.Open(startGame(t, "vr-room", "--bots", "1", "--tls", "--listen", ":0") + "?fps=0")
	page.Await(`document.querySelector("dialog[open]")`)
	page.Eval(nil, `document.getElementById("practise").click()`)
	page.Await(`location.origin.startsWith("https://10.77.") && globalThis.player?.world.avatars(performance.now()).length === 1`)
	page.Await(`player.world.draw(performance.now()).some((v) => Math.hypot(v.position.x, v.position.z + 0.15) < 0.05 && v.position.y > 0.95 && !v.held)`)
}

func TestACheerIsSeenInAHeadsetWhileThePageIsHidden(t *testing.T) {
	page := openInHeadset(t, startGame(t, "vr-room", "--bots", "0"))
	page.Eval(nil, `
		Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: "hidden" } });
		const addProp = player.world.addProp.bind(player.world);
		globalThis.confetti = 0;
		player.world.addProp = (def) => (confetti++, addProp(def));
		player.cheered = player.avatar.right.position.clone();
		paint();`)
	require.True(t, page.Is(`confetti > 0`))
}

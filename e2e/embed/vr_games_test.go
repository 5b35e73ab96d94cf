//go:build e2e && linux

package embed

import (
	"testing"

	"github.com/batonphys/baton/e2e/internal/browser"
)

func TestAScriptedPlayerPartnersAMouseInEachGame(t *testing.T) {
	page := browser.Start(t).Open(startGame(t, "vr-room", "--bots", "2") + "?room=vr-room&fps=0")
	page.Await(`globalThis.player?.world.avatars(performance.now()).length === 2`)
	page.Eval(nil, vrHelpers)
	play := func(game string) {
		page.Eval(nil, `document.getElementById("go-" + %s).click()`, game)
		page.Await(`games.using === %s`, game)
	}

	// The second crossing is the partner's return.
	play("bat")
	page.Eval(nil, `const serving = setInterval(() => games.serve(), 3000)`)
	page.Await(`games.rally.count >= 2`)
	page.Eval(nil, `clearInterval(serving)`)

	play("sword")
	page.Mouse("mouseMoved", 240, 60)
	page.Await(`games.clashes >= 2`)

	play("sofa")
	page.Await(`where("sofa").y > 0.3 && Math.abs(world.inspect(named("sofa")).rotation.x) < 0.05`)

	play("cart")
	page.Key("KeyW", true)
	page.Await(`where("cart").z < 8 && world.avatars(performance.now()).some(({ head }) => Math.abs(head.position.z - where("cart").z - 0.55) < 0.15 && head.position.y > 1.8)`)
}

func TestAHeadsetGoesRoundTheGamesAndDrivesTheCart(t *testing.T) {
	page := openInHeadset(t, startGame(t, "vr-room", "--bots", "0"))
	page.Eval(nil, `
		const tap = async (side, button) => {
			for (const value of [1, 0]) {
				device.controllers[side].updateButtonValue(button, value);
				for (let i = 0; i < 3; i++) await frame();
			}
		};
		const reach = async (to) => {
			const way = player.feet.copy(to).sub(player.avatar.right.position).applyQuaternion(rig.quaternion.clone().invert());
			const { position } = device.controllers.right;
			position.set(position.x + way.x, position.y + way.y, position.z + way.z);
			for (let i = 0; i < 3; i++) await frame();
		};
		await tap("left", "y-button");`)
	page.Await(`Math.hypot(player.feet.x + 3.4, player.feet.z - 4.6) < 0.05`)
	page.Eval(nil, `await reach(where("bat-1")); squeeze(1)`)
	page.Await(`games.using === "bat"`)
	page.Eval(nil, `await tap("right", "a-button")`)
	page.Await(`where("tennis-ball").z > 9`)

	page.Eval(nil, `squeeze(0); for (let i = 0; i < 3; i++) await tap("left", "y-button")`)
	page.Await(`games.using === "cart"`)
	page.Eval(nil, `device.controllers.left.updateAxes("thumbstick", 0, -1)`)
	page.Await(`where("cart").z < 9 && Math.abs(player.feet.z - where("cart").z + 0.45) < 0.1`)
	page.Eval(nil, `device.controllers.left.updateAxes("thumbstick", 0, 0)`)
	page.Await(`Math.abs(world.inspect(named("cart")).velocity.z) < 0.01`)
	page.Eval(nil, `await reach({ ...where("cart"), y: 0.3 }); squeeze(1)`)
	page.Await(`!games.using && player.feet.y === 0`)
}

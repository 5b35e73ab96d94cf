//go:build e2e && linux

package embed

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
)

func TestFriendsMeetInTheVRRoomByCodeAndTalkAndWave(t *testing.T) {
	iwer, err := os.ReadFile(checkout.Path("node_modules/iwer/build/iwer.min.js"))
	require.NoError(t, err, "npm ci installs it")
	url := startGame(t, "vr-room", "--bots", "0") + "?fps=0"
	const helpers = `const $ = (id) => document.getElementById(id); `

	// The fake microphone beeps.
	host := browser.Start(t, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream").Open(url, string(iwer),
		`globalThis.device = new IWER.XRDevice(IWER.metaQuest3); device.primaryInputMode = "hand"; device.installRuntime({ forceInstall: true });`)
	host.Await(`document.querySelector("dialog[open]")`)
	host.Eval(nil, helpers+`$("name").value = "<b>Ada</b>"; $("create").click()`)
	host.Await(`globalThis.player?.world.ready && !$("share").hidden && !$("mute").hidden`)
	var code string
	host.Eval(&code, `$("code").textContent`)

	friend := browser.Start(t, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream=deny").Open(url + "&code=0000")
	friend.Await(`document.querySelector("dialog[open]")`)
	friend.Eval(nil, helpers+`$("join").requestSubmit()`)
	friend.Await(`$("trouble").textContent`)
	friend.Eval(nil, `$("typed").value = %s.toLowerCase(); $("join").requestSubmit()`, code)
	friend.Await(`globalThis.player?.world.links()[0]?.name === "<b>Ada</b>" && $("code").textContent === %s && !$("mute").hidden`, code)
	friend.Eval(nil, `
		$("mute").click();
		const { world } = player, ada = world.links()[0].peer;
		let heardAt = 0;
		setInterval(() => world.voiceLevel(ada) > 0 && (heardAt = performance.now()), 10);`)
	friend.Await(`$("voice-trouble").textContent.includes("refused")`)
	require.False(t, friend.Is(`heardAt`), "nobody is heard before unmuting")

	host.Eval(nil, `$("mute").click()`)
	host.Await(`$("mute").textContent === "Mute"`)
	friend.Await(`heardAt`)

	host.Eval(nil, `$("enter").click()`)
	const gap = `((joints) => joints?.length && camera.position.clone().subVectors(joints[5].position, joints[10].position).length())(world.skeletons(performance.now())[0]?.rightJoints)`
	friend.Await(gap + ` > 0.04`)
	host.Eval(nil, `device.hands.right.updatePinchValue(1)`)
	friend.Await(gap + ` < 0.025`)

	// The right forefinger presses the button on the left wrist.
	host.Eval(nil, `{
		const way = headset.lamp.position.clone().sub(player.skeleton.rightJoints[9].position), { position } = device.hands.right;
		position.set(position.x + way.x, position.y + way.y, position.z + way.z);
	}`)
	host.Await(`$("mute").textContent === "Unmute"`)
	friend.Await(`performance.now() - heardAt > 2000`)
}

func TestStrangersAreMatchedInTheVRRoom(t *testing.T) {
	b, url := browser.Start(t), startGame(t, "vr-room", "--bots", "0")+"?fps=0"
	for others := range 2 {
		page := b.Open(url)
		page.Await(`document.querySelector("dialog[open]")`)
		page.Eval(nil, `document.getElementById("match").click()`)
		page.Await(`globalThis.player?.world.ready && player.world.links().length === %s`, others)
	}
}

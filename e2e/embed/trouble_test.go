//go:build e2e && linux

package embed

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/peer"
)

// serverDown has the page's sockets ask our server for a path that it does not have, while down is set.
const serverDown = `
	globalThis.down = true;
	globalThis.WebSocket = class extends WebSocket {
		constructor(url, ...rest) { super(down ? url.replace("/rooms/", "/gone/") : url, ...rest); }
	};`

// noCandidates keeps a page from linking to anyone.
const noCandidates = `
	RTCPeerConnection.prototype.addIceCandidate = async () => {};
	const listen = RTCPeerConnection.prototype.addEventListener;
	RTCPeerConnection.prototype.addEventListener = function (type, ...rest) { if (type !== "icecandidate") listen.call(this, type, ...rest); };`

func TestEachGameSaysWhatIsWrongAndFitsAPhone(t *testing.T) {
	source, err := os.ReadFile(checkout.Path("e2e/viewer/overprints.js"))
	require.NoError(t, err)
	overprints := strings.Replace(string(source), "export ", "", 1)
	for name, global := range map[string]string{"football": "match", "vr-room": "player"} {
		t.Run(name, func(t *testing.T) {
			site, b := startGame(t, name, "--bots", "0"), browser.Start(t)
			fits := func(page *browser.Page) {
				t.Helper()
				var faults []string
				page.Resize(375, 667)
				page.Eval(&faults, "overprints()")
				assert.Empty(t, faults)
			}
			page := b.Open(site+"?fps=0&room=trouble", serverDown, overprints)
			page.Await(`document.querySelector("#stopped p")?.textContent === "The server cannot be reached."`)
			fits(page)
			page.Eval(nil, `down = false; document.querySelector("#stopped button").click()`)
			page.Await(`document.getElementById("status").textContent === "Alone in the room" && !document.querySelector("dialog[open]")`)

			other := joinWorld(t.Context(), t, roomAt(site, "trouble"))
			page.Await(`document.getElementById("status").textContent.includes("2 players")`)
			fits(page)
			var id string
			page.Eval(&id, global+".world.self")
			other.until("a kick", func(w *peer.World) bool {
				links := w.Links(nil)
				return len(links) == 1 && links[0].Peer.String() == id && w.Kick(links[0].Peer) == nil
			})
			page.Await(`document.querySelector("#stopped p")?.textContent.includes("put out")`)
			page.Close()

			page = b.Open(site+"?fps=0&room=trouble", noCandidates, overprints)
			page.Await(`document.getElementById("notice").textContent.includes("Could not link to go.")`)
			assert.True(t, page.Is(`document.getElementById("status").textContent === "1 not reached"`))
			fits(page)
		})
	}
}

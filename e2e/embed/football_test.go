//go:build e2e && linux

package embed

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/e2e/internal/browser"
	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/internal/net/rtc/rtctest"
	"github.com/batonphys/baton/peer"
)

// striker plays by the keyboard: it gets behind the ball, runs at the goal and kicks.
const striker = `
	const press = (code, down) => dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code }));
	const striker = setInterval(() => {
		if (!match.me || !match.ball) return;
		const [me, ball, forward] = [match.me.position, match.ball.position, match.team ? -1 : 1];
		const near = Math.hypot(ball.x - me.x, ball.z - me.z) < 1.1;
		const [x, z] = near ? [forward * 12 - ball.x, -ball.z] : [ball.x - forward * 0.7 - me.x, ball.z - me.z];
		const slack = 0.38 * Math.hypot(x, z);
		for (const [code, way] of [["KeyD", x], ["KeyA", -x], ["KeyS", z], ["KeyW", -z]]) press(code, way > slack);
		press("Space", near);
	}, 50);
	const stop = () => (clearInterval(striker), dispatchEvent(new Event("blur")));`

func TestAPageFreesABallThatStopsOnTheGoalLine(t *testing.T) {
	page := browser.Start(t).Open(startGame(t, "football", "--bots", "0") + "?fps=0")
	page.Await(`globalThis.match?.me && match.ball`)
	page.Eval(nil, `match.world.teleport(match.ball.object, { position: { x: 12.2, y: 0.3, z: 1 } })`)
	page.Await(`match.ball.position.x > 12`)
	page.Await(`Math.abs(match.ball.position.x) < 0.01 && document.getElementById("banner").textContent.includes("stuck")`)
	assert.True(t, page.Is(`match.standing.goals === 0`))
}

func TestFootballHasOneScoreOnABadNetwork(t *testing.T) {
	site := startGame(t, "football", "--bots", "0")
	network, err := rtctest.NewLoopback()
	require.NoError(t, err)
	t.Cleanup(network.Close)
	network.Set(rtctest.Conditions{Delay: 50 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})

	type player struct {
		*goWorld
		game    *football.Shared
		resting bool
		heard   int
	}
	players := make([]*player, 3)
	for i := range players {
		p := &player{resting: true}
		players[i] = p
		p.goWorld = joinWorld(network.NewHost().BothWays(t.Context()), t, roomAt(site, "football"), football.Scenery()...)
		p.with(func(w *peer.World) {
			var err error
			p.game, err = football.NewShared(w)
			require.NoError(t, err)
			bot := football.NewBot(w.Self())
			p.frame = func(now time.Time) {
				in := bot.Decide(p.game.Draw(now))
				if p.resting {
					in = football.Input{}
				}
				assert.NoError(t, p.game.Enter())
				assert.NoError(t, p.game.Update(now, in))
				p.heard += len(w.Messages(nil))
			}
		})
	}
	rest := func(resting bool) {
		for _, p := range players {
			p.with(func(*peer.World) { p.resting = resting })
		}
	}
	page := browser.Start(t).Open(site + "?fps=0&name=Page")
	page.Await(`globalThis.match?.players.length === 4 && match.world.links().every((link) => link.route === "direct")`)

	// The page scores while the others stand, so that both kinds of peer judge a goal.
	page.Eval(nil, striker)
	page.Await(`match.standing.goals > 0`)
	rest(false)
	page.Await(`match.standing.goals >= 3`)
	assert.True(t, page.Is(`match.kicks > 0 && match.world.links().every((link) => link.roundTrip > 75)`))
	traffic := network.Total()
	assert.InDelta(t, 0.05, float64(traffic.Lost)/float64(traffic.Packets), 0.015)
	rest(true)
	page.Eval(nil, "stop()")
	page.Await(`match.ball.resting && !match.standing.dead`)

	var shown string
	for _, p := range players {
		p.until("the page's score, and its ball", func(w *peer.World) bool {
			var at struct{ X, Y, Z float32 }
			page.Eval(&shown, `document.getElementById("score").textContent`)
			page.Eval(&at, `match.ball.position`)
			view := p.game.Draw(time.Now())
			return shown == fmt.Sprintf("%d – %d", view.Score[0], view.Score[1]) && view.Resting && view.Ball.Position.Distance(at) < 0.001
		})
		p.with(func(*peer.World) { assert.Positive(t, p.heard, "the page's kicks") })
	}
	t.Log("the score everywhere is", shown)

	var team int
	page.Eval(&team, "match.team")
	page.Key("KeyT", true)
	page.Key("KeyC", true)
	players[0].until("the page to change team", func(*peer.World) bool {
		return slices.ContainsFunc(players[0].game.Draw(time.Now()).Players, func(p football.Player) bool {
			return p.Team != team && page.Is("match.world.self === %s", p.Peer.String())
		})
	})
	page.Eval(nil, "paint()")
}

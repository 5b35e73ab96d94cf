package main

import (
	"cmp"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// A game is one player's side of the room. It touches neither the terminal nor the
// clock, so that a test can play it.
type game struct {
	w *peer.World
	level

	start   geom.Pose
	me      peer.ObjectID // our character
	heading geom.Vec3     // the way that the keys last said to go
	hand    *peer.Hand
	reach   geom.Vec3 // from our character to our hand
	driving bool
	note    string // the latest news for the player
}

func newGame(session *peer.Session, first bool) (*game, error) {
	w, err := peer.NewWorld(session, physics.Config{})
	if err != nil {
		return nil, err
	}
	g := &game{w: w, hand: w.NewHand(), start: geom.At(-8, 0.9, 1.6)}
	if first {
		g.start = geom.At(-8, 0.9, -1.6)
	}
	return g, g.build(w)
}

// A terminal does not say when a key comes up, so a player goes on until the next key.
var headings = map[byte]geom.Vec3{'w': {Z: -1}, 'a': {X: -1}, 's': {Z: 1}, 'd': {X: 1}, ' ': {}}

func (g *game) press(key byte) {
	g.note = ""
	_, holding := g.hand.Holding()
	switch heading, ok := headings[key]; {
	case ok:
		g.heading = heading
	case key == 'e' && holding:
		g.report(g.hand.Release())
	case key == 'e' && !g.driving:
		g.report(g.grab())
	case key == 'f' && !holding:
		g.report(g.setDriving(!g.driving))
	}
}

// update plays one frame.
func (g *game) update(now time.Time) {
	if g.w.Ready() {
		g.report(cmp.Or(g.walk(), g.carry(), g.drive(), g.judge()))
	}
	g.w.Update(now)
	for _, e := range g.w.Events(nil) {
		switch e.Kind {
		case peer.Ready:
			g.report(g.enter())
		case peer.Dropped:
			g.driving, g.heading = false, geom.Vec3{}
		case peer.Problem:
			g.report(e.Err)
		case peer.Joined:
			g.note = "Your friend is here."
		case peer.Left:
			g.note = "Your friend has left."
		case peer.LinkFailed:
			g.note = "Your friend cannot be reached."
		}
	}
}

// judge announces the win once the crate has ridden over the line.
func (g *game) judge() error {
	crate, _ := g.w.Inspect(g.crate)
	if crate.Position.X > goalLine && g.w.Carrier(g.crate) == g.cart {
		return g.w.Announce("won", nil, peer.ObjectID{})
	}
	return nil
}

func (g *game) won() bool {
	_, won := g.w.Fact("won")
	return won
}

// report shows the player an error, if there is one.
func (g *game) report(err error) {
	if err != nil {
		g.note = err.Error()
	}
}

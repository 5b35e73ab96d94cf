// Command football serves a game of football for the browser, with scripted
// players to make up the teams. Run it from a checkout:
//
//	go run ./examples/football
//
// The game is in web/. examples/README.md describes it.
package main

import (
	"errors"
	"time"

	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/internal/app/webhost"
	"github.com/batonphys/baton/peer"
)

func main() {
	webhost.Main(webhost.Game{Name: "football", Bots: 3, NewBot: newBot})
}

// newBot adds to the scripted player what pages show: its shirt, and its kicks.
func newBot(w *peer.World, seat int) (func(time.Time) error, error) {
	for _, def := range football.Scenery() {
		if _, err := w.AddBody(def); err != nil {
			return nil, err
		}
	}
	game, err := football.NewShared(w)
	if err != nil {
		return nil, err
	}
	ball, err := w.Declare("ball", football.BallDef())
	bot, kicks, dressed := football.NewBot(w.Self()), 0, false
	var mail []peer.Message
	return func(now time.Time) error {
		if err := errors.Join(game.Enter(), game.Update(now, bot.Decide(game.Draw(now)))); err != nil {
			return err
		}
		mail = w.Messages(mail[:0]) // it has no eyes for the others' kicks
		if !dressed {
			dressed = peer.Set(w, peer.Scope{Peer: w.Self()}, "shirt", seat+2) == nil
		}
		if game.Kicks() > kicks {
			kicks = game.Kicks()
			// These are for show, so it is no matter if the ball has been lost again.
			_ = peer.Set(w, peer.Scope{Object: ball}, "kicker", w.Member(w.Self()).Name)
			_ = w.Send(peer.Message{Topic: "kick", Unreliable: true})
		}
		return nil
	}, err
}

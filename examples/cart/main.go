// Cart is a game for two in a terminal: carry a crate onto a cart, and drive it to the goal.
// It is the game of docs/guide/tutorial.md.
//
//	cart             starts a room, and shows its code
//	cart K7WM-4RXH   joins that room
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"time"

	"github.com/batonphys/baton/peer"
)

var (
	lobby   = flag.String("lobby", "ws://127.0.0.1:8080/rooms/cart", "the `URL` of the lobby")
	mic     = flag.String("mic", os.DevNull, "the `file` or pipe to read your speech from")
	speaker = flag.String("speaker", os.DevNull, "the `file` or pipe to write your friend's speech to")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() > 1 {
		log.Fatal("give the flags first, and then at most one code")
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// connect starts a room, or joins the one that has the code.
func connect(code string) (*peer.Session, error) {
	if code == "" {
		return peer.CreateRoom(context.Background(), *lobby, peer.Listing{Size: 2}, peer.Config{})
	}
	return peer.JoinCode(context.Background(), *lobby, code, peer.Config{})
}

func run(code string) error {
	sound, err := openSound(*mic, *speaker)
	if err != nil {
		return err
	}
	session, err := connect(code)
	if err != nil {
		return err
	}
	defer session.Close()
	g, err := newGame(session, code == "")
	if err != nil {
		return err
	}
	keys, restore, err := openTerminal()
	if err != nil {
		return err
	}
	defer restore()

	frames := time.Tick(time.Second / 30)
	for {
		select {
		case key := <-keys:
			if key == 'q' {
				return nil
			}
			g.press(key)
		case speech := <-sound.mic:
			g.speak(speech)
		case err := <-sound.failed:
			g.report(err)
		case <-frames:
			now := time.Now()
			g.update(now)
			sound.play(g.hear(now))
			show(g.screen(now))
		}
	}
}

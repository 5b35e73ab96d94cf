// Package game says what a scene must provide to be played by the demo and by
// a lone scripted peer.
//
// It imports peer, physics, replay, viewer and agree.
package game

import (
	"io"
	"time"

	"github.com/batonphys/baton/internal/app/demo/agree"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

// Scene is a game, in each of the modes in which it can be synchronised.
type Scene struct {
	Name string
	Look viewer.Scene
	// Seats is how many can play, if that is more than a mesh holds.
	Seats int
	// Deeds are what the scene is there to show. The viewer keeps count of them, and
	// the report has them even if they never happened.
	Deeds []string
	// Modes starts with the default.
	Modes []Mode
}

// Mode is one way to synchronise a scene.
type Mode struct {
	Name string
	// New makes one peer's game, which need not close the session.
	New func(Setup) (Game, error)
	// Recordable modes take Setup.Record. Refereed ones take Setup.Headless, and
	// need a peer that may referee.
	Recordable, Refereed bool
}

// Setup is what a game is made from.
type Setup struct {
	Session *peer.Session
	// Did is told of each thing that the player achieves: a verb in the past
	// tense and what it was done to, or one of [Scene.Deeds] and its count so far.
	Did func(verb, what string)
	// Record, if not nil, is written a recording, which the game's Close ends.
	Record io.Writer
	// Headless asks for a peer with no player.
	Headless bool
}

// NewWorld makes a world of the session, which is recorded if Record is set. The
// closer ends the recording.
func (s Setup) NewWorld(game string) (*peer.World, io.Closer, error) {
	w, err := peer.NewWorld(s.Session, physics.Config{})
	if err != nil || s.Record == nil {
		return w, io.NopCloser(nil), err
	}
	recorder, err := replay.Record(s.Record, w, replay.Config{Game: game})
	return w, recorder, err
}

// Game is one peer's copy of a scene, with its scripted player. It is used by
// one goroutine at a time, and is closed at the end if it is an io.Closer.
type Game interface {
	// Update runs the player and the ticks that are due. It is called once a
	// tick, from before the session is ready until after Stop.
	Update(now time.Time) error
	// Start sets the player going, on a script that begins at this room time.
	Start(origin time.Duration)
	// Stop makes the player let go for good, so that the room can settle.
	Stop()
	// OthersPlaying reports whether another peer is between Start and Stop.
	OthersPlaying() bool
	// World returns what must be equal on every peer once the room has settled.
	World(now time.Time) agree.World

	// Draw appends what this peer sees. Seat gives a peer's view, or Nobody.
	Draw(now time.Time, seat func(peer.ID) int, dst []viewer.Body) []viewer.Body
	// Describe returns a line for the whole room, and a few words on the player.
	Describe() (caption, note string)
	// Obey takes a visitor's Grab, Move or Release.
	Obey(viewer.Command)
}

// Stepper is a Game with ticks of its own, which may stall while the session's go on.
type Stepper interface {
	// Ticks counts those that have run.
	Ticks() uint64
}

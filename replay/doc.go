// Package replay records what one peer of a room received and did, and runs it
// again on a real Session and World.
//
// A [Recorder] stands in for a [peer.World]. A [Player] needs none of the game's
// code, and checks that the physics and every packet sent come out the same. That
// holds for one release of Baton on one kind of processor.
//
// A lockstep match is recorded by package lockstep. docs/replays.md covers both.
//
// It may import peer, physics, geom and internal/tape.
package replay

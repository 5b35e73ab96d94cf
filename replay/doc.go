// Package replay records what one peer of a room drew, received and did.
//
// [Record] watches a [peer.World], and [RecordSession] a [peer.Session], which the
// game uses as ever. A [Playback] needs none of the game's code. It shows the
// recording in any later release, and can run a world's calls again: to give a real
// World, or to verify that the physics and every packet sent come out the same.
//
// A lockstep match is recorded by package lockstep. docs/reference/replays.md covers both.
//
// It may import peer, physics, geom, internal/model/seam and internal/proto/tape.
package replay

// Package lockstep runs a deterministic game on every peer of a room, which
// then need exchange only their inputs.
//
// A [Match] guesses the inputs that are late, and rolls back when it guessed
// wrong. Peers compare hashes of their states, and a majority settles who has
// diverged, who has left and who may join. [SelfCheck] finds a game's own
// non-determinism without a network, and [Playback] plays a recorded match.
//
// Use a Match from the goroutine that uses its room. docs/reference/modes.md
// explains the rest.
//
// It may import peer and internal/proto/tape.
package lockstep

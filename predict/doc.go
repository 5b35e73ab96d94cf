// Package predict runs a game on one trusted peer, the referee, and hides the
// round trip to it.
//
// A player sends numbered inputs and applies them at once. Whenever the
// referee's state arrives, it goes back to that and applies again the inputs
// that the referee has yet to. The referee gives each player one input a tick
// and no more. If it leaves, a majority elects another.
//
// Use a [Match] from the goroutine that uses its room. docs/reference/modes.md
// explains the rest.
//
// It may import peer, physics and geom.
package predict

// Package replica is one peer's copy of the room. It merges what arrives,
// decides who is alive, repairs what differs, keeps room time, and chooses what
// to send. docs/protocol.md gives the rules and the bytes.
//
// It takes time and packets as arguments, starts no goroutine and never depends
// on map order, so the same inputs give the same bytes.
//
// It may import authority, geom, interp, link, smooth, splitmix, stream,
// tombstone and wire.
package replica

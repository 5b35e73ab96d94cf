// Package peer is what a game imports to share physics with a room of players.
//
// [Join] enters a room over WebRTC, and [New] over any other [Transport]. Either
// gives a [Session], which synchronises objects for any physics engine. [NewWorld]
// turns that into a [World], which drives the built-in one. Most calls are the same
// for both, and belong to the [Room] that they embed.
//
// Whoever touches an object owns it and simulates it, with no lag. Everyone else
// draws it a little in the past, smoothly. Nobody is the host.
//
// Use a room from one goroutine. Nothing calls back and nothing
// blocks: the game polls once a frame. Units are metres, seconds and radians;
// axes are right-handed, with y up.
//
// Later releases may add fields to structs, so write their literals with keys.
package peer

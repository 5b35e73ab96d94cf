// Package peer is what a game imports to share physics with a room of players.
//
// [Join] enters a room over WebRTC, and [New] over any other [Transport]. Either
// gives a [Session], which synchronises objects for any physics engine. A
// [World] is a Session that drives the built-in one.
//
// Whoever touches an object owns it and simulates it, with no lag. Everyone else
// draws it a little in the past, smoothly. Nobody is the host.
//
// Use a Session or a World from one goroutine. Nothing calls back and nothing
// blocks: the game polls once a frame. Units are metres, seconds and radians;
// axes are right-handed, with y up.
//
// It may import replica, rtc, wire, physics, authority and geom, and never the
// signaling server.
package peer

// Package netsim is a seeded virtual network on which a game can test itself.
//
// Each player joins a [Network] by name and gets a [peer.Transport]. Time
// passes only when the test says so, so a minute of play takes as long as its
// computation, and the same seed and calls give the same packets at the same
// times. Links can be slow, jittery, lossy, narrow or cut, each direction on
// its own.
//
// A Network and its endpoints are used from one goroutine.
//
// It imports peer and the standard library.
package netsim

// Package signaling is the server that introduces the peers of a room to each
// other, and lists and matches the rooms of lobbies. It decides who gets in and
// nothing about the game, and keeps nothing
// that its peers cannot tell it again after a restart.
//
// A [Server] is an [net/http.Handler]. Package relay adds STUN and TURN, and
// package natsbus lets several servers share rooms. docs/reference/server.md covers
// deployment, limits and the messages.
//
// Package hub adds rooms that are too large for a mesh.
//
// Of Baton it imports internal/net/rendezvous, internal/net/secrets and the seam alone.
package signaling

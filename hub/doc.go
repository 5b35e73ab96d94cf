// Package hub runs rooms that are too large for a mesh, or in which some things must be kept
// from some players. A hub is a peer that never plays and decides nothing: it passes on to each
// player what that player should see. Games need no change, and do not import this package.
//
// A [Server] runs rooms for a signaling server, over WebRTC. A [Room] is one of them on any
// transport, such as that of package netsim. docs/guide/large-rooms.md is the guide.
//
// It imports peer, signaling, and what they stand on.
package hub

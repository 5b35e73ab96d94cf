// Package rendezvous defines the messages between a peer and the signaling
// server, and those that peers send each other through it. docs/reference/signaling.md
// describes them. It imports nothing else of Baton.
package rendezvous

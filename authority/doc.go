// Package authority decides who owns an object, with no host.
//
// Each object has one [Record], copied on every peer. A higher [Version]
// replaces a lower one, whoever sends it, so peers that have seen the same
// records agree. The functions here are the rules that make new versions; they
// are pure, and know nothing of an object's state. docs/reference/protocol.md gives the
// rules with their guarantees.
//
// Games use package peer, which applies these rules for them.
//
// It imports only the standard library and a hash.
package authority

// Package ownership applies the rules of docs/reference/protocol.md to a table of objects.
// [Claims] writes this peer's records, and each of the other types is one reason
// for doing so: a hand, a touch, a merge, an adoption and so on.
//
// It may import conduct, proxy, playback, entries, outbox, objects, definitions, mesh,
// proto and model.
package ownership

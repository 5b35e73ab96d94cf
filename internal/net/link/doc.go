// Package link runs one link between two peers over a transport that loses,
// repeats and reorders packets. It numbers and acknowledges packets, measures
// the round trip, paces sending within a budget and within what the path will
// carry, and delivers messages. docs/reference/packets.md has its bytes, and docs/reference/protocol.md
// its pace.
//
// Times are on the local clock, and may advance a tick at a time.
//
// It imports only the standard library.
package link

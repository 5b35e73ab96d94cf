// Package proto is the bytes that peers send each other. Each packet and message
// is a type that appends and parses itself in a version of the protocol, and knows
// no rule. docs/reference/packets.md gives the layouts, and package wire codes the records.
//
// It may import model and wire.
package proto

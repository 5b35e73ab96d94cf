// Package wire turns records into bits and back. It quantises states, predicts
// one from another in exact integer arithmetic, and range-codes the difference
// with trained tables. Which records go in a packet is for package stream.
// docs/reference/packets.md has the format.
//
// It may import authority and geom.
package wire

//go:generate go run ./train

// Package scenario reads scenario files and plays them in virtual time, on the
// Session and World that ship. docs/reference/scenarios.md describes the format.
//
// Each word of the format is one entry in a table, which reads the rest of its
// line and returns what the line does: see setups, verbs, faults and
// expectations. The checks that the "invariants" line turns on are listed in
// invariants. A solo run puts the same players on one machine.
//
// It imports peer, hub, netsim, what they stand on, and footprint. The invariants read
// records through package seam.
package scenario

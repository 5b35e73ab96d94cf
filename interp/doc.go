// Package interp turns states that arrive late, unevenly or not at all into
// smooth motion. A [Buffer] decides which moment of a sender's past to draw,
// and a [Track] says where one object was at that moment.
//
// It imports only geom and the standard library.
package interp

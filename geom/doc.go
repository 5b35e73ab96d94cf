// Package geom holds the vectors, rotations and motion states that the rest of
// Baton shares.
//
// Units are metres, seconds and radians. Axes are right-handed, with y up.
//
// Every product is rounded before it is added, so no compiler can fuse the two
// and the same inputs give the same bits on every processor. The exceptions,
// which use trigonometry, say so.
//
// It imports only the standard library.
package geom

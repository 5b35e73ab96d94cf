// Package lin is the linear algebra that the engine needs beyond geom:
// matrices, bounding boxes, and trigonometry that gives the same bits on every
// processor.
//
// Here and in all of the engine, a product is written float32(a*b) wherever a
// sum may follow, which forbids the compiler to fuse the two.
//
// It imports only geom.
package lin

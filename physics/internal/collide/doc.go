// Package collide is the engine's geometry: it builds shapes, weighs them, and
// finds where two of them touch or will. It knows nothing of bodies or forces.
//
// Of two shapes, a stands still and b moves; normals point from a to b, and
// points lie on b.
//
// It imports only geom, lin and tree.
package collide

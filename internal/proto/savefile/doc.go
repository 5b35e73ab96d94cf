// Package savefile is the file format of a saved room, which docs/reference/formats.md
// describes. Its structs are the format: they change only with a new version.
//
// It may import model, authority and geom.
package savefile

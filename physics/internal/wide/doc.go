// Package wide solves contacts, eight at a time where the processor has AVX2
// and one at a time elsewhere, with the same bits either way. The kernels are
// generated: their one description is gen/contact.go.
//
// It imports only lin.
package wide

//go:generate go run -C gen .

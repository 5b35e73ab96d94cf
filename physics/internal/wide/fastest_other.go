//go:build !amd64 || purego

package wide

var fastest = &portable

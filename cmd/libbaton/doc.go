// Libbaton is package peer as a C library. baton.h is its interface and its
// reference, and scripts/release builds it.
//
// Every exported function runs inside guard, which turns errors and panics into
// result codes. No Go pointer is ever given to C.
//
// It may import peer, physics and geom, and nothing internal.
package main

func main() {}

// Package physics is a 3D rigid-body engine in pure Go. It needs no network.
//
// A [World] holds bodies, joints and grips, which callers know by their ids.
// [World.Step] moves it on. The same calls give the same bits on every
// processor, and [World.Save] and [World.Restore] wind it back. A World is used
// from one goroutine at a time.
//
// Units are metres, kilograms, seconds and radians; axes are right-handed, with
// y up. A zero rotation means no rotation. A call that returns an error has
// changed nothing, and a call that only reads returns zero for an id that names
// nothing. Calls with a dst argument append to it.
//
// docs/reference/physics.md explains its use and limits, with joints.md beside it.
//
// It imports only geom.
package physics

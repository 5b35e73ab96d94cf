//go:build cgo

package main

import (
	"encoding/binary"
	"io"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// plainBytes appends the address of each byte of v, and of what it points to, that a caller may
// set at will. That is all but pointers and their counts.
func plainBytes(dst []*byte, v reflect.Value) []*byte {
	if v.Kind() != reflect.Struct {
		for i := range v.Type().Size() {
			dst = append(dst, (*byte)(unsafe.Add(v.Addr().UnsafePointer(), i)))
		}
		return dst
	}
	for i := 0; i < v.NumField(); i++ {
		field, count := v.Field(i), uint64(1)
		if field.Kind() != reflect.Pointer {
			dst = plainBytes(dst, field)
			continue
		}
		if i+1 < v.NumField() && v.Field(i+1).Kind() == reflect.Uint64 { // a size_t
			i++
			count = v.Field(i).Uint()
		}
		for n := range count {
			if item := field.Type().Elem(); !field.IsNil() {
				dst = plainBytes(dst, reflect.NewAt(item, unsafe.Add(field.UnsafePointer(), uintptr(n)*item.Size())).Elem())
			}
		}
	}
	return dst
}

// FuzzStructs spoils the structs of a good call. Each three bytes are a place and its new value.
// The call must work or be refused, and the world go on.
func FuzzStructs(f *testing.F) {
	corners := []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}
	defs := []peer.Def{
		{Prefab: "p", Data: []byte{1}, Body: physics.BodyDef{Shape: physics.TrueCylinder(0.2, 1), CenterOffset: geom.V(0, 0.1, 0)}},
		{Body: physics.BodyDef{Shape: physics.Compound(physics.Part{Shape: physics.Hull(corners)}, physics.Part{Shape: physics.Sphere(1)})}},
		{Body: physics.BodyDef{Kind: physics.Static, Shape: physics.Mesh(corners, []uint32{0, 3, 1})}},
		{Body: physics.BodyDef{Kind: physics.Static, Shape: physics.Shape{
			Kind: physics.ShapeHeightField, Size: geom.V(1, 0, 1), Columns: 2, Heights: []float32{0, 1, 0, 0},
		}}},
		{Joint: &peer.Joint{A: peer.ObjectID{Spawner: 1, Counter: 1}, Def: physics.JointDef{Kind: physics.JointHinge, BreakForce: 100}}},
	}
	const skeleton, settings, calls = 5, 6, 7
	for call := range uint8(calls) {
		f.Add(call, []byte{})
		f.Add(call, []byte{0, 9, 0x7f})
	}
	f.Fuzz(func(t *testing.T, call uint8, edits []byte) {
		var a arena
		defer a.shrink(0)
		spoil := func(pointers ...any) {
			var places []*byte
			for _, p := range pointers {
				places = plainBytes(places, reflect.ValueOf(p).Elem())
			}
			for rest := edits; len(rest) >= 3; rest = rest[3:] {
				*places[int(binary.BigEndian.Uint16(rest))%len(places)] = rest[2]
			}
		}
		number, err := library{}.New(1, peer.Config{}, &physics.Config{})
		require.NoError(t, err)
		h, c, ok := handleOf(uint64(number), baton_close), new(structs), codeOf(nil)
		defer baton_close(h)
		play := func() {
			for range 3 {
				c.View.time += 0.25
				require.Equal(t, ok, baton_update(h, c.View.time))
			}
		}
		play()
		c.Def = cDef(&a, defs[0])
		require.Equal(t, ok, baton_spawn(h, &c.Def, &c.ObjectId))

		var result any
		switch call %= calls; call {
		case skeleton:
			c.Skeleton = cSkeleton(&a, peer.Skeleton{LeftJoints: make([]geom.Pose, peer.HandJoints), Points: make([]geom.Pose, 2)})
			spoil(&c.Skeleton)
			result = baton_set_skeleton(h, &c.Skeleton)
		case settings: // only read, since their calls reach for a server
			c.Listing = cListing(&a, listing{Properties: []listingProperty{{}}})
			spoil(&c.Config.limits, &c.PhysicsConfig, &c.Listing, &c.RoomQuery, &c.JointControl, &c.Lag)
			result = codeOf(attempt(func() error {
				goLimits(c.Config.limits)
				goListing(c.Listing)
				goRoomQuery(c.RoomQuery)
				goJointControl(c.JointControl)
				goLag(c.Lag)
				goPhysicsConfig(c.PhysicsConfig)
				return nil
			}))
		default:
			c.Def = cDef(&a, defs[call])
			spoil(&c.Def)
			if result = baton_spawn(h, &c.Def, &c.ObjectId); result == ok {
				require.Equal(t, ok, baton_describe(h, c.ObjectId, &c.Def))
			}
		}
		require.NotContains(t, []any{codeOf(errInternal), codeOf(io.EOF)}, result, "the cause is a bug, or has no code")
		require.True(t, result == ok || len(edits) >= 3, "the good call gave %v", result)
		play()
	})
}

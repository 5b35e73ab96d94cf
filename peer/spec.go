package peer

import (
	"fmt"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/edits"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/physics"
)

// A Def travels as a CBOR map by field name. The policy goes apart, and how the
// body starts goes in its record, so that like objects share one spec.
var (
	encoding     = must(cbor.CoreDetEncOptions().EncMode())
	specDecoding = must(cbor.DecOptions{
		MaxNestedLevels: 32, MaxArrayElements: model.MaxSpec, MaxMapPairs: 64, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode())
)

// must is for values that are fixed in the source.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// encodeSpec returns a definition's spec, with further flags in its policy.
func encodeSpec(def Def, flags model.Policy) ([]byte, error) {
	if err := def.validate(); err != nil {
		return nil, err
	}
	if flags, def.Policy = flags|model.Policy(def.Policy), 0; def.Body.Kind != physics.Dynamic {
		flags |= model.Driven
	}
	def.Body.Pose, def.Body.Velocity, def.Body.Spin, def.Body.Asleep = geom.Pose{}, geom.Vec3{}, geom.Vec3{}, false
	data, err := encoding.Marshal(sparse(reflect.ValueOf(def)))
	return model.NewSpec(flags, data), err
}

// sparse returns v with its structs as maps of the fields that are set. So a
// field added in a later release leaves the hash of an older definition alone.
func sparse(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Pointer:
		return sparse(v.Elem())
	case v.Kind() == reflect.Struct:
		fields := map[string]any{}
		for i := range v.NumField() {
			if f := v.Field(i); !unset(f) {
				fields[v.Type().Field(i).Name] = sparse(f)
			}
		}
		return fields
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = sparse(v.Index(i))
		}
		return items
	}
	return v.Interface()
}

// unset reports whether a field means what its zero value does, however it is spelt.
func unset(f reflect.Value) bool {
	switch v := f.Interface().(type) {
	case geom.Quat:
		return v.Unit() == geom.Identity()
	case geom.Pose:
		return v.Position == geom.Vec3{} && v.Rotation.Unit() == geom.Identity()
	}
	return f.IsZero() || f.Kind() == reflect.Slice && f.Len() == 0
}

func decodeSpec(spec []byte) (Def, error) {
	var def Def
	if err := specDecoding.Unmarshal(spec[model.PolicySize:], &def); err != nil {
		return Def{}, fmt.Errorf("%w: unreadable definition: %w", ErrInvalid, err)
	}
	def.Policy = Policy(model.PolicyOf(spec)) & allPolicies
	if err := def.validate(); err != nil {
		return Def{}, err
	}
	return def, nil
}

// traitsOf reads what the rules need. An unreadable definition has none of it.
func traitsOf(data []byte) (t definitions.Traits) {
	var def Def
	if specDecoding.Unmarshal(data, &def) != nil {
		return t
	}
	t.Novelty = noveltyOf(data)
	if j := def.Joint; j != nil && j.A != j.B {
		if t.Ends = [2]ObjectID{j.A, j.B}; j.Def.Validate() == nil {
			t.Pins, t.Motor = [2]geom.Vec3{j.Def.FrameA.Position, j.Def.FrameB.Position}, (*motor)(&j.Def)
			t.Axle, t.Slides = axleOf(&j.Def), j.Def.Kind == physics.JointSlider || j.Def.Kind == physics.JointDistance
		}
	}
	if reach := def.Body.Shape.BoundingRadius(); def.hasBody() && reach > 0 && reach <= math.MaxFloat32 {
		if t.Reach, t.Floats = reach, floats(&def.Body); def.Body.Kind == physics.Dynamic {
			t.Mass, t.Locks, t.OffCenter = massOf(data), definitions.Locks(def.Body.Locks), def.Body.CenterOffset != geom.Vec3{}
		}
	}
	return t
}

func floats(b *physics.BodyDef) bool { return b.Weightless || b.GravityScale < 0 }

// axleOf returns the axis about which a joint turns without limit, in each end's frame. A
// wheel's is steered, and so is fixed only in the wheel.
func axleOf(j *physics.JointDef) (axle [2]geom.Vec3) {
	along := func(frame geom.Pose) geom.Vec3 { return frame.Rotation.Unit().Rotate(geom.V(1, 0, 0)) }
	switch {
	case j.Kind == physics.JointWheel:
		axle[1] = along(j.FrameB)
	case j.Kind == physics.JointHinge && !j.Limit:
		axle[0], axle[1] = along(j.FrameA), along(j.FrameB)
	}
	return axle
}

// massOf keeps no more than a definition's bytes until it is asked.
func massOf(data []byte) func() *definitions.Mass {
	var mass *definitions.Mass
	return func() *definitions.Mass {
		if mass == nil {
			var def Def
			_ = specDecoding.Unmarshal(data, &def) // traitsOf has read it
			locks := definitions.Locks(def.Body.Locks)
			def.Body.Locks = 0
			inertia, err := edits.Weigh(def.Body)
			if err != nil {
				inertia.Mass = math.MaxFloat32 // no engine has it, and nothing moves it
			}
			mass = &definitions.Mass{Mass: inertia.Mass, Center: inertia.Center, Turns: inertia.Turns, Locks: locks}
		}
		return mass
	}
}

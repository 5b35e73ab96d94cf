package peer_test

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// newerDefs each have one thing that protocol 1 lacks.
func newerDefs() map[string]peer.Def {
	body := func(change func(*physics.BodyDef)) peer.Def {
		def := cubeAt(0, 0.2, 0)
		change(&def.Body)
		return def
	}
	shaped := func(s physics.Shape) peer.Def { return body(func(d *physics.BodyDef) { d.Shape = s }) }
	joint := func(kind physics.JointKind, d physics.JointDef) peer.Def {
		d.Kind = kind
		return peer.Def{Joint: &peer.Joint{A: peer.ObjectID{Counter: 1}, Def: d}}
	}
	nested := func(s physics.Shape) physics.Shape {
		return physics.Compound(physics.Part{Shape: physics.Sphere(1)}, physics.Part{Shape: physics.Compound(physics.Part{Shape: s})})
	}
	return map[string]peer.Def{
		"cooperative":     weighing(1, geom.V(1, 1, 1), geom.At(0, 0.5, 0), peer.Cooperative),
		"cylinder":        shaped(physics.TrueCylinder(1, 1)),
		"nested cylinder": shaped(nested(physics.TrueCylinder(1, 1))),
		"height field":    {Body: physics.BodyDef{Kind: physics.Static, Shape: physics.HeightField(1, 1, 2, make([]float32, 4))}},
		"card":            shaped(physics.Box(geom.V(0.06, 0.0003, 0.09))),
		"nested grain":    shaped(nested(physics.Sphere(0.0009))),
		"thin hull":       shaped(slanted(0.00045)),
		"materials":       body(func(d *physics.BodyDef) { d.Materials = []physics.BodyMaterial{{Bounce: 1}} }),
		"locks":           body(func(d *physics.BodyDef) { d.Locks = physics.LockTurnX }),
		"centre":          body(func(d *physics.BodyDef) { d.CenterOffset.Y = 0.1 }),
		"moments":         body(func(d *physics.BodyDef) { d.Moments = geom.V(1, 1, 1) }),
		"wheel":           joint(physics.JointWheel, physics.JointDef{}),
		"ball's limit":    joint(physics.JointBall, physics.JointDef{Limit: true}),
		"ball's motor":    joint(physics.JointBall, physics.JointDef{MotorForce: 1}),
		"spring":          joint(physics.JointHinge, physics.JointDef{Stiffness: 1}),
		"breaking":        joint(physics.JointFixed, physics.JointDef{BreakTorque: 1}),
	}
}

// slanted returns a plate that is thin along none of the axes.
func slanted(thickness float32) physics.Shape {
	var points []geom.Vec3
	for i := range 8 {
		points = append(points, geom.Turn(geom.V(0.5, 0, 0.5)).Rotate(geom.V(float32(i&1)*0.05, float32(i>>1&1)*thickness, float32(i>>2)*0.05)))
	}
	return physics.Hull(points)
}

func TestAVersion1RoomRefusesWhatTheEngineHasGained(t *testing.T) {
	older, newer := newSimRoom(t, clean), newSimRoom(t, clean)
	old, now := older.join("old", peer.Config{Protocol: 1}), newer.join("new", peer.Config{})
	older.untilReady()
	newer.untilReady()
	for name, def := range newerDefs() {
		require.NoError(t, now.ChangeScene(name, nil))
		o, err := now.Spawn(def)
		require.NoError(t, err, name)
		var file bytes.Buffer
		ok(ok(now.Save()).WriteTo(&file))
		assert.EqualValues(t, 3, file.Bytes()[12], "the first release would misread a save with %s", name)
		save := ok(peer.ReadSave(&file))
		require.NoError(t, now.ChangeScene(name, save))
		def.Body.Pose = geom.Pose{}
		assert.Equal(t, def, ok(now.Describe(o)), name)

		_, err = old.Spawn(def)
		assert.ErrorIs(t, err, peer.ErrIncompatible, name)
		_, err = old.Declare(name, def)
		assert.ErrorIs(t, err, peer.ErrIncompatible, name)
		assert.ErrorIs(t, old.Load(save), peer.ErrIncompatible, name)
		assert.ErrorIs(t, old.ChangeScene(name, save), peer.ErrIncompatible, name)
	}
	assert.Zero(t, old.Stats().Objects)

	for _, shape := range []physics.Shape{physics.Cylinder(1, 1), physics.Sphere(0.001), slanted(0.00055)} {
		_, err := old.Spawn(peer.Def{Body: physics.BodyDef{Shape: shape}})
		require.NoError(t, err)
	}
	hinge := old.link(ok(old.Spawn(cubeAt(0, 0.2, 0))), peer.ObjectID{}, physics.JointDef{Kind: physics.JointHinge, Limit: true, Min: -math.Pi, MotorForce: 1})
	assert.ErrorIs(t, old.SetControl(hinge, physics.JointControl{MotorSpeed: 1}), peer.ErrIncompatible)
	assert.Equal(t, physics.JointControl{MotorForce: 1}, ok(old.Control(hinge)))
}

func TestWhatIsMadeBeforeARoomTurnsOutOlderIsReportedAndNeverSent(t *testing.T) {
	elsewhere, author := alone(t)
	loaded := elsewhere.spawn(author, newerDefs()["locks"])
	for _, oldFirst := range []bool{true, false} {
		r := newSimRoom(t, clean)
		old := r.join("old", peer.Config{Protocol: 1})
		both := ok(old.Declare("both", cubeAt(0, 0.2, 0)))
		if oldFirst {
			r.untilReady()
		}
		late := r.join("late", peer.Config{})
		ours := ok(late.Declare("ours", newerDefs()["cylinder"]))
		ok(late.Declare("both", newerDefs()["centre"]))
		require.NoError(t, late.Load(ok(author.Save())))
		r.untilReady()

		assert.Equal(t, []peer.ObjectID{both}, slices.Collect(maps.Keys(r.agree())))
		assert.Equal(t, ok(old.Describe(both)), ok(late.Describe(both)))
		assert.Empty(t, old.eventsOf(peer.Problem))
		var left []peer.ObjectID
		for _, e := range late.eventsOf(peer.Problem) {
			assert.ErrorIs(t, e.Err, peer.ErrIncompatible)
			left = append(left, e.Object)
		}
		assert.ElementsMatch(t, []peer.ObjectID{ours, both, loaded}, left)
	}
}

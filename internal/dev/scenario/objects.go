package scenario

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// shapes are the options that give an object its shape.
var shapes = []struct {
	key   string
	parse func(string) (physics.Shape, error)
}{
	{"box", parseBox},
	{"sphere", sized(physics.Sphere)},
	{"capsule", round(physics.Capsule)},
	{"cylinder", round(physics.TrueCylinder)},
	{"hull", sized(frustum)},
	{"compound", sized(table)},
}

// parseBox reads a cube's edge, or a box's three.
func parseBox(s string) (physics.Shape, error) {
	if strings.Contains(s, ",") {
		size, err := parseVector(s)
		return physics.Box(size), err
	}
	edge, err := parsePositive(s)
	return physics.Box(geom.V(edge, edge, edge)), err
}

func sized(shape func(float32) physics.Shape) func(string) (physics.Shape, error) {
	return func(s string) (physics.Shape, error) {
		size, err := parsePositive(s)
		return shape(size), err
	}
}

func round(shape func(radius, height float32) physics.Shape) func(string) (physics.Shape, error) {
	return func(s string) (physics.Shape, error) {
		v, err := parseList(s, "RADIUS,HEIGHT")
		if err != nil {
			return physics.Shape{}, err
		}
		return shape(v[0], v[1]), nil
	}
}

// frustum is a pyramid with its tip cut off, which fits a cube of this edge.
func frustum(edge float32) physics.Shape {
	var points []geom.Vec3
	for _, x := range []float32{-edge, edge} {
		for _, z := range []float32{-edge, edge} {
			points = append(points, geom.V(x/2, -edge/2, z/2), geom.V(x/3, edge/2, z/3))
		}
	}
	return physics.Hull(points)
}

// table is a top on two sides, which fits a cube of this edge.
func table(edge float32) physics.Shape {
	side := physics.Box(geom.V(edge/4, edge*0.75, edge))
	return physics.Compound(
		physics.Part{Pose: geom.At(0, edge*0.375, 0), Shape: physics.Box(geom.V(edge, edge/4, edge))},
		physics.Part{Pose: geom.At(-edge*0.375, -edge/8, 0), Shape: side},
		physics.Part{Pose: geom.At(edge*0.375, -edge/8, 0), Shape: side})
}

// readObject reads the options of "object" and "spawn".
func readObject(a *args) peer.Def {
	def := readDef(a)
	def.Body.Pose = upright(a.point("at"))
	if up, tipped := lookup(a, "up", parseAxis); tipped {
		def.Body.Pose.Rotation = geom.AxisAngle(cmp.Or(geom.V(0, 1, 0).Cross(up), geom.V(1, 0, 0)), (1-up.Y)*math.Pi/2)
	}
	a.check(def.Body.Validate())
	return def
}

// readDef reads what an object is, without where.
func readDef(a *args) peer.Def {
	var def peer.Def
	body := &def.Body
	given := 0
	for _, s := range shapes {
		if shape, found := lookup(a, s.key, s.parse); found {
			body.Shape = shape
			given++
		}
	}
	if given != 1 {
		a.failf("an object needs one shape, such as box=0.4 or sphere=0.2")
	}
	body.Mass = optional(a, "mass", parsePositive, 1)
	a.scenario.lightest = min(a.scenario.lightest, body.Mass)
	body.Friction = optional(a, "friction", parseAmount, 0.6)
	body.Frictionless = body.Friction == 0
	body.Bounce = optional(a, "bounce", parseAmount, 0)
	body.LinearDamping = optional(a, "damping", parseAmount, 0)
	body.AngularDamping = body.LinearDamping
	body.RollingResistance = optional(a, "rolling", parseAmount, 0)
	if a.flag("kinematic") {
		body.Kind = physics.Kinematic
	}
	body.Weightless = a.flag("weightless")
	readBalance(a, body)
	readFeet(a, body)
	a.newer = a.newer || body.Shape.Kind == physics.ShapeTrueCylinder
	a.check(body.Validate())

	if a.flag("steal") {
		def.Policy |= peer.Stealable
	}
	if a.flag("forecast") {
		def.Policy |= peer.Forecast
	}
	if a.flag("cooperative") {
		def.Policy, a.newer = def.Policy|peer.Cooperative, true
	}
	if a.flag("personal") {
		def.Policy |= peer.Personal
	}
	return def
}

// readBalance reads the options that say how a body is weighted and held.
func readBalance(a *args, body *physics.BodyDef) {
	body.CenterOffset, body.Moments = optional(a, "center", parseVector, geom.Vec3{}), optional(a, "moments", parseVector, geom.Vec3{})
	body.Locks = optional(a, "lock", parseLocks, 0)
	a.newer = a.newer || body.Locks != 0 || body.CenterOffset != geom.Vec3{} || body.Moments != geom.Vec3{}
}

func parseLocks(s string) (locks physics.Locks, err error) {
	for name := range strings.SplitSeq(strings.ToLower(s), ",") {
		i := slices.Index([]string{"x", "y", "z", "rx", "ry", "rz"}, name)
		if i < 0 {
			return 0, fmt.Errorf("%q is not x, y, z, rx, ry or rz", name)
		}
		locks |= physics.LockMoveX << i
	}
	return locks, nil
}

// readFeet gives a table's sides a material of their own.
func readFeet(a *args, body *physics.BodyDef) {
	friction, found := lookup(a, "feet", parseAmount)
	if !found {
		return
	}
	if len(body.Shape.Parts) == 0 {
		a.failf("feet: only a compound has feet")
	}
	for i := 1; i < len(body.Shape.Parts); i++ {
		body.Shape.Parts[i].Material = 1
	}
	body.Materials, a.newer = []physics.BodyMaterial{{Friction: friction, Frictionless: friction == 0}}, true
}

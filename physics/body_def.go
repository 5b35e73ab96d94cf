package physics

import (
	"cmp"
	"strconv"

	"github.com/batonphys/baton/geom"
)

// BodyKind says what moves a body.
type BodyKind uint8

const (
	// Dynamic bodies are moved by gravity, contacts, joints and grips.
	Dynamic BodyKind = iota
	// Kinematic bodies go where [World.MoveKinematic] says, pushing dynamic
	// bodies aside, and otherwise stand still.
	Kinematic
	// Static bodies are the scenery.
	Static
)

// String returns the kind's name in lower case.
func (k BodyKind) String() string {
	if k > Static {
		return "BodyKind(" + strconv.Itoa(int(k)) + ")"
	}
	return [...]string{"dynamic", "kinematic", "static"}[k]
}

// BodyDef describes a body. It is plain data, and only Shape is needed.
type BodyDef struct {
	Kind  BodyKind
	Shape Shape
	Pose  geom.Pose
	// Velocity is that of the pose's origin. Spin is about the world's axes.
	Velocity, Spin geom.Vec3

	// Mass, if zero, is the shape's volume times Density, which if zero is
	// 1,000 kg/m³.
	Mass, Density float32
	// CenterOffset moves the centre of mass from where the shape has it. The body has
	// the same inertia about the new centre.
	CenterOffset geom.Vec3
	// Moments, if not zero, replaces the shape's inertia: it is that about each of the body's
	// axes, through the centre of mass, in kg m². None may be under 1/100,000 of another.
	Moments geom.Vec3
	// Locks are the ways in which a dynamic body cannot go.
	Locks Locks
	// Friction, if zero, is 0.6; Frictionless asks for none. A pair has the
	// geometric mean of its two.
	Friction     float32
	Frictionless bool
	// Bounce is the share of its speed, from 0 to 1, that an impact gives back.
	// A pair has the greater of its two.
	Bounce float32
	// RollingResistance is the slope on which the body would just begin to roll.
	// A pair has the greater of its two.
	RollingResistance float32
	// Materials has up to 255 more surfaces, for the parts and triangles that name them.
	Materials []BodyMaterial
	// LinearDamping and AngularDamping are rates of decay, for each second.
	LinearDamping, AngularDamping float32
	// GravityScale, if zero, is 1; Weightless asks for none.
	GravityScale float32
	Weightless   bool

	// Layers has a bit for each layer that the body is on; zero means the first
	// alone. Two bodies pass through each other if either has, in Ignore, a layer
	// that the other is on.
	Layers, Ignore uint32
	// Sensor makes a body that touches nothing, and reports the dynamic and
	// kinematic bodies that enter and leave it.
	Sensor bool
	// OneWay is for debris: other bodies push it, and never feel it.
	OneWay bool
	// Asleep makes a dynamic body that waits, still, until something wakes it.
	Asleep bool
}

// Validate returns an error if [World.AddBody] would refuse the body.
func (d BodyDef) Validate() error {
	if d.Shape.Kind.surface() {
		return cmp.Or(d.check(), d.Shape.checkSurface())
	}
	_, err := newForm(&d, nil)
	return err
}

func (d *BodyDef) check() error {
	c := checker{checkState(geom.State{Pose: d.Pose, Velocity: d.Velocity, Spin: d.Spin})}
	c.kind(d.Kind, d.Shape.Kind)
	c.optional("Mass", d.Mass, minMass, maxMass)
	c.optional("Density", d.Density, 1e-3, 1e6)
	c.vector("CenterOffset", d.CenterOffset, maxSize)
	if d.Locks > moveLocks|turnLocks {
		c.fail("Locks is %#x; it has only six bits", uint8(d.Locks))
	}
	c.between("Friction", d.Friction, 0, maxRatio)
	c.between("Bounce", d.Bounce, 0, 1)
	c.between("RollingResistance", d.RollingResistance, 0, maxRatio)
	c.materials(d)
	c.between("LinearDamping", d.LinearDamping, 0, maxRate)
	c.between("AngularDamping", d.AngularDamping, 0, maxRate)
	c.between("GravityScale", d.GravityScale, -maxRatio, maxRatio)
	return c.err
}

func (c *checker) kind(k BodyKind, shape ShapeKind) {
	if k > Static {
		c.fail("the body's kind is %d; it must be Dynamic, Kinematic or Static", k)
	} else if shape.surface() && k != Static {
		c.fail("%s cannot be %v; make it Static, or use a Hull or a Compound", shape.surfaceName(), k)
	} else if shape == ShapeHeightField && k != Static {
		c.fail("a height field cannot be %v; make it Static", k)
	}
}

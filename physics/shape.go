package physics

import (
	"slices"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/physics/internal/collide"
)

// ShapeKind says which fields of a [Shape] count.
type ShapeKind uint8

// The kinds of shape. Zero is none of them.
const (
	ShapeSphere ShapeKind = iota + 1
	ShapeBox
	ShapeCapsule
	ShapeHull
	ShapeCompound
	ShapeMesh
	ShapeTrueCylinder
	ShapeHeightField
)

// The most that one [Shape] can hold.
const (
	MaxHullPoints = 256
	// MaxParts counts the parts at every depth of a compound.
	MaxParts = 256
	// MaxCompoundDepth is how deep compounds can be nested.
	MaxCompoundDepth = 4
	// MaxTriangles bounds a mesh, which may have three times as many points.
	MaxTriangles = 1 << 20
)

// Shape describes the form of a body, in the body's own frame. It is plain data,
// and a [World] keeps its own copy. Sizes are from 0.1 mm to 100 km.
type Shape struct {
	Kind ShapeKind
	// Size is a box's whole width, height and depth, and a height field's width and depth.
	Size geom.Vec3
	// Radius is a sphere's, a capsule's or a cylinder's.
	Radius float32
	// Height is a cylinder's or a capsule's, along y and with both caps.
	Height float32
	// Points are a hull's or a mesh's.
	Points []geom.Vec3
	// Indices has three places in Points for each triangle of a mesh.
	Indices []uint32
	// Parts are a compound's.
	Parts []Part
	// Heights are a height field's, in rows of Columns along x.
	Heights []float32
	Columns int
	// Materials, if not empty, has one for each triangle of a mesh or a height field, as in
	// [Part.Material].
	Materials []uint8
}

// Part is a shape's place in a compound.
type Part struct {
	Pose  geom.Pose
	Shape Shape
	// Material counts from 1 in [BodyDef.Materials]. Zero is that of what the part is in.
	Material uint8
}

// Sphere returns a sphere round the origin.
func Sphere(radius float32) Shape { return Shape{Kind: ShapeSphere, Radius: radius} }

// Box returns a box round the origin, of the given whole size.
func Box(size geom.Vec3) Shape { return Shape{Kind: ShapeBox, Size: size} }

// Capsule returns an upright capsule round the origin. Its height takes in both
// caps, and so is at least twice its radius.
func Capsule(radius, height float32) Shape {
	return Shape{Kind: ShapeCapsule, Radius: radius, Height: height}
}

// Cylinder returns an upright cylinder round the origin: a hull of 32 sides, with
// its corners at radius and a side facing each way along x and z. Its points are
// the same to the bit on every processor and in every binding.
func Cylinder(radius, height float32) Shape {
	// These are of 1/64, 3/64 ... 15/64 of a turn. math.Cos differs between processors.
	cosines := [8]float32{0.99518473, 0.95694034, 0.88192126, 0.77301045, 0.63439328, 0.47139674, 0.29028468, 0.09801714}
	// A negative size must be refused as flat, not taken for its opposite.
	radius, height = max(radius, 0), max(height, 0)
	points := make([]geom.Vec3, 0, 64)
	for i, cos := range cosines {
		x, y, z := float32(radius*cos), float32(height*0.5), float32(radius*cosines[7-i])
		for _, x := range [2]float32{x, -x} {
			points = append(points, geom.V(x, y, z), geom.V(x, y, -z), geom.V(x, -y, z), geom.V(x, -y, -z))
		}
	}
	return Hull(points)
}

// TrueCylinder returns an upright cylinder round the origin, which is round and so rolls freely.
func TrueCylinder(radius, height float32) Shape {
	return Shape{Kind: ShapeTrueCylinder, Radius: radius, Height: height}
}

// HeightField returns ground for a [Static] body: a grid of heights round the origin, in rows
// of columns that span a width along x, and follow each other over a depth along z. It has from
// 2 to 16,385 heights each way, and at most 4,097 by 4,097 in all.
//
// It is the [Mesh] that has two triangles for each cell, split by the diagonal that leaves out the
// cell's first height. Cell c, counted as the heights are, has triangles 2c, at that height, and
// 2c+1. As with a mesh, both sides are solid and there is no inside: what is under it stays under.
func HeightField(width, depth float32, columns int, heights []float32) Shape {
	return Shape{Kind: ShapeHeightField, Size: geom.V(width, 0, depth), Columns: columns, Heights: heights}
}

// Hull returns the least convex shape that holds the points.
func Hull(points []geom.Vec3) Shape { return Shape{Kind: ShapeHull, Points: points} }

// Compound returns several shapes, other than meshes and height fields, as one. Where
// parts overlap, their mass counts twice.
func Compound(parts ...Part) Shape { return Shape{Kind: ShapeCompound, Parts: parts} }

// Mesh returns a surface of triangles, for a [Static] body. Both sides of it are
// solid, and triangles are joined wherever their corners are equal.
func Mesh(points []geom.Vec3, indices []uint32) Shape {
	return Shape{Kind: ShapeMesh, Points: points, Indices: indices}
}

// Validate returns an error if a [World] would refuse the shape.
func (s Shape) Validate() error {
	if s.Kind.surface() {
		return s.checkSurface()
	}
	_, err := s.geometry()
	return err
}

// BoundingRadius returns the radius of a sphere round the origin that holds a valid
// shape.
func (s Shape) BoundingRadius() float32 { return s.reach(0) }

func (s *Shape) reach(depth int) (far float32) {
	switch s.Kind {
	case ShapeSphere:
		return s.Radius
	case ShapeBox:
		return float32(s.Size.Len() * 0.5)
	case ShapeCapsule:
		return float32(s.Height * 0.5)
	case ShapeTrueCylinder:
		return geom.V(s.Radius, float32(s.Height*0.5), 0).Len()
	case ShapeHeightField:
		for _, y := range s.Heights {
			far = max(far, y, -y)
		}
		return geom.V(float32(s.Size.X*0.5), far, float32(s.Size.Z*0.5)).Len()
	case ShapeHull, ShapeMesh:
		for _, p := range s.Points {
			far = max(far, p.Len())
		}
	case ShapeCompound:
		for i := 0; i < len(s.Parts) && depth < MaxCompoundDepth; i++ {
			far = max(far, s.Parts[i].Pose.Position.Len()+s.Parts[i].Shape.reach(depth+1))
		}
	}
	return far
}

func (s *Shape) geometry() (*collide.Geometry, error) {
	if s.Kind.surface() {
		return s.surfaceGeometry()
	}
	var f flattener
	if err := f.add(s, geom.At(0, 0, 0), 0); err != nil {
		return nil, err
	}
	return collide.Solid(f.parts), nil
}

// flattener turns nested compounds into one list of convex parts.
type flattener struct {
	parts []collide.Convex
	seen  int
}

func (f *flattener) add(s *Shape, at geom.Pose, depth int) error {
	if s.Kind != ShapeCompound {
		part, err := s.convex()
		if err != nil {
			return err
		}
		if at != geom.At(0, 0, 0) {
			part.Place(at)
		}
		f.parts = append(f.parts, part)
		return nil
	}
	switch f.seen += len(s.Parts); {
	case len(s.Parts) == 0:
		return invalid("the compound has no parts")
	case f.seen > MaxParts:
		return invalid("the compound has over %d parts", MaxParts)
	case depth == MaxCompoundDepth:
		return invalid("compounds are nested over %d deep", MaxCompoundDepth)
	}
	for i := range s.Parts {
		var c checker
		if c.pose("a part's position", s.Parts[i].Pose, maxSize); c.err != nil {
			return c.err
		}
		if err := f.add(&s.Parts[i].Shape, normal(at.Mul(normal(s.Parts[i].Pose))), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shape) convex() (collide.Convex, error) {
	var c checker
	switch s.Kind {
	case ShapeSphere:
		c.between("the sphere's radius", s.Radius, minSize, maxSize)
		return collide.Sphere(s.Radius), c.err
	case ShapeBox:
		c.between("the box's width", s.Size.X, minSize, maxSize)
		c.between("the box's height", s.Size.Y, minSize, maxSize)
		c.between("the box's depth", s.Size.Z, minSize, maxSize)
		return collide.Box(s.Size.Scale(0.5)), c.err
	case ShapeCapsule:
		c.between("the capsule's radius", s.Radius, minSize, maxSize)
		c.between("the capsule's height, caps included,", s.Height, s.Radius+s.Radius, maxSize)
		return collide.Capsule(s.Radius, float32(s.Height*0.5)-s.Radius), c.err
	case ShapeHull:
		return s.hull()
	case ShapeTrueCylinder:
		c.between("the cylinder's radius", s.Radius, minSize, maxSize)
		c.between("the cylinder's height", s.Height, minSize, maxSize)
		return collide.Cylinder(s.Radius, float32(s.Height*0.5)), c.err
	case ShapeMesh, ShapeHeightField:
		return collide.Convex{}, invalid("%s cannot be part of a compound", s.Kind.surfaceName())
	}
	return collide.Convex{}, invalid("the shape's kind is %d; make it with Box, Sphere, Capsule, Cylinder, TrueCylinder, Hull, Compound, Mesh or HeightField", s.Kind)
}

func (s *Shape) hull() (collide.Convex, error) {
	var c checker
	if len(s.Points) < 4 || len(s.Points) > MaxHullPoints {
		c.fail("the hull has %d points; it needs from 4 to %d", len(s.Points), MaxHullPoints)
	}
	for i := 0; i < len(s.Points) && c.err == nil; i++ {
		c.vector("a point of the hull", s.Points[i], maxSize)
	}
	if c.err != nil {
		return collide.Convex{}, c.err
	}
	part, err := collide.Hull(s.Points, minSize/2)
	if err != nil {
		return part, invalid("%v", err)
	}
	return part, nil
}

// clone returns the fields that count in a valid shape, sharing no memory.
func (s *Shape) clone() Shape {
	c := Shape{Kind: s.Kind, Size: s.Size, Radius: s.Radius, Height: s.Height}
	switch s.Kind {
	case ShapeHull:
		c.Points = slices.Clone(s.Points)
	case ShapeMesh:
		c.Points, c.Indices, c.Materials = slices.Clone(s.Points), slices.Clone(s.Indices), slices.Clone(s.Materials)
	case ShapeHeightField:
		c.Heights, c.Columns, c.Materials = slices.Clone(s.Heights), s.Columns, slices.Clone(s.Materials)
	case ShapeCompound:
		for i := range s.Parts {
			c.Parts = append(c.Parts, Part{s.Parts[i].Pose, s.Parts[i].Shape.clone(), s.Parts[i].Material})
		}
	}
	return c
}

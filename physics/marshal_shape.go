package physics

func (c *coder) shape(s *Shape, depth int) {
	switch c.byte((*uint8)(&s.Kind)); s.Kind {
	case ShapeBox:
		c.vecs(&s.Size)
	case ShapeSphere:
		c.floats(&s.Radius)
	case ShapeCapsule:
		c.floats(&s.Radius, &s.Height)
	case ShapeTrueCylinder:
		c.since(gameVersion, func() { c.floats(&s.Radius, &s.Height) })
	case ShapeHeightField:
		c.since(gameVersion, func() { c.field(s) })
	case ShapeHull, ShapeMesh:
		length(c, &s.Points, 12)
		for i := range s.Points {
			c.vecs(&s.Points[i])
		}
		length(c, &s.Indices, 4)
		for i := range s.Indices {
			c.uint32(&s.Indices[i])
		}
	case ShapeCompound:
		c.require(depth < MaxCompoundDepth, "compounds are nested too deep")
		length(c, &s.Parts, 33)
		for i := 0; i < len(s.Parts) && c.err == nil; i++ {
			c.vecs(&s.Parts[i].Pose.Position)
			c.quat(&s.Parts[i].Pose.Rotation)
			c.shape(&s.Parts[i].Shape, depth+1)
		}
	}
}

func (c *coder) field(s *Shape) {
	c.floats(&s.Size.X, &s.Size.Z)
	columns := int32(s.Columns)
	if c.index(&columns, maxFieldSide+1); c.reading {
		s.Columns = int(columns)
	}
	length(c, &s.Heights, 4)
	c.array(s.Heights)
}

package geom

// Pose is where something is and which way it faces.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// At returns the unrotated pose at (x, y, z).
func At(x, y, z float32) Pose { return Pose{Vec3{x, y, z}, Identity()} }

// Apply maps a point from p's own frame to the world.
func (p Pose) Apply(v Vec3) Vec3 { return p.Position.Add(p.Rotation.Rotate(v)) }

// Mul maps a pose from p's own frame to the world.
func (p Pose) Mul(local Pose) Pose {
	return Pose{p.Apply(local.Position), p.Rotation.Mul(local.Rotation)}
}

// Inverse returns the pose that maps the world into p's own frame.
func (p Pose) Inverse() Pose {
	r := p.Rotation.Inverse()
	return Pose{r.Rotate(p.Position.Neg()), r}
}

// Finite reports whether no component is NaN or infinite.
func (p Pose) Finite() bool { return p.Position.Finite() && p.Rotation.Finite() }

// State is a pose and how fast it is changing.
type State struct {
	Pose
	// Velocity is that of Position.
	Velocity Vec3
	// Spin is the angular velocity about the world's axes.
	Spin Vec3
}

// Finite reports whether no component is NaN or infinite.
func (s State) Finite() bool { return s.Pose.Finite() && s.Velocity.Finite() && s.Spin.Finite() }

package physics

import (
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model/edits"
)

// JointControl is what a game changes about a joint in play. Its fields are as in a [JointDef],
// and are all set at once: so a motor needs its MotorForce each time.
type JointControl struct {
	MotorSpeed, MotorForce float32
	MotorSpin              geom.Vec3
	Target                 float32
	TargetRotation         geom.Quat
}

func (d *JointDef) control() JointControl {
	return JointControl{d.MotorSpeed, d.MotorForce, d.MotorSpin, d.Target, d.TargetRotation}
}

// check finds what is wrong with m for a kind of joint.
func (m *JointControl) check(c *checker, kind JointKind) {
	c.between("MotorSpeed", m.MotorSpeed, -maxSpeed, maxSpeed)
	c.between("MotorForce", m.MotorForce, 0, maxForce)
	c.vector("MotorSpin", m.MotorSpin, maxSpeed)
	c.pose("TargetRotation", geom.Pose{Rotation: m.TargetRotation}, 0)
	switch kind {
	case JointHinge, JointWheel:
		c.between("Target", m.Target, -math.Pi, math.Pi)
	case JointSlider:
		c.between("Target", m.Target, -maxSize, maxSize)
	case JointDistance:
		c.between("Target", m.Target, 0, maxPosition)
	default:
		if m.Target != 0 {
			c.fail("a fixed or a ball joint has no Target; a ball joint has a TargetRotation")
		}
	}
	switch q := m.TargetRotation; {
	case m.MotorForce != 0 && (kind == JointFixed || kind == JointDistance):
		c.fail("a fixed or a distance joint cannot have a motor")
	case kind == JointBall && m.MotorForce != 0 && m.MotorSpeed != 0:
		c.fail("a ball joint's motor has a MotorSpin, and no MotorSpeed")
	case kind != JointBall && (m.MotorSpin != vec{} || q != geom.Quat{W: q.W}):
		c.fail("only a ball joint has a MotorSpin or a TargetRotation")
	}
}

// SetControl changes a joint's motor and target, and wakes its bodies if those differ from
// what they were. It can be called before every step.
func (w *World) SetControl(id JointID, c JointControl) error {
	j, err := w.controlled(id, &c)
	if err == nil {
		w.edited(edits.SetControl, uint64(id))
		w.control(j, &c)
	}
	return err
}

// SetMotor changes only a joint's MotorSpeed and MotorForce.
func (w *World) SetMotor(id JointID, speed, force float32) error {
	var c JointControl
	if _, j := w.findJoint(id); j != nil {
		c = j.def.control()
	}
	c.MotorSpeed, c.MotorForce = speed, force
	j, err := w.controlled(id, &c)
	if err == nil {
		w.control(j, &c)
	}
	return err
}

// controlled returns a joint, if it is there and c suits it.
func (w *World) controlled(id JointID, c *JointControl) (*joint, error) {
	_, j := w.findJoint(id)
	if j == nil {
		return nil, notFound("joint", uint64(id))
	}
	var faults checker
	c.check(&faults, j.def.Kind)
	return j, faults.err
}

func (w *World) control(j *joint, c *JointControl) {
	d := &j.def
	if *c == d.control() {
		return
	}
	d.MotorSpeed, d.MotorForce, d.MotorSpin, d.Target, d.TargetRotation = c.MotorSpeed, c.MotorForce, c.MotorSpin, c.Target, c.TargetRotation
	if c.MotorForce == 0 {
		j.impulses.DropMotor()
	}
	w.wakeEnds(j)
}

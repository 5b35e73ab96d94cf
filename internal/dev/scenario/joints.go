package scenario

import (
	"fmt"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// joints make a joint between two bodies, from a point and an axis in the world.
var joints = map[string]func(a, b geom.Pose, at, axis geom.Vec3) physics.JointDef{
	"fixed": func(a, b geom.Pose, _, _ geom.Vec3) physics.JointDef { return physics.FixedJoint(a, b) },
	"ball":  func(a, b geom.Pose, at, _ geom.Vec3) physics.JointDef { return physics.BallJoint(a, b, at) },
	"hinge": physics.HingeJoint,
	"cone": func(a, b geom.Pose, at, axis geom.Vec3) physics.JointDef {
		return physics.ConeJoint(a, b, at, axis, 0.8, 0.3)
	},
	"wheel": func(a, b geom.Pose, _, axis geom.Vec3) physics.JointDef {
		def := physics.WheelJoint(a, b, axis, geom.V(0, 1, 0))
		def.Limit, def.Min, def.Max = true, -0.1, 0.1
		return def
	},
	"slider": func(a, b geom.Pose, _, axis geom.Vec3) physics.JointDef {
		def := physics.SliderJoint(a, b, axis)
		def.Limit, def.Min, def.Max = true, -0.5, 0.5
		return def
	},
	"distance": func(a, b geom.Pose, _, _ geom.Vec3) physics.JointDef {
		def := physics.DistanceJoint(a, b, a.Position, b.Position)
		def.Min = a.Position.Distance(b.Position)
		def.Max = def.Min
		return def
	},
}

// readJoint reads "KIND A B", where A and B are scene objects.
func readJoint(a *args) peer.Def {
	build, ok := choose(a, "a kind of joint", joints)
	var ends [2]peer.ObjectID
	var poses [2]geom.Pose
	for i := range ends {
		name := a.object()
		def, found := a.scenario.declared(name)
		if !found || def.Joint != nil {
			a.failf("a joint's end %q must be an object declared above it", name)
		}
		ends[i], poses[i] = authority.Named(name), def.Body.Pose
	}
	if ends[0] == ends[1] {
		a.failf("a joint needs two different objects")
	}
	at := optional(a, "at", parseVector, poses[0].Position.Lerp(poses[1].Position, 0.5))
	axis := optional(a, "axis", parseVector, geom.V(1, 0, 0))
	if !ok || a.err != nil {
		return peer.Def{}
	}
	joint := &peer.Joint{A: ends[0], B: ends[1], Def: build(poses[0], poses[1], at, axis)}
	readStrength(a, &joint.Def)
	a.check(joint.Def.Validate())
	return peer.Def{Joint: joint}
}

// readStrength reads a joint's spring and friction, and what breaks it.
func readStrength(a *args, d *physics.JointDef) {
	d.Stiffness, d.Damping = optional(a, "stiffness", parseAmount, 0), optional(a, "damping", parseAmount, 0)
	d.BreakForce, d.BreakTorque = optional(a, "break", parseAmount, 0), optional(a, "snap", parseAmount, 0)
	d.MotorForce = optional(a, "motor", parseAmount, 0)
	a.newer = a.newer || d.Stiffness+d.Damping+d.BreakForce+d.BreakTorque > 0 || d.Kind == physics.JointWheel ||
		d.Kind == physics.JointBall && (d.Limit || d.MotorForce > 0)
}

// setControl is a control that a player gave to a joint.
type setControl struct {
	by    *player
	to    physics.JointControl
	scene sceneID
	tick  int
}

// controlOf reads "JOINT speed= target=". A ball joint's are about its axis.
func controlOf(a *args) (name string, control physics.JointControl) {
	name = a.object()
	speed, target := optional(a, "speed", parseNumber, 0), optional(a, "target", parseNumber, 0)
	def, _ := a.scenario.declared(name)
	if def.Joint == nil {
		a.failf("%q is not a joint that is declared above", name)
		return name, control
	}
	d := def.Joint.Def
	if a.scenario.speed += max(speed, -speed); d.Kind == physics.JointBall {
		d.MotorSpin, d.TargetRotation = geom.V(speed, 0, 0), geom.AxisAngle(geom.V(1, 0, 0), target)
	} else {
		d.MotorSpeed, d.Target = speed, target
	}
	a.check(d.Validate())
	return name, definedControl(&d)
}

func definedControl(d *physics.JointDef) physics.JointControl {
	return physics.JointControl{MotorSpeed: d.MotorSpeed, MotorForce: d.MotorForce, MotorSpin: d.MotorSpin, Target: d.Target, TargetRotation: d.TargetRotation}
}

func readControl(a *args) action {
	name, control := controlOf(a)
	return onObject(name, func(r *run, p *player, o peer.ObjectID) error { return r.control(p, r.byID[o], control) })
}

func (r *run) control(p *player, o *object, to physics.JointControl) error {
	was, _ := p.world.Control(o.id)
	ends := []peer.ObjectID{o.def.Joint.A, o.def.Joint.B}
	for _, end := range ends {
		if err := r.bars(p, r.byID[end], loose); err != nil {
			return err
		}
	}
	err := r.callNewer(p, "SetControl", func() error { return p.world.SetControl(o.id, to) })
	if err == nil && to != was {
		o.controls = append(o.controls, setControl{p, to, sceneOf(p), r.tick})
		for _, id := range append(ends, o.id) {
			r.did(p, id, touched)
		}
	}
	return err
}

// stopMotors has a player stop those that run, or nothing could rest.
func (r *run) stopMotors(p *player) {
	for _, o := range r.objects {
		if c, err := p.world.Control(o.id); err == nil && (c.MotorSpeed != 0 || c.MotorSpin != geom.Vec3{}) {
			c.MotorSpeed, c.MotorSpin = 0, geom.Vec3{}
			r.settle(p, r.control(p, o, c))
		}
	}
}

func readControlExpectation(a *args) func() judge {
	name, want := controlOf(a)
	return always(func(w *watch, p *player) string {
		switch is, err := p.world.Control(w.idOf(name)); {
		case err != nil:
			return err.Error()
		case is != want:
			return fmt.Sprintf("it is %+v", is)
		}
		return ""
	})
}

func readBroken(a *args) func() judge {
	name := a.object()
	return always(func(w *watch, p *player) string {
		if n := p.breaks[w.idOf(name)]; n != 1 {
			return fmt.Sprintf("it has been told so %d times", n)
		}
		return ""
	})
}

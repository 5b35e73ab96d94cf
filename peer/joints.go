package peer

import (
	"fmt"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/physics"
)

// SetControl changes a joint's motor and target, for every peer, and until it is set again or
// the joint is redefined. It takes what the joint joins, as [Room.Push] would, and so acts at
// once. In what another player keeps, it acts when that player hears of it. Of two that cross,
// one stands. It may be called in every frame: the control that the joint has is no change.
//
// A motor runs on after the player who set it has left. In a version 1 room this is [ErrIncompatible].
func (r *Room) SetControl(o ObjectID, control physics.JointControl) error {
	return r.use().SetControl(o, control)
}

func (c *core) SetControl(o ObjectID, control physics.JointControl) error {
	return c.Controls.Set(o, model.Control(control))
}

// Control returns a joint's motor and target: as they were last set, or else as they are defined.
func (r *Room) Control(o ObjectID) (physics.JointControl, error) {
	control, err := r.core.Controls.Get(o)
	return physics.JointControl(control), err
}

// Break says that a joint has borne more than its BreakForce or BreakTorque in our engine. The
// joint is despawned, and every peer gets a [Broke] event. Only the owner of what it joins has
// the true load: any other gets [ErrNotOwner], and its engine must keep the joint. So measure the
// load, and leave the removal to [Session.Changes].
func (s *Session) Break(o ObjectID) error { return s.core.Spawner.Break(o) }

// motor is a joint's definition, as the rules for controls see it.
type motor physics.JointDef

func (m *motor) Defined() model.Control {
	return model.Control{MotorSpeed: m.MotorSpeed, MotorForce: m.MotorForce, MotorSpin: m.MotorSpin, Target: m.Target, TargetRotation: m.TargetRotation}
}

func (m *motor) Check(c model.Control) error {
	if !c.Finite() {
		return fmt.Errorf("%w: a NaN or an infinity in %+v", ErrInvalid, c)
	}
	if err := controlled(physics.JointDef(*m), physics.JointControl(c)).Validate(); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

func controlled(d physics.JointDef, c physics.JointControl) physics.JointDef {
	d.MotorSpeed, d.MotorForce, d.MotorSpin, d.Target, d.TargetRotation = c.MotorSpeed, c.MotorForce, c.MotorSpin, c.Target, c.TargetRotation
	return d
}

package model

import (
	"fmt"

	"github.com/batonphys/baton/geom"
)

// The most that the built-in engine keeps.
const (
	MaxSpeed = 1000
	MaxSpin  = 5000
)

// Creep is the speed, in metres a second, under which a thing only trembles.
const Creep = 0.05

// Absurd is the most of either, on each axis, that a game may give an object, and that the built-in
// engine takes. Up to there the engine decides what to keep: a rifle's bullet is over MaxSpeed.
const Absurd = 1e6

// CheckSpeed returns an error unless a game may give an object these velocities.
func CheckSpeed(velocity, spin geom.Vec3) error {
	within := func(v geom.Vec3) bool { return max(v.X, -v.X, v.Y, -v.Y, v.Z, -v.Z) <= Absurd } // false for a NaN
	switch {
	case !within(velocity):
		return fmt.Errorf("%w: a velocity of %v; each component must be a number within %g m/s of zero", ErrInvalid, velocity, Absurd)
	case !within(spin):
		return fmt.Errorf("%w: a spin of %v; each component must be a number within %g rad/s of zero", ErrInvalid, spin, Absurd)
	}
	return nil
}

// CheckPush is CheckSpeed for what a push leaves. An engine may have made the
// object faster than the limits, and a push that adds nothing to that is good.
func CheckPush(before, after geom.State) error {
	if after.Velocity.Len() <= before.Velocity.Len() {
		after.Velocity = geom.Vec3{}
	}
	if after.Spin.Len() <= before.Spin.Len() {
		after.Spin = geom.Vec3{}
	}
	if err := CheckSpeed(after.Velocity, after.Spin); err != nil {
		return fmt.Errorf("after the push: %w", err)
	}
	return nil
}

// LimitSpeed slows velocities that were worked out from a jump to what the built-in engine keeps.
func LimitSpeed(velocity, spin geom.Vec3) (limitedVelocity, limitedSpin geom.Vec3) {
	limit := func(v geom.Vec3, most float32) geom.Vec3 {
		if length := v.Len(); length > most {
			return v.Scale(most / length)
		}
		return v
	}
	return limit(velocity, MaxSpeed), limit(spin, MaxSpin)
}

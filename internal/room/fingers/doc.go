// Package fingers carries the joints of an avatar's hands.
//
// While they move, the [Sender] sends samples as live messages, as often as a fixed budget allows.
// What must reach everyone in the end, a late joiner too, is in two entries of the avatar's head:
// the lengths of the bones, and how the fingers came to rest. The [Viewer] draws between samples.
//
// It may import playback, entries, objects, mesh, wire, proto and model.
package fingers

import (
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto"
)

// Hand has each joint's pose in the frame of the avatar's hand.
type Hand [proto.HandJoints]geom.Pose

// outward yields each joint after its parent, which for the wrist is -1.
func outward(yield func(joint, parent int) bool) {
	more := yield(proto.WristJoint, -1) && yield(0, proto.WristJoint)
	for joint := 2; more && joint < proto.HandJoints; joint++ {
		// The thumb starts at 2, and the fingers at 6, 11, 16 and 21.
		if joint%5 == 1 {
			more = yield(joint, proto.WristJoint)
		} else {
			more = yield(joint, joint-1)
		}
	}
}

func vector(steps [3]int16, step float32) geom.Vec3 {
	return geom.V(float32(steps[0]), float32(steps[1]), float32(steps[2])).Scale(step)
}

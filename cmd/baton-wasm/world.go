//go:build js && wasm

package main

import (
	"syscall/js"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

func worldTable(w *peer.World) table {
	return merged(physicsTable(w), table{
		"update": w.Update, "contactEvents": all(w.ContactEvents),
		"addBody": w.AddBody, "addProp": w.AddProp, "removeBody": w.RemoveBody, "body": w.Body, "joint": w.Joint, "object": w.Object,
		"setCapsule": w.SetCapsule,
		"hands": func() []table {
			left, right := w.Hands()
			return []table{handTable(left), handTable(right)}
		},
		"newHand": func() table { return handTable(w.NewHand()) },
	})
}

func handTable(h *peer.Hand) table {
	return table{
		"move": h.Move, "grab": h.Grab, "holding": h.Holding, "release": h.Release, "throw": h.Throw,
		"setStrength": h.SetStrength, "close": h.Close,
	}
}

// physicsTable leaves out what a World does itself, such as stepping.
func physicsTable(w *peer.World) table {
	p := w.Physics()
	return table{
		"addJoint": p.AddJoint, "removeJoint": p.RemoveJoint,
		"state": p.State, "setState": p.SetState, "moveKinematic": p.MoveKinematic,
		"applyImpulse": p.ApplyImpulse, "applyImpulseAt": p.ApplyImpulseAt, "applyAngularImpulse": p.ApplyAngularImpulse,
		"mass": p.Mass, "asleep": p.Asleep, "jointPosition": p.JointPosition, "setMotor": p.SetMotor,
		"castRay": p.CastRay, "castShape": p.CastShape,
		"overlap": func(s physics.Shape, at geom.Pose, f physics.QueryFilter) ([]physics.BodyID, error) {
			return p.Overlap(s, at, f, nil)
		},
		// A body's id goes where a row has its owner.
		"states": func(rows js.Value, n int) int {
			return give(rows, take(rows, n), func(r *row) row { return row{state: p.State(physics.BodyID(r.owner))} })
		},
	}
}

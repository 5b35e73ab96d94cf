package peer_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var writeJointsGolden = flag.Bool("write-golden-joints-save", false, "write testdata/joints-v3.baton, which a release must never do again")

// declareGate declares a gate on a servo, and a lamp on a hook that can break.
func declareGate(p *simPlayer) {
	gateAt, lampAt := geom.At(0.5, 1.2, 0), geom.At(5, 2, 0)
	gate, lamp := ok(p.Declare("gate", weighing(10, geom.V(1, 2, 0.05), gateAt, 0))), ok(p.Declare("lamp", weighing(10, geom.V(0.3, 0.3, 0.3), lampAt, 0)))
	servo, hook := physics.HingeJoint(gateAt, geom.Pose{}, geom.V(0, 1.2, 0), geom.V(0, 1, 0)), physics.FixedJoint(lampAt, geom.Pose{})
	servo.Stiffness, servo.Damping, hook.BreakForce = 400, 70, 500
	ok(p.Declare("servo", peer.Def{Joint: &peer.Joint{A: gate, Def: servo}}))
	ok(p.Declare("hook", peer.Def{Joint: &peer.Joint{A: lamp, Def: hook}}))
}

func TestASaveKeepsControlsAndBreaks(t *testing.T) {
	const path = "testdata/joints-v3.baton"
	servo, hook, open := authority.Named("servo"), authority.Named("hook"), physics.JointControl{MotorForce: 0.125, Target: 1}
	r, author := alone(t)
	declareGate(author)
	r.agree()
	require.NoError(t, author.SetControl(servo, open))
	require.NoError(t, author.Push(authority.Named("lamp"), geom.V(0, -5, 0), geom.Vec3{}))
	r.agree()
	if *writeJointsGolden {
		require.NoError(t, os.WriteFile(path, fileOf(author), 0o644))
	}
	for age, file := range map[string][]byte{"new": fileOf(author), "golden": ok(os.ReadFile(path))} {
		t.Run(age, func(t *testing.T) {
			require.EqualValues(t, 3, formatOf(file))
			r, p := alone(t)
			declareGate(p)
			r.agree()
			require.NoError(t, p.Load(ok(peer.ReadSave(bytes.NewReader(file)))))
			assert.InDelta(t, 1, angleOf(r.agree()[authority.Named("gate")]), 0.02)
			assert.Equal(t, open, ok(p.Control(servo)))
			r.allHeardItBreak(hook)
		})
	}
}

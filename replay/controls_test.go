package replay_test

import (
	"bytes"
	"flag"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

var writeControls = flag.Bool("write-controls", false, "write testdata/controls-v2.baton, which a release must never do again")

// recordControls records a second of each: a motor as it is defined, as it is set while a
// character walks, and broken.
func recordControls(t *testing.T, set physics.JointControl) []byte {
	var file bytes.Buffer
	network := netsim.New(1)
	w := must(peer.NewWorld(must(peer.New(network.Join("ours"), peer.Config{})), physics.Config{}))
	must(replay.Record(&file, w, replay.Config{}))
	must(w.AddBody(floor))
	wheel := must(w.Declare("wheel", peer.Def{Body: physics.BodyDef{Shape: physics.TrueCylinder(0.3, 0.1), Pose: geom.At(0, 2, 0), Mass: 1}}))
	def := physics.HingeJoint(geom.At(0, 2, 0), geom.Pose{}, geom.V(0, 2, 0), geom.V(0, 1, 0))
	def.MotorForce, def.BreakForce = 1, 100
	axle := must(w.Declare("axle", peer.Def{Joint: &peer.Joint{A: wheel, Def: def}}))
	hero := must(w.Declare("hero", peer.Def{Body: physics.BodyDef{Kind: physics.Kinematic, Shape: physics.Capsule(0.3, 1.8), Pose: geom.At(5, 0.9, 0)}}))
	network.Run(time.Second, w.Update)
	require.NoError(t, w.SetControl(axle, set))
	require.NoError(t, w.MoveCharacter(hero, physics.Stride{Velocity: geom.V(1, 0, 0)}))
	network.Run(time.Second, w.Update)
	require.NoError(t, w.Push(wheel, geom.V(0, -5, 0), geom.Vec3{}))
	network.Run(time.Second, w.Update)
	require.NoError(t, w.Close())
	return file.Bytes()
}

func TestARecordingKeepsControlsBreaksAndStrides(t *testing.T) {
	const path = "testdata/controls-v2.baton"
	axle, set := authority.Named("axle"), physics.JointControl{MotorSpeed: 2, MotorForce: 5, Target: 0.5}
	file := recordControls(t, set)
	if *writeControls {
		require.NoError(t, os.WriteFile(path, file, 0o644))
	}
	for age, file := range map[string][]byte{"new": file, "golden": must(os.ReadFile(path))} {
		p := must(replay.NewPlayback(bytes.NewReader(file)))
		require.NoError(t, p.Seek(1500*time.Millisecond))
		assert.Equal(t, set, must(p.Control(axle)), age)
		require.NoError(t, p.Seek(900*time.Millisecond))
		assert.Equal(t, physics.JointControl{MotorForce: 1}, must(p.Control(axle)), age)

		var broke []peer.ObjectID
		for p.Step() == nil {
			for _, e := range p.Events(nil) {
				if e.Kind == peer.Broke {
					broke = append(broke, e.Object)
				}
			}
		}
		assert.Equal(t, []peer.ObjectID{axle}, broke, age)
		hero, _ := p.World().Inspect(authority.Named("hero"))
		assert.InDelta(t, 7, hero.Position.X, 0.05, age)
	}
}

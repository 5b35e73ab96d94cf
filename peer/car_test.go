package peer_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	wheelRadius = 0.35
	topSpeed    = 20
)

// car drives along x. Its first two wheels steer.
type car struct {
	chassis       peer.ObjectID
	wheels, axles [4]peer.ObjectID
}

var hubs = [4]geom.Vec3{{X: 1.3, Y: -0.3, Z: 0.9}, {X: 1.3, Y: -0.3, Z: -0.9}, {X: -1.3, Y: -0.3, Z: 0.9}, {X: -1.3, Y: -0.3, Z: -0.9}}

// car spawns the wheels first, so that no order of ids favours the chassis.
func (r *simRoom) car(p *simPlayer, breakForce float32) (c car) {
	at := geom.At(-150, wheelRadius+0.3, 0)
	var poses [4]geom.Pose
	for i, hub := range hubs {
		poses[i] = geom.Pose{Position: at.Apply(hub), Rotation: geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)}
		c.wheels[i] = ok(p.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.TrueCylinder(wheelRadius, 0.25), Mass: 25, Friction: 1.5, Pose: poses[i]}}))
	}
	c.chassis = ok(p.Spawn(peer.Def{Body: physics.BodyDef{Shape: physics.Box(geom.V(3.6, 0.4, 1.5)), Mass: 900, Friction: 1.5, CenterOffset: geom.V(0, -0.2, 0), Pose: at}}))
	for i := range hubs {
		def := physics.WheelJoint(at, poses[i], geom.V(0, 0, -1), geom.V(0, 1, 0))
		def.Stiffness, def.Damping, def.Limit, def.Min, def.Max, def.MotorForce, def.BreakForce = 50_000, 4000, true, -0.15, 0.15, 500, breakForce
		c.axles[i] = ok(p.Spawn(peer.Def{Joint: &peer.Joint{A: c.chassis, B: c.wheels[i], Def: def}}))
	}
	r.agree()
	return c
}

func (c *car) drive(t *testing.T, p *simPlayer, speed, steer float32) {
	for i, axle := range c.axles {
		control := physics.JointControl{MotorSpeed: speed / wheelRadius, MotorForce: 500}
		if i < 2 {
			control.Target = steer
		}
		require.NoError(t, p.SetControl(axle, control))
	}
}

// carWatch keeps the worst that a screen has shown of a car.
type carWatch struct {
	at   geom.Vec3
	last [4]geom.Quat // the wheels, in the chassis's frame
	// A wheel was offAxle metres from its suspension's travel, leant by askew radians, and in
	// one frame rolled skid metres more or less than the car went.
	offAxle, askew, skid float32
}

func (w *carWatch) look(p *simPlayer, c *car, now time.Time) {
	chassis, _ := p.View(c.chassis, now)
	for i, hub := range hubs {
		v, _ := p.View(c.wheels[i], now)
		wheel := chassis.Inverse().Mul(v.Pose)
		off := wheel.Position.Sub(hub)
		w.offAxle = max(w.offAxle, geom.V(off.X, max(off.Y-0.15, -0.15-off.Y, 0), off.Z).Len())
		axle := wheel.Rotation.Rotate(geom.V(0, 1, 0))
		if w.askew = max(w.askew, axle.Y, -axle.Y); w.last[i] != (geom.Quat{}) {
			skid := wheel.Rotation.Angle(w.last[i])*wheelRadius - chassis.Position.Distance(w.at)
			w.skid = max(w.skid, skid, -skid)
		}
		w.last[i] = wheel.Rotation
	}
	w.at = chassis.Position
}

func TestACarCarriesAFriendWhoThenTakesTheWheel(t *testing.T) {
	for _, network := range []netsim.Conditions{
		{Delay: 50 * time.Millisecond},
		{Delay: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02},
	} {
		t.Run(network.Delay.String(), func(t *testing.T) {
			r, ann, ben, _ := three(t, network)
			c := r.car(ann, 30_000)
			seat := geom.V(-0.5, 0.2+0.45, 0)
			rider := r.spawn(ben, peer.Def{Policy: peer.Personal, Body: physics.BodyDef{
				Shape: physics.Box(geom.V(0.6, 0.9, 0.6)), Mass: 70, Friction: 1.5, Locks: physics.LockTurnX | physics.LockTurnZ,
				Pose: geom.Pose{Position: r.view(ben, c.chassis).Apply(seat.Add(geom.V(0, 0.02, 0)))},
			}})
			r.run(time.Second)
			require.NoError(t, ann.Keep(c.chassis, true))

			var watches [3]carWatch
			var slipped, fastest float32
			driver, began := ann, r.net.Elapsed()
			r.each = func() {
				s := float32((r.net.Elapsed() - began).Seconds())
				if driver != nil {
					c.drive(t, driver, min(4.5*s, topSpeed), 0.015*float32(math.Sin(float64(s))))
				}
				for i, p := range r.players {
					now := r.net.Now().Add(-tickPeriod * 2 / 3) // between ticks
					watches[i].look(p, &c, now)
					chassis, _ := p.View(c.chassis, now)
					v, _ := p.View(rider, now)
					slipped, fastest = max(slipped, chassis.Inverse().Apply(v.Position).Distance(seat)), max(fastest, chassis.Velocity.Len())
				}
			}
			// At top speed, the car goes 22 cm in a frame.
			judge := func(mostSkid float32) {
				t.Helper()
				assert.Less(t, slipped, float32(0.02))
				for i, w := range watches {
					assert.Less(t, w.offAxle, float32(0.025), "on screen %d", i)
					assert.Less(t, w.askew, float32(0.025), "on screen %d", i)
					assert.Less(t, w.skid, mostSkid, "on screen %d", i)
				}
			}
			r.run(5 * time.Second)
			judge(0.02)
			assert.InDelta(t, topSpeed, fastest, 0.5)
			for _, p := range r.players {
				assert.Equal(t, c.chassis, p.Carrier(rider))
				for _, part := range append(c.wheels[:], c.chassis) {
					assert.Equal(t, ann.Self(), r.view(p, part).Owner)
				}
			}

			require.NoError(t, ann.Keep(c.chassis, false))
			driver = nil
			r.until("Ben has the wheel", func() bool { return ben.Keep(c.chassis, true) == nil })
			driver = ben
			r.run(1500 * time.Millisecond)
			judge(0.03)
			for _, p := range r.players {
				for _, part := range append(c.wheels[:], c.chassis) {
					assert.Equal(t, ben.Self(), r.view(p, part).Owner)
				}
				assert.InDelta(t, topSpeed, r.view(p, c.chassis).Velocity.Len(), 0.5)
				assert.Empty(t, p.eventsOf(peer.Broke, peer.Problem))
			}
		})
	}
}

func TestACarGoesOnWhenItsDriverCrashes(t *testing.T) {
	r := newSimRoom(t, clean)
	for _, name := range []string{"a", "b", "c", "d"} {
		r.join(name, peer.Config{})
	}
	r.untilReady()
	ann := r.players[0]
	c := r.car(ann, 30_000)
	require.NoError(t, ann.Keep(c.chassis, true))
	c.drive(t, ann, 10, 0.02)
	r.run(2 * time.Second)
	r.crash(ann)
	var watches [3]carWatch
	r.each = func() {
		for i, p := range r.players {
			watches[i].look(p, &c, r.net.Now())
		}
	}
	r.run(2 * time.Second)
	for i, p := range r.players {
		assert.Less(t, max(watches[i].offAxle, watches[i].askew), float32(0.025), "one heir has all of it")
		chassis := r.view(p, c.chassis)
		assert.InDelta(t, 10, chassis.Velocity.Len(), 0.2)
		assert.InDelta(t, 10*0.02/2.6, math.Abs(float64(chassis.Spin.Y)), 0.02, "it turns as a bicycle would")
		assert.Empty(t, p.eventsOf(peer.Broke, peer.Problem))
	}
}

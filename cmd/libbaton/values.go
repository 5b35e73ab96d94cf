package main

// #include "bridge.h"
import "C"

import (
	"math"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

func goVec(v C.BatonVec3) geom.Vec3 { return geom.V(float32(v.x), float32(v.y), float32(v.z)) }

func cVec(v geom.Vec3) C.BatonVec3 { return C.BatonVec3{C.float(v.X), C.float(v.Y), C.float(v.Z)} }

func goPose(p *C.BatonPose) geom.Pose {
	q := need(p, "pose").rotation
	return geom.Pose{Position: goVec(p.position), Rotation: geom.Quat{X: float32(q.x), Y: float32(q.y), Z: float32(q.z), W: float32(q.w)}}
}

func cPose(p geom.Pose) C.BatonPose {
	q := p.Rotation
	return C.BatonPose{cVec(p.Position), C.BatonQuat{C.float(q.X), C.float(q.Y), C.float(q.Z), C.float(q.W)}}
}

func goState(s *C.BatonState) geom.State {
	need(s, "state")
	return geom.State{Pose: goPose(&s.pose), Velocity: goVec(s.velocity), Spin: goVec(s.spin)}
}

func cState(s geom.State) C.BatonState {
	return C.BatonState{cPose(s.Pose), cVec(s.Velocity), cVec(s.Spin)}
}

func goObject(o C.BatonObjectId) peer.ObjectID {
	return peer.ObjectID{Spawner: peer.ID(o.spawner), Counter: uint64(o.counter)}
}

func cObject(o peer.ObjectID) C.BatonObjectId {
	return C.BatonObjectId{C.BatonPeerId(o.Spawner), C.uint64_t(o.Counter)}
}

// maxSeconds takes in Unix time, and keeps any difference within a Duration.
const maxSeconds = 4e9

func goDuration(seconds C.double) time.Duration {
	if !(math.Abs(float64(seconds)) <= maxSeconds) {
		refuse(peer.ErrInvalid, "a time of %v; give seconds, within %g of zero", seconds, maxSeconds)
	}
	return time.Duration(math.Round(float64(seconds) * 1e9))
}

// goTime reads the game's clock. Only differences matter to a room.
func goTime(seconds C.double) time.Time { return time.Unix(0, int64(goDuration(seconds))) }

func cSeconds(d time.Duration) C.double { return C.double(d.Seconds()) }

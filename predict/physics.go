package predict

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// A body is two bytes with a bit for each of its numbers that differs from a
// still body's at the origin, and one for sleep. Those numbers follow, exactly.
const asleepBit = 1 << 13

var still = geom.State{Pose: geom.At(0, 0, 0)}

func numbersOf(s *geom.State) [13]*float32 {
	p, q, v, w := &s.Position, &s.Rotation, &s.Velocity, &s.Spin
	return [...]*float32{&p.X, &p.Y, &p.Z, &q.X, &q.Y, &q.Z, &q.W, &v.X, &v.Y, &v.Z, &w.X, &w.Y, &w.Z}
}

// AppendBody appends a body's pose, velocity and sleep, in 2 to 54 bytes. It is
// for the [Game.AppendState] of a game that predicts its physics.
func AppendBody(dst []byte, w *physics.World, id physics.BodyID) []byte {
	state, usual, start := w.State(id), still, len(dst)
	var mask uint16
	if w.Asleep(id) {
		mask = asleepBit
	}
	dst = append(dst, 0, 0)
	defaults := numbersOf(&usual)
	for i, x := range numbersOf(&state) {
		if *x != *defaults[i] {
			dst, mask = binary.LittleEndian.AppendUint32(dst, math.Float32bits(*x)), mask|1<<i
		}
	}
	binary.LittleEndian.PutUint16(dst[start:], mask)
	return dst
}

// SetBody puts a body back as [AppendBody] found it, and returns the bytes that follow.
func SetBody(w *physics.World, id physics.BodyID, data []byte) (rest []byte, err error) {
	c, state := cursor{data: data}, still
	mask := c.fixed(2)
	for i, x := range numbersOf(&state) {
		if mask&(1<<i) != 0 {
			*x = math.Float32frombits(uint32(c.fixed(4)))
		}
	}
	if c.bad {
		return nil, fmt.Errorf("%w: a body's state is cut short", peer.ErrInvalid)
	}
	// Nudge wakes no neighbour, which may have been put back to sleep already.
	if mask&asleepBit != 0 {
		if err = w.Nudge(id, state); err == nil {
			err = w.Sleep(id)
		}
	} else if w.Asleep(id) {
		err = w.SetState(id, state)
	} else {
		err = w.Nudge(id, state)
	}
	return c.data, err
}

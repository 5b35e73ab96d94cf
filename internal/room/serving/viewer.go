package serving

import (
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/digest"
	"github.com/batonphys/baton/internal/room/objects"
)

// maxHiding bounds the ids that wait to be hidden from one viewer. Repair finds any more.
const maxHiding = model.MaxKept

// viewer is what one player, or a standby, has of the room. It lasts as long as its stream does.
type viewer struct {
	peer   *mesh.Peer
	bundle *stream.Bundle
	// open says that it has asked for the room. Until then, it is sent nothing.
	open  bool
	marks []mark // by slot
	// Its view reaches radius from eye. That is infinite if it has not said where it is.
	eye      geom.Vec3
	radius   float32
	sweepAt  uint64
	concerns []concern
	// touched has the tick at which each bucket of its view last changed.
	touched [proto.Buckets]uint32

	hide   *proto.Hide // this tick's, which is in the outbox and may grow
	hiding int
	round
	fetch
	partners proto.Meet
}

// mark is how an object stands with a viewer.
type mark uint8

const (
	// shown objects are those that it has, or is being sent.
	shown mark = 1 << iota
	// beside ones are near one of its moving bodies.
	beside
	// The bits from unwanted up count the sweeps for which it has been out of range.
	unwanted
)

// current reports whether the stream that it describes goes on.
func (w *viewer) current() bool { return w.bundle == w.peer.Bundle }

func (w *viewer) shows(o *objects.Object) bool {
	return int(o.Slot) < len(w.marks) && w.marks[o.Slot]&shown != 0
}

func (w *viewer) mark(o *objects.Object, m mark, tick uint64) {
	w.cover(int(o.Slot) + 1)
	w.marks[o.Slot] = m
	w.touch(o, tick)
}

func (w *viewer) cover(slots int) {
	if short := slots - len(w.marks); short > 0 {
		w.marks = append(w.marks, make([]mark, short)...)
	}
}

func (w *viewer) touch(o *objects.Object, tick uint64) {
	w.touched[digest.BucketOf(o.Record.ID)] = uint32(tick)
}

// placed reports whether its view has a middle and an edge. If not, it sees all.
func (w *viewer) placed() bool { return w.radius <= math.MaxFloat32 }

func (w *viewer) inRange(b *bound) bool { return b.within(w.eye, w.radius) }

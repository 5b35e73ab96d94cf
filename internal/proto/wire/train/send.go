package main

import (
	"errors"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/proto/wire"
)

// recording is a scene's motion, and the link that it is sent over.
type recording struct {
	frames  [][]sample // by tick, then by body
	rate    float64
	gravity geom.Vec3

	precision wire.Precision
	every     int // ticks from one packet to the next
	roundTrip int // packets

	reach  float32 // of a typical body
	strain float32 // of the link, when it is full
}

type sample struct {
	geom.State
	asleep bool
}

// source is a recording's present tick.
type source struct {
	records []wire.Record
	frame   []sample
	reach   float32
}

func (s *source) Record(slot int32) *wire.Record { return &s.records[slot] }
func (s *source) Pose(slot int32) geom.Pose      { return s.frame[slot].Pose }
func (s *source) Body(int32) (float32, bool)     { return s.reach, false }

// send plays r over a link that has yet to prove itself, a sound one and a full one, and
// reports all that is decoded.
func (r *recording) send(o wire.Observer) error {
	return errors.Join(r.sendAs(stream.Manner{}, o), r.sendAs(stream.Manner{Hasty: true}, o), r.sendAs(stream.Manner{Strain: r.strain}, o))
}

func (r *recording) sendAs(manner stream.Manner, o wire.Observer) error {
	grid, err := wire.NewGrid(r.precision, r.gravity)
	if err != nil {
		return err
	}
	grid.Observe(o)
	version := model.Newest
	grid.Speak(&version)
	const from, to = 1, 2
	sender, receiver := stream.NewSender(grid, from, to, r.rate), stream.NewReceiver(grid, from, to, r.rate)
	src := &source{records: make([]wire.Record, len(r.frames[0])), reach: r.reach}
	var section []byte
	var updates []stream.Update
	for tick, frame := range r.frames {
		src.frame = frame
		for i, body := range frame {
			rec := &src.records[i]
			if body.asleep && rec.Resting {
				continue
			}
			if body.asleep {
				body.State = geom.State{Pose: body.Pose}
			}
			rec.ID, rec.Claim.Peer = authority.ObjectID{Spawner: from, Counter: uint64(i + 1)}, from
			rec.Seq, rec.Resting, rec.State = uint64(tick), body.asleep, grid.Quantise(body.State)
			sender.Queue(int32(i), stream.Normal)
		}
		if tick%r.every != 0 {
			continue
		}
		seq := tick / r.every
		if seq >= r.roundTrip {
			sender.Acked(uint64(seq - r.roundTrip))
		}
		sender.Impose(manner)
		// There is room for everything, so the old tables have no say in the new.
		section = sender.Append(section[:0], 1<<20, uint64(seq), uint64(tick), src)
		if updates, err = receiver.Decode(updates[:0], section, uint64(seq), uint64(tick)); err != nil {
			return err
		}
	}
	return nil
}

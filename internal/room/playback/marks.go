package playback

import (
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
	"github.com/batonphys/baton/internal/room/objects"
)

// A claim starts from what is drawn, which is older than the record. So it must say
// which impulses were in that, and not which are in the record.

// source is a record, as far as it says which impulses its state has.
type source struct {
	extra string
	owner model.ID
	tick  uint64
}

func sourceOf(rec *wire.Record) source { return source{rec.Extra, rec.Owner(), rec.Tick()} }

// pushed reports whether its owner has impulses of its own on the object, which change no mark.
func (s source) pushed() bool {
	var e proto.Extras
	return e.Parse(s.extra) == nil && e.Pushed
}

// marked is a sample that has impulses, and the velocity of the sample before it.
type marked struct {
	source
	time             time.Duration
	velocity, before geom.Vec3
}

// mark notes the newest sample, before it becomes f.latest.
func (f *follow) mark(rec *wire.Record, at time.Duration, velocity geom.Vec3) {
	if rec.Extra == "" && len(f.marked) == 0 {
		return
	}
	old := 0
	for old+1 < len(f.marked) && f.marked[old+1].time < at-time.Second {
		old++
	}
	f.marked = append(slices.Delete(f.marked, 0, old), marked{sourceOf(rec), at, velocity, f.latest.Velocity})
}

// mixed is how far a velocity between two samples may be from both, in metres a second, before
// it is taken to have some of the impulses between them, and not others.
const mixed = 1

// StartMarks returns which peers' impulses are in the state that Start gives, and what to add to
// its velocity so that it has just those.
func (p *Player) StartMarks(o *objects.Object) (marks []proto.Mark, amend geom.Vec3) {
	s := sourceOf(&o.Record)
	if f := p.follows.Get(o); f != nil && o.Proxy == nil {
		s, amend = f.sourceAt(p.startOf(f))
		if carrier := p.Carrier(o); carrier != nil {
			amend = carrier.Shown.Rotation.Rotate(amend)
		}
	}
	var e proto.Extras
	if _ = e.Parse(s.extra); e.Pushed { // the merge has checked it
		e.SetMark(s.owner, proto.LastImpulse(s.tick))
	}
	return e.Marks, amend
}

// sourceAt returns the sample whose impulses a drawn state has.
func (f *follow) sourceAt(state geom.State, at time.Duration) (s source, amend geom.Vec3) {
	first, _ := f.Track().First()
	s = f.base
	for _, m := range f.marked {
		if m.time <= max(at, first.Time) {
			s = m.source
			continue
		}
		// Between two samples, a blow is drawn as having happened or not.
		struck := m.extra != s.extra || m.pushed()
		if amend = m.before.Sub(state.Velocity); state.Velocity.Distance(m.velocity) < amend.Len() {
			s, amend = m.source, m.velocity.Sub(state.Velocity)
		}
		if struck && amend.Len() > mixed {
			return s, amend
		}
		break
	}
	return s, geom.Vec3{}
}

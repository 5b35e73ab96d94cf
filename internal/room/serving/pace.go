package serving

import (
	"math"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/stream"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/interp"
)

// A viewer is sent a sample of an object only when its guess from the last would be too far off.
// What is too far depends on the tier, and not on the viewer, so each guess is followed once,
// however many watch. A throw in free flight then costs nothing, and its bounce goes at once.

// tier is how closely a viewer follows an object.
type tier uint8

const (
	// hand is for what another player moves within arm's reach, which our own may meet.
	hand tier = iota
	near
	middle
	far
	remote
	tiers
)

// paces has each tier's.
var paces = [tiers]struct {
	// within is how far it reaches, in multiples of Config.Near.
	within float32
	// It is looked at every so many ticks, and sent if a guess is off by slack metres, or is
	// longest ticks old.
	every, longest uint64
	slack          float32
}{
	hand:   {0.25, 1, 1, 0},
	near:   {1, 2, 12, 0.006},
	middle: {2, 4, 36, 0.03},
	far:    {4, 18, 72, 0.15},
	remote: {math.MaxFloat32, 30, 90, 0.4},
}

const (
	// approach is how many seconds of its travel an object is taken to be nearer than it is.
	approach = 0.15
	// A near guess that is off by jolt times its slack is put right twice, in case of loss.
	jolt = 2
	// A guess goes by the last few samples, so after afresh more all viewers guess alike, though
	// one be lost. Those far away are put right soon enough for their slack.
	afresh = 3
)

// guess is what the viewers in a tier go by.
type guess struct {
	track interp.Track
	// It was last sent at this tick of the hub's, and is to be sent so many times again whatever happens.
	sentAt uint64
	again  int
}

// sighting is what the tier of an object depends on, apart from the viewer.
type sighting struct {
	// It is taken to be anywhere within this.
	bound
	slot          int32
	wilful, joint bool
}

// dueMover is one that some viewers may have to be sent in this tick. Every viewer goes through
// them all, so they lie side by side, and most are ruled out by distance alone.
type dueMover struct {
	sighting
	// tiers has a bit for each that is to be sent it, and none of those is beyond the root of farthest.
	tiers    uint8
	farthest float32
	in       place
	edition  *stream.Edition // nil until a viewer is sent it
}

// judge works out the tiers in which each of a lane's objects is due at this tick. One owner's
// far objects all go in one tick, and so in one passage, and the owners take turns.
func (v *Views) judge(l *lane) {
	tick := v.Local.Tick
	for i := range l.movers {
		m := &l.movers[i]
		if m.object == nil || m.object.Record.Resting || m.object.Life < objects.Visible {
			continue
		}
		due := dueMover{sighting: v.sighting(m), in: place{l, int32(i)}}
		for t := range tiers {
			if pace := &paces[t]; (tick+uint64(l.Number))%pace.every == 0 && tick-m.changed < pace.every && v.strays(l, m, t) {
				reach := pace.within*v.cfg.Near + due.reach
				due.tiers, due.farthest = due.tiers|1<<t, reach*reach
			}
		}
		// What goes behind a wall leaves the view at once, whether or not a sample is due.
		if due.tiers != 0 || v.cfg.Rule != nil && m.changed == tick {
			v.due = append(v.due, due)
		}
	}
}

// strays reports whether a tier is to be sent an object's newest state, and takes it that it is.
func (v *Views) strays(l *lane, m *mover, t tier) bool {
	if t == hand {
		return m.wilful
	}
	g, pace, o := &m.guesses[t-near], &paces[t], m.object
	at := model.TickTime(o.Record.Tick(), l.Rate)
	drawn, _ := g.track.At(at)
	miss := drawn.Position.Distance(m.state.Position) + max(o.Def.Reach, 0.1)*drawn.Rotation.Angle(m.state.Rotation)/2
	// The parts of an assembly are drawn from samples of one moment.
	due := g.again > 0 || miss > pace.slack || v.Local.Tick-g.sentAt >= pace.longest || len(v.Table.Joints.On(o)) > 0
	if due {
		if g.sentAt, g.again = v.Local.Tick, max(g.again-1, 0); t == near && miss > jolt*pace.slack {
			g.again = max(g.again, 1)
		}
		g.track.Add(interp.Sample{Time: at, State: m.state})
		g.track.Trim(at)
	}
	return due
}

func (v *Views) sighting(m *mover) sighting {
	b, s := v.atlas.bounds[m.slot], &v.atlas.spots[m.slot]
	return sighting{bound{b.at, b.reach + approach*s.speed}, m.slot, m.wilful, s.joint}
}

func (v *Views) tierOf(w *viewer, s *sighting) tier {
	met := int(s.slot) < len(w.marks) && w.marks[s.slot]&beside != 0
	switch distance := (s.at.Distance(w.eye) - s.reach) / v.cfg.Near; {
	case w.peer.Hub:
		return far
	case s.wilful && (met || distance <= paces[hand].within):
		return hand
	case met || distance <= paces[near].within || !w.placed() || s.joint:
		return near
	case distance <= paces[middle].within:
		return middle
	case distance <= paces[far].within:
		return far
	}
	return remote
}

// pace queues the motion that is due to a viewer.
func (v *Views) pace(w *viewer) {
	w.cover(len(v.atlas.spots))
	byDistance := v.cfg.Rule == nil && w.placed()
	for i := range v.due {
		m := &v.due[i]
		mark := w.marks[m.slot]
		if way := m.at.Sub(w.eye); byDistance && mark&(shown|beside) == shown && way.Dot(way) > m.farthest || m.in.lane.peer == w.peer {
			continue
		}
		switch o := v.atlas.spots[m.slot].object; {
		case mark&shown == 0:
			if w.filling == 0 && w.inRange(&v.atlas.bounds[m.slot]) && v.allowed(w.peer, o) {
				v.show(w, o, false)
			}
		case !v.allowed(w.peer, o):
			v.hide(w, o)
		default:
			if t := v.tierOf(w, &m.sighting); m.tiers>>t&1 != 0 {
				if m.edition == nil {
					m.edition = m.in.mover().newest()
				}
				w.bundle.Queue(&m.in.lane.Lane, m.in.slot, m.edition, m.wilful, paces[t].every, true)
			}
		}
	}
}

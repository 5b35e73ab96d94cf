package serving

import (
	"slices"
	"time"

	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// sweepEvery is how often a view is worked out afresh. What moves or changes is judged as it does.
	sweepEvery = 250 * time.Millisecond
	// lingerSweeps is how many an object stays for once it is out of range, so that one at the
	// edge does not come and go.
	lingerSweeps = 4
	// A viewer has what is within touchMargin metres of its own bodies, and more by as far as
	// they go in touchAhead seconds: the time to the next sweep, and for that to arrive.
	touchMargin, touchAhead = 1, 0.6
	// What is within besideMargin of one that moves, or will be in besideAhead, comes at full pace.
	besideMargin, besideAhead = 0.25, 0.3
	// So does, for concernTime, what it has tried to act on from afar, up to maxConcerns at once.
	concernTime, maxConcerns = 2 * time.Second, 256
)

// want is why a viewer should have an object.
type want uint8

const (
	inRange want = 1 << iota
	kept
	touchable
	closeBy
)

// sweeper is a sweep's scratch space.
type sweeper struct {
	wanted      []want // by slot
	own, linked []int32
}

// sweep shows a viewer what it should have, unless it is only to be marked, and hides the rest.
func (v *Views) sweep(w *viewer, send bool) {
	spots, period := v.atlas.spots, v.ticks(sweepEvery)
	// Viewers take turns.
	w.sweepAt = v.Local.Tick + period - (v.Local.Tick+uint64(w.peer.Index))%period
	w.cover(len(spots))
	v.want(w)
	wanted, traits, open := v.wanted[:len(spots)], v.atlas.traits[:len(spots)], v.cfg.Rule == nil
	for slot, m := range w.marks[:len(spots)] {
		// Nearly all are out of range, or in it, and were so before.
		why := wanted[slot]
		if uint8(m) == uint8(why) && why <= inRange && (open && traits[slot]&orphan == 0 || why == 0) || spots[slot].object == nil {
			continue
		}
		switch o := spots[slot].object; {
		case m&shown == 0 && (why == 0 || !v.allowed(w.peer, o)):
			continue
		case m&shown == 0 && send:
			v.show(w, o, false)
		case m&shown != 0 && (why == 0 && m/unwanted >= lingerSweeps || !v.allowed(w.peer, o)):
			v.hide(w, o)
			continue
		case why == 0:
			w.marks[slot] = m&^beside + unwanted
			continue
		}
		if w.marks[slot] = shown; why&closeBy != 0 {
			w.marks[slot] |= beside
		}
		if s := &spots[slot]; traits[slot]&orphan != 0 && (why&(inRange|kept) != 0 || !s.resting) {
			v.bid(w, s)
		}
	}
	v.bequeath(w)
}

// want works out why a viewer should have each object, whatever the rule says.
func (v *Views) want(w *viewer) {
	spots, id := v.atlas.spots, w.peer.ID
	v.wanted, v.own, v.linked = slices.Grow(v.wanted[:0], len(spots))[:len(spots)], v.own[:0], v.linked[:0]
	wanted, bounds := v.wanted, v.atlas.bounds[:len(spots)]
	eye, radius, standby := w.eye, w.radius, w.peer.Hub
	for i, keeper := range v.atlas.keepers[:len(spots)] {
		var why want
		if bounds[i].within(eye, radius) {
			why = inRange
		}
		if wanted[i] = why; keeper == id || standby {
			wanted[i], v.own = why|kept, append(v.own, int32(i))
		}
	}
	for i, t := range v.atlas.traits {
		switch {
		case t&linked == 0:
		case wanted[i] != 0:
			v.linked = append(v.linked, int32(i))
		case spots[i].joint && !v.atlas.anchored(spots[i].object):
			wanted[i] = touchable // it has no place until an end comes
		}
	}
	for i := 0; i < len(v.own) && !w.peer.Hub; i++ {
		v.wantAround(w, &spots[v.own[i]], &bounds[v.own[i]])
	}
	w.concerns = slices.DeleteFunc(w.concerns, func(c concern) bool { return c.until < v.Local.Now })
	for _, c := range w.concerns {
		if wanted[c.slot] != 0 {
			v.add(c.slot, closeBy)
		}
	}
	for i := 0; i < len(v.linked); i++ {
		why := v.wanted[v.linked[i]] & (inRange | closeBy)
		v.atlas.related(spots[v.linked[i]].object, func(o *objects.Object) { v.add(o.Slot, why|touchable) })
	}
}

func (v *Views) add(slot int32, why want) {
	if was := v.wanted[slot]; was|why != was {
		if v.wanted[slot] |= why; v.atlas.traits[slot]&linked != 0 {
			v.linked = append(v.linked, slot)
		}
	}
}

// wantAround wants what one of a viewer's own bodies can touch.
func (v *Views) wantAround(w *viewer, s *spot, own *bound) {
	radius, closely := own.reach+touchMargin+s.speed*touchAhead, own.reach+besideMargin+s.speed*besideAhead
	if own.reach == 0 || s.resting && own.at.Distance(w.eye)+radius < w.radius {
		return
	}
	for slots := range v.atlas.around(own.at, radius) {
		for _, slot := range slots {
			if s.resting && v.wanted[slot] != 0 {
				continue
			}
			switch b := &v.atlas.bounds[slot]; {
			case !b.within(own.at, radius):
			case !s.resting && b.within(own.at, closely):
				v.add(slot, touchable|closeBy)
			default:
				v.add(slot, touchable)
			}
		}
	}
}

// concern is an object that a viewer has lately tried to act on.
type concern struct {
	slot  int32
	until time.Duration
}

// concern has a viewer follow an object closely from now, if it may see it.
func (v *Views) concern(w *viewer, o *objects.Object) {
	if !w.open || !v.serves() || !w.shows(o) || o.Life < objects.Visible || !v.allowed(w.peer, o) {
		return
	}
	c := concern{o.Slot, v.Local.Now + concernTime}
	if i := slices.IndexFunc(w.concerns, func(c concern) bool { return c.slot == o.Slot }); i >= 0 {
		w.concerns[i] = c
	} else if len(w.concerns) < maxConcerns {
		w.concerns = append(w.concerns, c)
	}
	w.marks[o.Slot] |= beside
	v.send(w, o, v.lanes.places.Get(o))
}

package serving

import (
	"iter"
	"math"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// cellSize is the side of a cell, in metres. A body that reaches over largeReach is in none.
	cellSize, largeReach = 8, 2
	// maxSearch bounds the radius that is searched by cells.
	maxSearch = 24
)

// atlas knows where every Visible object is. It is dense, since each player's view is
// worked out from all of it several times a second.
type atlas struct {
	*Room
	// By slot. A keeper always has its object: it is the owner, the heir to be, or the referee
	// if that is Pinned.
	spots   []spot
	bounds  []bound
	keepers []model.ID
	traits  []trait

	cells map[cell][]int32
	filed *objects.Column[filing]
}

type spot struct {
	object         *objects.Object // nil unless it is Visible
	speed          float32
	joint, resting bool
}

// bound is a sphere that holds an object.
type bound struct {
	at    geom.Vec3
	reach float32
}

// within reports whether it reaches within a radius of a point.
func (b *bound) within(point geom.Vec3, radius float32) bool {
	x, y, z, most := b.at.X-point.X, b.at.Y-point.Y, b.at.Z-point.Z, radius+b.reach
	return x*x+y*y+z*z <= most*most
}

// nowhere is where joints are, and empty slots. No distance to it is within any range.
var nowhere = bound{at: geom.Vec3{X: float32(math.NaN())}}

type trait uint8

const (
	// linked objects go with others: see [atlas.related].
	linked trait = 1 << iota
	orphan
)

type cell [3]int32

// largeCell has the bodies that are too large for any other.
var largeCell = cell{math.MinInt32}

type filing struct {
	cell
	index int32 // 1 + its place there, or 0
}

func newAtlas(r *Room) *atlas {
	return &atlas{Room: r, cells: map[cell][]int32{}, filed: objects.NewColumn[filing](r.Table)}
}

func cellOf(at geom.Vec3) cell {
	index := func(x float32) int32 { return int32(math.Floor(float64(min(max(x, -1e9), 1e9)) / cellSize)) }
	return cell{index(at.X), index(at.Y), index(at.Z)}
}

// enter brings all of an object's spot up to date.
func (a *atlas) enter(o *objects.Object) {
	for int(o.Slot) >= len(a.spots) {
		a.spots, a.bounds, a.keepers, a.traits = append(a.spots, spot{}), append(a.bounds, nowhere), append(a.keepers, 0), append(a.traits, 0)
	}
	i := o.Slot
	if a.spots[i], a.bounds[i], a.keepers[i], a.traits[i] = (spot{}), nowhere, 0, 0; o.Life < objects.Visible {
		a.file(o, false, cell{})
		return
	}
	a.spots[i] = spot{object: o, joint: o.Def.Ends[0] != model.ObjectID{}, resting: o.Record.Resting}
	if a.keepers[i] = o.Record.Owner(); o.Is(model.Pinned) {
		a.keepers[i] = a.Rules.Referee
	}
	if o.Rule.Open() && !o.Rule.Owned(o.Record.Version) {
		a.traits[i] |= orphan
	}
	if a.spots[i].joint || o.Record.Relative() || o.Is(model.Gripping) || len(a.Table.Joints.On(o)) > 0 {
		a.traits[i] |= linked
	}
	for _, id := range o.Def.Ends {
		if end := a.Table.Visible(id); a.spots[i].joint && end != nil && int(end.Slot) < len(a.spots) {
			a.traits[end.Slot] |= linked
		}
	}
	a.move(o)
}

// move brings its place up to date.
func (a *atlas) move(o *objects.Object) {
	if o.Life < objects.Visible || a.spots[o.Slot].joint {
		return
	}
	state, reach := o.Shown, o.Def.Reach
	if o.Record.Relative() || a.Player.Walks.Of(o) != nil {
		state = a.Player.Latest(o)
	}
	if a.bounds[o.Slot], a.spots[o.Slot].speed = (bound{state.Position, reach}), state.Velocity.Len(); reach > largeReach {
		a.file(o, true, largeCell)
	} else {
		a.file(o, reach > 0, cellOf(state.Position))
	}
}

// drift moves the objects that go places with no new record.
func (a *atlas) drift() {
	for _, list := range [...][]*objects.Object{a.Player.Loads(), a.Player.Walks.All()} {
		for _, o := range list {
			a.move(o)
		}
	}
}

func (a *atlas) file(o *objects.Object, solid bool, in cell) {
	was := a.filed.Get(o)
	if solid == (was.index != 0) && (!solid || was.cell == in) {
		return
	}
	if was.index != 0 {
		slots := a.cells[was.cell]
		last := slots[len(slots)-1]
		if slots[was.index-1] = last; last != o.Slot {
			a.filed.Of(a.spots[last].object).index = was.index
		}
		if a.cells[was.cell] = slots[:len(slots)-1]; len(slots) == 1 {
			delete(a.cells, was.cell)
		}
	}
	if *a.filed.Of(o) = (filing{}); solid {
		a.cells[in] = append(a.cells[in], o.Slot)
		*a.filed.Of(o) = filing{in, int32(len(a.cells[in]))}
	}
}

// around yields the slots of the bodies that may reach within a radius of a point, cell by cell.
func (a *atlas) around(at geom.Vec3, radius float32) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		if radius > maxSearch {
			for _, slots := range a.cells { // in any order, since they are only marked
				yield(slots)
			}
			return
		}
		span := geom.V(1, 1, 1).Scale(radius + largeReach)
		low, high := cellOf(at.Sub(span)), cellOf(at.Add(span))
		for x := low[0]; x <= high[0]; x++ {
			for y := low[1]; y <= high[1]; y++ {
				for z := low[2]; z <= high[2]; z++ {
					yield(a.cells[cell{x, y, z}])
				}
			}
		}
		yield(a.cells[largeCell])
	}
}

// needs visits what an object's record or definition names, and makes no sense without: its
// carrier, a joint's ends, what a grip holds. One that is missing is nil.
func (a *atlas) needs(o *objects.Object, visit func(*objects.Object)) {
	if o.Record.Relative() {
		visit(a.Table.Visible(o.Extras().Carrier))
	}
	for _, id := range o.Def.Ends {
		if id != (model.ObjectID{}) {
			visit(a.Table.Visible(id))
		}
	}
	if grip := (proto.Grip{}); o.Is(model.Gripping) && grip.Parse(o.Def.Spec[model.PolicySize:], a.Local.Protocol) == nil {
		visit(a.Table.Visible(grip.Object))
	}
}

// related visits what whoever has an object should have too: what it needs, and its joints.
func (a *atlas) related(o *objects.Object, visit func(*objects.Object)) {
	a.needs(o, func(other *objects.Object) {
		if other != nil {
			visit(other)
		}
	})
	for _, joint := range a.Table.Joints.On(o) {
		visit(joint)
	}
}

// anchored reports whether either end of a joint is there.
func (a *atlas) anchored(joint *objects.Object) bool {
	return a.Table.Visible(joint.Def.Ends[0]) != nil || a.Table.Visible(joint.Def.Ends[1]) != nil
}

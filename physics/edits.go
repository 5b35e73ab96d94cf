package physics

import "github.com/batonphys/baton/internal/model/edits"

func init() {
	edits.Watch = func(world any, tell func(edits.Call, uint64)) { world.(*World).tell = tell }
	edits.Judge = func(world any, breaks func(uint64, float32, float32) bool) { world.(*World).mayBreak = breaks }
	edits.Weigh = func(def any) (edits.Inertia, error) { return inertiaOf(def.(BodyDef)) }
}

// edited tells the world's watcher, if it has one, of a call whose arguments are good.
func (w *World) edited(call edits.Call, id uint64) {
	if w.tell != nil {
		w.tell(call, id)
	}
}

package peer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/physics"
)

//go:generate go run -C ../tools ./watchgen ../peer/calls.go ../peer/watched.go

type watchable = seam.Seam[inside]

// inside is what [seam.Open] gives a recorder or a check.
type inside struct{ room *Room }

// Record returns an object's record, and reports whether the object exists.
func (in inside) Record(o ObjectID) (authority.Record, bool) {
	if object := in.room.core.Table.Visible(o); object != nil {
		return object.Record.Record, true
	}
	return authority.Record{}, false
}

// Attached reports whether an object is fixed to its carrier, and does not merely ride on it.
func (in inside) Attached(o ObjectID) bool {
	object := in.room.core.Table.Visible(o)
	return object != nil && object.Extras().Attached
}

// Control returns the control that has been set on a joint, or nil. It must not be changed.
func (in inside) Control(o ObjectID) *physics.JointControl {
	if object := in.room.core.Table.Visible(o); object != nil {
		return (*physics.JointControl)(in.room.core.Controls.Of(object))
	}
	return nil
}

// Scene names the present scene.
func (in inside) Scene() model.SceneID { return in.room.core.Local.Scene }

// Copy is [Room.Save] of what this peer has, which on a hub is its view.
func (in inside) Copy() (*Save, error) {
	room, err := in.room.core.Joiner.Saves.Save()
	return &Save{room}, err
}

// World returns nil if the game brings its own engine.
func (in inside) World() *World { return in.room.world }

// Definition returns a number that changes whenever an object's Def does.
func (in inside) Definition(o ObjectID) uint64 {
	if object := in.room.core.Table.Get(o); object != nil && object.Def != nil {
		return object.Def.Hash
	}
	return 0
}

// Spec returns the hash of the definition that an object's record names, which may not have come, or zero.
func (in inside) Spec(o ObjectID) uint64 {
	if object := in.room.core.Table.Get(o); object != nil {
		return object.Record.Spec
	}
	return 0
}

// Avatars is [Room.Avatars], with our own among them.
func (in inside) Avatars(displayTime time.Time, dst []Avatar) []Avatar {
	from := len(dst)
	dst = in.room.Avatars(displayTime, dst)
	var poses [3]geom.Pose
	for i, part := range in.room.core.avatar.parts {
		v, ok := in.room.View(part, displayTime)
		if poses[i] = v.Pose; !ok {
			return dst
		}
	}
	dst = append(dst, Avatar{Peer: in.room.Self(), Head: poses[0], Left: poses[1], Right: poses[2]})
	slices.SortFunc(dst[from:], func(a, b Avatar) int { return cmp.Compare(a.Peer, b.Peer) })
	return dst
}

// GoUnheard is for a playback that no longer sends what was recorded. The room then
// takes the recorded packets whatever they acknowledge.
func (in inside) GoUnheard() { in.room.core.Roster.Unheard = true }

// Watch puts a wrapper round an unused room's transport, and has tell called after
// each of the game's calls, and hear before that for each event. It returns the
// settings in force: the engine's are nil without a World.
func (in inside) Watch(wrap func(Transport) Transport, tell func(seam.Call), hear func(Event)) (Config, *physics.Config, error) {
	r, c, w := in.room, in.room.core, in.room.world
	if r.used || w != nil && len(w.Physics().Bodies(nil)) > 0 {
		return Config{}, nil, fmt.Errorf("%w: a recording begins straight after NewWorld, or New or Join", ErrInvalid)
	}
	watch := &watcher{roomCalls: r.calls, room: r, tell: tell, hear: hear}
	c.transport = wrap(c.transport)
	c.Links.Transport, r.calls, r.used = c.transport, watchedRoom{watch, nil, watch.told}, true
	if w == nil {
		return c.config, nil, nil
	}
	w.calls = watchedBodies{watchedWorld{w.calls, nil, watch.told}}
	return c.config, &w.world.config, nil
}

// watcher lies under the generated layer, and tells what a call's arguments do not.
type watcher struct {
	roomCalls
	room *Room
	tell func(seam.Call)
	hear func(Event)
	// The events that have been heard wait here for the game, as they would have below.
	waiting []Event
	lost    int
}

func (w *watcher) told(c seam.Call) {
	if world := w.room.world; (c.Name == "SetAvatar" || c.Name == "TeleportAvatar" || c.Name == "SetSkeleton") && world != nil && world.world.player.hands[0] != nil {
		c.Made = []any{world.world.player.hands[0], world.world.player.hands[1]}
	}
	w.listen()
	w.tell(c)
}

func (w *watcher) listen() {
	from := len(w.waiting)
	w.waiting = w.roomCalls.Events(w.waiting)
	for _, e := range w.waiting[from:] {
		w.hear(e)
	}
	if over := len(w.waiting) - model.MaxEvents; over > 0 {
		w.waiting, w.lost = w.waiting[:model.MaxEvents], w.lost+over
	}
}

func (w *watcher) Events(dst []Event) []Event {
	w.listen()
	if dst = append(dst, w.waiting...); w.lost > 0 {
		dst = append(dst, Event{Kind: Problem, Err: fmt.Errorf("%w: %d events were dropped; call Events every frame", ErrLimit, w.lost)})
	}
	w.waiting, w.lost = nil, 0
	return dst
}

// Tick tells of the Commit that it makes for a game that has left its own out.
func (w *watcher) Tick(now time.Time) {
	if !w.room.core.Local.Committed {
		w.told(seam.Call{Name: "Commit"})
	}
	w.roomCalls.Tick(now)
}

// watchedBodies tells the id of a body, by which the game may remove it.
type watchedBodies struct{ watchedWorld }

func (w watchedBodies) AddBody(def physics.BodyDef) (physics.BodyID, error) {
	id, err := w.worldCalls.AddBody(def)
	w.tell(seam.Call{Name: "AddBody", Args: []any{def}, Body: uint64(id)})
	return id, err
}

// adopt has the hands and inboxes that a watched call returned watched too.
func adopt(tell func(seam.Call), made ...any) []any {
	for _, m := range made {
		switch m := m.(type) {
		case *Hand:
			m.calls = watchedHand{m.hand, m, tell}
		case *Inbox:
			m.calls = watchedInbox{m.inbox, m, tell}
		}
	}
	return made
}

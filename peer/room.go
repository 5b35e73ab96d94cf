package peer

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/rtc"
	"github.com/batonphys/baton/internal/replica"
)

// Room is one peer's place in a room: all that a [Session] and a [World] have in
// common. Both embed it.
type Room struct {
	watchable
	core  *core
	calls roomCalls // see calls.go
	world *World    // nil if the game brings its own engine
	used  bool      // it is too late to watch it from the start
	_     [0]func()
}

func newRoom(c *core, calls roomCalls) *Room {
	r := &Room{core: c, calls: calls}
	r.watchable = seam.New(inside{r})
	return r
}

func (r *Room) use() roomCalls {
	r.used = true
	return r.calls
}

// core is the last layer of a call: it checks the game's arguments, and hands them
// to the replica's parts.
type core struct {
	*replica.Replica
	transport Transport
	lagged    *lagged   // the transport, under any recorder
	mesh      *rtc.Mesh // nil on a transport of the game's own
	config    Config    // with its defaults, and no network but the Game
	clock     steadyClock
	members   members
	inboxes   inboxes
	avatar    avatar
	points    *points
	grips     []model.Grip // scratch
	sought    []ID         // scratch
}

func (c *core) onHub() bool { return c.Roster.Role == mesh.OnHub }

// Self returns our id.
func (r *Room) Self() ID { return r.core.Local.Self }

// TickRate returns the ticks a second.
func (r *Room) TickRate() int { return r.core.Local.Rate }

// Protocol returns the version that the room speaks, which whoever was there first
// has set. It may be zero until the first [Ready].
func (r *Room) Protocol() int {
	if !r.core.Links.Settled() {
		return 0
	}
	return int(r.core.Local.Protocol)
}

// Ready reports whether we are in step with the room, and so may act. It is
// false while joining, and for a moment after the game's own ticks have paused
// for over a second.
func (r *Room) Ready() bool { return r.core.Local.InStep() == nil }

// Progress returns how far we have got with catching up, from 0 to 1, for a loading
// screen. It never falls on the way, and is 1 from when we are [Room.Ready]. It starts
// again when another player changes scene, and after a pause. In a room of protocol 1
// nobody says how much is to come, so it is a guess that slows as it goes.
func (r *Room) Progress() float32 { return r.core.Joiner.Progress() }

// Now returns the room time of the last tick. Peers agree on it to within the
// unevenness of their links. It steps forward when two rooms meet, or after our own
// clock has stood still. It goes back only if most of the others stay over a second behind.
func (r *Room) Now() time.Duration { return r.core.Local.RoomTime() }

// SetViewpoint tells the other peers where our player is, so that they send
// what is near first. Objects beyond radius send only their claims and resting
// poses; a radius of zero takes in everything.
//
// On a hub, nothing beyond radius is in view, and zero means the hub's own range. Until
// this is called, the hub goes by our avatar's head, or shows us everything.
func (r *Room) SetViewpoint(position geom.Vec3, radius float32) error {
	return r.use().SetViewpoint(position, radius)
}

func (c *core) SetViewpoint(position geom.Vec3, radius float32) error {
	return c.Links.SetViewpoint(position, radius)
}

// Flushed reports whether every other player has acknowledged all that we have
// done, other than motion and unreliable messages, and the server our kicks and our
// [Listing]. To quit without losing a last
// fact or message, stop acting and go on ticking until it is true, or for a second
// or two.
func (r *Room) Flushed() bool {
	return r.core.Flushed() && (r.core.mesh == nil || r.core.mesh.Flushed())
}

// Close says goodbye, so that our objects are adopted at once, and closes the
// transport. What has not been sent yet gets one try, and is not repeated if it
// is lost: see [Room.Flushed]. Closing again does nothing.
func (r *Room) Close() error { return r.use().Close() }

func (c *core) Close() error {
	if c.Local.Closed {
		return nil
	}
	c.Replica.Close()
	return c.transport.Close()
}

// Package serving is a hub's side of a room. The hub merges what it hears, as any peer does,
// and decides nothing. These parts say what it takes from whom, and what it passes on to whom.
//
//	a player's packet -> Gate -> the table -> atlas, lanes -> Views -> each player's packet
//	its mail          -> Post ------------------------------------->
//	its speech        -> Relay ------------------------------------>
//
// It may import voice, scene, repair, playback, entries, outbox, objects, definitions, digest, policy,
// mesh, link, stream, proto and model.
package serving

import (
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/definitions"
	"github.com/batonphys/baton/internal/room/entries"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/outbox"
	"github.com/batonphys/baton/internal/room/playback"
	"github.com/batonphys/baton/internal/room/policy"
	"github.com/batonphys/baton/internal/room/repair"
)

// Room is the parts of a replica that a hub serves from.
type Room struct {
	Local   *model.Local
	Roster  *mesh.Roster
	Rules   *policy.Rules
	Defs    *definitions.Store
	Table   *objects.Table
	Outbox  *outbox.Outbox
	Entries *entries.Store
	Rounds  *repair.Rounds
	Player  *playback.Player
	Viewer  *playback.Viewer
}

// Config has no defaults: package hub fills them in, and documents them.
type Config struct {
	Range, Near float32
	// Rule reports whether a player may see an object, which is Visible and not the player's own.
	// It is nil if all may see all.
	Rule func(viewer *mesh.Peer, o *objects.Object) bool
	// Direct lets players who are side by side link to each other.
	Direct bool
	// Objects bounds those that one player has spawned, and Bytes what it sends a second
	// in messages, entries and definitions.
	Objects, Bytes int
}

// ticks returns the number of the hub's that is nearest to a time.
func (r *Room) ticks(d time.Duration) uint64 { return max(model.TicksIn(d, r.Local.Rate), 1) }

// serves reports whether we are the room's hub, and have the room.
func (r *Room) serves() bool { return r.Roster.Duty.Serving && r.Local.Ready }

// Place returns where a player is: at its avatar's head, or else at its viewpoint.
func (r *Room) Place(p *mesh.Peer) (at geom.Vec3, known bool) { return r.Viewer.Place(p, p.Viewpoint) }

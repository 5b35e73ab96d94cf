package hub

import (
	"cmp"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/peer"
)

// Player is someone of whom a [Rule] is asked. It is valid only during that call.
type Player struct {
	room *Room
	peer *mesh.Peer
}

// ID returns the player's id.
func (p Player) ID() peer.ID { return p.peer.ID }

// Room returns the name of the room, if a [Server] runs it.
func (p Player) Room() string { return p.room.name }

// Member returns what the transport knows of the player. On a server with a secret, its Name,
// Referee and role are from its token, and so are the only things about it that it cannot choose.
func (p Player) Member() peer.Member {
	for _, m := range p.room.members {
		if m.ID == p.peer.ID {
			return m
		}
	}
	return peer.Member{ID: p.peer.ID}
}

// Position returns where its avatar's head is, or else its viewpoint, if it has either.
func (p Player) Position() (at geom.Vec3, ok bool) { return p.room.core.Serving.Place(p.peer) }

// Property is [peer.Room.Property], for any scope in the room. So [peer.Get] takes a Player.
func (p Player) Property(scope peer.Scope, key string) []byte {
	id := cmp.Or(scope.Object, peer.ObjectID{Spawner: scope.Peer})
	if e := p.room.core.Entries.Told(model.Key{Kind: model.PropertyEntry, Scope: id, Name: key}); e != nil && len(e.Value) > 0 {
		return e.Value
	}
	return nil
}

// Object is something of which a [Rule] is asked. It is valid only during that call.
type Object struct {
	room   *Room
	object *objects.Object
}

// ID returns the object's id.
func (o Object) ID() peer.ObjectID { return o.object.Record.ID }

// Owner returns the player who simulates it, if that one is here.
func (o Object) Owner() (owner Player, ok bool) {
	if p := o.room.core.Roster.Peer(o.object.Record.Owner()); p != nil && p.Live {
		return Player{o.room, p}, true
	}
	return owner, false
}

// Held reports whether it is in its owner's hand.
func (o Object) Held() bool { return o.object.Gripped() }

// Avatar reports whether it is its owner's head, which stands for the whole avatar.
func (o Object) Avatar() bool { return o.object.Is(model.Unseen) }

// Bounds returns a sphere that holds its body. The radius is zero if it has none.
func (o Object) Bounds() (center geom.Vec3, radius float32) {
	return o.room.core.Views.Where(o.object), o.object.Def.Reach
}

// maxDefs bounds the definitions that are kept decoded.
const maxDefs = 4096

// Def returns its definition, which must not be changed. That arrives with the object, unlike a
// property, so it is where to mark what is secret from the start. One that is unreadable is empty.
func (o Object) Def() *peer.Def {
	defs, d := o.room.defs, o.object.Def
	if defs[d.Hash] == nil {
		if len(defs) >= maxDefs {
			clear(defs)
		}
		def, _ := inside.Def(d.Spec)
		defs[d.Hash] = &def
	}
	return defs[d.Hash]
}

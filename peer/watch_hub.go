package peer

import (
	"cmp"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/net/rtc"
	"github.com/batonphys/baton/internal/room/definitions"
)

// These need no room. They give package hub what only this one knows.

// Traits reads the data of a definition.
func (inside) Traits(data []byte) definitions.Traits { return traitsOf(data) }

// Def reads a spec.
func (inside) Def(spec []byte) (Def, error) { return decodeSpec(spec) }

// Save wraps a saved room.
func (inside) Save(room *model.Save) *Save { return &Save{room} }

// Saved unwraps one, if it is of a game.
func (inside) Saved(save *Save, game string) (*model.Save, error) {
	return cmp.Or(save.room, new(model.Save)), save.checkGame(game)
}

// OnRoster returns what the core needs of a member.
func (inside) OnRoster(m Member) mesh.Member { return m.onRoster() }

// Transport returns a WebRTC mesh as a transport.
func (inside) Transport(m *rtc.Mesh) Transport { return &meshTransport{Mesh: m} }

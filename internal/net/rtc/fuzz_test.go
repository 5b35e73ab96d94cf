package rtc

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/net/rendezvous"
)

// FuzzRoomURL checks that a URL that is taken names a room, and has given up its token.
func FuzzRoomURL(f *testing.F) {
	f.Add("wss://signal.example/rooms/a?token=t&x=1#y", false)
	f.Add("http://signal.example:80/under/rooms/"+rendezvous.CodedRoom("a", "2323-2323"), true)
	f.Fuzz(func(t *testing.T, raw string, hub bool) {
		u, _, err := parseRoomURL(raw, hub)
		if err != nil {
			return
		}
		room, _ := rendezvous.RoomOf(u.Path)
		require.NoError(t, rendezvous.CheckAnyRoom(room))
		require.True(t, hub || rendezvous.CheckRoom(room) == nil, "only a hub names a lobby's room")
		require.Contains(t, []string{"ws", "wss"}, u.Scheme)
		require.False(t, u.Query().Has("token"))
	})
}

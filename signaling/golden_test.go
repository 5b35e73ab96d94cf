package signaling

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/net/rendezvous"
)

func TestWhatServersTellEachOtherOfHubsStands(t *testing.T) {
	advert := rendezvous.Advert{Players: 1, Capacity: 2, RoomSize: 3, Guards: true, Keeps: true, Draining: true}
	want := notice{Version: rendezvous.Version, Server: 4, Advert: &advert, Ask: true, Hub: 5, Room: "a", Protocol: "p"}
	var got notice
	require.NoError(t, rendezvous.Unmarshal(golden.Message(t, "testdata/hubs-v1.txt", "notice", rendezvous.Encode(want)), &got))
	assert.Equal(t, want, got)

	seats := frame{Version: rendezvous.Version, Server: 4, Seats: []seat{{Member: rendezvous.Member{ID: 6, Hubs: rendezvous.IsHub}, Server: 4}}}
	golden.Message(t, "testdata/hubs-v1.txt", "frame", rendezvous.Encode(seats))
}

func TestATokenWithRolesStands(t *testing.T) {
	signed, err := Token{Room: "lobby", Player: "ada", Watcher: true, NoKick: true, Expires: time.Unix(4102444800, 0)}.Sign(secret)
	require.NoError(t, err)
	c, err := verify(string(golden.Message(t, "testdata/roles-v1.txt", "token", []byte(signed))), secret, "lobby", 1)
	require.NoError(t, err)
	assert.EqualValues(t, "lobby", c.Watch)
	assert.Equal(t, new(false), c.Kick)
}

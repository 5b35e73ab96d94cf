package peer_test

import (
	"context"
	"fmt"

	"github.com/batonphys/baton/peer"
)

// One player makes a private room, and a friend joins it. It needs a server: go run ./cmd/baton signal
func ExampleCreateRoom() {
	ctx := context.Background()
	const lobby = "ws://127.0.0.1:8080/rooms/darts"
	host, err := peer.CreateRoom(ctx, lobby, peer.Listing{Size: 4}, peer.Config{})
	check(err)
	code := host.Listing().Code // like K7WM-4RXH

	friend, err := peer.JoinCode(ctx, lobby, code, peer.Config{})
	check(err)

	listing := host.Listing()
	listing.Locked = true
	check(host.SetListing(listing))

	check(friend.Close())
	check(host.Close())
}

func ExampleListRooms() {
	ctx, lobby := context.Background(), "ws://127.0.0.1:8080/rooms/darts"
	query := peer.RoomQuery{Size: 8, Properties: map[string]string{"map": "pier"}}
	s, err := peer.QuickMatch(ctx, lobby, query, peer.Config{})
	check(err)
	defer s.Close()

	page, err := peer.ListRooms(ctx, lobby, query, peer.Config{})
	check(err)
	for _, room := range page.Rooms {
		fmt.Println(room.Code, room.Players, "of", room.Size)
	}
	query.After = page.Next // for the next page, unless it is empty
}

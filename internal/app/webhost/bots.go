package webhost

import (
	"context"
	"fmt"
	"time"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var botNames = [peer.MaxPeers - 1]string{
	"Amber", "Birch", "Cedar", "Dune", "Elm", "Fern", "Gale", "Heath", "Iris", "Jade", "Kelp", "Lark", "Moss", "Nova", "Oak",
}

// runBot plays until ctx ends.
func runBot(ctx context.Context, game Game, url string, network peer.Network, lag peer.Lag, seat int) error {
	network.Name = botNames[seat] + " (bot)"
	session, err := peer.Join(ctx, url, peer.Config{Network: network})
	if err != nil {
		return fmt.Errorf("%s: %w", network.Name, err)
	}
	defer session.Close()
	if err := session.SetLag(lag); err != nil {
		return err
	}
	world, err := peer.NewWorld(session, physics.Config{})
	if err != nil {
		return err
	}
	frame, err := game.NewBot(world, seat)
	ticks := time.Tick(time.Second / time.Duration(world.TickRate()))
	for err == nil {
		select {
		case <-ticks:
			err = frame(time.Now())
		case <-ctx.Done():
			return nil
		}
	}
	return fmt.Errorf("%s: %w", network.Name, err)
}

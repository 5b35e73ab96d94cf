// Package entrance takes a program into the room that its flags name. It may import peer.
package entrance

import (
	"context"

	"github.com/batonphys/baton/peer"
)

// Join enters the room at url or, given a code, that room of the lobby at url.
func Join(ctx context.Context, url, code string, cfg peer.Config) (*peer.Session, error) {
	if code != "" {
		return peer.JoinCode(ctx, url, code, cfg)
	}
	return peer.Join(ctx, url, cfg)
}

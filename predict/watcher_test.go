package predict_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/predict"
)

func TestWatchersFollowAMatchWithNoCharacterAndNoVote(t *testing.T) {
	r := newRoom(t, 1, 3, 2, predict.Config{})
	for i := range 3 {
		p := &player{game: &race{}, input: sprint}
		var err error
		p.session, err = peer.New(r.JoinAs(peer.Member{Name: fmt.Sprint("w", i), Watcher: true}), peer.Config{})
		require.NoError(t, err)
		p.match, err = predict.New(p.session.Room, p.game, predict.Config{})
		require.NoError(t, err)
		r.players = append(r.players, p)
	}
	r.run(4 * time.Second)
	for _, p := range r.players {
		assert.Len(t, p.game.runners, 3)
	}

	// Two of three players are a majority, however many watchers go with the referee.
	old := r.players[0].match.Status().Referee
	for _, p := range r.players {
		p.frozen = p.id() == old || p.session.Member(p.id()).Watcher
	}
	r.await("a new referee", func() bool {
		referee := r.players[2].match.Status().Referee
		return referee != 0 && referee != old
	})
}

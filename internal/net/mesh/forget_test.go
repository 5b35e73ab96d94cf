package mesh

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/model"
)

// A hub's row for a player names those whom it last heard.
func TestAForgottenPeerKeepsNoOtherInMemory(t *testing.T) {
	r := NewRoster(new(model.Local))
	heard := NewTable[*Peer](r, WhileKnown)
	earlier, later := r.know(1, maxPeers), r.know(2, maxPeers)
	*heard.Of(later) = earlier
	r.forget(earlier)
	require.Same(t, earlier, *heard.Of(later))
	r.forget(later)
	assert.Nil(t, *heard.Of(later))
}

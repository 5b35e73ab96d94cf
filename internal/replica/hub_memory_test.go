package replica

import (
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/net/mesh"
	"github.com/batonphys/baton/internal/room/objects"
	"github.com/batonphys/baton/internal/room/ownership"
)

func TestAHubKeepsNoObjectThatWasDespawned(t *testing.T) {
	s := newServed(t)
	idle := objects.NewList(s.hub.Table) // as that of any part which only a player runs
	var seen []weak.Pointer[objects.Object]
	for _, policy := range []model.Policy{0, model.Personal, model.Driven} {
		id, err := s.player.Spawner.Spawn(ownership.Seed{Spec: model.NewSpec(policy, nil)})
		require.NoError(t, err)
		s.run(10)
		require.NotNil(t, s.hub.Table.Visible(id))
		idle.Add(s.hub.Table.Visible(id))
		seen = append(seen, weak.Make(s.hub.Table.Visible(id)))
		require.NoError(t, s.player.Spawner.Despawn(id))
	}
	s.run(10 * mesh.HubRate)
	runtime.GC()
	for i, o := range seen {
		assert.True(t, o.Value() == nil, "object %d", i)
	}
	assert.Empty(t, idle.Objects)
	runtime.KeepAlive(s)
}

package playback

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/proto"
)

func TestAStartBetweenTwoOfAnOwnersPushesHasJustOneOrBoth(t *testing.T) {
	pushed, once, twice := proto.Extras{Pushed: true}, geom.V(0, 4, 0), geom.V(16, 4, 0)
	f := follow{marked: []marked{
		{source{pushed.String(), 1, 90}, time.Second, once, geom.Vec3{}},
		{source{pushed.String(), 1, 180}, 2 * time.Second, twice, once},
	}}
	for drawn, want := range map[geom.Vec3]marked{geom.V(3, 4, 0): f.marked[0], geom.V(12, 4, 0): f.marked[1]} {
		s, amend := f.sourceAt(geom.State{Velocity: drawn}, 1500*time.Millisecond)
		assert.Equal(t, want.source, s)
		assert.Equal(t, want.velocity, drawn.Add(amend))
	}
}

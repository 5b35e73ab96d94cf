package lockstep_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/lockstep"
)

// leaky has a counter that it forgets to save, or only to marshal.
type leaky struct {
	*blender
	counter uint64
	saved   []uint64
}

func (g *leaky) Step(t lockstep.Tick) {
	if g.blender.Step(t); t.Number >= 5 {
		g.counter++
		g.state += g.counter
	}
}

func (g *leaky) Save(slot int) {
	if g.blender.Save(slot); g.saved != nil {
		g.saved[slot] = g.counter
	}
}

func (g *leaky) Load(slot int) {
	if g.blender.Load(slot); g.saved != nil {
		g.counter = g.saved[slot]
	}
}

func selfCheck(t *testing.T, game lockstep.Game, window int) error {
	c, err := lockstep.NewSelfCheck(game, lockstep.Config{Window: window})
	require.NoError(t, err)
	for i := 0; i < 100 && err == nil; i++ {
		err = c.Step([]byte{byte(i)}, nil, []byte{byte(i / 7)})
	}
	return err
}

func TestSelfCheckFindsStateThatIsLeftOut(t *testing.T) {
	for _, window := range []int{0, 1, 8, lockstep.MaxWindow} {
		assert.NoError(t, selfCheck(t, newBlender(), window))

		err := selfCheck(t, &leaky{blender: newBlender()}, window)
		assert.ErrorIs(t, err, lockstep.ErrDiverged)
		assert.ErrorContains(t, err, "tick 5 gave")

		err = selfCheck(t, &leaky{blender: newBlender(), saved: make([]uint64, window+2)}, window)
		assert.ErrorContains(t, err, "after UnmarshalBinary")
	}
}

package authority_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
)

const a, b, c authority.PeerID = 1, 2, 3

var scene = authority.Record{Resting: true}

func TestAHandIsLostOnlyToAnEarlierGrabOrASteal(t *testing.T) {
	mine := scene.Grab(b, 100, 1)
	for name, test := range map[string]struct {
		in        authority.Record
		stealable bool
		want      authority.Outcome
	}{
		"earlier grab":              {scene.Grab(a, 99, 1), false, authority.Yielded},
		"later grab":                {scene.Grab(a, 101, 1), false, authority.Kept},
		"same time, higher peer":    {scene.Grab(c, 100, 1), false, authority.Yielded},
		"same time, lower peer":     {mine.Grab(a, 100, 1), false, authority.Defended},
		"later grab, higher count":  {mine.Grab(a, 200, 1), false, authority.Defended},
		"steal":                     {mine.Grab(a, 200, 1), true, authority.Yielded},
		"touch":                     {mine.Touch(a, 50, 1), true, authority.Defended},
		"adoption":                  {mine.Adopt(a, 5, 1), false, authority.Defended},
		"adoption of an older tick": {scene.Grab(b, 100, 0).Adopt(a, 0, 1), false, authority.Kept},
	} {
		got, outcome := mine.Merge(test.in, b, test.stealable, 2)
		assert.Equal(t, test.want, outcome, name)
		assert.GreaterOrEqual(t, got.Compare(test.in.Version), 0, name)
		if outcome == authority.Defended {
			assert.True(t, got.Held && got.Owner() == b && got.Claim.At == 100, name)
		}
	}
}

func TestAnAdoptionOutranksOnlyWhatCameBeforeTheSilence(t *testing.T) {
	owned := scene.Grab(a, 0, 10)
	adopted := owned.Adopt(b, 40, 7)
	assert.Equal(t, b, adopted.Owner())
	assert.False(t, adopted.Held)
	assert.Positive(t, adopted.Compare(owned.Write(40).Version))
	assert.Negative(t, adopted.Write(9000).Compare(owned.Write(41).Version))
}

func TestOnlyTheNewestPushTakesAMovingObject(t *testing.T) {
	moving := scene.Touch(b, 100, 1)
	assert.True(t, scene.Yields(a, -5))
	assert.True(t, moving.Yields(a, 101))
	assert.True(t, moving.Yields(c, 100))
	assert.False(t, moving.Yields(a, 100))
	assert.False(t, moving.Yields(b, 100))
	assert.False(t, scene.Grab(b, 0, 1).Yields(c, 500))
}

func TestImpossibleVersionsAreRefused(t *testing.T) {
	honest := scene.Grab(a, 5, 9).Touch(b, 6, 3).Adopt(c, 8, 1).Version
	assert.True(t, honest.Plausible(authority.Version{}))
	for i, spoil := range []func(*authority.Version){
		func(v *authority.Version) { v.Claim.Hold = 1 << 33 },
		func(v *authority.Version) { v.Claim.Touch = math.MaxUint64 },
		func(v *authority.Version) { v.Claim.At = math.MaxInt64 },
		func(v *authority.Version) { v.Claim.Peer = 0 },
		func(v *authority.Version) { v.Seq = math.MaxUint64 },
		func(v *authority.Version) { v.Adoption.Gen = 0 },
		func(v *authority.Version) { v.Adoption.Heir = 0 },
	} {
		v := honest
		spoil(&v)
		assert.False(t, v.Plausible(honest), i)
	}
}

func TestHeirsShareObjectsEvenlyInAnyOrder(t *testing.T) {
	share := map[authority.PeerID]int{}
	for i := range 3000 {
		id := authority.Named(fmt.Sprint("cube-", i))
		heir := authority.Heir(id, []authority.PeerID{a, b, c})
		require.Equal(t, heir, authority.Heir(id, []authority.PeerID{c, a, b}))
		share[heir]++
	}
	for _, peer := range []authority.PeerID{a, b, c} {
		assert.InDelta(t, 1000, share[peer], 100)
	}
}

// Two players grab one cube before either can hear of the other.
func Example() {
	const ann, ben authority.PeerID = 1, 2
	cube := authority.Record{Resting: true}
	anns, bens := cube.Grab(ann, 1000, 90), cube.Grab(ben, 1030, 93)

	onAnn, _ := anns.Merge(bens, ann, false, 98)
	onBen, outcome := bens.Merge(anns, ben, false, 95)
	fmt.Println(onAnn == onBen, onBen.Owner() == ann, outcome == authority.Yielded)
	// Output: true true true
}

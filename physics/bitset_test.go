package physics

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestABitsetWalksInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var set bitset
	want := []int32{}
	for range 1000 {
		i := r.Int32N(300) * []int32{1, 63, 64}[r.IntN(3)]
		if at, found := slices.BinarySearch(want, i); found {
			want = slices.Delete(want, at, at+1)
			set.remove(i)
		} else {
			want = slices.Insert(want, at, i)
			set.add(i)
		}
		got := []int32{}
		for i := set.next(0); i >= 0; i = set.next(i + 1) {
			got = append(got, i)
		}
		require.True(t, slices.Equal(want, got) && set.count == len(want))
	}
}

package authority_test

import "hash/maphash"

// fingerprints is a set of states that keeps 76 bits of each: 12 choose a table,
// and 64 are stored in it. The chance that any two of n states collide is
// n²/2^77, or one in 15 million for 100 million states. Each run has new seeds.
type fingerprints struct {
	seeds  [2]maphash.Seed
	tables [1 << 12]table // many, so that growing one takes little spare memory
}

func newFingerprints() *fingerprints {
	return &fingerprints{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}
}

func (f *fingerprints) add(r room) bool {
	t := &f.tables[maphash.Comparable(f.seeds[0], r)%uint64(len(f.tables))]
	return t.add(max(1, maphash.Comparable(f.seeds[1], r)))
}

// table is a set of random words other than zero, in under half the memory of a map.
type table struct {
	slots []uint64
	used  int
}

func (t *table) add(word uint64) bool {
	if 4*t.used >= 3*len(t.slots) {
		old := t.slots
		*t = table{slots: make([]uint64, max(8, 2*len(old)))}
		for _, w := range old {
			if w != 0 {
				t.add(w)
			}
		}
	}
	for at := word; ; at++ {
		switch slot := &t.slots[at&uint64(len(t.slots)-1)]; *slot {
		case word:
			return false
		case 0:
			*slot = word
			t.used++
			return true
		}
	}
}

package physics_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/physics"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name string, got []byte) []byte {
	if *update {
		require.NoError(t, os.WriteFile("testdata/"+name, got, 0o644))
	}
	want, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return want
}

func (l *lab) bytes() []byte {
	var s physics.Snapshot
	l.Save(&s)
	data, err := s.MarshalBinary()
	l.ok(err)
	return data
}

func (l *lab) load(data []byte) {
	var s physics.Snapshot
	l.ok(s.UnmarshalBinary(data))
	l.ok(l.Restore(&s))
}

// CI also runs the golden tests with GOAMD64=v3, on arm64 and on wasm.
func TestGoldenHashAfterAThousandSteps(t *testing.T) {
	long(t)
	c := newCircus(t, physics.Config{})
	c.steps(0, 1000)
	got := fmt.Sprintf("%016x\n", c.Hash())
	assert.Equal(t, string(golden(t, "circus.hash", []byte(got))), got, "if the engine was meant to change, run with -update")
}

func TestTheGoKernelsGiveTheSameBits(t *testing.T) {
	long(t)
	fast, portable := newCircus(t, physics.Config{}), newCircus(t, physics.Config{NoSIMD: true})
	fast.steps(0, 1000)
	portable.steps(0, 1000)
	assert.True(t, slices.Equal(fast.bytes(), portable.bytes()))
}

func TestGoldenSnapshot(t *testing.T) {
	c := newCircus(t, physics.Config{})
	c.steps(0, 100)
	got := fmt.Sprintf("%x\n", sha256.Sum256(c.bytes()))
	assert.Equal(t, string(golden(t, "circus-snapshot.hash", []byte(got))), got, "if the engine was meant to change, run with -update")
}

// The file is the first release's, so -update leaves it alone.
func TestASnapshotOfVersion1OpensWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/circus-v1.snapshot")
	require.NoError(t, err)
	l := empty(t, physics.Config{})
	l.load(file)
	assert.Len(t, l.Bodies(nil), 44)
	assert.Equal(t, uint64(0xa0156a0c70bd999b), l.Hash())
	assert.True(t, slices.Equal(file, l.bytes()))
	l.run(1)
	for _, id := range l.Bodies(nil) {
		assert.True(t, l.State(id).Finite())
	}
}

func TestRestoreRewindsExactly(t *testing.T) {
	long(t)
	c := newCircus(t, physics.Config{})
	var s physics.Snapshot
	for n := 0; n < 400; n += 40 {
		c.Save(&s)
		before := c.Hash()
		c.steps(n, n+40)
		want, events := c.bytes(), c.ContactEvents(nil)
		assert.NotEqual(t, before, c.Hash())

		added := c.drop(cube(3), world)
		c.ok(c.RemoveBody(c.loose[3]))
		c.ok(c.RemoveJoint(c.hinge))
		c.run(0.05)
		c.ok(c.Restore(&s))
		assert.False(t, c.Has(added))
		assert.Equal(t, before, c.Hash())
		c.steps(n, n+40)
		require.True(t, slices.Equal(want, c.bytes()), "from step %d", n)
		assert.Equal(t, events, c.ContactEvents(nil))
	}
}

func TestALateJoinerKeepsInStep(t *testing.T) {
	long(t)
	c := newCircus(t, physics.Config{Substeps: 3})
	late := *c
	late.scratch = nil
	for n := range 600 {
		if n%60 == 0 {
			late.lab = empty(t, physics.Config{})
			late.load(c.bytes())
		}
		c.step(n)
		late.step(n)
		require.Equal(t, c.Hash(), late.Hash(), "step %d", n)
		require.True(t, slices.Equal(c.scratch, late.scratch) && slices.Equal(c.ContactEvents(nil), late.ContactEvents(nil)), "step %d", n)
	}
}

func TestSteadyStepsAndRollbacksAllocateNothing(t *testing.T) {
	long(t)
	c := newCircus(t, physics.Config{})
	c.steps(0, 100)
	var s physics.Snapshot
	var events []physics.ContactEvent
	var ids []physics.BodyID
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		c.Save(&s)
		for n := 100; n < 160; n++ {
			c.step(n)
			events, ids = c.ContactEvents(events[:0]), c.Near(c.loose[0], c.Moved(ids[:0]))
			c.hit(c.CastRay(up, v(0, -2, 0), all))
			c.hit(c.CastShape(cube(0.1), world, up, all))
			c.hit(c.CastBody(c.loose[3], world, up, all))
		}
		c.ok(c.Restore(&s))
	}))
}

func TestBadSnapshotsAreRefused(t *testing.T) {
	long(t)
	c := newCircus(t, physics.Config{})
	c.steps(0, 60)
	data := c.bytes()
	var s physics.Snapshot
	assert.ErrorContains(t, c.Restore(&s), "empty")
	assert.ErrorContains(t, s.UnmarshalBinary(nil), "not a snapshot")
	assert.ErrorContains(t, s.UnmarshalBinary([]byte("BATONPHY\x01")), "version 1: physics: invalid argument: the snapshot is damaged")
	assert.ErrorContains(t, s.UnmarshalBinary([]byte("BATONPHY\x02")), "version 2: physics: invalid argument: the snapshot is damaged")
	assert.ErrorContains(t, s.UnmarshalBinary([]byte("BATONPHY\x04")), "version 4, and this engine reads up to")
	assert.ErrorContains(t, s.UnmarshalBinary(append(slices.Clone(data), 0)), "follow its end")
	for n := 9; n < len(data); n += 997 {
		assert.ErrorIs(t, s.UnmarshalBinary(data[:n]), physics.ErrInvalid)
	}
	assert.Error(t, c.Restore(&s), "a failed read leaves the snapshot as it was")

	r := rand.New(rand.NewPCG(9, 10))
	for range 200 {
		damaged := slices.Clone(data)
		damaged[r.IntN(len(data))] ^= 1 << r.IntN(8)
		survive(t, damaged)
	}
}

// survive checks that bytes are refused, or make a world that works.
func survive(t *testing.T, data []byte) {
	var s physics.Snapshot
	if s.UnmarshalBinary(data) != nil {
		return
	}
	l := empty(t, physics.Config{})
	l.ok(l.Restore(&s))
	l.NearPairs(dt, nil)
	l.run(0.03)
	for _, id := range l.Bodies(nil) {
		require.True(t, l.State(id).Finite())
		l.ok(l.RemoveBody(id))
	}
	l.Step(dt)
}

func FuzzSnapshot(f *testing.F) {
	l := grounded(f, physics.Config{})
	a, b := l.drop(table(), world), l.drop(physics.Hull(prism(3, 1, 1)), world)
	l.join(a, b, physics.JointDef{Kind: physics.JointHinge, Collide: true})
	l.grip(a, physics.GripDef{})
	l.add(physics.BodyDef{Kind: physics.Static, Shape: terrain(1, 1, flat)})
	l.Step(dt)
	f.Add(l.bytes())
	l.grip(b, physics.GripDef{Give: 0.05})
	f.Add(l.bytes())
	for _, name := range []string{"plank-v2", "fair-v3"} {
		data, err := os.ReadFile("testdata/" + name + ".snapshot")
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(survive)
}

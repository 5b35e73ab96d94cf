package stream

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	goldenfile "github.com/batonphys/baton/internal/dev/golden"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto/wire"
)

const theHub authority.PeerID = 0x4b

// lone is a source of one object.
type lone struct{ record wire.Record }

func (l *lone) Record(int32) *wire.Record  { return &l.record }
func (l *lone) Pose(int32) geom.Pose       { return geom.Pose{} }
func (l *lone) Body(int32) (float32, bool) { return 0, false }

func bundleGrid() *wire.Grid {
	g := testGrid()
	g.Speak(new(model.Newest))
	return g
}

// bundles returns a hub's first packets to Bob, each with the records in it: two players' and one of its own.
func bundles() (packets [][]byte, records [][]wire.Record) {
	g, now := bundleGrid(), uint64(50)
	sources := [3]lone{}
	lanes := []*Lane{new(NewLane(g, alice, 0, 90)), new(NewLane(g, alice+1, 300, 60))}
	lanes[0].Tick, lanes[1].Tick = 1000, 70
	own := NewSender(g, theHub, bob, 45)
	b := NewBundle(own, &sources[2], &now)
	for seq := uint64(1); seq <= 3; seq++ {
		now++
		var sent []wire.Record
		for i := range sources {
			l, r := lanes[i%2], &sources[i].record
			l.Tick++
			r.ID, r.Spec, r.Version = authority.ObjectID{Spawner: l.Owner, Counter: uint64(i + 1)}, 7, authority.Version{}
			r.Claim.Peer = l.Owner
			r.SetTick(l.Tick)
			r.State = g.Quantise(geom.State{Pose: geom.At(float32(seq*seq), float32(i), 0), Velocity: geom.V(float32(seq), 0, 0)})
			if sent = append(sent, *r); i < 2 {
				b.Queue(l, 0, (*Edition)(nil).Of(r), true, 1, true)
			} else {
				own.Queue(0, Backlog)
			}
		}
		packets, records = append(packets, b.Append(nil, 1000, seq)), append(records, sent)
		b.Outcome(seq, false)
	}
	return packets, records
}

func TestABundleOfVersion2Stands(t *testing.T) {
	u := NewUnbundler(NewReceiver(bundleGrid(), theHub, bob, 45))
	packets, records := bundles()
	for i, packet := range packets {
		updates, sections, err := u.Decode(nil, nil, goldenfile.Message(t, "testdata/bundles-v2.txt", fmt.Sprint("packet", i+1), packet), uint64(i+1), uint64(51+i))
		require.NoError(t, err)
		assert.Equal(t, []Section{{alice, 90, records[i][2].Tick(), 1}, {alice + 1, 60, records[i][1].Tick(), 2}}, sections)
		require.Len(t, updates, 3)
		for j, want := range records[i] {
			assert.Equal(t, want, updates[j].Record)
		}
	}
}

func FuzzUnbundle(f *testing.F) {
	packets, _ := bundles()
	for _, packet := range packets {
		f.Add(packet)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g := bundleGrid()
		u := NewUnbundler(NewReceiver(g, theHub, bob, 45))
		_, _, err := u.Decode(nil, nil, packets[0], 1, 51)
		require.NoError(t, err)
		updates, sections, err := u.Decode(nil, nil, data, 2, 52)
		for i := 0; i < len(sections) && err == nil; i++ {
			require.LessOrEqual(t, sections[i].End, len(updates))
		}
		for _, update := range updates {
			require.True(t, g.Contains(g.Restore(update.Record.State)))
		}
	})
}

func TestFarLanesNeitherCrowdOutANearOneNorStarve(t *testing.T) {
	for _, nearLanes := range []int{1, 20} { // with room to spare, and with none
		g, now := bundleGrid(), uint64(0)
		b, u := NewBundle(NewSender(g, theHub, bob, 45), &lone{}, &now), NewUnbundler(NewReceiver(g, theHub, bob, 45))
		var lanes []*Lane
		for i := range 400 {
			lanes = append(lanes, new(NewLane(g, alice+authority.PeerID(i), i, 45)))
		}
		passages := map[authority.PeerID]int{}
		for now = 1; now <= 600; now++ {
			for i, l := range lanes {
				r := wire.Record{ID: authority.ObjectID{Spawner: l.Owner, Counter: 1}, State: g.Quantise(geom.State{Pose: geom.At(float32(now*now%97), 0, 0)})}
				r.Claim.Peer, r.Seq, l.Tick = l.Owner, now, now
				b.Queue(l, 0, (*Edition)(nil).Of(&r), false, map[bool]uint64{true: 2, false: 30}[i < nearLanes], true)
			}
			_, sections, err := u.Decode(nil, nil, b.Append(nil, 120, now), now, now)
			require.NoError(t, err)
			for _, s := range sections {
				passages[s.Owner]++
			}
			b.Outcome(now, false)
		}
		assert.Len(t, passages, len(lanes))
		if nearLanes == 1 {
			assert.Equal(t, 600, passages[alice])
		}
	}
}

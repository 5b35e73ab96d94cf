package proto_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/proto/wire"
)

var (
	nan, infinity = float32(math.NaN()), float32(math.Inf(1))
	longestID     = model.ObjectID{Spawner: math.MaxUint64, Counter: math.MaxUint64}
	lastNumber    = proto.LastImpulse(proto.MaxTick)

	fullest = proto.Extras{
		Carrier: longestID, Attached: true, Kept: true, Pushed: true, Revision: 1<<48 - 1, Parent: longestID, ParentAt: math.MinInt64, Drive: proto.Drive{1, -127, 3},
		Marks: slices.Repeat([]proto.Mark{{Peer: 1 << 63, Number: lastNumber}}, proto.MaxMarks),
	}
	// Extras may be empty, so these go after a byte that stands for their length.
	extras = codec[proto.Extras]{
		append: func(e proto.Extras, _ model.Protocol) []byte { return append([]byte{0}, e.String()...) },
		parse: func(b []byte, _ model.Protocol) (e proto.Extras, err error) {
			if len(b) == 0 {
				return e, proto.ErrMalformed
			}
			err = e.Parse(string(b[1:]))
			return e, err
		},
		tail: func(e proto.Extras) int { return len(e.String()) },
		sound: []proto.Extras{
			{}, {Carrier: object}, {Carrier: object, Attached: true}, {Kept: true}, {Pushed: true}, {Revision: 300},
			{Parent: object, ParentAt: -5}, {Marks: []proto.Mark{{Peer: 2, Number: 300}, {Peer: 1, Number: 17}}}, fullest,
		},
		impossible: []proto.Extras{
			{Attached: true}, {Carrier: model.ObjectID{Spawner: 1}}, {Revision: 1 << 48},
			{Marks: []proto.Mark{{Number: lastNumber + 1}}}, {Marks: make([]proto.Mark, proto.MaxMarks+1)},
		},
	}

	push = proto.Impulse{Number: 1600, Teleports: 2, Time: -time.Second, Velocity: geom.V(1, 2, 3), Spin: geom.V(4, 5, 6)}
	blow = proto.Impulse{
		Number: lastNumber, After: 1600, Time: time.Hour, Velocity: geom.V(0, 0, -1),
		By: object, Point: geom.V(0.5, 0, 0), Normal: geom.V(0, 0, -1), Strength: 7,
	}
	impulses = codec[proto.Message]{
		append: messages.append, parse: messages.parse, since: 2,
		tail: func(m proto.Message) int {
			return len(messages.append(m, 2)) - len(messages.append(proto.Impulses{Object: object}, 2))
		},
		sound: []proto.Message{impulsesOf(push), impulsesOf(push, blow), impulsesOf(blow, push)},
		impossible: eachAlone(changed(blow,
			func(i *proto.Impulse) { i.Number++ },
			func(i *proto.Impulse) { i.After = i.Number },
			func(i *proto.Impulse) { i.Time = math.MaxInt64 },
			func(i *proto.Impulse) { i.Velocity.X = nan },
			func(i *proto.Impulse) { i.Spin.Y = infinity },
			func(i *proto.Impulse) { i.Point.Z = nan },
			func(i *proto.Impulse) { i.Normal.X = nan },
			func(i *proto.Impulse) { i.Strength = infinity })),
	}

	grip  = proto.Grip{Object: object, Anchor: geom.Pose{Position: geom.V(1, 2, 3), Rotation: geom.Quat{Y: 1}}, Force: 250, Torque: 40}
	grips = codec[proto.Grip]{
		append: func(g proto.Grip, in model.Protocol) []byte { return g.Append(nil, in) },
		parse:  func(b []byte, in model.Protocol) (g proto.Grip, err error) { err = g.Parse(b, in); return g, err },
		same: func(a, b proto.Grip) bool {
			near := a.Anchor.Rotation.Angle(b.Anchor.Rotation) < 1e-3
			a.Anchor.Rotation = b.Anchor.Rotation
			return near && a == b
		},
		sound: changed(grip,
			func(*proto.Grip) {},
			func(g *proto.Grip) { g.Force, g.Torque = 0, proto.MaxStrength },
			func(g *proto.Grip) { g.Anchor.Position = geom.V(0, proto.MaxReach, 0) }),
		impossible: changed(grip,
			func(g *proto.Grip) { g.Force = -1 },
			func(g *proto.Grip) { g.Force = nan },
			func(g *proto.Grip) { g.Torque = 2 * proto.MaxStrength },
			func(g *proto.Grip) { g.Anchor.Position.X = 2 * proto.MaxReach },
			func(g *proto.Grip) { g.Anchor.Position.Y = nan }),
	}
)

func impulsesOf(list ...proto.Impulse) proto.Message {
	return proto.Impulses{Object: object, List: list}
}

func eachAlone(list []proto.Impulse) (all []proto.Message) {
	for _, i := range list {
		all = append(all, impulsesOf(i))
	}
	return all
}

func TestExtras(t *testing.T)   { extras.test(t) }
func TestImpulses(t *testing.T) { impulses.test(t) }
func TestGrip(t *testing.T)     { grips.test(t) }

func FuzzGrip(f *testing.F) { grips.fuzz(f) }

func TestTheFullestExtrasFitInARecord(t *testing.T) {
	assert.LessOrEqual(t, len(fullest.String()), wire.MaxExtra)
}

func TestARecordIsRelativeExactlyIfItsExtrasNameACarrier(t *testing.T) {
	for _, e := range extras.sound {
		assert.Equal(t, e.Carrier != model.ObjectID{}, (&wire.Record{Extra: e.String()}).Relative(), "%+v", e)
	}
}

// Marks and impulses go on to the end, so a cut between two of them leaves a shorter list.
func TestAListThatIsCutInsideAnItemIsMalformed(t *testing.T) {
	var counts []int
	for b, n := fullest.String(), 1; n <= len(b); n++ {
		if e := new(proto.Extras); e.Parse(b[:n]) == nil {
			require.Equal(t, b[:n], e.String())
			counts = append(counts, len(e.Marks))
		}
	}
	assert.Len(t, counts, 1+proto.MaxMarks)

	counts = nil
	for b, n := messages.append(impulsesOf(push, blow), 2), 0; n <= len(b); n++ {
		if m, err := messages.parse(b[:n], 2); err == nil {
			counts = append(counts, len(m.(proto.Impulses).List))
		}
	}
	assert.Equal(t, []int{0, 1, 2}, counts)
}

func TestVersion1HasNoImpulses(t *testing.T) {
	_, err := messages.parse(messages.append(impulsesOf(push), 1), 1)
	assert.ErrorIs(t, err, proto.ErrMalformed)
}

func TestTheMarkThatWasSetLongestAgoMakesRoom(t *testing.T) {
	var e proto.Extras
	for p := range model.ID(proto.MaxMarks) {
		e.SetMark(p+1, 10)
	}
	before := e
	e.SetMark(1, 20)
	e.SetMark(99, 30)
	assert.Len(t, e.Marks, proto.MaxMarks)
	assert.Equal(t, []uint64{20, 0, 10, 30}, []uint64{e.Mark(1), e.Mark(2), e.Mark(3), e.Mark(99)})
	assert.Equal(t, []uint64{10, 10}, []uint64{before.Mark(1), before.Mark(2)}, "a copy keeps its own")
}

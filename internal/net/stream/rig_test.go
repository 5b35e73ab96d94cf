package stream

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto/wire"
)

const (
	alice, bob authority.PeerID = 0xa11ce00000000001, 0xb0b0000000000002
	rate                        = 90
)

func testGrid() *wire.Grid {
	g, err := wire.NewGrid(wire.DefaultPrecision, geom.V(0, -9.81, 0))
	if err != nil {
		panic(err)
	}
	return g
}

type object struct {
	record wire.Record
	state  geom.State
	class  Class
	reach  float32
	gone   bool
}

type packet struct {
	data           []byte
	seq, tick, due uint64
	grain          wire.Grain
	// truth is every object as it was when the packet was sent.
	truth map[authority.ObjectID]object
}

type report struct {
	seq, due uint64
	lost     bool
}

// rig is a link from Alice to Bob, and Alice's bouncing balls. It checks every
// update against what Alice had.
type rig struct {
	tb       testing.TB
	rand     *rand.Rand
	grid     *wire.Grid
	sender   *Sender
	receiver *Receiver
	objects  []object
	spawned  uint64

	limit          int
	delay, jitter  uint64 // ticks, one way
	loss, ackLoss  float64
	unchecked      bool
	tick, seq      uint64
	newest         uint64
	packets        []packet
	reports        []report
	bytes, refused int
	got            map[authority.ObjectID]wire.Record // the newest real record
	heard          map[authority.ObjectID]uint64      // the tick of the newest update
	onPacket       func(p packet, updates []Update)
	updates        []Update
}

func newRig(tb testing.TB, seed uint64) *rig {
	g := testGrid()
	return &rig{
		tb: tb, rand: rand.New(rand.NewPCG(seed, 7)), grid: g, limit: 1100, delay: 3, tick: 1000,
		sender: NewSender(g, alice, bob, rate), receiver: NewReceiver(g, alice, bob, rate),
		got: map[authority.ObjectID]wire.Record{}, heard: map[authority.ObjectID]uint64{},
	}
}

// thrifty moves a new rig to the newest version.
func (r *rig) thrifty() *rig {
	r.grid.Speak(new(model.Newest))
	return r
}

func (r *rig) Record(slot int32) *wire.Record  { return &r.objects[slot].record }
func (r *rig) Pose(slot int32) geom.Pose       { return r.objects[slot].state.Pose }
func (r *rig) Body(slot int32) (float32, bool) { return r.objects[slot].reach, false }

func (r *rig) vec(size float32) geom.Vec3 {
	unit := func() float32 { return float32(r.rand.Int32N(1<<21)-1<<20) / (1 << 20) }
	return geom.V(unit(), unit(), unit()).Scale(size)
}

// add makes a resting object, and queues nothing.
func (r *rig) add(at geom.Vec3) int32 {
	r.objects = append(r.objects, object{})
	slot := int32(len(r.objects) - 1)
	r.respawn(slot, at)
	return slot
}

func (r *rig) respawn(slot int32, at geom.Vec3) {
	r.spawned++
	o := &r.objects[slot]
	*o = object{state: geom.State{Pose: geom.Pose{Position: at, Rotation: geom.Identity()}}}
	o.record = wire.Record{ID: authority.ObjectID{Spawner: alice, Counter: r.spawned}, Spec: 0xfeedfacecafebeef}
	o.record.Claim.Peer, o.record.Resting, o.record.State = alice, true, r.grid.Quantise(o.state)
}

// throw claims an object and sets it moving from the next tick.
func (r *rig) throw(slot int32) {
	o := &r.objects[slot]
	o.state.Velocity, o.state.Spin = r.vec(1).Add(geom.V(0, 4, 0)), r.vec(5)
	o.record.Claim = authority.Claim{Hold: o.record.Claim.Hold, Touch: o.record.Claim.Touch + 1, At: int64(r.tick) * 11, Peer: alice}
	o.record.Adoption, o.record.Resting = authority.Adoption{}, false
}

func (r *rig) rest(slot int32) {
	o := &r.objects[slot]
	o.state = geom.State{Pose: o.state.Pose}
	o.record.Resting, o.record.State = true, r.grid.Quantise(o.state)
	r.stamp(o, r.tick+1)
	r.sender.Queue(slot, Normal)
}

func (r *rig) stamp(o *object, tick uint64) {
	if o.record.Adoption.Gen > 0 {
		o.record.Adoption.Seq = tick
	} else {
		o.record.Seq = tick
	}
}

// move steps the balls. It uses no trigonometry, so it is the same everywhere.
func (r *rig) move() {
	r.tick++
	for slot := range r.objects {
		o := &r.objects[slot]
		if o.gone || !movesAt(&o.record, alice) {
			continue
		}
		s := &o.state
		s.Velocity.Y -= 9.81 / rate
		s.Position = s.Position.Add(s.Velocity.Scale(1.0 / rate))
		if s.Position.Y < 0 {
			s.Position.Y, s.Velocity, s.Spin = 0, r.vec(1).Add(geom.V(0, 2, 0)), r.vec(5)
		}
		h := s.Spin.Scale(0.5 / rate)
		s.Rotation = geom.Quat{X: h.X, Y: h.Y, Z: h.Z, W: 1}.Mul(s.Rotation).Unit()
		o.record.State = r.grid.Quantise(*s)
		r.stamp(o, r.tick)
		r.sender.Queue(int32(slot), o.class)
	}
}

func (r *rig) run(ticks int) {
	for range ticks {
		r.move()
		r.send()
		r.deliver()
	}
}

func (r *rig) send() {
	r.seq++
	p := packet{data: r.sender.Append(nil, r.limit, r.seq, r.tick, r), seq: r.seq, tick: r.tick}
	p.grain = r.sender.header.grain
	require.LessOrEqual(r.tb, len(p.data), r.limit)
	r.bytes += len(p.data)
	// The link gives up on a packet after a round trip, even one that is merely late.
	r.reports = append(r.reports, report{p.seq, r.tick + 2*r.delay + r.jitter + 2, true})
	if r.rand.Float64() < r.loss {
		return
	}
	if len(p.data) > 0 && !r.unchecked {
		p.truth = make(map[authority.ObjectID]object, len(r.objects))
		for _, o := range r.objects {
			p.truth[o.record.ID] = o
		}
	}
	p.due = r.tick + r.delay + r.rand.Uint64N(r.jitter+1)
	r.packets = append(r.packets, p)
}

func (r *rig) deliver() {
	r.packets = slices.DeleteFunc(r.packets, func(p packet) bool {
		if p.due <= r.tick && p.seq+reorder >= r.newest {
			r.receive(p)
		}
		return p.due <= r.tick
	})
	r.reports = slices.DeleteFunc(r.reports, func(a report) bool {
		if a.due <= r.tick && a.lost {
			r.sender.Lost(a.seq)
		} else if a.due <= r.tick {
			r.sender.Acked(a.seq)
		}
		return a.due <= r.tick
	})
}

func (r *rig) receive(p packet) {
	var err error
	if r.updates, err = r.receiver.Decode(r.updates[:0], p.data, p.seq, p.tick); err != nil {
		require.ErrorIs(r.tb, err, ErrNoBaseline)
		r.refused++
		return
	}
	r.newest = max(r.newest, p.seq)
	if r.rand.Float64() >= r.ackLoss {
		ack := report{p.seq, r.tick + r.delay + r.rand.Uint64N(r.jitter+1), false}
		r.reports = append(slices.DeleteFunc(r.reports, func(a report) bool { return a.seq == p.seq && a.due > ack.due }), ack)
	}
	for _, u := range r.updates {
		if !r.unchecked {
			r.check(u, p.truth[u.Record.ID], p.grain)
			id := u.Record.ID
			r.heard[id] = max(r.heard[id], p.tick)
			if old, ok := r.got[id]; !u.Predicted && (!ok || u.Record.Compare(old.Version) >= 0) {
				r.got[id] = u.Record
			}
		}
	}
	if r.onPacket != nil {
		r.onPacket(p, r.updates)
	}
}

func (r *rig) check(u Update, truth object, grain wire.Grain) {
	if _, rough := r.grid.Acceleration(&u.Record.State); rough {
		// Two grains double the pitch, and a pose is within half a pitch on each axis.
		most := 0.002 * math.Exp2(float64(grain)/2-1.4)
		if s := r.grid.Restore(u.Record.State); u.Record.Resting || float64(s.Position.Distance(truth.state.Position)) > most {
			r.tb.Fatalf("at grain %d got %v, but it was %v", grain, s, truth.state)
		}
		u.Record.State = truth.record.State
	}
	if u.Predicted {
		s, p := r.grid.Restore(u.Record.State), wire.DefaultPrecision
		if s.Position.Distance(truth.state.Position) > p.Position || s.Rotation.Angle(truth.state.Rotation) > p.Rotation {
			r.tb.Fatalf("predicted %v, but it was %v", s, truth.state)
		}
		if s.Velocity.Distance(truth.state.Velocity) > 0.33 || s.Spin.Distance(truth.state.Spin) > 2.1 {
			r.tb.Fatalf("predicted %v, but it moved as %v", s, truth.state)
		}
		u.Record.State = truth.record.State
	}
	if u.Record != truth.record {
		r.tb.Fatalf("got  %+v\nsent %+v", u.Record, truth.record)
	}
}

// requireAgreement stops everything, lets a clean link drain, and compares.
func (r *rig) requireAgreement() {
	for slot := range r.objects {
		if o := &r.objects[slot]; !o.gone && movesAt(&o.record, alice) {
			r.rest(int32(slot))
		}
	}
	r.loss, r.ackLoss, r.limit = 0, 0, 1100
	for i := 0; r.sender.Need() != Nothing || r.sender.Backlog() > 0; i++ {
		require.Less(r.tb, i, 1000, "the link never falls quiet")
		r.run(1)
	}
	for _, o := range r.objects {
		if !o.gone {
			require.Equal(r.tb, o.record, r.got[o.record.ID])
		}
	}
}

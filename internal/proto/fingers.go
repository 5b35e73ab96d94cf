package proto

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto/wire"
)

const (
	// HandJoints is how many a hand has. They are in OpenXR's order.
	HandJoints = 26
	// WristJoint is the one from which the others hang.
	WristJoint = 1

	// TurnStep is the unit of a joint's rotation vector, in radians.
	TurnStep = math.Pi / MaxTurn
	// MaxTurn is half a turn of those.
	MaxTurn = 160
	// WristStep is the unit of a wrist's place, in metres.
	WristStep = 0.002
	// BoneStep is that of any other joint's.
	BoneStep = 0.0005
)

// Fingers is how two hands are bent at one tick. It is read without any other, so a loss costs
// only itself, and a hub passes it on as it is.
type Fingers struct {
	Tick  uint64
	Hands [2]Bend // left, right
}

// Bend is one hand, if that is Tracked.
type Bend struct {
	Tracked bool
	// Wrist is the wrist's place in the frame of the avatar's hand.
	Wrist [3]int16
	// Turns has each joint's rotation in its parent's frame.
	Turns [HandJoints][3]int16
}

// Joints that bend alike are coded within the same bounds. Those in no group may point anywhere.
var (
	looseJoints = []int{WristJoint, 2}
	jointGroups = [...][]int{
		{0, 5, 6, 10, 11, 15, 16, 20, 21, 25}, // the palm, metacarpals and tips
		{3, 7, 12, 17, 22},                    // knuckles
		{4, 8, 9, 13, 14, 18, 19, 23, 24},     // hinges
	}
	turnBounds = []int16{-MaxTurn, -110, -88, -72, -58, -47, -38, -30, -23, -17, -12, -8, -5, -3, -2, -1,
		0, 1, 2, 3, 5, 8, 12, 17, 23, 30, 38, 47, 58, 72, 88, 110, MaxTurn}
)

// Append appends the fingers. The coder is scratch space.
func (f *Fingers) Append(b []byte, c *wire.Coder) []byte {
	c.Write()
	start := c.Mark()
	f.code(c)
	return c.Finish(binary.AppendUvarint(b, f.Tick), []wire.Span{c.Since(start)})
}

// Parse reads fingers.
func (f *Fingers) Parse(b []byte) error {
	var c wire.Coder
	head := cursor{data: b}
	*f = Fingers{Tick: head.uvarint()}
	c.Read(head.data)
	f.code(&c)
	return head.done(c.Done() && f.Tick <= MaxTick)
}

// code writes or reads.
func (f *Fingers) code(c *wire.Coder) {
	within := func(v *int16, low, high int16) { *v = low + int16(c.Uniform(int(*v-low), int(high-low)+1)) }
	for i := range f.Hands {
		h := &f.Hands[i]
		if h.Tracked = c.Flag(h.Tracked, 3, 4); !h.Tracked {
			continue
		}
		for axis, x := range h.Wrist {
			u := c.Number(uint64(uint16(x<<1^x>>15)), 2)
			if h.Wrist[axis] = int16(u>>1) ^ -int16(u&1); u > math.MaxUint16 {
				c.Fail()
			}
			for _, joint := range looseJoints {
				within(&h.Turns[joint][axis], -MaxTurn, MaxTurn)
			}
		}
	}
	for i := 0; i < 3*len(jointGroups) && (f.Hands[0].Tracked || f.Hands[1].Tracked); i++ {
		var turns [2 * HandJoints]*int16
		n, low, high := 0, int16(MaxTurn), int16(-MaxTurn)
		for side := range f.Hands {
			for _, joint := range jointGroups[i/3] {
				if v := &f.Hands[side].Turns[joint][i%3]; f.Hands[side].Tracked {
					turns[n], n, low, high = v, n+1, min(low, *v), max(high, *v)
				}
			}
		}
		above, _ := slices.BinarySearch(turnBounds, low+1)
		to, _ := slices.BinarySearch(turnBounds, high)
		from := c.Uniform(above-1, len(turnBounds))
		to = from + c.Uniform(to-from, len(turnBounds)-from)
		for _, v := range turns[:n] {
			within(v, turnBounds[from], turnBounds[to])
		}
	}
}

// Bones is the build of two hands: where each joint is in its parent's frame. A hand that has
// never been tracked is all zero, and so is each wrist.
type Bones [2][HandJoints][3]int16

// BonesKey names the entry of an avatar's head that has its Bones.
func BonesKey(head model.ObjectID) model.Key {
	return model.Key{Kind: model.FingersEntry, Scope: head, Name: "bones"}
}

// RestKey names the one that has its Fingers, as they were when they last came to rest.
func RestKey(head model.ObjectID) model.Key {
	return model.Key{Kind: model.FingersEntry, Scope: head, Name: "rest"}
}

// Append appends the bones.
func (n *Bones) Append(b []byte) []byte {
	for i := range 2 * HandJoints {
		for _, x := range n[i/HandJoints][i%HandJoints] {
			b = binary.AppendVarint(b, int64(x))
		}
	}
	return b
}

// Parse reads bones.
func (n *Bones) Parse(b []byte) error {
	c := cursor{data: b}
	for i := range 2 * HandJoints {
		for axis := range 3 {
			x := c.varint()
			n[i/HandJoints][i%HandJoints][axis], c.bad = int16(x), c.bad || x != int64(int16(x))
		}
	}
	return c.done(len(c.data) == 0)
}

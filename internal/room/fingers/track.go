package fingers

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

const (
	// maxSamples covers the longest that a player's motion waits, and the samples before that.
	maxSamples = 24
	// pause is a gap between samples that means the hands were still in it.
	pause = 300 * time.Millisecond
	// A late sample is guessed at for longestGuess, and by guessOver the guess has been taken back.
	longestGuess, guessOver = 60 * time.Millisecond, 250 * time.Millisecond
)

// track is a player's recent samples, in order.
type track []sample

type sample struct {
	at    time.Duration // on the player's clock
	hands [2]proto.Bend
}

func (t track) find(at time.Duration) (int, bool) {
	return slices.BinarySearchFunc(t, at, func(s sample, at time.Duration) int { return cmp.Compare(s.at, at) })
}

func (t *track) add(f *proto.Fingers, rate int) {
	at := model.TickTime(f.Tick, rate)
	i, twice := t.find(at)
	if twice {
		return
	}
	*t = slices.Insert(*t, i, sample{at, f.Hands})
	if i > 0 && at-(*t)[i-1].at > pause {
		still := (*t)[i-1].hands
		*t = slices.Insert(*t, i, sample{at - 2*shortestGap, still}, sample{at - shortestGap, still})
	}
	*t = slices.Delete(*t, 0, max(len(*t)-maxSamples, 0))
}

// draw sets a hand as it was at a time, and reports whether it was tracked.
func (t track) draw(side int, at time.Duration, bones *[proto.HandJoints][3]int16, hand *Hand) bool {
	after, _ := t.find(at + 1)
	before := max(after-1, 0)
	if len(t) == 0 || !t[before].hands[side].Tracked {
		return false
	}
	// The samples to go by are those of one unbroken movement.
	joined := func(i int) bool {
		return t[i].hands[side].Tracked && t[i+1].hands[side].Tracked && t[i+1].at-t[i].at <= pause
	}
	from, to := before, before
	for to+1 < len(t) && to-before < window/2 && joined(to) {
		to++
	}
	for from > 0 && to-from+1 < window && joined(from-1) {
		from--
	}
	over := at - t[to].at
	at = max(min(at, t[to].at+min(longestGuess, max(guessOver-over, 0))), t[from].at)
	weights := weigh(t[from:to+1], at)

	for joint, parent := range outward {
		var turn, wrist geom.Vec3
		near := vector(t[before].hands[side].Turns[joint], proto.TurnStep)
		for i := range to + 1 - from {
			bend := &t[from+i].hands[side]
			if turn = turn.Add(unwrap(vector(bend.Turns[joint], proto.TurnStep), near).Scale(weights[i])); parent < 0 {
				wrist = wrist.Add(vector(bend.Wrist, proto.WristStep).Scale(weights[i]))
			}
		}
		if hand[joint] = (geom.Pose{Position: wrist, Rotation: geom.Turn(turn)}); parent >= 0 {
			hand[joint] = hand[parent].Mul(geom.Pose{Position: vector(bones[joint], proto.BoneStep), Rotation: hand[joint].Rotation})
		}
	}
	return true
}

// unwrap returns the vector of a rotation that is nearest to another. Past half a turn, one points the other way.
func unwrap(turn, near geom.Vec3) geom.Vec3 {
	if turn.Dot(near) < 0 {
		if other := turn.Sub(turn.Unit().Scale(2 * math.Pi)); other.Distance(near) < turn.Distance(near) {
			return other
		}
	}
	return turn
}

package main

import (
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

const (
	dt        = float32(1) / 90
	eyeHeight = 1.6
	walkSpeed = 1.4
	// aisle is how near the table's centre a player can stand.
	aisle = 1.05
)

var (
	up      = geom.V(0, 1, 0)
	colours = []string{"#f7b538", "#57cc99", "#b388eb", "#4ea8de", "#ef6461"}
)

// bot is a scripted player's body. Its script is a coroutine, which gives way
// at each tick.
type bot struct {
	*peer.World
	things map[string]peer.ObjectID
	random *rand.Rand
	grip   *peer.Hand
	yield  func(struct{}) bool

	now                time.Time
	feet, gaze, facing geom.Vec3
	hand               geom.Pose
	others             []peer.Avatar
	// incoming is what another player has said is on its way to us.
	incoming peer.ObjectID
}

func newBot(w *peer.World, seat int) (func(time.Time) error, error) {
	things, err := furnish(w)
	if err != nil {
		return nil, err
	}
	b := &bot{World: w, things: things, random: rand.New(rand.NewPCG(uint64(w.Self()), 1)), feet: station(seat), gaze: up}
	b.facing, b.hand = b.feet.Neg().Unit(), geom.Pose{Position: b.feet.Add(up), Rotation: geom.Identity()}
	_, b.grip = w.Hands()
	next, _ := iter.Pull(func(yield func(struct{}) bool) {
		b.yield = yield
		b.play(seat)
	})
	var events []peer.Event
	var mail []peer.Message
	return func(now time.Time) (err error) {
		if b.now = now; w.Ready() {
			b.others = w.Avatars(now, b.others[:0])
			next()
			err = w.SetAvatar(b.avatar())
		}
		w.Update(now)
		events, mail = w.Events(events[:0]), w.Messages(mail[:0])
		for _, e := range events {
			if errors.Is(e.Err, peer.ErrConflict) {
				err = e.Err
			}
		}
		for _, m := range mail {
			if m.Topic == "catch" {
				b.incoming = things[string(m.Data)]
			}
		}
		return err
	}, nil
}

// station is where a seat's player stands when it has nothing to fetch.
func station(seat int) geom.Vec3 {
	taken := []geom.Vec3{geom.V(-0.4, 0, -1.1), geom.V(-1.9, 0, -0.7), geom.V(1.9, 0, -0.9)}
	// The rest spiral round the table, clear of each other and of where people come in.
	for turn := 0; len(taken) <= seat; turn++ {
		at := geom.AxisAngle(up, float32(turn)*2.4).Rotate(geom.V(2.4-float32(turn/30%3)*0.6, 0, 0))
		if at.Z < 1.3 && at.Z > -1.9 && !slices.ContainsFunc(taken, func(other geom.Vec3) bool { return other.Distance(at) < 0.6 }) {
			taken = append(taken, at)
		}
	}
	return taken[seat]
}

func (b *bot) avatar() peer.Avatar {
	eyes := b.feet.Add(up.Scale(min(eyeHeight, b.hand.Position.Y+0.85))) // it stoops to reach the floor
	b.facing = b.facing.Lerp(b.gaze.Sub(eyes).Unit(), 0.07).Unit()
	yaw := b.yaw()
	pitch := geom.AxisAngle(geom.V(1, 0, 0), 0.6*b.facing.Y)
	return peer.Avatar{
		Head:  geom.Pose{Position: eyes, Rotation: yaw.Mul(pitch)},
		Left:  geom.Pose{Position: eyes.Add(yaw.Rotate(geom.V(-0.25, -0.55, -0.2))), Rotation: yaw},
		Right: b.hand,
	}
}

func (b *bot) yaw() geom.Quat {
	return geom.AxisAngle(up, float32(math.Atan2(float64(-b.facing.X), float64(-b.facing.Z))))
}

func (b *bot) tick() { b.yield(struct{}{}) }

// ease brings the hand a little nearer to its place in front of the chest.
func (b *bot) ease() {
	b.hand.Position = b.hand.Position.Lerp(b.feet.Add(b.yaw().Rotate(geom.V(0.22, 1.15, -0.32))), 0.08)
	if _, full := b.grip.Holding(); !full {
		b.hand.Rotation = b.hand.Rotation.Slerp(b.yaw(), 0.08)
	}
}

func (b *bot) rest(seconds float32) {
	for ; seconds > 0; seconds -= dt {
		b.ease()
		b.tick()
	}
}

// approach walks round the table until it is near a point, or as near as it can get.
func (b *bot) approach(to geom.Vec3, near float32) {
	b.gaze = geom.V(to.X, max(to.Y, 1), to.Z)
	goal := flat(to)
	if goal.Len() < aisle {
		goal, near = goal.Add(b.feet.Scale(0.01)).Unit().Scale(aisle), 0.3
	}
	for limit := 8 / dt; limit > 0 && b.feet.Distance(goal) > near; limit-- {
		way, out := goal.Sub(b.feet).Unit(), b.feet.Unit()
		if b.feet.Len() < aisle && way.Dot(out) < 0 {
			along := up.Cross(out)
			if along.Dot(way) < 0 {
				along = along.Neg()
			}
			way = along
		}
		b.feet = b.feet.Add(way.Scale(walkSpeed * dt))
		b.rest(dt)
	}
}

// reach moves the hand to a point, starting and stopping gently.
func (b *bot) reach(to geom.Vec3, seconds float32) {
	b.gaze = to
	for from, t := b.hand.Position, float32(0); t < 1; b.tick() {
		t = min(1, t+dt/seconds)
		b.hand.Position = from.Lerp(to, t*t*(3-2*t))
	}
}

func (b *bot) see(o peer.ObjectID) peer.View {
	v, _ := b.View(o, b.now)
	return v
}

func (b *bot) holds(o peer.ObjectID) bool {
	held, full := b.grip.Holding()
	return full && held == o
}

// take grabs a thing if it is at the hand, and nobody has got there first.
func (b *bot) take(o peer.ObjectID, within float32) bool {
	v := b.see(o)
	return !v.Held && v.Position.Distance(b.hand.Position) < within && b.grip.Grab(o) == nil
}

// fetch goes and picks a thing up from above.
func (b *bot) fetch(o peer.ObjectID) bool {
	b.approach(b.see(o).Position, 0.55)
	b.reach(b.see(o).Position.Add(up.Scale(0.2)), 0.5)
	b.reach(b.see(o).Position.Add(up.Scale(0.07)), 0.25)
	if !b.take(o, 0.15) {
		return false
	}
	b.reach(b.hand.Position.Add(up.Scale(0.25)), 0.3)
	return b.holds(o)
}

// drop lets go, if the thing has not been taken from us.
func (b *bot) drop() { _ = b.grip.Throw(geom.Vec3{}, geom.Vec3{}) }

func flat(v geom.Vec3) geom.Vec3 { return geom.V(v.X, 0, v.Z) }

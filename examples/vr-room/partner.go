package main

import (
	"math"
	"strings"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
)

// doorway is the z at which the hall begins. Pages declare its gear, and web/games.js has its places.
const doorway = 3.3

// game is played with a person, a tick at a time, given that person's avatar.
type game func(host peer.Avatar)

// partner plays with a person who is alone at one of the hall's games, for as long as that is so.
func (b *bot) partner() {
	host, using := b.lonely()
	start := map[string]func(peer.Avatar) game{"bat": b.rally, "sword": b.fence, "sofa": b.carry, "cart": b.ride}[using]
	if start == nil {
		return
	}
	me, home := peer.Scope{Peer: b.Self()}, b.feet
	b.drop()
	_ = peer.Set(b, me, "partner", true)
	play := start(host)
	for still := using; still == using; host, still = b.lonely() {
		b.gaze = host.Head.Position
		play(host)
		b.tick()
	}
	b.drop()
	_, _, _ = b.grip.SetStrength(0, 0), b.AttachAvatar(peer.ObjectID{}), peer.Set(b, me, "partner", false)
	b.feet, b.hand.Position = home, home.Add(up)
}

// lonely returns a person in the hall, and the gear that it is using while nobody else is, or is about to.
func (b *bot) lonely() (peer.Avatar, string) {
	text := func(a peer.Avatar, key string) string {
		value, _, _ := peer.Get[string](b, peer.Scope{Peer: a.Peer}, key)
		return value
	}
	for _, host := range b.others {
		using, players := text(host, "using"), 0
		if using == "" || host.Head.Position.Z < doorway {
			continue
		}
		for _, a := range b.others {
			if text(a, "using") == using || strings.HasPrefix(text(a, "place"), using) {
				players++
			}
		}
		if players == 1 {
			return host, using
		}
	}
	return peer.Avatar{}, ""
}

// wield holds whichever of a pair of things is free, at a pose. Grip is the hand in its frame.
func (b *bot) wield(pair string, pose, grip geom.Pose) {
	b.hand = pose.Mul(grip)
	for _, name := range []string{pair + "-1", pair + "-2"} {
		o := authority.Named(name)
		if _, full := b.grip.Holding(); !full && !b.see(o).Held && b.SetAvatar(b.avatar()) == nil && b.Teleport(o, pose) == nil {
			_ = b.grip.Grab(o) // tried again in the next tick
		}
	}
}

// fence cuts from side to side, across the line to its opponent.
func (b *bot) fence(host peer.Avatar) game {
	if b.feet = geom.V(4.2, 0, 6.4); host.Head.Position.X > 3.4 {
		b.feet.X = 2.6
	}
	var t float64
	return func(peer.Avatar) {
		t += float64(dt)
		sway := float32(math.Sin(3 * t))
		blade := b.yaw().Mul(geom.AxisAngle(up, 0.8*sway)).Mul(geom.AxisAngle(geom.V(1, 0, 0), 0.55))
		b.wield("sword", geom.Pose{Position: b.feet.Add(b.yaw().Rotate(geom.V(-0.1*sway, 1.1, -0.35))), Rotation: blade}, geom.At(0, 0, 0))
	}
}

// carry takes the far end of the sofa, and moves it as the person moves the other.
func (b *bot) carry(host peer.Avatar) game {
	o, end := authority.Named("sofa"), float32(1)
	if b.see(o).Inverse().Apply(host.Head.Position).Z > 0 {
		end = -1
	}
	// It goes by the hand that is on the sofa.
	hand := func(a peer.Avatar) geom.Vec3 { return a.Right.Position }
	if at := b.see(o).Position; host.Left.Position.Distance(at) < host.Right.Position.Distance(at)-0.3 {
		hand = func(a peer.Avatar) geom.Vec3 { return a.Left.Position }
	}
	var span geom.Vec3
	return func(host peer.Avatar) {
		if sofa := b.see(o); !b.holds(o) {
			b.hand = sofa.Mul(geom.At(0.05, 0.6, 0.9*end))
			span = flat(b.hand.Position.Sub(sofa.Apply(geom.V(0.05, 0.6, -0.9*end)))).Unit().Scale(flat(b.hand.Position.Sub(hand(host))).Len())
			b.feet = flat(b.hand.Position).Add(span.Unit().Scale(0.5))
			if b.SetAvatar(b.avatar()) == nil && b.grip.SetStrength(275, 30) == nil {
				_ = b.grip.Grab(o) // tried again in the next tick
			}
		}
		b.hand.Position = b.hand.Position.Lerp(hand(host).Add(span), 0.15)
		b.feet = flat(b.hand.Position).Add(span.Unit().Scale(0.5))
	}
}

// ride stands on the cart, wherever the person does not, and waves.
func (b *bot) ride(host peer.Avatar) game {
	o, seat := authority.Named("cart"), geom.V(0, 0.3, 0.55)
	if b.see(o).Inverse().Apply(host.Head.Position).Z > 0 {
		seat.Z = -0.45
	}
	seated := false
	return func(peer.Avatar) {
		cart := b.see(o)
		wave := 0.4 + 0.1*float32(math.Sin(8*b.Now().Seconds()))
		b.feet, b.hand = cart.Apply(seat), cart.Mul(geom.At(wave, 2, seat.Z))
		seated = seated || b.AttachAvatar(o) == nil
	}
}

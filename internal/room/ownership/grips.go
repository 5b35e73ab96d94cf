package ownership

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// maxGrips is the most of one player's hands that others feel at once.
	maxGrips = 8
	// When hands share a thing, each is a spring that pulls with its whole force at this
	// distance. Ours is the stiffer, so the error in guessing at another shows at that end.
	ownGive, otherGive = 0.02, 0.06
	// A hand's errors of well under tremor metres fade over easeTime seconds.
	tremor, easeTime = 0.05, 0.08
	// unfeltTime is how long we help a holder who shows no sign of feeling it.
	unfeltTime = 1500 * time.Millisecond
)

// Grips tells the other players of our hands, when they need to feel them, and gives
// our engine theirs. A hand is sent as a Personal object with a [proto.Grip] for its
// definition. The hand, unlike the thing in it, is never pushed back by anyone, so
// two machines that each pull by both hands have nothing to echo between them.
type Grips struct {
	*Actions
	spawner *Spawner
	driver  *Driver

	shown   []shownGrip
	theirs  *objects.List                  // other players' grips
	defined *objects.Column[proto.Grip]    // what each of those is
	eased   *objects.Column[eased]         // by a grip, or by the held object that stands in for one
	felt    *objects.Column[time.Duration] // when the holder that we help last showed a grip
	helped  *objects.List                  // what we were Helping with at the last tick
	acting  []model.Grip
}

// shownGrip is one of ours that the others have.
type shownGrip struct {
	hand   uint64
	grip   proto.Grip
	object *objects.Object
	tick   uint64 // when the engine last listed it
}

type eased struct {
	at   geom.Pose
	tick uint64
}

// NewGrips returns the rules for hands that act on each other.
func NewGrips(a *Actions, s *Spawner, d *Driver) *Grips {
	t := a.table
	g := &Grips{
		Actions: a, spawner: s, driver: d, theirs: objects.NewList(t), defined: objects.NewColumn[proto.Grip](t),
		eased: objects.NewColumn[eased](t), felt: objects.NewColumn[time.Duration](t), helped: objects.NewList(t),
	}
	t.Notify(g)
	return g
}

// Settled files another player's grip.
func (g *Grips) Settled(o *objects.Object, was objects.Life) {
	if o.Life == objects.Visible && was < objects.Visible && o.Is(model.Gripping) && o.Is(model.Personal) && o.Record.Owner() != g.local.Self &&
		g.defined.Of(o).Parse(o.Def.Spec[model.PolicySize:], g.local.Protocol) == nil {
		g.theirs.Add(o)
	}
}

// Exchange takes all of our engine's hands, and returns those that it must apply in
// this step, which are valid until the next call. It returns the first error, and uses the
// other hands.
func (g *Grips) Exchange(ours []model.Grip) (acting []model.Grip, err error) {
	g.player.Show()
	g.acting = g.acting[:0]
	for _, grip := range ours {
		err = cmp.Or(err, g.take(grip))
	}
	g.shown = slices.DeleteFunc(g.shown, func(s shownGrip) bool {
		if s.tick != g.local.Tick && s.object.Life != objects.Gone {
			g.spawner.despawn(s.object)
		}
		return s.object.Life == objects.Gone
	})
	if g.local.Shares() {
		g.gather()
		g.helped.Sweep(g.help)
		g.soften()
	}
	return g.acting, err
}

// take takes one of ours.
func (g *Grips) take(grip model.Grip) error {
	o, shape := g.table.Visible(grip.Object), proto.Grip{Object: grip.Object, Anchor: grip.Anchor, Force: grip.Force, Torque: grip.Torque}
	target, err := g.table.Space.Sound(geom.State{Pose: grip.Target})
	switch {
	case err != nil:
		return fmt.Errorf("the target of a grip on %v: %w", grip.Object, err)
	case !shape.Sound():
		return fmt.Errorf("%w: a grip on %v needs an anchor within %g m, and a force and a torque from 0 to %g", model.ErrInvalid, grip.Object, proto.MaxReach, proto.MaxStrength)
	case o == nil || !o.Holding():
		return nil // the engine has yet to hear that it is out of our hand
	}
	grip.Holder, grip.Give = g.local.Self, 0
	if g.acting = append(g.acting, grip); o.Helping && g.helped.Add(o) {
		*g.felt.Of(o) = g.local.Now
	}
	if !g.local.Shares() || !g.touches.proxies.Contested(o) && !g.table.Shareable(o) {
		return nil
	}
	i := slices.IndexFunc(g.shown, func(s shownGrip) bool { return s.hand == grip.Hand && s.grip == shape && s.object.Ours() })
	if i >= 0 {
		g.shown[i].tick = g.local.Tick
		return g.driver.Move(g.shown[i].object.Record.ID, target.Pose)
	}
	if len(g.shown) < maxGrips {
		spec := model.NewSpec(model.Personal|model.Driven|model.Unseen|model.Gripping, shape.Append(nil, g.local.Protocol))
		// In a full room, the others go by the object instead.
		if id, err := g.spawner.Spawn(Seed{Spec: spec, State: target}); err == nil {
			g.shown = append(g.shown, shownGrip{grip.Hand, shape, g.table.Get(id), g.local.Tick})
		}
	}
	return nil
}

// gather adds other players' hands on what our engine simulates.
func (g *Grips) gather() {
	g.theirs.Sweep(func(hand *objects.Object) bool {
		if hand.Life < objects.Visible {
			return false
		}
		shape, holder := g.defined.Get(hand), hand.Record.Owner()
		o := g.table.Visible(shape.Object)
		if o != nil && (o.Ours() || o.Proxy != nil) && (o.Gripped() && o.Record.Owner() == holder || g.table.Shareable(o)) {
			g.pull(o, hand, model.Grip{Holder: holder, Hand: hand.Record.ID.Counter, Anchor: shape.Anchor, Force: shape.Force, Torque: shape.Torque})
		}
		return true
	})
	// Until a holder's grip comes, its object's own motion is all that is known of the hand.
	for _, o := range g.touches.proxies.All() {
		if owner := o.Record.Owner(); o.Proxy != nil && o.Gripped() && !g.has(o, owner) && !g.table.Shareable(o) {
			g.pull(o, o, model.Grip{Holder: owner, Anchor: geom.At(0, 0, 0)})
		}
	}
}

func (g *Grips) has(o *objects.Object, holder model.ID) bool {
	return slices.ContainsFunc(g.acting, func(grip model.Grip) bool { return grip.Object == o.Record.ID && grip.Holder == holder })
}

// pull adds a grip on an object, by a hand that is played here.
func (g *Grips) pull(o, hand *objects.Object, grip model.Grip) {
	holder, others := g.roster.Peer(grip.Holder), 0
	for _, other := range g.acting {
		if other.Holder == grip.Holder {
			others++
		}
	}
	if !g.touches.proxies.Heard(holder) || others >= maxGrips {
		return
	}
	g.player.Meet(holder)
	var at geom.Pose
	if o.Proxy != nil {
		at = o.Proxy.Mul(grip.Anchor)
	} else {
		at = g.player.Start(o).Mul(grip.Anchor)
	}
	grip.Object, grip.Target = o.Record.ID, g.loosen(g.ease(hand, at), at, hand.Shown.Velocity)
	g.acting = append(g.acting, grip)
}

// loosen moves a hand's target towards its anchor, across the hand's way, by as much as the grid
// may have put it wrong. Otherwise a block that is drawn from a slot would be pressed against
// the slot's side with the hand's whole strength, and drag that along.
func (g *Grips) loosen(target, anchor geom.Pose, velocity geom.Vec3) geom.Pose {
	doubt, off := g.table.Space.Precision(), anchor.Position.Sub(target.Position)
	if way := velocity.Unit(); velocity.Len() > 0 {
		off = off.Sub(way.Scale(off.Dot(way)))
	}
	target.Position = target.Position.Add(off.Scale(doubt.Position / max(off.Len(), doubt.Position)))
	target.Rotation = target.Rotation.Slerp(anchor.Rotation, doubt.Rotation/max(target.Rotation.Angle(anchor.Rotation), doubt.Rotation)).Unit()
	return target
}

// ease returns where a hand pulls an anchor in this step. Late news makes a hand jump, and
// the grid makes it tremble, but what it holds must move no faster than it really does.
func (g *Grips) ease(hand *objects.Object, anchor geom.Pose) geom.Pose {
	e, dt := g.eased.Of(hand), float32(g.local.Period.Seconds())
	if e.tick+1 < g.local.Ticks || e.tick == 0 {
		e.at = anchor
	}
	way := hand.Shown.Velocity.Scale(dt)
	off := hand.Shown.Position.Sub(e.at.Position).Sub(way)
	way = way.Add(off.Scale(min(dt/(dt+easeTime)+off.Len()/tremor, 1)))
	most := (1.1*hand.Shown.Velocity.Len() + 1) * dt
	turn, mostTurn := e.at.Rotation.Angle(hand.Shown.Rotation), (1.1*hand.Shown.Spin.Len()+4)*dt
	e.at.Position, e.tick = e.at.Position.Add(way.Scale(most/max(way.Len(), most))), g.local.Ticks
	e.at.Rotation = e.at.Rotation.Slerp(hand.Shown.Rotation, mostTurn/max(turn, mostTurn)).Unit()
	return e.at
}

// help looks after an object that we hold with others, and reports whether we still do.
func (g *Grips) help(o *objects.Object) bool {
	if o.Helping && !g.table.Shareable(o) {
		g.table.OpenHand(o, o.Record.Owner())
	}
	if !o.Helping {
		return false
	}
	parts := g.table.Joints.Assembly(o)
	i := slices.IndexFunc(parts, g.joints.opposes)
	if i < 0 && g.local.MayWrite() == nil {
		g.hold(o, g.anchors.Get(o), false) // its holder has let go, or is gone
		return false
	}
	if i < 0 || g.has(parts[i], parts[i].Record.Owner()) || !parts[i].Gripped() {
		*g.felt.Of(o) = g.local.Now
	}
	if g.local.Now-g.felt.Get(o) > unfeltTime {
		g.table.OpenHand(o, o.Record.Owner())
	}
	return o.Helping
}

// soften makes springs of the hands that share a Cooperative thing.
func (g *Grips) soften() {
	for i := range g.acting {
		grip := &g.acting[i]
		o := g.table.Get(grip.Object)
		if len(g.acting) < 2 || !g.table.Shareable(o) {
			continue
		}
		parts := g.table.Joints.Assembly(o)
		for k, other := range g.acting {
			if k != i && slices.Contains(parts, g.table.Get(other.Object)) {
				if grip.Give = otherGive; grip.Holder == g.local.Self {
					grip.Give = ownGive
				}
			}
		}
	}
}

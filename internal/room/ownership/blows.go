package ownership

import (
	"time"

	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/internal/room/objects"
)

const (
	// hard is the least change of speed, to the lighter of two bodies, that makes a blow.
	hard = 0.25
	// sameBlow is how far apart in time two peers may solve one blow.
	sameBlow = 500 * time.Millisecond
	// blowDelay is how long after playback has passed a blow our own engine may yet solve it.
	blowDelay = 40 * time.Millisecond
	// leanTime is how long two things must have been together for a blow to be no new contact.
	leanTime = 150 * time.Millisecond
	// maxSolved is the most blows that are remembered.
	maxSolved = 256
)

// solved is a blow that our own engine has solved.
type solved struct {
	object, by model.ObjectID
	strength   float32
	at         time.Duration
}

// feel cuts a blow down to what our own engine has not solved, and reports whether that is any.
func (m *Impulses) feel(o *objects.Object, blow *proto.Impulse) bool {
	age := m.local.RoomTime() - blow.Time
	if by := m.table.Get(blow.By); by != nil && o.Dynamic() && m.proxies.Throughout(by, age+leanTime, age) && (by.Wilful() || m.player.Rides(by, o)) {
		return false // here it was part of a lasting contact, with both at their true masses
	}
	left := blow.Strength
	for i := range m.solved {
		if s := &m.solved[i]; s.object == o.Record.ID && s.by == blow.By {
			left, s.strength = left-s.strength, 0
		}
	}
	if !(left > blow.Strength/8) {
		return false
	}
	blow.Velocity, blow.Spin = blow.Velocity.Scale(left/blow.Strength), blow.Spin.Scale(left/blow.Strength)
	m.felt = append(m.felt, model.Impact{A: blow.By, B: o.Record.ID, Point: o.Shown.Apply(blow.Point), Normal: blow.Normal, Impulse: left})
	return true
}

// Felt returns the blows of other peers' objects that this tick has applied to ours.
func (m *Impulses) Felt() []model.Impact { return m.felt }

// Solved takes a contact that began in our engine's last step.
func (m *Impulses) Solved(hit model.Impact) {
	a, b := m.table.Visible(hit.A), m.table.Visible(hit.B)
	if a == nil || b == nil || !m.local.Shares() || m.local.MayWrite() != nil {
		return
	}
	if a.Ours() == b.Ours() && !a.Wilful() && !b.Wilful() && !a.Record.Relative() && !b.Record.Relative() {
		return
	}
	m.strike(a, b, hit)
	hit.Normal = hit.Normal.Scale(-1)
	m.strike(b, a, hit)
}

func (m *Impulses) strike(by, o *objects.Object, hit model.Impact) {
	switch {
	case o.Ours():
		if len(m.solved) < maxSolved {
			m.solved = append(m.solved, solved{o.Record.ID, by.Record.ID, hit.Impulse, m.local.Now})
		}
	case by.Ours() && by.Dynamic() && m.guarded(o, by) && !o.Is(model.Pinned) && (o.Dynamic() || o.Is(model.Personal) || o.Extras().Attached):
		mass := by.Def.Mass().Mass
		if o.Dynamic() {
			theirs := o.Def.Mass().Mass
			if o.Proxy == nil {
				hit.Impulse *= theirs / (theirs + mass) // our engine took it for immovable
			}
			mass = min(mass, theirs)
		}
		if hit.Impulse >= hard*mass {
			point := m.player.Drawn(o).Inverse().Apply(hit.Point)
			i := m.response(o, hit.Normal.Scale(hit.Impulse), point)
			i.By, i.Point, i.Normal, i.Strength = by.Record.ID, point, hit.Normal, hit.Impulse
			m.ledger.add(o, i)
		}
	}
}

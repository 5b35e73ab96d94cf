package hub_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/hub"
	"github.com/batonphys/baton/netsim"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

var usual = netsim.Conditions{Delay: 40 * time.Millisecond, Jitter: 4 * time.Millisecond, Loss: 0.02}

// rig is a room with hubs, on a virtual network.
type rig struct {
	*testing.T
	*netsim.Network
	cfg     hub.Config
	hubs    []*hubbed
	players []*player
	frames  int
	// each, if set, is called before every frame.
	each func()
}

type hubbed struct {
	*hub.Room
	endpoint *netsim.Endpoint
}

type player struct {
	*peer.World
	endpoint *netsim.Endpoint
	events   []peer.Event
	messages []peer.Message
	// avatar is set at every frame, unless it is nil.
	avatar *peer.Avatar
	// deaf takes no messages, and frozen does not tick.
	deaf, frozen bool
}

func newRig(t *testing.T, cfg hub.Config) *rig {
	r := &rig{T: t, Network: netsim.New(1), cfg: cfg}
	require.NoError(t, r.Set(usual))
	return r
}

func (r *rig) addHub(name string) *hubbed {
	h := &hubbed{endpoint: r.JoinAs(peer.Member{Name: name, Hub: true})}
	var err error
	h.Room, err = hub.NewRoom(h.endpoint, r.cfg)
	require.NoError(r, err)
	for _, other := range r.hubs {
		require.NoError(r, r.SetLink(name, other.endpoint.Name(), netsim.Conditions{Delay: time.Millisecond}))
	}
	r.hubs = append(r.hubs, h)
	return h
}

// serving returns the hub that serves, or nil.
func (r *rig) serving() *hubbed {
	if i := slices.IndexFunc(r.hubs, func(h *hubbed) bool { return h.Stats().Serving == 1 }); i >= 0 {
		return r.hubs[i]
	}
	return nil
}

func (r *rig) kill(h *hubbed) {
	h.endpoint.Crash()
	r.hubs = slices.DeleteFunc(r.hubs, func(other *hubbed) bool { return other == h })
}

func (r *rig) joinWith(e *netsim.Endpoint, cfg peer.Config) *player {
	session, err := peer.New(e, cfg)
	require.NoError(r, err)
	p := &player{endpoint: e}
	p.World, err = peer.NewWorld(session, physics.Config{})
	require.NoError(r, err)
	_, err = p.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(4200, 1, 100)), Pose: geom.At(0, -0.5, 0)})
	require.NoError(r, err)
	r.players = append(r.players, p)
	return p
}

// join adds a player who looks from a point on the ground.
func (r *rig) join(name string, x, z float32) *player {
	p := r.joinWith(r.Join(name), peer.Config{})
	r.stand(p, x, z)
	return p
}

func (r *rig) stand(p *player, x, z float32) {
	require.NoError(r, p.SetViewpoint(geom.V(x, 1.6, z), 0))
	if p.avatar != nil {
		r.embody(p, x, z)
	}
}

func (r *rig) embody(p *player, x, z float32) {
	p.avatar = &peer.Avatar{Head: geom.At(x, 1.6, z), Left: geom.At(x-0.3, 1.1, z), Right: geom.At(x+0.3, 1.1, z)}
}

func (r *rig) crowd(n int) []*player {
	from := len(r.players)
	for i := range n {
		r.join(fmt.Sprint("p", from+i), float32(i%8)*3, float32(i/8)*3)
	}
	return slices.Clone(r.players[from:])
}

func (r *rig) crash(p *player) {
	p.endpoint.Crash()
	r.players = slices.DeleteFunc(r.players, func(q *player) bool { return q == p })
}

func (r *rig) leave(p *player) {
	require.NoError(r, p.Close())
	r.players = slices.DeleteFunc(r.players, func(q *player) bool { return q == p })
}

func (r *rig) frame(now time.Time) {
	if r.each != nil {
		r.each()
	}
	for _, p := range r.players {
		if p.frozen {
			continue
		}
		if p.avatar != nil {
			require.NoError(r, p.SetAvatar(*p.avatar))
		}
		p.Update(now)
		if p.events = p.Events(p.events); !p.deaf {
			p.messages = p.Messages(p.messages)
		}
	}
	if r.frames++; r.frames%2 == 0 {
		for _, h := range r.hubs {
			h.Tick(now)
		}
	}
}

func (r *rig) run(d time.Duration) { r.Network.Run(d, r.frame) }

// until plays until something holds, and returns how long that took.
func (r *rig) until(limit time.Duration, what string, done func() bool) time.Duration {
	r.Helper()
	began := r.Elapsed()
	require.True(r, r.RunUntil(limit, r.frame, done), "after %v: %s", limit, what)
	return r.Elapsed() - began
}

func (r *rig) all(holds func(*player) bool) func() bool {
	return func() bool { return !slices.ContainsFunc(r.players, func(p *player) bool { return !holds(p) }) }
}

// ready plays until all are ready, and know each other.
func (r *rig) ready() {
	r.Helper()
	r.until(5*time.Second, "all are ready", r.all(func(p *player) bool { return p.Ready() && len(p.Members(nil)) == len(r.players) }))
}

func cube(x, y, z float32) peer.Def {
	return peer.Def{Prefab: "cube", Body: physics.BodyDef{Shape: physics.Box(geom.V(0.2, 0.2, 0.2)), Pose: geom.At(x, y, z)}}
}

func (r *rig) spawn(p *player, def peer.Def) peer.ObjectID {
	r.Helper()
	id, err := p.Spawn(def)
	require.NoError(r, err)
	return id
}

func (p *player) has(id peer.ObjectID) bool {
	_, ok := p.Inspect(id)
	return ok
}

// told returns the kinds of event that a player has had about an object.
func (p *player) told(id peer.ObjectID) (kinds []peer.EventKind) {
	for _, e := range p.events {
		if e.Object == id {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func (p *player) count(kind peer.EventKind) (n int) {
	for _, e := range p.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// agreed reports whether all have the same objects at rest, with the same live owners.
func (r *rig) agreed() bool {
	picture := func(p *player) map[peer.ObjectID]peer.View {
		views := map[peer.ObjectID]peer.View{}
		for _, v := range p.Draw(r.Now(), nil) {
			v.Time = 0
			views[v.Object] = v
		}
		return views
	}
	first := picture(r.players[0])
	for _, p := range r.players {
		views := picture(p)
		for id, v := range views {
			if !v.Resting || first[id] != v || !slices.ContainsFunc(r.players, func(q *player) bool { return q.Self() == v.Owner }) {
				return false
			}
		}
		if len(views) != len(first) {
			return false
		}
	}
	return true
}

// clean requires that nothing was refused or damaged, and that nobody had a problem.
func (r *rig) clean() {
	r.Helper()
	for _, p := range r.players {
		require.Zero(r, p.Stats().Refused, p.endpoint.Name())
		for _, e := range p.events {
			require.NotContains(r, []peer.EventKind{peer.Problem, peer.LinkFailed, peer.Violated}, e.Kind, "%s: %v", p.endpoint.Name(), e.Err)
		}
	}
	for _, h := range r.hubs {
		require.Zero(r, h.Stats().Refused, h.endpoint.Name())
	}
}

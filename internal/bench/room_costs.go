package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/link"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

const (
	roomRate  = 90
	roomDelay = 4 // ticks
)

var roomCube = physics.Box(geom.V(1, 1, 1))

// pileStep is one step of a recorded scene.
type pileStep struct {
	near   [][2]int // before it
	states []geom.State
}

func recordPile(s *cubeScene) ([]pileStep, error) {
	w, err := physics.NewWorld(physics.Config{NoSleep: true})
	if err != nil {
		return nil, err
	}
	cubes := make([]physics.BodyID, len(s.centres))
	for i, at := range s.centres {
		if cubes[i], err = w.AddBody(physics.BodyDef{Shape: roomCube, Pose: geom.Pose{Position: at}, Density: 1}); err != nil {
			return nil, err
		}
	}
	floor, err := w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(200, 2, 200)), Pose: geom.At(0, -1, 0)})
	if err != nil {
		return nil, err
	}
	steps := make([]pileStep, s.steps)
	for i := range steps {
		step := &steps[i]
		for _, p := range w.NearPairs(1.0/roomRate, nil) {
			if p.A != floor && p.B != floor {
				step.near = append(step.near, [2]int{p.A.Index() - cubes[0].Index(), p.B.Index() - cubes[0].Index()})
			}
		}
		w.Step(1.0 / roomRate)
		for _, id := range cubes {
			step.states = append(step.states, w.State(id))
		}
	}
	return steps, nil
}

// roomCosts are those of the peer that owns the pile, unless they say otherwise.
type roomCosts struct {
	Peers   int     `json:"peers"`
	Objects int     `json:"objects"`
	Sync    float64 `json:"sync_ms"`
	// Busiest is the mean over the worst second.
	Busiest float64 `json:"busiest_second_sync_ms"`
	// Watcher is the time of a peer that receives the pile.
	Watcher         float64 `json:"watcher_sync_ms"`
	Allocs          float64 `json:"allocs_per_tick"`
	Memory          int64   `json:"memory_bytes"`
	BytesPerSleeper float64 `json:"bytes_per_sleeping_object,omitempty"`
	// Rates are on the wire, with the overhead that links estimate for a packet.
	LinkRate  float64 `json:"kbps_per_link"`
	TotalRate float64 `json:"kbps_total"`
}

// player is a seat with the objects that it moves.
type player struct {
	*seat
	awake []peer.Motion
}

// measureRoom plays the pile twice, and measures the second time, when buffers
// have found their size.
func measureRoom(pile []pileStep, peers, objects int) (roomCosts, error) {
	c := roomCosts{Peers: peers, Objects: objects}
	h := newHall(roomRate)
	players, err := furnish(h, pile[0].states, peers, objects)
	if err != nil {
		return c, err
	}
	owner := players[0]
	var pairs []peer.Pair
	var spent [2]time.Duration
	var second time.Duration
	var allocs uint64
	var before, after runtime.MemStats
	for n := range 2 * len(pile) {
		if n == len(pile) {
			runtime.GC()
			spent, second, allocs, c.Busiest, owner.bytes, owner.packets = [2]time.Duration{}, 0, 0, 0, 0, 0
		}
		step := &pile[n%len(pile)]
		for i, p := range players {
			pairs = pairs[:0]
			if i == 0 { // the others' engines have no pair with a dynamic body
				for _, near := range step.near {
					pairs = append(pairs, peer.Pair{A: owner.awake[near[0]].Object, B: owner.awake[near[1]].Object})
				}
			}
			for j := range p.awake {
				if p.awake[j].State = avatarPart(i, j, h.tick); i == 0 {
					p.awake[j].State = step.states[j]
				}
			}
			if i == 0 {
				runtime.ReadMemStats(&before)
			}
			start := processTime()
			if err := p.step(pairs, func() ([]peer.Motion, error) { return p.awake, nil }); err != nil {
				return c, err
			}
			took := processTime() - start
			if i < len(spent) {
				spent[i] += took
			}
			if i == 0 {
				runtime.ReadMemStats(&after)
				allocs, second = allocs+after.Mallocs-before.Mallocs, second+took
			}
		}
		if h.tick++; (n+1)%roomRate == 0 {
			c.Busiest, second = max(c.Busiest, second.Seconds()*1000/roomRate), 0
		}
	}
	for _, p := range players[1:] {
		for _, m := range owner.awake {
			// The figures would mean nothing if the pile had not got through.
			if got, _ := p.session.Inspect(m.Object); got.State.Position.Distance(m.State.Position) > 0.1+m.State.Velocity.Len() {
				return c, fmt.Errorf("a watcher has %v at %v, and its owner at %v", m.Object, got.State.Position, m.State.Position)
			}
		}
	}

	ticks := float64(len(pile))
	c.Sync, c.Watcher, c.Allocs = spent[0].Seconds()*1000/ticks, spent[1].Seconds()*1000/ticks, float64(allocs)/ticks
	c.TotalRate = float64(owner.bytes+owner.packets*link.Overhead) * 8e-3 * roomRate / ticks
	c.LinkRate = c.TotalRate / float64(peers-1)
	c.Memory = liveHeap()
	owner.session = nil
	c.Memory -= liveHeap()
	runtime.KeepAlive(players)
	return c, nil
}

func liveHeap() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

// furnish seats the players, and spawns the pile, the avatars and the sleepers.
func furnish(h *hall, pile []geom.State, peers, objects int) ([]*player, error) {
	players := make([]*player, peers)
	for i := range players {
		s, err := h.join(peer.Config{}, roomDelay)
		if err != nil {
			return nil, err
		}
		players[i] = &player{seat: s}
	}
	if err := h.idleUntil(h.holds(0)); err != nil {
		return nil, err
	}
	var err error
	spawn := func(p *player, def peer.Def) {
		o, bad := p.session.Spawn(def)
		if err = errors.Join(err, bad); !def.Body.Asleep {
			p.awake = append(p.awake, peer.Motion{Object: o})
		}
	}
	for _, s := range pile {
		spawn(players[0], peer.Def{Body: physics.BodyDef{Shape: roomCube, Pose: s.Pose}})
	}
	for i, p := range players[1:] {
		for part := range avatarParts {
			spawn(p, peer.Def{Policy: peer.Personal, Body: physics.BodyDef{Pose: avatarPart(i+1, part, h.tick).Pose}})
		}
		err = errors.Join(err, p.session.SetViewpoint(avatarPart(i+1, 0, h.tick).Position, 0))
	}
	for i := range objects - len(pile) {
		spawn(players[i%peers], peer.Def{Body: physics.BodyDef{Shape: roomCube, Pose: h.scatter(), Asleep: true}})
	}
	if err != nil {
		return nil, err
	}
	if err := h.idleUntil(h.holds(objects + avatarParts*(peers-1))); err != nil {
		return nil, err
	}
	return players, h.idle(time.Second)
}

// scatter returns a pose on a floor 200 m across, at any heading.
func (h *hall) scatter() geom.Pose {
	return geom.Pose{
		Position: geom.V(200*h.luck.Float32()-100, 0.5, 200*h.luck.Float32()-100),
		Rotation: geom.AxisAngle(geom.V(0, 1, 0), 7*h.luck.Float32()),
	}
}

const avatarParts = 3

// avatarPart swings a head or a hand round a point near the pile.
func avatarPart(player, part, tick int) geom.State {
	spin := geom.V(1, 2, float32(part))
	turn := geom.Turn(spin.Scale(float32(tick) / roomRate))
	arm := turn.Rotate(geom.V(0.3, 0, 0))
	stand := geom.AxisAngle(geom.V(0, 1, 0), 0.4*float32(player)).Rotate(geom.V(10, 1.5, 0.4*float32(part)))
	return geom.State{Pose: geom.Pose{Position: stand.Add(arm), Rotation: turn}, Velocity: spin.Cross(arm), Spin: spin}
}

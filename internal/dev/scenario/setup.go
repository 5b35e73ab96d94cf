package scenario

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// versions are the formats that this package reads. Each only adds words to the last.
var versions = []string{"1", "2"}

// setups are the lines that take no time.
var setups = map[string]func(*args, *Scenario){
	"version": func(a *args, _ *Scenario) {
		if v := a.word("the version"); !slices.Contains(versions, v) {
			a.failf("this file is version %s of the format, and this program reads versions %s", v, strings.Join(versions, " and "))
		}
	},
	"seed": func(a *args, s *Scenario) {
		word := a.word("the seed")
		var err error
		if s.Seed, err = strconv.ParseUint(word, 10, 64); err != nil {
			a.failf("%q is not a whole number from 0 up", word)
		}
	},
	"protocol": func(a *args, s *Scenario) {
		s.protocol = a.whole("the protocol's version", int(model.Oldest), int(model.Newest))
		s.checkProtocol(a)
	},
	"tickrate": func(a *args, s *Scenario) {
		name := a.peer()
		s.rates[name] = a.whole("the tick rate", proto.MinTickRate, proto.MaxTickRate)
	},
	"peers": readPeers,
	"hubs":  readHubs,
	"probe": readProbe,
	"net":   func(a *args, s *Scenario) { s.network = append(s.network, readNet(a)) },
	"clock": func(a *args, s *Scenario) {
		s.clocks[a.peer()] = clock{optional(a, "offset", parseDuration, 0), optional(a, "drift", parseDrift, 0)}
	},
	"object": func(a *args, s *Scenario) { s.declare(a, a.object(), readObject(a)) },
	"joint":  func(a *args, s *Scenario) { s.declare(a, a.object(), readJoint(a)) },
	"wall": func(a *args, s *Scenario) {
		size := required(a, "size", parseVector)
		wall := physics.BodyDef{Kind: physics.Static, Shape: physics.Box(size), Pose: upright(a.point("at"))}
		a.check(wall.Validate())
		s.walls = append(s.walls, wall)
	},
	"hills":      readHills,
	"invariants": func(a *args, s *Scenario) { s.invariants, s.invariantsLine = true, a.line },
}

func readPeers(a *args, s *Scenario) {
	names := listed(a.words)
	a.words = nil
	if len(names) == 0 {
		a.failf("the peers' names are missing")
	}
	for _, name := range names {
		checkPeerName(a, name)
		if slices.Contains(s.peers, name) {
			a.failf("the peer %q is named twice", name)
		}
		if len(s.peers) == peer.MaxPeers {
			a.failf("a room holds at most %d peers", peer.MaxPeers)
			return
		}
		s.peers = append(s.peers, name)
	}
}

func checkPeerName(a *args, name string) {
	keyword := strings.ToLower(name)
	if faults[keyword] != nil || keyword == "expect" || keyword == "any" || keyword == "none" || strings.ContainsAny(name, "=|,") {
		a.failf("%q cannot be a peer's name", name)
	}
}

// clock is how a peer's own clock differs from the true one.
type clock struct {
	offset time.Duration
	drift  float64
}

func (c clock) read(now time.Time, elapsed time.Duration) time.Time {
	return now.Add(c.offset).Add(time.Duration(float64(elapsed) * c.drift))
}

// sceneObject is an object that every peer declares.
type sceneObject struct {
	name  string
	def   peer.Def
	newer bool // than protocol 1
}

func (s *Scenario) declare(a *args, name string, def peer.Def) {
	if _, found := s.declared(name); found {
		a.failf("the object %q is declared twice", name)
	}
	if def.Policy&peer.Personal != 0 {
		a.failf("a personal object needs a player: spawn it")
	}
	s.objects = append(s.objects, sceneObject{name, def, a.newer})
	s.checkProtocol(a)
}

// together reports whether the room has the calls that let players act on one thing.
func (s *Scenario) together() bool {
	return s.protocol == 0 || model.Protocol(s.protocol).Allows(model.Together)
}

func (s *Scenario) checkProtocol(a *args) {
	for i := 0; i < len(s.objects) && !s.together(); i++ {
		if s.objects[i].newer {
			a.failf("the object %q needs protocol 2", s.objects[i].name)
		}
	}
}

// rate returns how often a peer ticks in a second.
func (s *Scenario) rate(name string) int { return cmp.Or(s.rates[name], tickRate) }

func (s *Scenario) declared(name string) (peer.Def, bool) {
	for i := range s.objects {
		if s.objects[i].name == name {
			return s.objects[i].def, true
		}
	}
	return peer.Def{}, false
}

// ground returns slabs that nothing in the story can get to the edge of. They
// reach no further than that, since a float32 far from the origin is coarse.
func (s *Scenario) ground() (slabs []physics.BodyDef) {
	// Packets carry no position beyond furthest, and the engine no box over widest.
	const depth, margin, furthest, widest = 20, 500, 500_000, 100_000
	half := min(margin+s.reach+float32((s.speed+s.momentum/s.lightest)*float32(s.end.Seconds())), furthest)
	width := min(2*half, widest)
	rings := int(math.Ceil(float64(half/width) - 0.5))
	for x := -rings; x <= rings; x++ {
		for z := -rings; z <= rings; z++ {
			at := geom.At(float32(x)*width, -depth/2, float32(z)*width)
			slabs = append(slabs, physics.BodyDef{Kind: physics.Static, Shape: physics.Box(geom.V(width, depth, width)), Pose: at})
		}
	}
	return slabs
}

// scenery returns the ground and then the walls.
func (s *Scenario) scenery() []physics.BodyDef { return append(s.ground(), s.walls...) }

// point takes an option that is a place.
func (a *args) point(key string) geom.Vec3 {
	p := required(a, key, parseVector)
	a.scenario.reach = max(a.scenario.reach, p.Len())
	return p
}

// velocity takes the option of that name, which may be absent.
func (a *args) velocity() (geom.Vec3, bool) {
	v, found := lookup(a, "velocity", parseVector)
	a.scenario.speed += v.Len()
	return v, found
}

// noteSling allows for an action that may give any speed.
func (a *args) noteSling() { a.scenario.speed = max(a.scenario.speed, model.MaxSpeed) }

// noteHaul allows for what a move to a point that has been read may fling.
func (a *args) noteHaul(over time.Duration) {
	if over > 0 {
		a.scenario.speed += min(2*a.scenario.reach/float32(over.Seconds()), 100)
	}
}

func upright(p geom.Vec3) geom.Pose { return geom.At(p.X, p.Y, p.Z) }

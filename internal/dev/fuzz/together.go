package fuzz

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// race has a few players do something at about the same time. Often they cannot hear
// each other, or one goes before the rest have heard it.
func (s *story) race(t time.Duration, players int, act func(t time.Duration, peer string)) {
	if s.chance(0.2) {
		partition(s, max(t-pick(s, 0, 200*ms, 1500*ms), 0))
	}
	peers := s.several(t, players)
	for _, peer := range peers {
		act(t+s.span(0, pick(s, 0, 50*ms, 300*ms)), peer)
	}
	if s.chance(0.15) {
		s.vanish(t+s.span(0, pick(s, 50*ms, 600*ms)), peers[0])
	}
}

// two returns two objects, which differ if the room has that many.
func (s *story) two() (a, b string) {
	a = s.object()
	if others := slices.DeleteFunc(slices.Clone(s.objects), func(name string) bool { return name == a }); len(others) > 0 {
		return a, pick(s, others...)
	}
	return a, a
}

// blast gives one object impulses and forces, now and then while a player keeps it.
func blast(s *story, t time.Duration) {
	object := s.object()
	if s.chance(0.3) {
		s.keep(t, s.peer(t), object)
	}
	s.race(t+s.span(0, 200*ms), 1+s.IntN(3), func(t time.Duration, peer string) {
		if at := pick(s, "", "at="+s.vector(0.2)); s.chance(0.7) {
			s.at(t, "%s impulse %s by=%s %s", peer, object, s.vector(1.5), at)
		} else {
			s.at(t, "%s force %s by=%s for=%v %s", peer, object, s.vector(4), s.span(10*ms, 800*ms), at)
		}
	})
}

func (s *story) keep(t time.Duration, peer, object string) {
	s.at(t, "%s keep %s", peer, object)
	s.at(t+pick(s, s.span(0, time.Second), s.span(0, 4*time.Second), time.Hour), "%s keep %s off", peer, object)
}

func keepRace(s *story, t time.Duration) {
	object := s.object()
	s.race(t, 2, func(t time.Duration, peer string) {
		if s.chance(0.7) {
			s.keep(t, peer, object)
		} else {
			s.handle(t, peer, object)
		}
	})
}

// nudge pushes a probe, on which package scenario counts impulses.
func nudge(s *story, t time.Duration) {
	const most = 6
	players := 1 + s.IntN(3)
	if s.probes == 0 || s.nudges+players > most {
		s.probes, s.nudges = s.probes+1, 0
		s.setup("probe p%d", s.probes)
	}
	probe := fmt.Sprint("p", s.probes)
	if s.nudges += players; s.chance(0.2) {
		s.keep(t, s.peer(t), probe)
	}
	s.race(t, players, func(t time.Duration, peer string) {
		s.at(t, "%s nudge %s %s", peer, probe, pick(s, "", "", "", "", "impulse", "impulse", "wild"))
	})
}

// carryTogether has players take hold of one plank, and let go in their own time.
func carryTogether(s *story, t time.Duration) {
	if s.plank == "" {
		s.plank = s.name()
		s.at(t, "%s spawn %s box=1.2,0.1,0.3 at=%s mass=4 cooperative", s.peer(t), s.plank, s.spot())
		t += 400 * ms
	}
	to := [3]float64{s.between(-1, 1), s.between(0.5, 1.5), s.between(-1, 1)}
	s.race(t, 2+s.IntN(2), func(t time.Duration, peer string) {
		end := pick(s, -0.5, 0.5)
		s.at(t, "%s grab %s at=%v,0,0 %s", peer, s.plank, end, pick(s, "", "force=30", "force=200 torque=5"))
		s.at(t+300*ms, "%s carry %s to=%s over=%v", peer, s.plank, pick(s, triple(to[0]+end, to[1], to[2]), s.spot()), s.span(300*ms, time.Second))
		s.at(t+s.span(200*ms, 4*time.Second), "%s release %s", peer, s.plank)
	})
}

// attach has players attach two objects to each other, which can make a ring.
func attach(s *story, t time.Duration) {
	load, carrier := s.two()
	if load == carrier {
		return
	}
	s.race(t, 1+s.IntN(2), func(t time.Duration, peer string) {
		// On a longer arm than the ground is deep, a load could be set free beneath the world.
		s.at(t, "%s attach %s to=%s %s", peer, load, carrier, pick(s, "within=5", "at=0,0.45,0"))
		s.detachLater(t, load)
		if s.chance(0.7) {
			load, carrier = carrier, load
		}
	})
}

func (s *story) detachLater(t time.Duration, object string) {
	t += pick(s, s.span(0, 500*ms), s.span(0, 3*time.Second), time.Hour)
	s.at(t, "%s detach %s", s.peer(t), object)
}

// headAt returns a place for the head of an avatar that stands on the floor.
func (s *story) headAt() string { return triple(s.between(-2, 2), 1.7, s.between(-2, 2)) }

// embodied returns a player whose avatar has been shown, unless it has restarted since.
func (s *story) embodied(t time.Duration) string {
	peer := s.peer(t)
	if !slices.Contains(s.avatars, peer) || s.chance(0.3) {
		s.avatars = append(s.avatars, peer)
		s.at(t, "%s avatar show at=%s %s", peer, s.headAt(), pick(s, "", "capsule=0.2,1.7", "capsule=0.2,1.7"))
	}
	return peer
}

// roam has an avatar walk and teleport among the piles, with something in hand or in a holster.
func roam(s *story, t time.Duration) {
	peer, object := s.embodied(t), s.object()
	switch side := pick(s, "left", "right"); s.IntN(3) {
	case 0:
		s.at(t+50*ms, "%s attach %s to=%s.%s at=0,0,-0.5", pick(s, peer, peer, s.peer(t)), object, peer, side)
		s.detachLater(t+50*ms, object)
	case 1:
		s.at(t, "%s grab %s hand=%s", peer, object, side)
		s.at(t, "%s carry %s to=%s over=300ms", peer, object, s.spot())
		s.at(t+s.span(500*ms, 3*time.Second), "%s release %s", peer, object)
	}
	for range 1 + s.IntN(2) {
		t += s.span(100*ms, 800*ms)
		s.at(t, "%s avatar %s to=%s", peer, pick(s, "walk", "teleport"), s.headAt())
	}
}

// ride puts an avatar on a lift or a cart that bears a crate, outside the walls, and sets that going.
func ride(s *story, t time.Duration) {
	if s.lift == 0 {
		s.lift = 0.1
		s.setup("object lift box=2,0.2,2 at=8,0.1,0 kinematic")
		s.setup("object cart box=2,0.2,2 at=-8,0.1,0 mass=40 friction=0.2")
		s.setup("object %s box=0.4 at=8.6,0.4,0.6 %s", s.name(), s.traits())
		s.setup("object %s box=0.4 at=-8.6,0.4,0.6 %s", s.name(), s.traits())
	}
	rider, carrier := s.embodied(t), pick(s, "lift", "cart")
	s.at(t, "%s avatar teleport to=0,1.81,0 of=%s", rider, carrier)
	if s.chance(0.5) {
		s.at(t+s.span(0, 300*ms), "%s avatar attach %s", rider, carrier)
		s.at(t+pick(s, s.span(0, 3*time.Second), time.Hour), "%s avatar detach", rider)
	} else {
		s.at(t+s.span(0, time.Second), "%s avatar walk to=-0.5,1.81,-0.5 of=%s", rider, carrier)
	}
	s.race(t+s.span(0, 500*ms), 1, func(t time.Duration, driver string) {
		if carrier == "cart" {
			s.keep(t, driver, carrier)
			s.at(t, "%s force cart by=%s for=1s", driver, triple(s.between(-300, 100), 0, s.between(-300, 300)))
			return
		}
		s.lift += s.between(0, 0.5) // one that came down would press things into the ground
		s.at(t, "%s move lift to=%s over=%v", driver, triple(s.between(7, 9), s.lift, s.between(-1, 1)), s.span(time.Second, 2*time.Second))
	})
}

// shatter has players replace one object.
func shatter(s *story, t time.Duration) {
	if len(s.objects) >= s.mostObjects+2 {
		return
	}
	object, before := s.object(), slices.Clone(s.objects)
	s.race(t, 1+s.IntN(3), func(t time.Duration, peer string) {
		if t > s.length {
			return // the line would be left out, and later ones could name its pieces
		}
		pieces := []string{s.name(), s.name()}
		s.at(t, "%s replace %s with=%s box=0.15 mass=0.3", peer, object, strings.Join(pieces, ","))
	})
	if s.objects = slices.DeleteFunc(s.objects, func(name string) bool { return name == object }); s.older {
		s.objects = before
	}
}

// redefine changes an object while others change it too, or claim it as it was.
func redefine(s *story, t time.Duration) {
	object := s.object()
	s.race(t, 1+s.IntN(3), func(t time.Duration, peer string) {
		shape := s.shape()
		if !strings.Contains(shape, "damping") {
			shape += " damping=0.5" // it may be jointed
		}
		if s.hasJoint(object) {
			shape = locks.ReplaceAllString(shape, "") // taken at any angle, they could fight the joint for good
		}
		switch s.values++; s.IntN(4) {
		case 0:
			s.handle(t, peer, object)
		case 1:
			s.at(t, "%s push %s velocity=%s", peer, object, s.vector(1))
		default:
			s.at(t, "%s redefine %s %s mass=1.%03d %s", peer, object, shape, s.values, pick(s, "", "", "", "", "steal", "cooperative", "kinematic"))
		}
	})
}

var locks = regexp.MustCompile(`lock=\S+`)

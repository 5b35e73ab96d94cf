package replayer

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/app/demo/cubes"
	"github.com/batonphys/baton/internal/app/demo/playground"
	"github.com/batonphys/baton/internal/app/football"
	"github.com/batonphys/baton/internal/app/football/scene"
	"github.com/batonphys/baton/internal/app/viewer"
	"github.com/batonphys/baton/internal/model/seam"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
	"github.com/batonphys/baton/replay"
)

const maxModels = 1 << 16

// avatarParts are the shapes of a head and two hands.
var avatarParts = [...]physics.Shape{physics.Sphere(0.12), physics.Sphere(0.05), physics.Sphere(0.05)}

// session is an ownership recording, of any game.
type session struct {
	*replay.Playback
	keyed bool // it has key frames
	look  viewer.Scene
	bare  bool // the look is made from the recording
	// props counts the changes of scenery that look has, or is -1 before it has been shown.
	props int
	// The model of each definition, or -1 if it has no shape that we know, and of each shape.
	dressed map[uint64]int
	models  map[string]int
	views   []peer.View
	// objects counts the views that have a shape, and so leaves out joints and markers.
	objects int
	avatars []peer.Avatar
}

func openSession(file io.Reader, version int) (*session, error) {
	p, err := replay.NewPlayback(file)
	if err != nil {
		return nil, err
	}
	s := &session{Playback: p, keyed: version > 1, props: -1, dressed: map[uint64]int{}, models: map[string]int{}}
	// Our own games have a better look than their bare walls.
	switch p.Game() {
	case football.Name:
		s.look = scene.Look()
	case cubes.Name, playground.Name:
		if s.look = cubes.Scene().Look; p.Game() == playground.Name {
			s.look = playground.Scene().Look
		}
		s.look.Title, s.look.Models, s.look.Grab = "Colour shows what the recording peer simulated.", nil, false
	default:
		s.look, s.bare = viewer.Scene{Title: cmp.Or(p.Game(), "Replay"), Radius: 2}, true
	}
	return s, nil
}

func (s *session) isFootball() bool       { return s.Game() == football.Name }
func (s *session) Length() time.Duration  { return s.Len() }
func (s *session) Elapsed() time.Duration { return s.At() }

func (s *session) jump(to time.Duration) error {
	switch {
	case s.keyed:
		return s.Seek(to)
	case to < s.At():
		return s.Seek(0)
	}
	return nil
}

func (s *session) caption() string {
	players, facts := seam.Open(s.Playback).Room()
	if s.isFootball() {
		return (&football.View{Score: football.Score(facts)}).Scoreline()
	}
	return fmt.Sprintf("Objects: %d, players: %d", s.objects, players)
}

func (s *session) picture(at time.Duration, dst []viewer.Body) ([]viewer.Body, *viewer.Scene) {
	inside, models, props := seam.Open(s.Playback), len(s.look.Models), s.props
	add := func(o peer.ObjectID, owner peer.ID, body viewer.Body) {
		// The page blends a body with the last that had its id and its place in the list.
		if body.ID, body.Owner = uint32(uint64(o.Spawner)+o.Counter), viewer.Nobody; owner == s.Self() {
			body.Owner = 0
		}
		if body.Model >= 0 {
			dst = append(dst, body)
		}
	}
	before := len(dst)
	s.views, s.avatars = s.Draw(s.Now().Add(min(at-s.At(), 0)), s.views[:0]), s.Avatars(s.avatars[:0])
	for _, view := range s.views {
		def := inside.Definition(view.Object)
		if _, known := s.dressed[def]; !known {
			s.dressed[def] = s.dress(view.Object)
		}
		add(view.Object, view.Owner, viewer.Body{Model: s.dressed[def], Pose: view.Pose, Held: view.Held, Resting: view.Resting})
	}
	s.objects = len(dst) - before
	for _, a := range s.avatars {
		for i, pose := range [...]geom.Pose{a.Head, a.Left, a.Right} {
			add(peer.ObjectID{Spawner: a.Peer, Counter: ^uint64(i)}, a.Peer, viewer.Body{Model: s.model(avatarParts[i]), Pose: pose, Hand: true})
		}
	}
	if s.props = inside.SceneryChanges(); s.bare && s.props != props {
		s.look.Scenery = s.look.Scenery[:0]
		for _, def := range inside.Standing() {
			def.Pose.Rotation = def.Pose.Rotation.Unit()
			s.look.Scenery = append(s.look.Scenery, viewer.Prop{Shape: def.Shape, Pose: def.Pose, Colour: 0x3c445c})
		}
		s.look.Scenery = slices.DeleteFunc(s.look.Scenery, overhead)
	}
	if models == len(s.look.Models) && props == s.props {
		return dst, nil
	}
	for _, body := range dst {
		if s.bare {
			s.look.Radius = max(s.look.Radius, min(body.Pose.Position.Len()+1, 100))
		}
	}
	return dst, &s.look
}

// overhead reports whether a prop is a roof, which would hide the room.
func overhead(p viewer.Prop) bool {
	size := p.Shape.Size
	return p.Shape.Kind == physics.ShapeBox && p.Pose.Rotation == geom.Identity() && p.Pose.Position.Y-size.Y/2 > 2 && min(size.X, size.Z) > 4
}

func (s *session) dress(o peer.ObjectID) int {
	switch def, err := s.Describe(o); {
	case err != nil || def.Body.Shape.Validate() != nil:
		return -1
	case s.isFootball():
		return scene.Model(def)
	default:
		return s.model(def.Body.Shape)
	}
}

func (s *session) model(shape physics.Shape) int {
	key := fmt.Sprint(shape)
	if _, ok := s.models[key]; !ok && len(s.look.Models) < maxModels {
		s.models[key] = len(s.look.Models)
		s.look.Models = append(s.look.Models, viewer.Model{Shape: shape})
	}
	return s.models[key]
}

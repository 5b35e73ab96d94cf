package main

import (
	_ "embed"
	"encoding/json"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// The page builds its room from the same file, in web/room.js. Peers that
// declared a thing differently would be told so.
//
//go:embed web/room.json
var plan []byte

type triple [3]float32

func (t triple) vec() geom.Vec3  { return geom.V(t[0], t[1], t[2]) }
func (t triple) pose() geom.Pose { return geom.At(t[0], t[1], t[2]) }

// piece is a box, a disc, a ball or a set of boxes.
type piece struct {
	Name         string
	At, Size     triple
	Disc         *[2]float32 // radius and height
	Radius       float32
	Parts        []piece
	Mass         float32
	Hinge, Slide *triple
	Range        [2]float32
	Drag         float32
}

func (p piece) shape() physics.Shape {
	switch {
	case p.Radius > 0:
		return physics.Sphere(p.Radius)
	case p.Disc != nil:
		return physics.Cylinder(p.Disc[0], p.Disc[1])
	case p.Parts != nil:
		var parts []physics.Part
		for _, part := range p.Parts {
			parts = append(parts, physics.Part{Pose: part.At.pose(), Shape: part.shape()})
		}
		return physics.Compound(parts...)
	}
	return physics.Box(p.Size.vec())
}

// furnish builds the room, and returns its things by name.
func furnish(w *peer.World) (map[string]peer.ObjectID, error) {
	var room struct{ Scenery, Things []piece }
	if err := json.Unmarshal(plan, &room); err != nil {
		return nil, err
	}
	for _, p := range room.Scenery {
		if _, err := w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: p.shape(), Pose: p.At.pose()}); err != nil {
			return nil, err
		}
	}
	things := map[string]peer.ObjectID{}
	for _, p := range room.Things {
		o, err := declare(w, p)
		if err != nil {
			return nil, err
		}
		things[p.Name] = o
	}
	return things, nil
}

func declare(w *peer.World, p piece) (peer.ObjectID, error) {
	pose := p.At.pose()
	// Stealable lets a thing pass from one player's hand straight to another's.
	def := peer.Def{Policy: peer.Stealable, Body: physics.BodyDef{Shape: p.shape(), Pose: pose, Mass: p.Mass}}
	if p.Radius > 0 {
		def.Body.Bounce, def.Body.RollingResistance = 0.5, 0.08
	}
	o, err := w.Declare(p.Name, def)
	if err != nil || p.Hinge == nil && p.Slide == nil {
		return o, err
	}
	var joint physics.JointDef
	if p.Hinge != nil {
		joint = physics.HingeJoint(pose, geom.Pose{}, p.Hinge.vec(), geom.V(0, 1, 0))
	} else {
		// A joint measures B from A, and here the world is B.
		joint = physics.SliderJoint(pose, geom.Pose{}, p.Slide.vec().Neg())
	}
	joint.Limit, joint.Min, joint.Max, joint.MotorForce = true, p.Range[0], p.Range[1], p.Drag
	_, err = w.Declare(p.Name+"-joint", peer.Def{Joint: &peer.Joint{A: o, Def: joint}})
	return o, err
}

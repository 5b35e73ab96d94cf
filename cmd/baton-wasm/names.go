//go:build js && wasm

package main

import (
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/batonphys/baton/authority"
	"github.com/batonphys/baton/peer"
	"github.com/batonphys/baton/physics"
)

// epoch is zero on the page's clock. Only differences matter to a session.
var epoch = time.Unix(0, 0)

// enums names the values that JavaScript may give, or that have no String.
var enums = map[reflect.Type]map[string]uint64{
	reflect.TypeFor[peer.Side](): {"left": uint64(peer.SideLeft), "right": uint64(peer.SideRight)},
	reflect.TypeFor[physics.BodyKind](): {
		"dynamic": uint64(physics.Dynamic), "kinematic": uint64(physics.Kinematic), "static": uint64(physics.Static),
	},
	reflect.TypeFor[physics.ShapeKind](): {
		"sphere": uint64(physics.ShapeSphere), "box": uint64(physics.ShapeBox), "capsule": uint64(physics.ShapeCapsule),
		"hull": uint64(physics.ShapeHull), "compound": uint64(physics.ShapeCompound), "mesh": uint64(physics.ShapeMesh),
	},
	reflect.TypeFor[physics.JointKind](): {
		"fixed": uint64(physics.JointFixed), "ball": uint64(physics.JointBall), "hinge": uint64(physics.JointHinge),
		"slider": uint64(physics.JointSlider), "distance": uint64(physics.JointDistance),
	},
	reflect.TypeFor[physics.ContactKind](): {
		"began": uint64(physics.ContactBegan), "ended": uint64(physics.ContactEnded),
		"sensor-entered": uint64(physics.SensorEntered), "sensor-left": uint64(physics.SensorLeft),
	},
}

// policies are flags, which JavaScript gives as a list.
var policies = []struct {
	name string
	flag peer.Policy
}{{"stealable", peer.Stealable}, {"forecast", peer.Forecast}, {"personal", peer.Personal}, {"pinned", peer.Pinned}}

// isID reports whether t crosses as 16 hexadecimal digits: a JavaScript number
// holds only 53 bits.
func isID(t reflect.Type) bool {
	return t == reflect.TypeFor[peer.ID]() || t == reflect.TypeFor[physics.BodyID]() ||
		t == reflect.TypeFor[physics.JointID]() || t == reflect.TypeFor[physics.GripID]()
}

// parseObject is the inverse of Object.String.
func parseObject(text string) (peer.ObjectID, bool) {
	spawner, counter, _ := strings.Cut(text, "/")
	if spawner == "scene" {
		hash, err := strconv.ParseUint(counter, 16, 64)
		return peer.ObjectID{Counter: hash}, err == nil
	}
	id, badID := strconv.ParseUint(spawner, 16, 64)
	n, badCounter := strconv.ParseUint(counter, 10, 64)
	return peer.ObjectID{Spawner: authority.PeerID(id), Counter: n}, badID == nil && badCounter == nil
}

// field is a struct's field, by its name in JavaScript.
type field struct {
	name  string
	index []int
}

var fieldCache = map[reflect.Type][]field{}

// fieldsOf lists t's fields, with those of embedded structs as its own.
func fieldsOf(t reflect.Type) []field {
	fields, known := fieldCache[t]
	if !known {
		for _, f := range reflect.VisibleFields(t) {
			if f.IsExported() && !f.Anonymous {
				fields = append(fields, field{camel(f.Name), f.Index})
			}
		}
		fieldCache[t] = fields
	}
	return fields
}

// camel turns TickRate into tickRate, ID into id and ICEServers into iceServers.
func camel(name string) string {
	if name == "Err" {
		return "error"
	}
	capitals := strings.IndexFunc(name, unicode.IsLower)
	if capitals < 0 {
		return strings.ToLower(name)
	}
	head := max(1, capitals-1)
	return strings.ToLower(name[:head]) + name[head:]
}

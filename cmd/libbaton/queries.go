package main

// #include "bridge.h"
import "C"

import "github.com/batonphys/baton/physics"

func goFilter(p *C.BatonQueryFilter) physics.QueryFilter {
	f := optional(p)
	unused(f.reserved[:], "filter")
	return physics.QueryFilter{Skip: physics.BodyID(f.skip), Ignore: uint32(f.ignore), StaticOnly: bool(f.static_only), Sensors: bool(f.sensors)}
}

func (r *room) cHit(hit physics.Hit) C.BatonHit {
	o, _ := r.world.Object(hit.Body)
	return C.BatonHit{
		body: C.BatonBodyId(hit.Body), object: cObject(o), fraction: C.float(hit.Fraction), point: cVec(hit.Point), normal: cVec(hit.Normal),
	}
}

//export baton_cast_ray
func baton_cast_ray(h C.BatonRoom, from, translation C.BatonVec3, filter *C.InQueryFilter, out *C.BatonHit) C.BatonResult {
	return withWorld(h, func(r *room) error {
		hit, err := r.world.Physics().CastRay(goVec(from), goVec(translation), goFilter(filter))
		*need(out, "hit") = r.cHit(hit)
		return err
	})
}

//export baton_cast_shape
func baton_cast_shape(h C.BatonRoom, shape *C.InShape, from *C.InPose, translation C.BatonVec3, filter *C.InQueryFilter, out *C.BatonHit) C.BatonResult {
	return withWorld(h, func(r *room) error {
		hit, err := r.world.Physics().CastShape(goShape(shape), goPose(from), goVec(translation), goFilter(filter))
		*need(out, "hit") = r.cHit(hit)
		return err
	})
}

//export baton_overlap
func baton_overlap(h C.BatonRoom, shape *C.InShape, at *C.InPose, filter *C.InQueryFilter, out *C.BatonBodyId, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withWorld(h, func(r *room) (err error) {
		to := listOf(out, capacity, count)
		if r.bodies, err = r.world.Physics().Overlap(goShape(shape), goPose(at), goFilter(filter), r.bodies[:0]); err != nil {
			return err
		}
		return give(to, r.bodies, func(id *physics.BodyID) C.BatonBodyId { return C.BatonBodyId(*id) })
	})
}

//export baton_contact_events
func baton_contact_events(h C.BatonRoom, out *C.BatonContactEvent, capacity C.size_t, count *C.size_t) C.BatonResult {
	return withWorld(h, func(r *room) error {
		r.contacts = r.world.ContactEvents(r.contacts[:0])
		return give(listOf(out, capacity, count), r.contacts, func(e *physics.ContactEvent) C.BatonContactEvent {
			return C.BatonContactEvent{
				a: C.BatonBodyId(e.A), b: C.BatonBodyId(e.B), kind: C.uint32_t(e.Kind),
				point: cVec(e.Point), normal: cVec(e.Normal), impulse: C.float(e.Impulse),
			}
		})
	})
}

package proto_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/batonphys/baton/geom"
	"github.com/batonphys/baton/internal/model"
	"github.com/batonphys/baton/internal/proto"
)

// These targets have seeds beyond their codec's own: values that only version 2 has.

func (c codec[T]) with(more ...T) codec[T] {
	c.sound = slices.Concat(c.sound, more)
	return c
}

func FuzzHello(f *testing.F) {
	hellos.with(changed(hello, func(h *proto.Hello) { h.Kicked, h.KickedBy = true, 7 })...).fuzz(f)
}

func FuzzData(f *testing.F) {
	heads.with(changed(status, func(d *proto.Data) { d.Status.Duty = proto.Duty{Serving: true, Term: 300, Guarded: true} })...).fuzz(f)
}

func FuzzForward(f *testing.F) {
	forwards.with(proto.Forward{Hops: 1, From: 1, To: 2, Watcher: true}).fuzz(f)
}

func FuzzExtras(f *testing.F) {
	c := extras.with(proto.Extras{Control: &model.Control{MotorSpeed: 1, Target: 3, TargetRotation: geom.Quat{Y: 1}}})
	c.same = func(a, b proto.Extras) bool { return reflect.DeepEqual(a, b) } // a control is behind a pointer
	c.fuzz(f)
}

func FuzzMessage(f *testing.F) {
	c := messages.with(impulses.sound...).with(hearing, proto.Size(300), proto.Despawn{Object: object, Tick: 77},
		proto.Broken{Spawner: 1, First: 2, Last: 3}, proto.Entry{Key: proto.BonesKey(object), Value: builds.sound[0].Append(nil)})
	for _, name := range slices.Sorted(maps.Keys(hubMessages)) {
		c = c.with(hubMessages[name])
	}
	c.same = func(a, b proto.Message) bool { return reflect.DeepEqual(a, b) } // a relayed one may be behind a pointer
	c.fuzz(f)
}

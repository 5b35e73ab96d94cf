package main

import (
	"slices"
	"testing"
)

func TestAScriptsPublicMembersAreListed(t *testing.T) {
	const head = "@tool\nclass_name Door\nextends Node\n"
	got, err := scriptMembers(head + `## A door.
const Setup := preload("internal/setup.gd")
const _SECRET := [
	1,
]
signal opened(by: int)
enum Kind { SWING = 1, SLIDE }
@export_group("Size")
@export_range(0, 2, 0.1, "suffix:m") var width := 1.0:
	set(value):
		width = value
var clock := func() -> float: return 0.0
static func of(node: Node) -> Door:
	var hidden := 1
func _ready() -> void:
	pass
`)
	want := []string{
		"Door extends Node", "Door.opened: signal(by: int)", "Door.Kind.SWING = 1", "Door.Kind.SLIDE = 2", "Door.width: @export var := 1.0",
		"Door.clock: var := func() -> float", "Door.of: static func(node: Node) -> Door",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	for _, unread := range []string{"extends Node\n", head + "func open(\n", head + "class Inner:\n", head + "enum Kind { A = B }\n"} {
		if _, err := scriptMembers(unread); err == nil {
			t.Errorf("no error for %q", unread)
		}
	}
}

func TestAUnionMayOnlyGrow(t *testing.T) {
	const recorded = `Def.kind: "a" | "b"` + "\n" + `Def.kind may be "c"` + "\n"
	for now, breaks := range map[string]bool{
		`Def.kind: "a" | "b" | "c"`:       false,
		`Def.kind: "a" | "b" | "c" | "d"`: false,
		`Def.kind: "a" | "b"`:             true,
		`Def.kind: "a" | "c"`:             true,
		`Def.kind: "a" | "b" | number`:    true,
	} {
		if broken, _ := lost(recorded, sorted(asAdditions(recorded, []string{now}))); len(broken) > 0 != breaks {
			t.Errorf("%s breaks %q", now, broken)
		}
	}
}

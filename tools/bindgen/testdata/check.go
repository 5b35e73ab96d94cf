package main

// #include "bridge.h"
import "C"

import "fmt"

// init calls the library as a C program would, and prints what it gets.
func init() {
	var (
		a     arena
		r     C.BatonRoom
		count C.size_t
		ids   [2]C.BatonObjectId
	)
	baton_new(1, nil, nil, &r)
	defs := [2]C.BatonDef{{prefab: lend(&a, "a")}, {prefab: lend(&a, "b")}}
	fmt.Println(baton_spawn_all(r, &defs[0], 2, &ids[0]), ids[1].counter)
	fmt.Println(baton_spawn_twice(r, &defs[0], &ids[0], 1, &count), count)
	fmt.Println(baton_spawn_twice(r, &defs[0], &ids[0], 2, &count), ids[1].counter)

	loads := [1]C.BatonLoad{{weight: 2, side: C.BATON_SIDE_RIGHT}}
	fmt.Println(baton_scale(r, &loads[0], 1, 3, true, &loads[0], 1, &count), loads[0].weight, loads[0].side)

	member := C.BatonMember{id: 1, backlogged: true, wire_bytes: 7}
	member.reserved_padding[0] = 1 // an older program need not have cleared it
	fmt.Println(baton_set_members(r, &member, 1), lookup[visit](r, "room").wires.members[0].WireBytes)
	member.reserved_36[0] = 1
	fmt.Println(baton_set_members(r, &member, 1))
}

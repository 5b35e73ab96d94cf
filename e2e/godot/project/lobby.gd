extends "kit.gd"
## Finds games in the real lobby whose URL is the argument.


func run(arguments: PackedStringArray) -> void:
	var rooms := range(3).map(func(_i: int) -> BatonRoom: return make_room())
	for room: BatonRoom in rooms:
		room.url = arguments[0]
	var host: BatonRoom = rooms[0]
	var guest: BatonRoom = rooms[1]
	host.create_room({size = 3, listed = true, properties = {map = "quarry"}})
	await host.became_ready
	var code: String = host.get_listing().code

	var page := await guest.list_rooms({properties = {map = "quarry"}})
	expect("the page", [page.error, page.total, page.rooms[0].code, page.rooms[0].properties], [Baton.OK, 1, code, {"map": "quarry"}])
	guest.join_code("AAAA-AAAA")
	expect("the error for a wrong code", (await guest.join_failed)[0], Baton.ERR_NO_ROOM)
	guest.join_code(page.rooms[0].code)
	await guest.became_ready
	rooms[2].quick_match({properties = {map = "quarry"}})
	await rooms[2].became_ready
	expect("the quick match's code", rooms[2].get_listing().code, code)

	expect("the locking", host.set_listing({locked = true}), Baton.OK)
	while not guest.get_listing().locked:
		await process_frame

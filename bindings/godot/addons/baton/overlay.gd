@tool
class_name BatonOverlay
extends CanvasLayer
## Shows who owns each object, and how each link is doing.
##
## Each object has a dot in its owner's colour: with a ring while it is held, and small while it rests.
## This is drawn on the window, and so not in a headset.

const Setup := preload("internal/setup.gd")

const _ROUTES: Array[String] = ["not linked", "direct", "relayed", "forwarded", "via hub"]
const _FONT_SIZE := 14
const _LINE := 20

## Shows and hides it.
@export var toggle_key := KEY_F3

var _canvas: Control


## The colour that stands for a player, on every screen.
static func color_of(peer: int) -> Color:
	return Color.from_hsv(posmod(peer, 359) / 359.0, 0.65, 1) if peer else Color.GRAY


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	_canvas = Control.new()
	_canvas.draw.connect(_draw_all)
	add_child(_canvas)


func _process(_delta: float) -> void:
	if _canvas and visible:
		_canvas.queue_redraw()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo() and event.keycode == toggle_key:
		visible = not visible


## Returns the text that is shown for each player, ourselves first.
func get_lines() -> Dictionary[int, String]:
	var room := Setup.room_of(self)
	if not room or not room.is_ready():
		return {0: "Joining" if room and room.handle else "Not in a room"}
	var owned := {}
	for body in room.get_bodies():
		owned[body.get_owner_id()] = owned.get(body.get_owner_id(), 0) + 1
	var lines: Dictionary[int, String] = {room.self_id: "%s (you): owns %d" % [_name(room, room.self_id), owned.get(room.self_id, 0)]}
	for link: Dictionary in room.get_links():
		lines[link.peer] = "%s: owns %d, %s, %d ms, %.0f%% lost, %d up and %d down kbit/s" % [
			_name(room, link.peer), owned.get(link.peer, 0), _ROUTES[mini(link.route, _ROUTES.size() - 1)],
			link.round_trip * 1000, link.loss * 100, link.send_rate / 1000.0, link.receive_rate / 1000.0,
		]
	return lines


static func _name(room: BatonRoom, peer: int) -> String:
	return room.get_player_name(peer) if room.get_player_name(peer) else "Player %04x" % (peer & 0xffff)


func _draw_all() -> void:
	var room := Setup.room_of(self)
	var camera := get_viewport().get_camera_3d()
	for body: BatonBody in room.get_bodies() if room and camera else []:
		var view := body.inspect()
		if view.is_empty() or camera.is_position_behind(body.node.global_position):
			continue
		var at := camera.unproject_position(body.node.global_position)
		var radius := 4.0 if view.resting else 7.0
		_canvas.draw_circle(at, radius + 1.5, Color.BLACK, true, -1, true)
		_canvas.draw_circle(at, radius, color_of(view.owner), true, -1, true)
		if view.held:
			_canvas.draw_circle(at, 13, color_of(view.owner), false, 2, true)
	var lines := get_lines()
	var font := ThemeDB.fallback_font
	var top := 8.0
	for peer: int in lines:
		var width := font.get_string_size(lines[peer], HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE).x
		_canvas.draw_rect(Rect2(8, top, width + 12, _LINE), Color(0, 0, 0, 0.7))
		_canvas.draw_string(font, Vector2(14, top + _FONT_SIZE + 1), lines[peer], HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE, color_of(peer))
		top += _LINE

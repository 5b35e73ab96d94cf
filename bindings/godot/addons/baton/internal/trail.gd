extends RefCounted
## Where a tracked node has lately been. A headset or a mouse moves it once a frame, and ticks come
## at another rate. Taken as it is, it would jerk, and so shake the cups off a tray.

const Rigid := preload("rigid.gd")

## How far back its velocity is taken from: long enough to smooth noise, and short enough to catch a flick.
const WINDOW := 0.04
## Nobody moves further than this in a frame, except by teleporting.
const JUMP := 1.0

var velocity := Vector3.ZERO
var spin := Vector3.ZERO

var _times: Array[float]
var _poses: Array[Transform3D]
var _before_tick: Transform3D
## The game moves it in ticks, and not in frames.
var _by_tick := false


func clear() -> void:
	_times.clear()
	_poses.clear()
	velocity = Vector3.ZERO
	spin = Vector3.ZERO


func end_frame(pose: Transform3D, now: float) -> void:
	_by_tick = _by_tick and not _poses.is_empty() and pose.orthonormalized() == _poses[-1]
	if not _by_tick:
		_note(pose, now)


func begin_tick(pose: Transform3D) -> void:
	_before_tick = pose


## Returns where it is for a tick, once the game has had its turn.
func at_tick(pose: Transform3D, now: float) -> Transform3D:
	_by_tick = _by_tick or pose != _before_tick
	if _by_tick or _poses.is_empty():
		_note(pose, now)
	return Rigid.coast(_poses[-1], velocity, spin, clampf(now - _times[-1], -WINDOW, WINDOW))


func _note(scaled: Transform3D, now: float) -> void:
	var pose := scaled.orthonormalized()
	if _poses and pose.origin.distance_to(_poses[-1].origin) > JUMP + velocity.length() * (now - _times[-1]):
		clear()
	while _times and _times[-1] > now - 1e-4:
		_times.pop_back()
		_poses.pop_back()
	_times.append(now)
	_poses.append(pose)
	while _times.size() > 2 and now - _times[0] > WINDOW:
		_times.pop_front()
		_poses.pop_front()
	if _times.size() > 1:
		velocity = (pose.origin - _poses[0].origin) / (now - _times[0])
		spin = Rigid.turn(_poses[0].basis, pose.basis) / (now - _times[0])

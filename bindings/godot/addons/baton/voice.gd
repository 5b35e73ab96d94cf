@tool
class_name BatonVoice
extends Node
## Sends our microphone to the other players, and plays each of them from its avatar's head.
##
## Godot cancels no echo, so advise headphones. A player who has no avatar is heard from straight ahead.

const Setup := preload("internal/setup.gd")

## Seconds of sound that wait to be played, at most. That is over a slow frame and an audio callback.
const _QUEUE := 0.15

## Another player's next 20 ms, in mono at 48 kHz, as it is given to the loudspeaker.
signal heard(peer: int, samples: PackedFloat32Array)

## Without it, this only listens, or sends what [method say] is given.
@export var microphone := true:
	set(value):
		microphone = value
		update_configuration_warnings()
## Nothing of ours is sent meanwhile: for push to talk. To stop hearing another player, use [method mute].
@export var muted := false
## We are sent only those who are so near, and a voice fades out on the way there. Zero is any distance.
@export_range(0, 100, 0.5, "or_greater", "suffix:m") var hearing_range := 0.0
## The audio bus that voices play on.
@export var bus := &"Master"

## The room of this node's 3D world, or null.
var room: BatonRoom:
	get:
		if not is_instance_valid(room):
			room = Setup.room_of(self)
		return room

var _codec := 0
var _capture: AudioEffectCapture
var _capture_bus := StringName("BatonVoice%d" % get_instance_id())
var _unsent := PackedFloat32Array()
## Where the next sample at Opus's rate lies, after the last one that we were given.
var _phase := 0.0
var _last := 0.0
var _talking := false
## Each other player's [code]codec[/code] and [code]player[/code].
var _voices: Dictionary[int, Dictionary]


func _enter_tree() -> void:
	if Engine.is_editor_hint():
		return
	Setup.warn(self)
	_codec = _new_codec()


func _exit_tree() -> void:
	for peer: int in _voices.keys():
		_forget(peer)
	if _codec:
		Baton.baton_codec_free(_codec)
	if _capture:
		AudioServer.remove_bus(AudioServer.get_bus_index(_capture_bus))
		get_node(^"Microphone").free()
	_codec = 0
	_capture = null


func _get_configuration_warnings() -> PackedStringArray:
	return Setup.warnings({
		"The microphone needs Audio > Driver > Enable Input, in the project's settings.":
			microphone and not ProjectSettings.get_setting("audio/driver/enable_input"),
	})


## Sends sound of the game's own as our speech: mono, from -1 to 1, and at the pace at which it is heard.
func say(samples: PackedFloat32Array, rate: float = Baton.CODEC_RATE) -> void:
	if not _codec or not room or rate <= 0:
		return
	for sample in samples:
		while _phase < 1:
			_unsent.append(lerpf(_last, sample, _phase))
			_phase += rate / Baton.CODEC_RATE
		_phase -= 1
		_last = sample
	while _unsent.size() >= Baton.CODEC_FRAME:
		_speak(_unsent.slice(0, Baton.CODEC_FRAME))
		_unsent = _unsent.slice(Baton.CODEC_FRAME)


## How loud a player is, or we are, from 0 to 1: for a mouth.
func get_level(peer: int) -> float:
	var level: Variant = Baton.baton_voice_level(room.handle if room else 0, peer)
	return level if level else 0.0


## Has a player's speech not sent to us, or with [param silent] false, sent again.
func mute(peer: int, silent := true) -> int:
	return room._act(Baton.baton_mute(room.handle, peer, silent)) if room else Baton.ERR_NOT_READY


func _process(_delta: float) -> void:
	if not _codec or not room:
		return
	if microphone and ProjectSettings.get_setting("audio/driver/enable_input"):
		_listen()
	Baton.baton_set_hearing_range(room.handle, hearing_range)
	for frame: Dictionary in Baton.baton_hear(room.handle, room.get_display_time()):
		_play(frame)
	if _voices:
		_place_voices()


func _listen() -> void:
	if not _capture:
		_capture = AudioEffectCapture.new()
		var index := AudioServer.bus_count
		AudioServer.add_bus()
		AudioServer.set_bus_name(index, _capture_bus)
		AudioServer.set_bus_mute(index, true)
		AudioServer.add_bus_effect(index, _capture)
		var input := AudioStreamPlayer.new()
		input.name = &"Microphone"
		input.stream = AudioStreamMicrophone.new()
		input.bus = _capture_bus
		input.autoplay = true
		add_child(input)
	var mono := PackedFloat32Array()
	for pair in _capture.get_buffer(_capture.get_frames_available()):
		mono.append((pair.x + pair.y) / 2)
	say(mono, AudioServer.get_mix_rate())


func _speak(samples: PackedFloat32Array) -> void:
	if not muted:
		var power := 0.0
		for sample in samples:
			power += sample * sample
		Baton.baton_speak(room.handle, Baton.baton_codec_encode(_codec, samples), minf(sqrt(power / samples.size()), 1))
	elif _talking:
		Baton.baton_speak(room.handle, PackedByteArray(), 0)
	_talking = not muted


func _play(frame: Dictionary) -> void:
	if frame.peer not in _voices:
		var player := AudioStreamPlayer3D.new()
		player.stream = AudioStreamGenerator.new()
		player.stream.mix_rate = Baton.CODEC_RATE
		player.stream.buffer_length = _QUEUE
		player.unit_size = 1
		player.max_db = 0
		player.attenuation_filter_db = 0
		add_child(player)
		player.play()
		_voices[frame.peer] = {codec = _new_codec(), player = player}
	var voice := _voices[frame.peer]
	var samples := PackedFloat32Array(Baton.baton_codec_decode(voice.codec, frame))
	var stereo := PackedVector2Array()
	for sample in samples:
		stereo.append(Vector2(sample, sample))
	voice.player.get_stream_playback().push_buffer(stereo)
	heard.emit(frame.peer, samples)


func _place_voices() -> void:
	var heads := {}
	for avatar: Dictionary in Baton.baton_avatars(room.handle, room.get_display_time()):
		heads[avatar.peer] = avatar.head.origin
	var ears: Node3D = get_viewport().get_audio_listener_3d() if get_viewport().get_audio_listener_3d() else get_viewport().get_camera_3d()
	var players := room.get_players()
	for peer: int in _voices.keys():
		var player: AudioStreamPlayer3D = _voices[peer].player
		player.global_position = heads.get(peer, ears.global_transform * Vector3.FORWARD if ears else Vector3.ZERO)
		player.max_distance = hearing_range
		player.bus = bus
		if peer not in players:
			_forget(peer)


func _forget(peer: int) -> void:
	Baton.baton_codec_free(_voices[peer].codec)
	_voices[peer].player.stop()
	_voices[peer].player.queue_free()
	_voices.erase(peer)


func _new_codec() -> int:
	var codec: Variant = Baton.baton_codec_new()
	return codec if Setup.outcome(self) == Baton.OK else 0

# Calls driver.c from Godot's own main loop.
extends SceneTree

var _driver := GDNative.new()
var _skeleton := Skeleton.new()
var _started := false


func _initialize() -> void:
	root.add_child(_skeleton)
	_driver.library = load("res://driver.gdnlib")
	_started = _driver.initialize() and _call_driver("start")


func _idle(_delta: float) -> bool:
	if _started and not _call_driver("advance"):
		return false
	if _started and _call_driver("finish"):
		print("passed")
		quit(0)
	else:
		quit(1)
	return true


func _finalize() -> void:
	_driver.terminate()
	_driver = null


func _call_driver(function: String) -> bool:
	return _driver.call_native("standard_varcall", function, [_skeleton])

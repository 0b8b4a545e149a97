extends CharacterBody3D
## The arrow keys walk, Shift runs, and Space shows the debug lines.

const WALK_SPEED := 1.4
const RUN_SPEED := 3.5
const CAMERA_OFFSET := Vector3(0, 2.2, 4.5)
const TRAJECTORIES_AND_CONTACTS := 16 | 32

@onready var _world: SinewWorld = $"../World"
@onready var _camera: Camera3D = $"../Camera"
@onready var _sinew: SinewModifier = $Skeleton/Sinew


func _ready() -> void:
	if _world.get_asset_names("skeleton").is_empty():
		push_error("Run `sinew demo locomotion --package` first, as docs/godot.md says.")
		set_physics_process(false)
		return
	# A model that Godot has imported has its own bones and meshes, and needs none of this.
	for mesh_name in _world.get_asset_names("mesh"):
		$Skeleton.add_child(_world.create_mesh_instance(mesh_name))
	_sinew.event_occurred.connect(_on_event_occurred)


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	var speed := RUN_SPEED if Input.is_key_pressed(KEY_SHIFT) else WALK_SPEED
	_sinew.set_goal_velocity(Vector3(stick.x, 0, stick.y) * speed)
	# The world calls move_and_slide() after this, with the root motion and this vertical speed.
	if not is_on_floor():
		velocity += get_gravity() * delta


func _process(_delta: float) -> void:
	_camera.look_at_from_position(global_position + CAMERA_OFFSET, global_position + Vector3.UP)
	if Input.is_action_just_pressed("ui_select"):
		_world.overlays ^= TRAJECTORIES_AND_CONTACTS


func _on_event_occurred(kind: StringName, details: Dictionary) -> void:
	if kind == &"footstep":
		print("footstep: ", details.name)

//! Ragdolls
//!
//! A ragdoll and its controllers are components, loaded from JSON of the kinds `ragdoll` and `ragdoll_controller`.
//! The built-in physics needs only a behaviour. With the host's, build the bodies from `sinew_object_get_ragdoll_description`.
//! Then, between the adjust and the physics phase, surround each of your steps with `sinew_object_drive_ragdoll` and
//! `sinew_object_set_ragdoll_bodies`.
//!
//! A body's frame is its shape's, at its centre of mass. A joint twists or hinges about its frame's sideways axis, which
//! is X, or Y in Unreal's axes. Masses are kilograms, and all other units follow from the world's unit of length.

use sinew::{
    BodyDescription, BodyDrive, BodyShape, BodyState, Motor, Ragdoll, RagdollBehavior, RagdollPart, RagdollPhysics,
    RagdollState,
};

use crate::support::*;

/// The animation plays. Only parts that are let go, or that were just hit, are simulated.
pub const SINEW_RAGDOLL_ANIMATED: u32 = 0;
/// The muscles are slack.
pub const SINEW_RAGDOLL_LIMP: u32 = 1;
/// The muscles track the animation's joint angles.
pub const SINEW_RAGDOLL_POWERED: u32 = 2;
/// It keeps its balance with its feet in place.
pub const SINEW_RAGDOLL_BALANCE: u32 = 3;
/// It keeps its balance, and steps when it must.
pub const SINEW_RAGDOLL_STAGGER: u32 = 4;
/// It breaks a fall with its arms and legs.
pub const SINEW_RAGDOLL_BRACE: u32 = 5;
/// It curls up with its arms around its head.
pub const SINEW_RAGDOLL_PROTECT_HEAD: u32 = 6;
/// It plays the get-up clip that suits how it lies, and then is animated.
pub const SINEW_RAGDOLL_GET_UP: u32 = 7;

/// Sinew's own rigid bodies, against the built-in scene. It is the default in a build that has them.
pub const SINEW_PHYSICS_BUILT_IN: u32 = 0;
/// The host's.
pub const SINEW_PHYSICS_HOST: u32 = 1;

/// The ragdoll is not simulated. Take the body out of the physics world.
pub const SINEW_BODY_OFF: u32 = 0;
/// The animation moves the body, whatever it meets.
pub const SINEW_BODY_KINEMATIC: u32 = 1;
/// Forces move the body.
pub const SINEW_BODY_DYNAMIC: u32 = 2;

/// It changes the pose, or is about to.
pub const SINEW_SENSED_ACTIVE: u32 = 1;
/// Its bodies are in a physics world.
pub const SINEW_SENSED_SIMULATED: u32 = 2;
/// A foot is in the air for a step.
pub const SINEW_SENSED_STEPPING: u32 = 4;
/// It stands calmly on both feet, ready to be animated again.
pub const SINEW_SENSED_STEADY: u32 = 8;
/// It is past saving itself by a step, or has fallen.
pub const SINEW_SENSED_FALLING: u32 = 16;
/// Its trunk or head is on the ground.
pub const SINEW_SENSED_DOWN: u32 = 32;
/// Its chest faces up rather than down.
pub const SINEW_SENSED_FACE_UP: u32 = 64;

/// Settings for some of a ragdoll's bodies.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewRagdollPart {
    /// How much of physics shows while the rest is animated, from 0, as at first, to 1.
    pub physics: f32,
    /// A factor on the muscles' strength, from 0, which is limp, to 100. It is 1 at first.
    pub strength: f32,
    /// The same for their stiffness.
    pub stiffness: f32,
    /// The same for their damping.
    pub damping: f32,
}

/// What a ragdoll is doing, and what it senses. All but `behavior`, `flags` and `hit` are 0 unless it is simulated.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewRagdollState {
    /// Its centre of mass, while it is simulated.
    pub center: SinewPosition,
    /// The velocity of that.
    pub velocity: SinewVec3,
    /// A `SINEW_RAGDOLL_*`. After getting up it is `SINEW_RAGDOLL_ANIMATED`.
    pub behavior: u32,
    /// `SINEW_SENSED_*` bits.
    pub flags: u32,
    /// The speed that pushes have just given the whole body. It holds for two frames.
    pub hit: f32,
    /// How far from its feet it would have to press the ground to stop. It is 0 while it is in balance.
    pub imbalance: f32,
    /// The radians by which its chest leans from upright.
    pub tilt: f32,
    /// The seconds for which no body has moved faster than 0.3 m/s.
    pub still: f32,
    /// It is 0.
    pub reserved: u32,
}

/// One body of a ragdoll, and the joint that it hangs by.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewBody {
    /// A bit for each body of the same ragdoll that it must not collide with.
    pub ignores: u64,
    /// The skeleton's joint that it moves.
    pub joint: u32,
    /// The earlier body that it hangs from. The first has -1, and no joint.
    pub parent: i32,
    /// Kilograms.
    pub mass: f32,
    /// Its moments of inertia about its own axes.
    pub inertia: SinewVec3,
    /// The coefficient of friction of its contacts.
    pub friction: f32,
    /// A capsule's radius, or 0 for a box.
    pub radius: f32,
    /// Half the length of a capsule's segment, which lies along the body's up axis.
    pub half_length: f32,
    /// Half a box's extent along each axis.
    pub half_size: SinewVec3,
    /// Its frame, from the position and rotation of the skeleton's joint.
    pub in_joint: SinewTransform,
    /// The joint's frame in its own. At angles of 0 it meets `anchor_in_parent`.
    pub anchor: SinewTransform,
    /// The joint's frame in the parent's.
    pub anchor_in_parent: SinewTransform,
    /// The lowest radians about each of the joint's axes: the twist, and the parts of the swing's rotation vector.
    pub lowest: SinewVec3,
    /// The highest.
    pub highest: SinewVec3,
    /// 1 if the joint only twists.
    pub hinge: u32,
    /// It is 0.
    pub reserved: u32,
}

/// Where a body is in the world, and how it moves.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewBodyState {
    /// Of its centre of mass.
    pub position: SinewPosition,
    /// Of its shape.
    pub rotation: SinewQuat,
    /// Of its centre of mass.
    pub velocity: SinewVec3,
    /// Its angular velocity, in radians a second about the world's axes.
    pub spin: SinewVec3,
    /// 1 if it presses on anything but its own ragdoll, and otherwise 0.
    pub touching: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// The muscles and limits of a joint for one step, as three motors about `axes`. A hinge has only the sideways one.
///
/// Each gives the body `stiffness * (error - angle) + damping * (spin - speed)`, up to `max_torque` either way, and
/// its parent the opposite. The angle counts from the start of the step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMotor {
    /// The rotation in the world that the body is pulled to, for engines whose drives take a rotation.
    pub target: SinewQuat,
    /// The motors' axes in the world. They are fixed in the parent for the step.
    pub axes: SinewQuat,
    /// Radians to the target.
    pub error: SinewVec3,
    /// The wanted angular velocity relative to the parent.
    pub spin: SinewVec3,
    /// What the muscles can give at the present angle and speed.
    pub max_torque: SinewVec3,
    /// Radians to the lower limits. They are 0 or less while the limits hold.
    pub to_lowest: SinewVec3,
    /// Radians to the upper limits.
    pub to_highest: SinewVec3,
    /// Torque for each radian.
    pub stiffness: f32,
    /// Torque for each radian a second.
    pub damping: f32,
}

/// What a physics engine is to do with one body in its next step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewBodyDrive {
    /// The body at the start of the step.
    pub state: SinewBodyState,
    /// Its joint, if it is dynamic and has a parent.
    pub motor: SinewMotor,
    /// A `SINEW_BODY_*`.
    pub mode: u32,
    /// 1 if your body must be given `state` first: at the start, after a push or a teleport, and in every step of a
    /// kinematic body.
    pub reset: u32,
    /// It is 0.
    pub reserved: u32,
}

same_fields!(@one Motor, SinewMotor: target, axes, error, spin, max_torque, to_lowest, to_highest, stiffness, damping);

impl From<BodyState> for SinewBodyState {
    fn from(BodyState { position, rotation, velocity, spin, touching, .. }: BodyState) -> Self {
        let (position, rotation, velocity, spin) = (position.into(), rotation.into(), velocity.into(), spin.into());
        Self { position, rotation, velocity, spin, touching: touching.into(), reserved: 0 }
    }
}

impl From<BodyDrive> for SinewBodyDrive {
    fn from(BodyDrive { state, motor, mode, reset, .. }: BodyDrive) -> Self {
        Self { state: state.into(), motor: motor.into(), mode: mode as u32, reset: reset.into(), reserved: 0 }
    }
}

impl From<BodyDescription> for SinewBody {
    fn from(body: BodyDescription) -> Self {
        let (radius, half_length, half_size) = match body.shape {
            BodyShape::Capsule { half_length, radius } => (radius, half_length, SinewVec3::default()),
            BodyShape::Box { half_size } => (0.0, 0.0, half_size.into()),
            _ => unreachable!("a body's shape has no form in C"),
        };
        Self {
            ignores: body.ignores,
            joint: body.joint as u32,
            parent: body.parent.map_or(-1, |parent| parent as i32),
            mass: body.mass,
            inertia: body.inertia.into(),
            friction: body.friction,
            radius,
            half_length,
            half_size,
            in_joint: body.in_joint.into(),
            anchor: body.anchor.into(),
            anchor_in_parent: body.anchor_in_parent.into(),
            lowest: body.lowest.into(),
            highest: body.highest.into(),
            hinge: body.hinge.into(),
            reserved: 0,
        }
    }
}

impl From<RagdollState> for SinewRagdollState {
    fn from(state: RagdollState) -> Self {
        let RagdollState {
            active,
            simulated,
            stepping,
            steady,
            falling,
            down,
            face_up,
            hit,
            imbalance,
            tilt,
            still,
            ..
        } = state;
        let flags = [active, simulated, stepping, steady, falling, down, face_up];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag));
        let (center, velocity, behavior) = (state.center.into(), state.velocity.into(), state.behavior as u32);
        Self { center, velocity, behavior, flags, hit, imbalance, tilt, still, reserved: 0 }
    }
}

/// Writes a ragdoll's JSON with its generated bodies written out, to edit. `out_size` counts the closing zero. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_ragdoll_get_json(
    ragdoll: SinewAsset,
    text: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| write_text(&asset_of::<Ragdoll>("ragdoll", ragdoll)?.to_json(), text, capacity, out_size))
}

/// Sets what an object's ragdoll does, as a `SINEW_RAGDOLL_*`, until this call or its graph next changes that. An
/// animated ragdoll watches the animation for one frame before it starts, to take over its velocities. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_ragdoll_behavior(
    world: SinewWorld,
    object: SinewObject,
    behavior: u32,
) -> SinewStatus {
    with_world(world, |world| {
        Ok(world.set_ragdoll_behavior(object.into(), choose("behavior", behavior, RagdollBehavior::ALL)?)?)
    })
}

/// Sets the bodies at and below a joint. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_ragdoll_part(
    world: SinewWorld,
    object: SinewObject,
    joint: u32,
    part: *const SinewRagdollPart,
) -> SinewStatus {
    with_world(world, |world| {
        let SinewRagdollPart { physics, strength, stiffness, damping } = read("part", part)?;
        Ok(world.set_ragdoll_part(
            object.into(),
            joint as usize,
            RagdollPart::new(physics, strength).with_gains(stiffness, damping),
        )?)
    })
}

/// Gives the body that carries a joint an impulse, at a point in the world or with null at its centre. If the ragdoll
/// is animated, that part reacts to the hit and recovers. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_push_ragdoll(
    world: SinewWorld,
    object: SinewObject,
    joint: u32,
    impulse: *const SinewVec3,
    point: *const SinewPosition,
) -> SinewStatus {
    with_world(world, |world| {
        let point = (!point.is_null()).then(|| read("point", point)).transpose()?;
        Ok(world.push_ragdoll(
            object.into(),
            joint as usize,
            read("impulse", impulse)?.into(),
            point.map(Into::into),
        )?)
    })
}

/// Gives what each object's ragdoll is doing, and what it senses. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_ragdoll_states(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    object_stride: u32,
    out_states: *mut SinewRagdollState,
    state_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut states = Output::exact("out_states", out_states, count, state_stride)?;
        each_object(objects, count, object_stride, |object| world.ragdoll_state(object).map(|it| states.push(it)))
    })
}

/// Chooses the `SINEW_PHYSICS_*` that moves an object's ragdoll. A build without the `physics` feature answers
/// `SINEW_ERROR_UNSUPPORTED` for the built-in one. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_ragdoll_physics(
    world: SinewWorld,
    object: SinewObject,
    physics: u32,
) -> SinewStatus {
    let choices = [RagdollPhysics::BuiltIn, RagdollPhysics::Host];
    with_world(world, |world| Ok(world.set_ragdoll_physics(object.into(), choose("physics", physics, &choices)?)?))
}

/// Gives an object's ragdoll at the object's scale, each body after its parent. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_ragdoll_description(
    world: SinewWorld,
    object: SinewObject,
    out_bodies: *mut SinewBody,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        Output::new("out_bodies", out_bodies, capacity, stride, out_count)?
            .write_all(world.ragdoll_description(object.into())?)
    })
}

/// Runs the ragdoll's behaviour for your next physics step, which lasts `seconds` (at most 0.1), and gives a drive for
/// each body. Call it after the adjust phase, once before each step. With too small a buffer it runs nothing. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_drive_ragdoll(
    world: SinewWorld,
    object: SinewObject,
    seconds: f32,
    out_drives: *mut SinewBodyDrive,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let output = Output::new("out_drives", out_drives, capacity, stride, out_count)?;
        let count = world.ragdoll(object.into())?.body_names().len();
        world.scratch(|drives: &mut Vec<BodyDrive>| {
            drives.resize(count, BodyDrive::default());
            if capacity as usize >= count {
                world.drive_ragdoll(object.into(), seconds, drives)?;
            }
            output.write_all(drives.iter().copied())
        })
    })
}

/// Hands back every body after a step of your physics. They are ignored while the ragdoll is off. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_ragdoll_bodies(
    world: SinewWorld,
    object: SinewObject,
    bodies: *const SinewBodyState,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let given = Input::new("bodies", bodies, count, stride)?;
        require!(count as usize <= sinew::limits::MAX_RAGDOLL_BODIES, "count is {count}, which no ragdoll has");
        world.scratch(|bodies: &mut Vec<BodyState>| {
            given.try_each(|SinewBodyState { position, rotation, velocity, spin, touching, reserved }| {
                let (position, rotation, velocity, spin) =
                    (position.into(), rotation.into(), velocity.into(), spin.into());
                bodies.push(
                    BodyState::new(position, rotation, velocity, spin).with_touching(flag("touching", touching)?),
                );
                check_reserved(reserved)
            })?;
            Ok(world.set_ragdoll_bodies(object.into(), bodies)?)
        })
    })
}

/// Gives the bodies of an object's ragdoll, or none if it is not simulated. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_ragdoll_bodies(
    world: SinewWorld,
    object: SinewObject,
    out_bodies: *mut SinewBodyState,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let output = Output::new("out_bodies", out_bodies, capacity, stride, out_count)?;
        world.scratch(|bodies: &mut Vec<BodyState>| {
            world.ragdoll_bodies(object.into(), bodies)?;
            output.write_all(bodies.iter().copied())
        })
    })
}

//! Ragdolls in your own physics
//!
//! Choose SINEW_PHYSICS_HOST, and build the bodies from `sinew_object_get_ragdoll_description`. Then, between the adjust
//! and the physics phase, surround each of your steps with `sinew_object_drive_ragdoll` and
//! `sinew_object_set_ragdoll_bodies`.
//!
//! A body's frame is its shape's, at its centre of mass. A joint twists or hinges about its frame's sideways axis, which
//! is X, or Y in Unreal's axes. Masses are kilograms, and all other units follow from the world's unit of length.

use sinew::{BodyDescription, BodyDrive, BodyShape, BodyState, Motor, RagdollPhysics};

use crate::support::*;

needs_feature!(RAGDOLLS);

/// Sinew's own rigid bodies, against the built-in scene. It is the default in a build that has them.
pub const SINEW_PHYSICS_BUILT_IN: u32 = 0;
/// The host's.
pub const SINEW_PHYSICS_HOST: u32 = 1;

/// The ragdoll is not simulated. Take the body out of the physics world.
pub const SINEW_BODY_MODE_OFF: u32 = 0;
/// The animation moves the body, whatever it meets.
pub const SINEW_BODY_MODE_KINEMATIC: u32 = 1;
/// Forces move the body.
pub const SINEW_BODY_MODE_DYNAMIC: u32 = 2;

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
    /// Kept for later releases.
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
    /// Radians from the present angles to the lower limits. They are 0 or less while the limits hold.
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
    /// A `SINEW_BODY_MODE_*`.
    pub mode: u32,
    /// 1 if your body must be given `state` first: at the start, after a push or a teleport, and in every step of a
    /// kinematic body.
    pub reset: u32,
    /// Kept for later releases.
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
    bodies: *mut SinewBody,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        Output::new("bodies", bodies, capacity, stride, out_count)?.write_all(world.ragdoll_description(object.into())?)
    })
}

/// Runs the ragdoll's behaviour for your next physics step, which lasts `seconds` (at most 0.1), and gives a drive for
/// each body. Call it after the adjust phase, once before each step. With too small a buffer it runs nothing. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_drive_ragdoll(
    world: SinewWorld,
    object: SinewObject,
    seconds: f32,
    drives: *mut SinewBodyDrive,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let output = Output::new("drives", drives, capacity, stride, out_count)?;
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
    bodies: *mut SinewBodyState,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let output = Output::new("bodies", bodies, capacity, stride, out_count)?;
        world.scratch(|bodies: &mut Vec<BodyState>| {
            world.ragdoll_bodies(object.into(), bodies)?;
            output.write_all(bodies.iter().copied())
        })
    })
}

//! Ragdolls
//!
//! A ragdoll and its controllers are components, loaded from JSON of the kinds `ragdoll` and `ragdoll_controller`.
//! With the built-in physics, they need only a behaviour.

use sinew::{Ragdoll, RagdollBehavior, RagdollPart, RagdollState};

use crate::support::*;

needs_feature!(RAGDOLLS);

/// The animation plays. Only parts that are let go, or that were just hit, are simulated.
pub const SINEW_RAGDOLL_BEHAVIOR_ANIMATED: u32 = 0;
/// The muscles are slack.
pub const SINEW_RAGDOLL_BEHAVIOR_LIMP: u32 = 1;
/// The muscles track the animation's joint angles.
pub const SINEW_RAGDOLL_BEHAVIOR_POWERED: u32 = 2;
/// It keeps its balance with its feet in place.
pub const SINEW_RAGDOLL_BEHAVIOR_BALANCE: u32 = 3;
/// It keeps its balance, and steps when it must.
pub const SINEW_RAGDOLL_BEHAVIOR_STAGGER: u32 = 4;
/// It breaks a fall with its arms and legs.
pub const SINEW_RAGDOLL_BEHAVIOR_BRACE: u32 = 5;
/// It curls up with its arms around its head.
pub const SINEW_RAGDOLL_BEHAVIOR_PROTECT_HEAD: u32 = 6;
/// It plays the get-up clip that suits how it lies, and then is animated.
pub const SINEW_RAGDOLL_BEHAVIOR_GET_UP: u32 = 7;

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
#[derive(Clone, Copy, Debug)]
pub struct SinewRagdollPartDesc {
    /// Set by `sinew_ragdoll_part_desc_init`.
    pub struct_size: u32,
    /// How much of physics shows while the rest is animated, from 0 (the default) to 1.
    pub physics: f32,
    /// A factor on the muscles' strength, from 0, which is limp, to 100. The default is 1.
    pub strength: f32,
    /// The same for their stiffness.
    pub stiffness: f32,
    /// The same for their damping.
    pub damping: f32,
}

impl Default for SinewRagdollPartDesc {
    fn default() -> Self {
        Self { struct_size: 0, physics: 0.0, strength: 1.0, stiffness: 1.0, damping: 1.0 }
    }
}

impl Growing for SinewRagdollPartDesc {}

/// What a ragdoll is doing, and what it senses. All but `behavior`, `flags` and `hit` are 0 unless it is simulated.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewRagdollState {
    /// Its centre of mass, while it is simulated.
    pub center: SinewPosition,
    /// The velocity of that.
    pub velocity: SinewVec3,
    /// A `SINEW_RAGDOLL_BEHAVIOR_*`. After getting up it is `SINEW_RAGDOLL_BEHAVIOR_ANIMATED`.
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
    /// Kept for later releases.
    pub reserved: [u32; 3],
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
        Self { center, velocity, behavior, flags, hit, imbalance, tilt, still, reserved: [0; 3] }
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

/// Sets what an object's ragdoll does, as a `SINEW_RAGDOLL_BEHAVIOR_*`, until this call or its graph next changes that. An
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

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewRagdollPartDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_ragdoll_part_desc_init(
    desc: *mut SinewRagdollPartDesc,
    struct_size: u32,
) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Sets the bodies at and below a joint. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_ragdoll_part(
    world: SinewWorld,
    object: SinewObject,
    joint: u32,
    desc: *const SinewRagdollPartDesc,
) -> SinewStatus {
    with_world(world, |world| {
        let SinewRagdollPartDesc { physics, strength, stiffness, damping, .. } = read_descriptor(desc)?;
        Ok(world.set_ragdoll_part(
            object.into(),
            joint as usize,
            RagdollPart::new(physics, strength).with_gains(stiffness, damping),
        )?)
    })
}

/// Gives the body that carries a joint an impulse. It acts at a `point` in the world or, with null, at its centre. If
/// the ragdoll is animated, that part reacts to the hit and recovers. Shared.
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
    objects_stride: u32,
    states: *mut SinewRagdollState,
    states_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut states = Output::exact("states", states, count, states_stride)?;
        each_object(objects, count, objects_stride, |object| world.ragdoll_state(object).map(|it| states.push(it)))
    })
}

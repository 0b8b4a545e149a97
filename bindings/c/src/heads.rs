//! Creatures: looking and catching
//!
//! These calls are for objects with a `creature_rig` that has a `head`. A mind, while it has a target, sets both targets
//! itself. The SINEW_EVENT_CATCH_* events say when your physics should hand a body over, and take it back.

use sinew::{CatchStage, CatchStatus, Projectile};

use crate::support::*;

needs_feature!(CREATURES);

/// It will catch what comes within reach.
pub const SINEW_CATCH_STAGE_READY: u32 = 0;
/// Its mouth is on the way.
pub const SINEW_CATCH_STAGE_REACHING: u32 = 1;
/// It has something in its jaws.
pub const SINEW_CATCH_STAGE_HOLDING: u32 = 2;
/// It has missed or let go, and its head is coming back.
pub const SINEW_CATCH_STAGE_RECOVERING: u32 = 3;

const _: () = {
    assert!(SINEW_CATCH_STAGE_READY == CatchStage::Ready as u32);
    assert!(SINEW_CATCH_STAGE_REACHING == CatchStage::Reaching as u32);
    assert!(SINEW_CATCH_STAGE_HOLDING == CatchStage::Holding as u32);
    assert!(SINEW_CATCH_STAGE_RECOVERING == CatchStage::Recovering as u32);
};

/// What one creature looks at. It holds until it is set again.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewLookTarget {
    /// The creature.
    pub object: SinewObject,
    /// A point in the world.
    pub position: SinewPosition,
    /// 1 looks at it, and 0 at nothing.
    pub active: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// What one creature should catch if it comes within reach. One that is not renewed flies on under gravity.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewCatchTarget {
    /// The creature.
    pub object: SinewObject,
    /// The object that is thrown, which the creature then carries. With null you move your own.
    pub thrown: SinewObject,
    /// Its centre, as the coming frame will show it.
    pub position: SinewPosition,
    /// Its velocity there, in lengths a second.
    pub velocity: SinewVec3,
    /// Half its thickness between the jaws.
    pub radius: f32,
    /// 1 sets it, and 0 takes the creature's target away.
    pub active: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// A creature's catching as of the last frame, and where it can catch: part of a shell about its neck's root.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewCatchInfo {
    /// What it reaches for, holds or has just let go of, or null.
    pub object: SinewObject,
    /// While it reaches, where the jaws will close. While it holds, and just after, the centre of its catch.
    pub position: SinewPosition,
    /// The shell's centre.
    pub region_origin: SinewPosition,
    /// The held object's rotation. If the catch is no object, how it has turned since it was gripped.
    pub rotation: SinewQuat,
    /// Turns the world's forward and up into the region's.
    pub region_rotation: SinewQuat,
    /// The velocity of its catch, for handing that back to physics.
    pub velocity: SinewVec3,
    /// SINEW_CATCH_STAGE_*.
    pub stage: u32,
    /// While it reaches, the seconds until the jaws close.
    pub seconds: f32,
    /// The region's least distance from its origin.
    pub region_near: f32,
    /// Its greatest.
    pub region_far: f32,
    /// How far it goes to either side of forward, in radians.
    pub region_yaw: f32,
    /// Its lowest angle above forward.
    pub region_low: f32,
    /// Its highest.
    pub region_high: f32,
}

impl Growing for SinewCatchInfo {}

fn check_flags(active: u32, reserved: u32) -> Result {
    require!(reserved == 0, "reserved is {reserved}, but must be 0");
    flag("active", active).map(drop)
}

/// Sets what any creatures look at. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_look_targets(
    world: SinewWorld,
    targets: *const SinewLookTarget,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let targets = Input::new("targets", targets, count, stride)?;
        targets.try_each(|it: SinewLookTarget| check_flags(it.active, it.reserved))?;
        Ok(world.set_look_targets(
            targets.iter().map(|it| (it.object.into(), (it.active == 1).then(|| it.position.into()))),
        )?)
    })
}

/// Sets what any creatures should catch. Call it in every frame of a flight. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_catch_targets(
    world: SinewWorld,
    targets: *const SinewCatchTarget,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let targets = Input::new("targets", targets, count, stride)?;
        targets.try_each(|it: SinewCatchTarget| check_flags(it.active, it.reserved))?;
        Ok(world.set_catch_targets(targets.iter().map(|it| {
            let thrown =
                Projectile::new(it.position.into(), it.velocity.into(), it.radius).with_object(it.thrown.into());
            (it.object.into(), (it.active == 1).then_some(thrown))
        }))?)
    })
}

/// Describes a creature's catching. `struct_size` is `sizeof(SinewCatchInfo)`. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_catch_info(
    world: SinewWorld,
    object: SinewObject,
    out_info: *mut SinewCatchInfo,
    struct_size: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let CatchStatus { stage, object, position, rotation, velocity, seconds, region, .. } =
            world.catch_status(object.into())?;
        let info = SinewCatchInfo {
            object: object.into(),
            position: position.into(),
            region_origin: region.origin.into(),
            rotation: rotation.into(),
            region_rotation: region.rotation.into(),
            velocity: velocity.into(),
            stage: stage as u32,
            seconds,
            region_near: region.distance[0],
            region_far: region.distance[1],
            region_yaw: region.yaw,
            region_low: region.pitch[0],
            region_high: region.pitch[1],
        };
        write_info(out_info, struct_size, info)
    })
}

/// Makes a creature let go of what it holds, if anything. Its next frame sends SINEW_EVENT_CATCH_RELEASED. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_release_catch(world: SinewWorld, object: SinewObject) -> SinewStatus {
    with_world(world, |world| Ok(world.release_catch(object.into())?))
}

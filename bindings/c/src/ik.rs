//! IK and foot placement
//!
//! Both are components, loaded from JSON of the kinds `ik_rig` and `foot_placement`, that run in the adjust phase.
//! Feet need nothing more: the curves `foot_ik`, `foot_lock`, `foot_contact_l` and `foot_contact_r` overrule them.

use sinew::{IkTarget, NameId, Obstacle};

use crate::support::*;

needs_feature!(IK);

/// Where one target of an object's rig is, in the world. It holds until it is set again.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewIkTarget {
    /// Whose rig.
    pub object: SinewObject,
    /// The id of the target's name in the rig.
    pub name: u64,
    /// Where to reach, or what to aim at.
    pub position: SinewPosition,
    /// The rotation that the joint should have. An aiming joint takes only its roll. Ignored at a rotation weight of 0.
    pub rotation: SinewQuat,
    /// The direction in which a knee or elbow should point, or zero for the rig's own.
    pub pole: SinewVec3,
    /// From 0, which leaves the animation alone, to 1.
    pub weight: f32,
    /// How much `rotation` counts, from 0 to 1.
    pub rotation_weight: f32,
    /// Seconds in which the weight in effect would go all the way from 0 to 1. With 0 it is `weight` at once.
    pub fade: f32,
    /// Must be 0.
    pub reserved: [u32; 2],
}

/// A capsule in the world. A sphere has both ends in one place.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewObstacle {
    /// The centre of one cap.
    pub from: SinewPosition,
    /// The centre of the other.
    pub to: SinewPosition,
    /// A length.
    pub radius: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl From<SinewObstacle> for Obstacle {
    fn from(given: SinewObstacle) -> Self {
        Self::capsule(given.from.into(), given.to.into(), given.radius)
    }
}

/// Sets targets of any objects' rigs. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_ik_targets(
    world: SinewWorld,
    targets: *const SinewIkTarget,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let targets = Input::new("targets", targets, count, stride)?;
        targets.try_each(|target| target.reserved.into_iter().try_for_each(check_reserved))?;
        Ok(world.set_ik_targets(targets.iter().map(|given| {
            let mut target = IkTarget::new(given.object.into(), NameId(given.name), given.position.into());
            if given.rotation_weight != 0.0 {
                (target.rotation, target.rotation_weight) = (given.rotation.into(), given.rotation_weight);
            }
            (target.weight, target.pole, target.fade) = (given.weight, given.pole.into(), given.fade);
            target
        }))?)
    })
}

/// Gives a target as it was last set. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_ik_target(
    world: SinewWorld,
    object: SinewObject,
    name: u64,
    out_target: *mut SinewIkTarget,
) -> SinewStatus {
    with_world(world, |world| {
        let IkTarget { position, rotation, pole, weight, rotation_weight, fade, .. } =
            world.ik_target(object.into(), NameId(name))?;
        let (position, rotation, pole) = (position.into(), rotation.into(), pole.into());
        let target =
            SinewIkTarget { object, name, position, rotation, pole, weight, rotation_weight, fade, reserved: [0; 2] };
        Out::new("out_target", out_target)?.set(target)
    })
}

/// Replaces the obstacles, at most 32, that an object's `ccd` and `jacobian` chains steer around. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_ik_obstacles(
    world: SinewWorld,
    object: SinewObject,
    obstacles: *const SinewObstacle,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let obstacles = Input::new("obstacles", obstacles, count, stride)?;
        obstacles.try_each(|obstacle| check_reserved(obstacle.reserved))?;
        Ok(world.set_ik_obstacles(object.into(), obstacles.iter().map(Obstacle::from))?)
    })
}

//! Shared colliders
//!
//! Collider assets and tag tables are JSON of the kinds `colliders` and `tag_table`. A collider asset is a component.
//! Its shapes are shared through every attachment that has such a component too, and chains and cloth collide with them.

use sinew::glam::{Quat, Vec3};
use sinew::{ColliderShape, SharedCollider};

use crate::support::*;

needs_feature!(SECONDARY);

/// Spheres at `position` and `to`, and everything between them. With both in one place it is a sphere.
pub const SINEW_COLLIDER_CAPSULE: u32 = 0;
/// A box about `position`.
pub const SINEW_COLLIDER_BOX: u32 = 1;
/// Everything behind a plane through `position`.
pub const SINEW_COLLIDER_PLANE: u32 = 2;

/// One shape that an object sees, in that object's base space, as of the last output phase.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewCollider {
    /// The object whose component holds it.
    pub owner: SinewObject,
    /// An object whose shapes of this tag have a higher priority, or null. Nothing collides with an overridden shape.
    pub overridden_by: SinewObject,
    /// The id of its tag, or 0.
    pub tag: u64,
    /// Its place in its asset's `shapes`.
    pub index: u32,
    /// Its owner's priority.
    pub priority: i32,
    /// 1 if it comes from terrain or a mount, and not from the object's own group.
    pub lent: u32,
    /// SINEW_COLLIDER_*.
    pub kind: u32,
    /// A capsule's first end, a box's middle, or a point on a plane.
    pub position: SinewVec3,
    /// A capsule's second end, half a box's size, or a plane's normal.
    pub to: SinewVec3,
    /// A box's rotation.
    pub rotation: SinewQuat,
    /// A capsule's radius at `position`.
    pub radius: f32,
    /// A capsule's radius at `to`.
    pub to_radius: f32,
}

impl From<&SharedCollider> for SinewCollider {
    fn from(shared: &SharedCollider) -> Self {
        let (kind, position, to, rotation, [radius, to_radius]) = match shared.shape {
            ColliderShape::Capsule { from, to, radii } => (SINEW_COLLIDER_CAPSULE, from, to, Quat::IDENTITY, radii),
            ColliderShape::Box { center, rotation, half_size } => {
                (SINEW_COLLIDER_BOX, center, half_size, rotation, [0.0; 2])
            }
            ColliderShape::Plane { point, normal } => (SINEW_COLLIDER_PLANE, point, normal, Quat::IDENTITY, [0.0; 2]),
            _ => (u32::MAX, Vec3::ZERO, Vec3::ZERO, Quat::IDENTITY, [0.0; 2]),
        };
        Self {
            owner: shared.owner.into(),
            overridden_by: shared.overridden_by.map(Into::into).unwrap_or_default(),
            tag: shared.tag.0,
            index: shared.index as u32,
            priority: shared.priority,
            lent: shared.lent.into(),
            kind,
            position: position.into(),
            to: to.into(),
            rotation: rotation.into(),
            radius,
            to_radius,
        }
    }
}

/// Gives an object's collider component a priority in place of its asset's, until the component is replaced. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_collider_priority(
    world: SinewWorld,
    object: SinewObject,
    priority: i32,
) -> SinewStatus {
    with_world(world, |world| Ok(world.set_collider_priority(object.into(), priority)?))
}

/// Lets an object's group use the shapes of `lender`, such as a terrain or a ship, without being attached to it. Both
/// need a collider component. A null `lender` ends the loan. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_borrow_colliders(
    world: SinewWorld,
    object: SinewObject,
    lender: SinewObject,
) -> SinewStatus {
    with_world(world, |world| Ok(world.borrow_colliders(object.into(), (lender.bits != 0).then(|| lender.into()))?))
}

/// Lists the shapes that an object sees, overridden ones included: its group's, then those that are lent to it. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_colliders(
    world: SinewWorld,
    object: SinewObject,
    colliders: *mut SinewCollider,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let out = Output::new("colliders", colliders, capacity, stride, out_count)?;
        world.scratch(|shapes| {
            world.colliders(object.into(), shapes)?;
            out.write_all(shapes.iter())
        })
    })
}

//! Poses and curves
//!
//! These calls see and change the pose as it is now, so they can be used between any two phases.

use sinew::{NameId, Transform};

use crate::support::*;

/// Gives each joint's transform relative to its parent: the first object's joints, then the next one's. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_poses(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    locals: *mut SinewTransform,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut output = Output::new("locals", locals, capacity, stride, out_count)?;
        world.scratch(|pose| {
            each_object(objects, count, objects_stride, |object| {
                pose.resize(world.skeleton(object)?.joint_count(), Transform::IDENTITY);
                world.read_pose(object, pose).map(|_| output.extend(pose.iter().copied()))
            })
        })?;
        output.finish()
    })
}

/// Sets the transforms, relative to their parents, of the joints from `first_joint` on.
///
/// Later phases work on them. The next pose phase overwrites them, unless nothing animates the object. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_pose(
    world: SinewWorld,
    object: SinewObject,
    first_joint: u32,
    locals: *const SinewTransform,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|pose| {
            pose.extend(Input::new("locals", locals, count, stride)?.iter().map(Transform::from));
            Ok(world.write_pose(object.into(), first_joint as usize, pose)?)
        })
    })
}

/// Gives where one joint of each object is in the world. Its scale is the base's. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_locate_joint(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    joint: u32,
    places: *mut SinewWorldTransform,
    places_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut places = Output::exact("places", places, count, places_stride)?;
        each_object(objects, count, objects_stride, |object| {
            world.joint_in_world(object, joint as usize).map(|place| places.push(place))
        })
    })
}

/// Sets the same curves, such as morph weights, on each object. They win over the clips until they are cleared.
///
/// `names` are packed results of `sinew_name_hash`. `values` has a row for each object, `values_stride` bytes apart, of
/// `name_count` packed floats. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_curves(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    names: *const u64,
    name_count: u32,
    values: *const f32,
    values_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let objects = Input::new("objects", objects, count, objects_stride)?.iter().map(Into::into);
        let names = Input::new("names", names, name_count, 0)?.iter().map(NameId);
        let values = Input::rows("values", values, count, values_stride, name_count)?;
        Ok(world.set_curves_of_many(objects, names, |object, curve| values.get(object, curve))?)
    })
}

/// Gives the same curves of each object, laid out as for `sinew_objects_set_curves`.
///
/// A curve that neither you nor a clip gives is 0. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_curves(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    names: *const u64,
    name_count: u32,
    values: *mut f32,
    values_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let names = Input::new("names", names, name_count, 0)?;
        let mut rows = Output::rows("values", values, count, values_stride, name_count)?;
        each_object(objects, count, objects_stride, |object| {
            let mut row = rows.next().expect("there is a row for each object");
            names.iter().try_for_each(|name| world.curve(object, NameId(name)).map(|value| row.push(value)))
        })
    })
}

/// Hands a curve back to the clips. `name` is from `sinew_name_hash`. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_clear_curve(world: SinewWorld, object: SinewObject, name: u64) -> SinewStatus {
    with_world(world, |world| Ok(world.clear_curve(object.into(), NameId(name))?))
}

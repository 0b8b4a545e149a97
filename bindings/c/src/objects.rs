//! Objects
//!
//! An object has a skeleton and a base: the ground-level frame that the game moves, and that its joints and vertices
//! are relative to. A batch takes any objects in any order, and is fastest in the order of their creation.

use sinew::{Attachment, Object};

use crate::support::*;

/// The state of an object.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewObjectInfo {
    /// Null for a prop, or if the skeleton was released.
    pub skeleton: SinewAsset,
    /// The object that carries it, or null.
    pub parent: SinewObject,
    /// Its skeleton's.
    pub joint_count: u32,
    /// 1 if its clock is stopped.
    pub paused: u32,
    /// How fast its clock runs; 1 is normal.
    pub time_scale: f32,
    /// Kept for later releases.
    pub reserved: u32,
}

impl Growing for SinewObjectInfo {}

/// Makes an object in its rest pose, standing on `base`. It lasts until it or its world is destroyed.
///
/// With a null `skeleton` it is a prop, with the single joint "root". Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_create(
    world: SinewWorld,
    skeleton: SinewAsset,
    base: *const SinewWorldTransform,
    out_object: *mut SinewObject,
) -> SinewStatus {
    with_world_mut(world, |world| {
        let (base, out) = (read("base", base)?.into(), Out::new("out_object", out_object)?);
        out.set(match optional_asset_of("skeleton", skeleton)? {
            Some(skeleton) => world.create(&skeleton, base)?,
            None => world.create_prop(base)?,
        })
    })
}

/// Destroys an object. What was attached to it stays where it is, unattached. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_destroy(world: SinewWorld, object: SinewObject) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.destroy(object.into())?))
}

/// Describes an object. `struct_size` is `sizeof(SinewObjectInfo)`. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_info(
    world: SinewWorld,
    object: SinewObject,
    out_info: *mut SinewObjectInfo,
    struct_size: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let object = object.into();
        let skeleton = world.skeleton(object)?;
        let info = SinewObjectInfo {
            joint_count: skeleton.joint_count() as u32,
            skeleton: handle_of(skeleton),
            parent: world.parent(object)?.unwrap_or(Object::NULL).into(),
            paused: world.is_paused(object)?.into(),
            time_scale: world.time_scale(object)?,
            reserved: 0,
        };
        write_info(out_info, struct_size, info)
    })
}

/// Moves, turns or scales objects, as part of their continuous motion. An attached object is refused. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_bases(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    bases: *const SinewWorldTransform,
    bases_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let objects = Input::new("objects", objects, count, objects_stride)?.iter().map(Into::into);
        Ok(world.set_bases(objects.zip(Input::new("bases", bases, count, bases_stride)?.iter().map(Into::into)))?)
    })
}

/// Gives each object's base. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_bases(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    bases: *mut SinewWorldTransform,
    bases_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut bases = Output::exact("bases", bases, count, bases_stride)?;
        each_object(objects, count, objects_stride, |object| world.base(object).map(|base| bases.push(base)))
    })
}

/// Puts an object, and what it carries, somewhere else. Nothing treats the jump as motion. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_teleport(
    world: SinewWorld,
    object: SinewObject,
    base: *const SinewWorldTransform,
) -> SinewStatus {
    with_world(world, |world| Ok(world.teleport(object.into(), read("base", base)?.into())?))
}

/// Stops (1) or restarts (0) an object's clock. It still follows its base, its parent and your edits. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_paused(world: SinewWorld, object: SinewObject, paused: u32) -> SinewStatus {
    with_world(world, |world| Ok(world.set_paused(object.into(), flag("paused", paused)?)?))
}

/// Sets how fast an object's clock runs; 1 is normal. Objects that follow its skeleton follow its clock. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_time_scale(world: SinewWorld, object: SinewObject, time_scale: f32) -> SinewStatus {
    with_world(world, |world| Ok(world.set_time_scale(object.into(), time_scale)?))
}

/// Makes `child`'s base ride on a joint of `parent`, as a sword does in a hand, in place of any earlier parent.
///
/// `offset` is its place in the joint's frame. The joint's own scale is ignored; the parent's counts. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_attach_to_joint(
    world: SinewWorld,
    child: SinewObject,
    parent: SinewObject,
    joint: u32,
    offset: *const SinewWorldTransform,
) -> SinewStatus {
    with_world_mut(world, |world| {
        let attachment = Attachment::Joint { joint: joint as usize, offset: read("offset", offset)?.into() };
        Ok(world.attach(child.into(), parent.into(), attachment)?)
    })
}

/// Makes `child`'s base ride on `parent`'s base at `offset`, as a passenger or a retargeted double does, in place of any
/// earlier parent. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_attach_to_base(
    world: SinewWorld,
    child: SinewObject,
    parent: SinewObject,
    offset: *const SinewWorldTransform,
) -> SinewStatus {
    with_world_mut(world, |world| {
        Ok(world.attach(child.into(), parent.into(), Attachment::Base { offset: read("offset", offset)?.into() })?)
    })
}

/// Makes `child` share `parent`'s base and follow its joints by name, as clothes do, in place of any earlier parent.
///
/// Its other joints keep their own pose, and curves that it lacks are the parent's. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_attach_to_skeleton(
    world: SinewWorld,
    child: SinewObject,
    parent: SinewObject,
) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.attach(child.into(), parent.into(), Attachment::Skeleton)?))
}

/// Frees an object from its parent, if it has one. It stays where it is. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_detach(world: SinewWorld, child: SinewObject) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.detach(child.into())?))
}

/// Gives an object a component, such as a mesh. The object keeps the asset alive. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_add_component(world: SinewWorld, object: SinewObject, asset: SinewAsset) -> SinewStatus {
    with_world(world, |world| Ok(world.add_component(object.into(), any_asset("asset", asset)?)?))
}

/// Takes a component away. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_remove_component(
    world: SinewWorld,
    object: SinewObject,
    asset: SinewAsset,
) -> SinewStatus {
    with_world(world, |world| Ok(world.remove_component(object.into(), any_asset("asset", asset)?)?))
}

/// Lists an object's components, meshes first and in the order added. A released one is null. It allocates. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_components(
    world: SinewWorld,
    object: SinewObject,
    assets: *mut SinewAsset,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let handles = world.components(object.into())?.into_iter().map(handle_of);
        Output::new("assets", assets, capacity, stride, out_count)?.write_all(handles)
    })
}

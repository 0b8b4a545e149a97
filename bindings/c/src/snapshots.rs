//! Snapshots and hot reload
//!
//! A snapshot is for rollback, not storage: only the same version of Sinew restores it. It refers to assets by their
//! content. These calls allocate.

use sinew::Object;

use sinew::Asset;

use crate::support::*;

/// Copies all of a world's state. `capacity` and `out_size` count bytes.
///
/// Asking for the size costs as much as the snapshot, so keep a buffer and grow it when it is too small. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_snapshot(
    world: SinewWorld,
    bytes: *mut c_void,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    with_world(world, |world| write_bytes(&world.snapshot()?, bytes, capacity, out_size))
}

/// Copies the state of some objects, and of all that they carry or are carried by, as `sinew_world_snapshot` does.
/// Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_snapshot(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    bytes: *mut c_void,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let objects: Vec<Object> =
            Input::new("objects", objects, count, objects_stride)?.iter().map(Into::into).collect();
        write_bytes(&world.snapshot_objects(&objects)?, bytes, capacity, out_size)
    })
}

/// Returns a world, the same one or a fresh one, to a snapshot, whose assets must have handles or be in use there.
///
/// The world adopts the snapshot's object handles, and you must drop those that were issued later. A snapshot of some
/// objects leaves the others and the frame count alone. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_restore(world: SinewWorld, bytes: *const c_void, size: u32) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.restore(byte_slice("bytes", bytes, size)?, &LIBRARY)?))
}

/// Gives a hash of all state. Equal calls give equal hashes on any platform, but not across releases. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_state_hash(world: SinewWorld, out_hash: *mut u64) -> SinewStatus {
    with_world(world, |world| Out::new("out_hash", out_hash)?.set(world.state_hash()?))
}

/// Makes every object that uses one of `old_assets` use the new asset of the same index, and keeps it running.
///
/// A pair of files stands for each pair of their assets that have the same kind and name. Graphs and moves that use a
/// replaced asset are built again, and keep their handles.
///
/// Assets that must change together, such as a skeleton with other joints and its clips, go in one call. If any object
/// cannot take the change, nothing changes. The old handles are still yours to release. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_replace_assets(
    world: SinewWorld,
    old_assets: *const SinewAsset,
    count: u32,
    old_stride: u32,
    new_assets: *const SinewAsset,
    new_stride: u32,
) -> SinewStatus {
    with_world_mut(world, |world| {
        let read = |handle| Ok((any_asset("asset", handle)?, members_of(handle)?));
        let old = Input::new("old_assets", old_assets, count, old_stride)?.try_map(read)?;
        let new = Input::new("new_assets", new_assets, count, new_stride)?.try_map(read)?;
        let mut pairs = Vec::new();
        for ((old, old_members), (new, new_members)) in old.into_iter().zip(new) {
            let namesake =
                |old: &Asset| new_members.iter().find(|new| (new.kind(), new.name()) == (old.kind(), old.name()));
            let before = pairs.len();
            pairs.extend(old_members.iter().filter_map(|old| Some((old.clone(), namesake(old)?.clone()))));
            require!(
                old_members.is_empty() || pairs.len() > before,
                "{old} and {new} hold no asset of the same kind and name"
            );
            pairs.push((old, new));
        }
        world.replace_assets(&pairs)?;
        rebuild_dependents(&pairs);
        Ok(())
    })
}

pub(crate) unsafe fn write_bytes(content: &[u8], bytes: *mut c_void, capacity: u32, out_size: *mut u32) -> Result {
    let mut output = Output::new("bytes", bytes.cast(), capacity, 0, out_size)?;
    output.extend_from_slice(content);
    output.finish()
}

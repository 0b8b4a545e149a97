//! Feathers and shell fur
//!
//! Load a `fur` asset and add it as a component. Its emotions and `fur_weight` are curves. Results are in base space, on
//! the skin of the last output phase, and have the layouts of `shaders/sinew.glsl`.

use bytemuck::Pod;
use sinew::{FeatherInstance, FeatherRoot, Fur, Object, ShellOffset};

use crate::support::*;

needs_feature!(SECONDARY);

/// Where one feather is. Its card has its hinge at the origin and a length of 1 along the forward axis, and its outer
/// face looks up.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewFeatherInstance {
    /// The hinge.
    pub position: SinewVec3,
    /// The card's scale.
    pub length: f32,
    /// The card's rotation.
    pub rotation: SinewQuat,
}

/// The skin where a feather grows, which never changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewFeatherRoot {
    /// The mesh's vertex colour, or white.
    pub color: [f32; 4],
    /// The mesh's texture coordinates, or zeros.
    pub uv: [f32; 2],
    /// The shares of the second and third of `vertices`. The first has the rest.
    pub shares: [f32; 2],
    /// The corners of its triangle, to mix any other attribute.
    pub vertices: [u32; 3],
    /// From 0 to 1, to vary its look.
    pub random: f32,
}

/// The hair at one vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewShellOffset {
    /// From the vertex to the hair's tip.
    pub tip: SinewVec3,
    /// That vector's length, which is 0 where the skin is bare.
    pub length: f32,
}

const _: () = assert!(
    size_of::<SinewFeatherInstance>() == size_of::<FeatherInstance>()
        && size_of::<SinewFeatherRoot>() == size_of::<FeatherRoot>()
        && size_of::<SinewShellOffset>() == size_of::<ShellOffset>()
);

/// What a renderer must know of a fur.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewFurInfo {
    /// The feathers that each object gives.
    pub feather_count: u32,
    /// The width of a feather's card, as a share of its length.
    pub feather_width: f32,
    /// How many copies of the mesh to stack, or 0 if it has no shells.
    pub shell_count: u32,
    /// The offsets that each object gives: one for each vertex of the mesh, or none if it has no shells.
    pub shell_offset_count: u32,
}

impl Growing for SinewFurInfo {}

/// Describes a fur. `struct_size` is `sizeof(SinewFurInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_fur_get_info(
    fur: SinewAsset,
    out_info: *mut SinewFurInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        let fur = asset_of::<Fur>("fur", fur)?;
        let info = SinewFurInfo {
            feather_count: fur.feather_roots().len() as u32,
            feather_width: fur.feather_width(),
            shell_count: fur.shell_count() as u32,
            shell_offset_count: offset_count(&fur) as u32,
        };
        write_info(out_info, struct_size, info)
    })
}

/// Gives the skin where each feather grows, in the order of the instances. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_fur_get_feather_roots(
    fur: SinewAsset,
    roots: *mut SinewFeatherRoot,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let fur = asset_of::<Fur>("fur", fur)?;
        Output::<FeatherRoot>::new("roots", roots.cast(), capacity, stride, out_count)?
            .write_all(fur.feather_roots().iter().copied())
    })
}

/// Gives the feathers of a fur that each object has. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_feathers(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    fur: SinewAsset,
    feathers: *mut SinewFeatherInstance,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let fur = asset_of::<Fur>("fur", fur)?;
        let output = Output::new("feathers", feathers.cast(), capacity, stride, out_count)?;
        let objects = (objects, count, objects_stride);
        fill(world, objects, output, fur.feather_roots().len(), |object, own| world.feathers(object, &fur, own))
    })
}

/// Gives the hair at each vertex of a fur that each object has. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_shell_offsets(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    fur: SinewAsset,
    offsets: *mut SinewShellOffset,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let fur = asset_of::<Fur>("fur", fur)?;
        let output = Output::new("offsets", offsets.cast(), capacity, stride, out_count)?;
        let objects = (objects, count, objects_stride);
        fill(world, objects, output, offset_count(&fur), |object, own| world.shell_offsets(object, &fur, own))
    })
}

fn offset_count(fur: &Fur) -> usize {
    if fur.shell_count() == 0 { 0 } else { fur.mesh().vertex_count() }
}

/// Writes `each` items for every object.
unsafe fn fill<T: Pod + Default + Send>(
    world: &HostedWorld,
    (objects, count, stride): (*const SinewObject, u32, u32),
    mut output: Output<T>,
    each: usize,
    write: impl Fn(Object, &mut [T]) -> sinew::Result<usize>,
) -> Result {
    world.scratch(|own: &mut Vec<T>| {
        own.resize(each, T::default());
        each_object(objects, count, stride, |object| write(object, own).map(|_| output.extend_from_slice(own)))
    })?;
    output.finish()
}

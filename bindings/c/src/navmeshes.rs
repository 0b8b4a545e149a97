//! Navmeshes
//!
//! A mind plans its paths on a navmesh, which you bake from a level or load from a package.

use sinew::glam::Vec3;
use sinew::{Navmesh, NavmeshSettings};

use crate::support::*;

needs_feature!(CREATURES);

/// A level, and the body to bake a navmesh for. Lengths are in the unit of `axes`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewNavmeshDesc {
    /// Set by `sinew_navmesh_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of the numbers. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// SinewVec3: the corners.
    pub positions: SinewArray,
    /// uint32_t: three to a triangle, which counts from both sides.
    pub indices: SinewArray,
    /// The body's width.
    pub width: f32,
    /// Its height when it crouches.
    pub height: f32,
    /// The highest step that it takes, or 0 for a quarter of its height.
    pub step: f32,
    /// The steepest ground that it walks on in radians, or 0 for 40 degrees.
    pub slope: f32,
    /// The side of a voxel, or 0 for a sixth of its width.
    pub cell: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewNavmeshDesc {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewNavmeshDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_navmesh_desc_init(desc: *mut SinewNavmeshDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Bakes a navmesh, which you release. A library that was built without `navmesh` refuses, and loads only those in
/// packages. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_navmesh_bake(
    desc: *const SinewNavmeshDesc,
    out_navmesh: *mut SinewAsset,
) -> SinewStatus {
    guard(|| {
        sinew::ffi_support::CREATURES.require()?;
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_navmesh", out_navmesh)?);
        require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
        let inward = axes("desc.axes", desc.axes)?.inward();
        let positions = Input::<Vec3>::of("desc.positions", desc.positions)?;
        let positions: Vec<Vec3> = positions.iter().map(|position| inward.vector(position)).collect();
        let indices = Input::<u32>::of("desc.indices", desc.indices)?.to_vec();
        let mut settings = NavmeshSettings::new(inward.length(desc.width), inward.length(desc.height));
        let given = |value: f32| (value != 0.0).then_some(value);
        settings.step = given(inward.length(desc.step)).unwrap_or(settings.step);
        settings.slope = given(desc.slope).unwrap_or(settings.slope);
        settings.cell = given(inward.length(desc.cell)).unwrap_or(settings.cell);
        out.set(register(Navmesh::bake(text("desc.name", desc.name)?, &positions, &indices, &settings)?)?)
    })
}

/// Gives an object's mind the navmesh to walk on, with the place of its level, which must be upright and of scale 1.
/// Giving the same one again moves the mind's plans with it. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_navmesh(
    world: SinewWorld,
    object: SinewObject,
    navmesh: SinewAsset,
    place: *const SinewWorldTransform,
) -> SinewStatus {
    with_world(world, |world| {
        Ok(world.set_navmesh(object.into(), &asset_of("navmesh", navmesh)?, read("place", place)?.into())?)
    })
}

//! What a renderer needs
//!
//! Matrices, bounds and vertices are in base space, as of the last output phase. Apply the object's base to reach the
//! world. Results for a batch are written one object after another.

use sinew::glam::{Vec3, Vec4};
use sinew::{Bounds, Cloth, DualQuaternion, Mesh, Object, VertexBuffers, VertexTween};

use crate::support::*;

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewBounds {
    /// The corner with the lowest coordinates.
    pub min: SinewVec3,
    /// The corner with the highest coordinates.
    pub max: SinewVec3,
}

same_fields!(SinewBounds, Bounds: min, max);

/// A skinning matrix as a scale, followed by a rotation and translation in the form of a unit dual quaternion.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewDualQuaternion {
    /// The rotation.
    pub real: SinewQuat,
    /// Half the translation, as a length, multiplied by `real` from the right.
    pub dual: SinewQuat,
    /// Along the mesh's axes. Blend it linearly, and apply it to the vertex first.
    pub scale: SinewVec3,
}

same_fields!(SinewDualQuaternion, DualQuaternion: real, dual, scale);

/// A mix of two frames of a vertex-animated mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewVertexTween {
    /// The frame that shows at weight 0.
    pub from: u32,
    /// The frame that shows at weight 1.
    pub to: u32,
    /// From 0 to 1.
    pub weight: f32,
}

same_fields!(SinewVertexTween, VertexTween: from, to, weight);

/// Which vertices to deform, and where they go. Packed and aligned buffers are the fastest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewDeformDesc {
    /// Set by `sinew_deform_desc_init`.
    pub struct_size: u32,
    /// The mesh's vertex that goes first in the buffers, so that threads can share a mesh.
    pub first_vertex: u32,
    /// How many vertices to write. Each buffer has room for this many.
    pub vertex_count: u32,
    /// 1 leaves normals and tangents at whatever length blending gave them, for a shader that normalises anyway.
    pub skip_normalizing: u32,
    /// SinewVec3: lengths.
    pub positions: *mut c_void,
    /// SinewVec3. May be null.
    pub normals: *mut c_void,
    /// Four floats: a direction, then the bitangent's sign. May be null.
    pub tangents: *mut c_void,
    /// Bytes from one position to the next, or 0 if they are packed.
    pub positions_stride: u32,
    /// The same for normals.
    pub normals_stride: u32,
    /// The same for tangents.
    pub tangents_stride: u32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewDeformDesc {}

/// Gives each object's joint matrices, in the skeleton's order. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_model_matrices(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    matrices: *mut SinewMatrix,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut output = Output::new("matrices", matrices, capacity, stride, out_count)?;
        each_object(objects, count, objects_stride, |object| copy_matrices(world, object, None, &mut output))?;
        output.finish()
    })
}

/// Gives the skinning matrices of a mesh that each object has, from the mesh's space to base space.
///
/// Each object gives `SinewMeshInfo.palette_count`, in the order of the mesh's `skin_joints`. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_palettes(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    mesh: SinewAsset,
    matrices: *mut SinewMatrix,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let (mesh, mut output) =
            (asset_of("mesh", mesh)?, Output::new("matrices", matrices, capacity, stride, out_count)?);
        each_object(objects, count, objects_stride, |object| copy_matrices(world, object, Some(&mesh), &mut output))?;
        output.finish()
    })
}

/// Gives the same palettes as dual quaternions, for a shader that skins with them. Those in `shaders/` take a stride
/// of 48. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_dual_quaternions(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    mesh: SinewAsset,
    entries: *mut SinewDualQuaternion,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let output = Output::new("entries", entries, capacity, stride, out_count)?;
        let mesh = asset_of::<Mesh>("mesh", mesh)?;
        let read = |object, own: &mut [DualQuaternion]| world.dual_quaternions(object, &mesh, own);
        gather(world, (objects, count, objects_stride), mesh.palette_joints().len(), read, output)
    })
}

/// Gives the weights of the morph targets of a mesh that each object has, in the mesh's order. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_morph_weights(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    mesh: SinewAsset,
    weights: *mut f32,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mesh = asset_of::<Mesh>("mesh", mesh)?;
        let read = |object, own: &mut [f32]| world.morph_weights(object, &mesh, own);
        let output = Output::new("weights", weights, capacity, stride, out_count)?;
        gather(world, (objects, count, objects_stride), mesh.source().morph_targets.len(), read, output)
    })
}

/// Gives a box around each object's deformed meshes, or around its joints if it has none. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_bounds(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    bounds: *mut SinewBounds,
    bounds_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut output = Output::exact("bounds", bounds, count, bounds_stride)?;
        each_object(objects, count, objects_stride, |object| world.bounds(object).map(|bounds| output.push(bounds)))
    })
}

/// Gives the frames that each object shows of a vertex-animated mesh. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_vertex_tweens(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    mesh: SinewAsset,
    tweens: *mut SinewVertexTween,
    tweens_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let (mesh, mut output) = (asset_of("mesh", mesh)?, Output::exact("tweens", tweens, count, tweens_stride)?);
        each_object(objects, count, objects_stride, |object| {
            world.vertex_tween(object, &mesh).map(|tween| output.push(tween))
        })
    })
}

/// Chooses any two frames of a vertex-animated mesh. A null `tween` hands the choice back to its frame curve. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_vertex_tween(
    world: SinewWorld,
    object: SinewObject,
    mesh: SinewAsset,
    tween: *const SinewVertexTween,
) -> SinewStatus {
    with_world(world, |world| {
        let tween = if tween.is_null() { None } else { Some(read("tween", tween)?.into()) };
        Ok(world.set_vertex_tween(object.into(), &*asset_of("mesh", mesh)?, tween)?)
    })
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewDeformDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_deform_desc_init(desc: *mut SinewDeformDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Tweens, morphs and skins one of an object's meshes on the CPU. Given a cloth as `mesh`, it gives the simulated
/// vertices of that cloth's mesh. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_deform(
    world: SinewWorld,
    object: SinewObject,
    mesh: SinewAsset,
    desc: *const SinewDeformDesc,
) -> SinewStatus {
    with_world(world, |world| {
        let (asset, desc) = (any_asset("mesh", mesh)?, read_descriptor(desc)?);
        match asset.get::<Cloth>() {
            Some(cloth) => deform(cloth.mesh(), &desc, |out| world.deform_cloth(object.into(), cloth, out)),
            None => {
                let mesh = asset_of::<Mesh>("mesh", mesh)?;
                deform(&mesh, &desc, |out| world.deform(object.into(), &mesh, out))
            }
        }
    })
}

#[inline]
fn copy_matrices(
    world: &HostedWorld,
    object: Object,
    mesh: Option<&Mesh>,
    output: &mut Output<SinewMatrix>,
) -> sinew::Result<()> {
    world.lend_matrices(object, mesh, |own| match world.to_host() {
        map if map.is_identity() => output.extend_from_slice(bytemuck::cast_slice(own)),
        map => output.extend(own.iter().map(|matrix| SinewMatrix { m: map.matrix(matrix).to_cols_array() })),
    })
}

/// Interleaved vertices are made in blocks that stay in the cache, and then spread out.
const BLOCK: usize = 256;

unsafe fn deform(
    mesh: &Mesh,
    desc: &SinewDeformDesc,
    fill: impl Fn(&mut VertexBuffers) -> sinew::Result<()>,
) -> Result {
    require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
    let (first, count, held) = (desc.first_vertex as usize, desc.vertex_count as usize, mesh.vertex_count());
    require!(
        first <= held && count <= held - first,
        "desc asks for {count} vertices from {first}, but the mesh has {held}"
    );
    let skip_normalizing = flag("desc.skip_normalizing", desc.skip_normalizing)?;
    let room = |buffer: *mut c_void| if buffer.is_null() { 0 } else { desc.vertex_count };
    let mut positions =
        Output::<Vec3>::exact("desc.positions", desc.positions.cast(), desc.vertex_count, desc.positions_stride)?;
    let mut normals =
        Output::<Vec3>::exact("desc.normals", desc.normals.cast(), room(desc.normals), desc.normals_stride)?;
    let mut tangents =
        Output::<Vec4>::exact("desc.tangents", desc.tangents.cast(), room(desc.tangents), desc.tangents_stride)?;
    let run = |first_vertex, positions: &mut [Vec3], normals: &mut [Vec3], tangents: &mut [Vec4]| {
        let mut buffers = VertexBuffers::new(positions, normals);
        (buffers.first_vertex, buffers.tangents, buffers.skip_normalizing) = (first_vertex, tangents, skip_normalizing);
        Ok(fill(&mut buffers)?)
    };
    if let (Some(positions), Some(normals), Some(tangents)) =
        (positions.as_slice(), normals.as_slice(), tangents.as_slice())
    {
        return run(first, positions, normals, tangents);
    }
    let mut block = ([Vec3::ZERO; BLOCK], [Vec3::ZERO; BLOCK], [Vec4::ZERO; BLOCK]);
    for done in (0..count).step_by(BLOCK) {
        let size = |buffer: *mut c_void| if buffer.is_null() { 0 } else { BLOCK.min(count - done) };
        let part = (
            &mut block.0[..size(desc.positions)],
            &mut block.1[..size(desc.normals)],
            &mut block.2[..size(desc.tangents)],
        );
        run(first + done, part.0, part.1, part.2)?;
        positions.extend_from_slice(part.0);
        normals.extend_from_slice(part.1);
        tangents.extend_from_slice(part.2);
    }
    Ok(())
}

/// Writes the `each` items that `read` gives for one object after another.
unsafe fn gather<Own: Copy + Default + Send + Into<T> + 'static, T: Copy>(
    world: &HostedWorld,
    (objects, count, stride): (*const SinewObject, u32, u32),
    each: usize,
    read: impl Fn(Object, &mut [Own]) -> sinew::Result<usize>,
    mut output: Output<T>,
) -> Result {
    world.scratch(|own: &mut Vec<Own>| {
        own.resize(each, Own::default());
        each_object(objects, count, stride, |object| read(object, own).map(|_| output.extend(own.iter().copied())))
    })?;
    output.finish()
}

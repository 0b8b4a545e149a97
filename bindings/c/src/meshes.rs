//! Meshes from your own arrays
//!
//! A vertex is tweened between frames, then morphed, then moved by its skin or its rigid joint.

use sinew::glam::{Mat4, Vec4};
use sinew::{Mesh, MeshBinding, MeshSource, MorphTarget, Skin, SkinningMethod, VertexFrame};

use crate::skeletons::names;
use crate::support::*;

/// A skin averages its joints' matrices. It is the fastest, but twisted limbs lose volume.
pub const SINEW_SKINNING_LINEAR: u32 = 0;
/// A skin blends dual quaternions, so limbs keep their volume.
pub const SINEW_SKINNING_DUAL_QUATERNION: u32 = 1;
/// Each vertex lies between the two, by a share of its own.
pub const SINEW_SKINNING_BLENDED: u32 = 2;

/// A shape that is added to a mesh in proportion to the curve of the same name.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMorphTarget {
    /// Unique in its mesh. Targets of one name in several meshes move together.
    pub name: *const c_char,
    /// uint32_t: the vertices that it moves. With none, it has a change for every vertex.
    pub vertices: SinewArray,
    /// SinewVec3: the change of each of those vertices' position, as a length.
    pub positions: SinewArray,
    /// SinewVec3, optional: the change of each one's normal.
    pub normals: SinewArray,
    /// Its weight while neither a clip nor the host gives one.
    pub default_weight: f32,
    /// Must be 0.
    pub reserved: u32,
}

/// One whole shape of a vertex-animated mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewVertexFrame {
    /// SinewVec3: one for each vertex, as a length.
    pub positions: SinewArray,
    /// SinewVec3: one for each vertex, if the mesh has normals.
    pub normals: SinewArray,
}

/// A mesh. Only `name` and `positions` are needed; other vertex arrays are empty or as long.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewMeshDesc {
    /// Set by `sinew_mesh_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of the arrays. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// SinewVec3: lengths.
    pub positions: SinewArray,
    /// SinewVec3: unit vectors.
    pub normals: SinewArray,
    /// Four floats: a unit vector, then the bitangent's sign.
    pub tangents: SinewArray,
    /// Two floats: texture coordinates, from the image's top left.
    pub uvs: SinewArray,
    /// Four floats: linear RGBA.
    pub colors: SinewArray,
    /// Unsigned integers of `index_size` bytes: three for each triangle. Deforming needs none.
    /// Front faces are counter-clockwise, except in Unity's axes, where they are clockwise.
    pub indices: SinewArray,
    /// 1, 2 or 4 (the default).
    pub index_size: u32,
    /// Skin weights on each vertex. The default is 4.
    pub influences: u32,
    /// 1, 2 (the default) or 4.
    pub skin_index_size: u32,
    /// SINEW_SKINNING_*. The default is SINEW_SKINNING_LINEAR.
    pub skinning: u32,
    /// The joint that a rigid mesh moves with, in whose frame its vertices are. With neither this nor `skin_joints`,
    /// they are in base space.
    pub rigid_joint: *const c_char,
    /// const char *: the joints of a skinned mesh, in any order and any subset of a skeleton. The palette has this order.
    pub skin_joints: SinewArray,
    /// SinewMatrix: for each of those, from the mesh's space to the joint's in the bind pose.
    pub inverse_binds: SinewArray,
    /// For each vertex, `influences` unsigned integers of `skin_index_size` bytes: indices into `skin_joints`.
    pub skin_indices: SinewArray,
    /// For each vertex, `influences` floats. They are scaled to sum to 1.
    pub skin_weights: SinewArray,
    /// float, only for SINEW_SKINNING_BLENDED: each vertex's share, from 0 (linear) to 1 (dual quaternion).
    pub skin_shares: SinewArray,
    /// SinewMorphTarget.
    pub morph_targets: SinewArray,
    /// SinewVertexFrame: shapes to tween between, which take the place of `positions` and `normals`.
    pub frames: SinewArray,
    /// The curve that picks the frame: 2.5 is halfway from frame 2 to 3, and the last frame leads back to the first.
    /// With null it is "frame".
    pub frame_curve: *const c_char,
}

impl Growing for SinewMeshDesc {}

impl Default for SinewMeshDesc {
    fn default() -> Self {
        // SAFETY: it holds only integers and raw pointers.
        Self { index_size: 4, influences: 4, skin_index_size: 2, ..unsafe { std::mem::zeroed() } }
    }
}

/// What a mesh is like. `sinew_asset_get_array` reads its arrays.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMeshInfo {
    /// The number of vertices.
    pub vertex_count: u32,
    /// Three for each triangle.
    pub index_count: u32,
    /// Matrices in its palette: the skin's joints, 1 if it is rigid, and 0 if it is in base space.
    pub palette_count: u32,
    /// Skin weights on each vertex, or 0 without a skin.
    pub influences: u32,
    /// SINEW_SKINNING_*.
    pub skinning: u32,
    /// The number of morph targets.
    pub morph_target_count: u32,
    /// The number of shapes that it tweens between.
    pub frame_count: u32,
    /// Its imported material's linear RGBA.
    pub color: [f32; 4],
    /// 1 if its imported material shows back faces.
    pub double_sided: u32,
    /// The alpha below which its imported material cuts a pixel out, or 0.
    pub alpha_cutoff: f32,
}

impl Growing for SinewMeshInfo {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewMeshDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_mesh_desc_init(desc: *mut SinewMeshDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Makes a mesh, which you release. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_mesh_create(desc: *const SinewMeshDesc, out_mesh: *mut SinewAsset) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_mesh", out_mesh)?);
        let positions = Input::of("desc.positions", desc.positions)?.to_vec();
        let indices = integers("desc.indices", desc.indices, desc.index_size, 1)?;
        let mut source = MeshSource::new(text("desc.name", desc.name)?, positions, indices);
        source.normals = Input::of("desc.normals", desc.normals)?.to_vec();
        source.tangents = Input::of("desc.tangents", desc.tangents)?.to_vec();
        source.uvs = Input::of("desc.uvs", desc.uvs)?.to_vec();
        source.colors = Input::of("desc.colors", desc.colors)?.to_vec();
        source.binding = binding(&desc)?;
        source.morph_targets = Input::of("desc.morph_targets", desc.morph_targets)?.try_map(|it| morph_target(it))?;
        source.frames = Input::of("desc.frames", desc.frames)?.try_map(|frame: SinewVertexFrame| {
            let positions = Input::of("positions", frame.positions)?.to_vec();
            Ok(VertexFrame::new(positions, Input::of("normals", frame.normals)?.to_vec()))
        })?;
        if let Some(curve) = optional_text("desc.frame_curve", desc.frame_curve)? {
            source.frame_curve = curve.into();
        }
        source.convert(&axes("desc.axes", desc.axes)?.inward());
        out.set(register(Mesh::new(source)?)?)
    })
}

/// Describes a mesh. `struct_size` is `sizeof(SinewMeshInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_mesh_get_info(
    mesh: SinewAsset,
    out_info: *mut SinewMeshInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        let mesh = asset_of::<Mesh>("mesh", mesh)?;
        let source = mesh.source();
        let info = SinewMeshInfo {
            vertex_count: mesh.vertex_count() as u32,
            index_count: source.indices.len() as u32,
            palette_count: mesh.palette_joints().len() as u32,
            influences: skin_of(&mesh).map_or(0, |skin| skin.influences),
            skinning: match skin_of(&mesh).map(|skin| &skin.method) {
                Some(SkinningMethod::DualQuaternion) => SINEW_SKINNING_DUAL_QUATERNION,
                Some(SkinningMethod::Blended { .. }) => SINEW_SKINNING_BLENDED,
                _ => SINEW_SKINNING_LINEAR,
            },
            morph_target_count: source.morph_targets.len() as u32,
            frame_count: source.frames.len() as u32,
            color: source.material.color.into(),
            double_sided: source.material.double_sided.into(),
            alpha_cutoff: source.material.alpha_cutoff.unwrap_or(0.0),
        };
        write_info(out_info, struct_size, info)
    })
}

pub(crate) fn skin_of(mesh: &Mesh) -> Option<&Skin> {
    if let MeshBinding::Skinned { skin } = &mesh.source().binding { Some(skin) } else { None }
}

unsafe fn binding(desc: &SinewMeshDesc) -> Result<MeshBinding> {
    let (rigid, joints) =
        (optional_text("desc.rigid_joint", desc.rigid_joint)?, names("desc.skin_joints", desc.skin_joints)?);
    if joints.is_empty() {
        require!(desc.skin_weights.count == 0, "desc.skin_weights is set, but desc.skin_joints is empty");
        return Ok(rigid.map_or(MeshBinding::Base, |joint| MeshBinding::Rigid { joint: joint.into() }));
    }
    require!(rigid.is_none(), "only one of desc.rigid_joint and desc.skin_joints can be set");
    let (influences, most) = (desc.influences, sinew::limits::MAX_INFLUENCES);
    require!(
        (1..=most).contains(&(influences as usize)),
        "desc.influences is {influences}, but must be from 1 to {most}"
    );
    let narrow =
        |index: u32| u16::try_from(index).map_err(|_| invalid!("desc.skin_indices holds {index}, which is no joint"));
    let indices = integers("desc.skin_indices", desc.skin_indices, desc.skin_index_size, influences)?;
    let SinewArray { data, count, stride } = desc.skin_weights;
    let mut skin = Skin::new(
        joints.into_iter().map(String::from).collect(),
        Input::of("desc.inverse_binds", desc.inverse_binds)?.try_map(affine)?,
        influences,
        indices.into_iter().map(narrow).collect::<Result<_>>()?,
        Input::rows("desc.skin_weights", data.cast(), count, stride, influences)?.to_vec(),
    );
    let shares = Input::of("desc.skin_shares", desc.skin_shares)?.to_vec();
    let is_blended = desc.skinning == SINEW_SKINNING_BLENDED;
    require!(is_blended || shares.is_empty(), "desc.skin_shares is set, but desc.skinning is not blended");
    skin.method = match desc.skinning {
        SINEW_SKINNING_LINEAR => SkinningMethod::Linear,
        SINEW_SKINNING_DUAL_QUATERNION => SkinningMethod::DualQuaternion,
        SINEW_SKINNING_BLENDED => SkinningMethod::Blended { shares },
        other => return Err(invalid!("desc.skinning is {other}, which is no SINEW_SKINNING_* constant")),
    };
    Ok(MeshBinding::Skinned { skin })
}

/// A change of axes drops the last row, and with it the translation of a matrix that was passed transposed.
fn affine(matrix: Mat4) -> Result<Mat4> {
    let last = matrix.row(3);
    require!(
        last.abs_diff_eq(Vec4::W, 1e-3),
        "m[3], m[7], m[11] and m[15] are {last}, not 0, 0, 0, 1: is it transposed?"
    );
    Ok(matrix)
}

unsafe fn morph_target(target: SinewMorphTarget) -> Result<MorphTarget> {
    check_reserved(target.reserved)?;
    let (name, vertices) = (text("name", target.name)?, Input::of("vertices", target.vertices)?.to_vec());
    let (positions, normals) =
        (Input::of("positions", target.positions)?.to_vec(), Input::of("normals", target.normals)?.to_vec());
    let mut made = match vertices.is_empty() {
        true => MorphTarget::dense(name, positions, normals),
        false => MorphTarget::sparse(name, vertices, positions, normals),
    };
    made.default_weight = target.default_weight;
    Ok(made)
}

/// Reads rows of `width` unsigned integers of `size` bytes each.
pub(crate) unsafe fn integers(name: &str, array: SinewArray, size: u32, width: u32) -> Result<Vec<u32>> {
    let SinewArray { data, count, stride } = array;
    Ok(match size {
        1 => Input::<u8>::rows(name, data.cast(), count, stride, width)?.to_vec().into_iter().map(u32::from).collect(),
        2 => Input::<u16>::rows(name, data.cast(), count, stride, width)?.to_vec().into_iter().map(u32::from).collect(),
        4 => Input::rows(name, data.cast(), count, stride, width)?.to_vec(),
        _ => return Err(invalid!("the integers of {name} are said to take {size} bytes, but must take 1, 2 or 4")),
    })
}

//! Reading assets back

use sinew::glam::{Mat4, Vec3};
use sinew::{Asset, AxisMap, Clip, JointMask, Mesh, Skeleton};

use crate::loading::LoadedFile;
use crate::meshes::skin_of;
use crate::support::*;

/// Any asset's name.
pub const SINEW_TEXT_NAME: u32 = 0;
/// Any asset's kind, such as "clip".
pub const SINEW_TEXT_KIND: u32 = 1;
/// A file's warning number `index`.
pub const SINEW_TEXT_WARNING: u32 = 2;
/// The name of a skeleton's joint `index`.
pub const SINEW_TEXT_JOINT: u32 = 3;
/// The name of a clip's curve `index`.
pub const SINEW_TEXT_CURVE: u32 = 4;
/// The name of the joint behind a mesh's palette entry `index`.
pub const SINEW_TEXT_PALETTE_JOINT: u32 = 5;
/// The name of a mesh's morph target `index`.
pub const SINEW_TEXT_MORPH_TARGET: u32 = 6;
/// The name of the curve that picks a mesh's frame.
pub const SINEW_TEXT_FRAME_CURVE: u32 = 7;
/// The media type of a mesh's texture, such as "image/png", or "".
pub const SINEW_TEXT_TEXTURE_TYPE: u32 = 8;
/// A clip's tag number `index`.
pub const SINEW_TEXT_TAG: u32 = 9;
/// The name of a gait space's axis `index`.
pub const SINEW_TEXT_GAIT_AXIS: u32 = 10;
/// The name of a gait space's walker `index`.
pub const SINEW_TEXT_WALKER: u32 = 11;

/// int32_t: the parent of each of a skeleton's joints, or -1.
pub const SINEW_ARRAY_PARENTS: u32 = 0;
/// SinewTransform: each of a skeleton's joints at rest, relative to its parent.
pub const SINEW_ARRAY_REST_POSE: u32 = 1;
/// SinewMatrix: each of a skeleton's joints at rest, in base space.
pub const SINEW_ARRAY_REST_MATRICES: u32 = 2;
/// SinewVec3: where each of a skeleton's last bones ends in its joint's frame, or zero.
pub const SINEW_ARRAY_TIPS: u32 = 3;
/// float: how far the skin of each of a skeleton's joints reaches, as a length, or 0.
pub const SINEW_ARRAY_SKIN_RADII: u32 = 4;
/// float: a mask's weight for each joint.
pub const SINEW_ARRAY_MASK_WEIGHTS: u32 = 5;
/// SinewVec3: a mesh's positions.
pub const SINEW_ARRAY_POSITIONS: u32 = 6;
/// SinewVec3: a mesh's normals.
pub const SINEW_ARRAY_NORMALS: u32 = 7;
/// Four floats: a mesh's tangents, each with the bitangent's sign.
pub const SINEW_ARRAY_TANGENTS: u32 = 8;
/// Two floats: a mesh's texture coordinates, from the image's top left.
pub const SINEW_ARRAY_UVS: u32 = 9;
/// Four floats: a mesh's vertex colours, as linear RGBA.
pub const SINEW_ARRAY_COLORS: u32 = 10;
/// uint32_t: three for each of a mesh's triangles, wound as in `SinewMeshDesc`.
pub const SINEW_ARRAY_INDICES: u32 = 11;
/// SinewMatrix: the inverse bind matrices of a mesh's skin.
pub const SINEW_ARRAY_INVERSE_BINDS: u32 = 12;
/// uint16_t: the palette entry of each vertex's influence `index`.
pub const SINEW_ARRAY_SKIN_INDICES: u32 = 13;
/// float: the weight of each vertex's influence `index`.
pub const SINEW_ARRAY_SKIN_WEIGHTS: u32 = 14;
/// float: the default weight of each of a mesh's morph targets.
pub const SINEW_ARRAY_MORPH_DEFAULTS: u32 = 15;
/// uint32_t: the vertices that morph target `index` moves, ascending.
pub const SINEW_ARRAY_MORPH_VERTICES: u32 = 16;
/// SinewVec3: the change of each of those vertices' position.
pub const SINEW_ARRAY_MORPH_POSITIONS: u32 = 17;
/// SinewVec3: the change of each of those vertices' normal.
pub const SINEW_ARRAY_MORPH_NORMALS: u32 = 18;
/// SinewVec3: the positions of a mesh's frame `index`.
pub const SINEW_ARRAY_FRAME_POSITIONS: u32 = 19;
/// SinewVec3: the normals of a mesh's frame `index`.
pub const SINEW_ARRAY_FRAME_NORMALS: u32 = 20;
/// uint8_t: the image file of a mesh's texture, undecoded.
pub const SINEW_ARRAY_TEXTURE: u32 = 21;
/// float: each vertex's share of dual-quaternion skinning, if the mesh is SINEW_SKINNING_BLENDED.
pub const SINEW_ARRAY_SKIN_SHARES: u32 = 22;
/// Four uint32_t: all of a mesh's morph targets, as `sinew_morph` in `shaders/` reads them.
pub const SINEW_ARRAY_GPU_MORPHS: u32 = 23;
/// Four floats: all of a mesh's frames, as `sinew_tween` in `shaders/` reads them.
pub const SINEW_ARRAY_GPU_FRAMES: u32 = 24;

/// Copies one of an asset's texts (SINEW_TEXT_*). `index` is ignored unless the constant mentions it.
///
/// `capacity` and `out_size` count bytes, with the closing zero. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_get_text(
    asset: SinewAsset,
    which: u32,
    index: u32,
    text: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| {
        let asset = any_asset("asset", asset)?;
        let found: &str = match which {
            SINEW_TEXT_NAME => asset.name(),
            SINEW_TEXT_KIND => asset.kind(),
            SINEW_TEXT_WARNING => nth(view::<LoadedFile>(&asset)?.warnings.iter(), index)?,
            SINEW_TEXT_JOINT => &nth(view::<Skeleton>(&asset)?.joints().iter(), index)?.name,
            SINEW_TEXT_CURVE => nth(view::<Clip>(&asset)?.curve_names(), index)?,
            SINEW_TEXT_TAG => nth(view::<Clip>(&asset)?.tags().iter(), index)?,
            SINEW_TEXT_GAIT_AXIS => &nth(view::<sinew::GaitSpace>(&asset)?.axes().iter(), index)?.name,
            SINEW_TEXT_WALKER => nth(view::<sinew::GaitSpace>(&asset)?.walker_names(), index)?,
            SINEW_TEXT_PALETTE_JOINT => nth(view::<Mesh>(&asset)?.palette_joints().iter(), index)?,
            SINEW_TEXT_MORPH_TARGET => &nth(view::<Mesh>(&asset)?.source().morph_targets.iter(), index)?.name,
            SINEW_TEXT_FRAME_CURVE => &view::<Mesh>(&asset)?.source().frame_curve,
            SINEW_TEXT_TEXTURE_TYPE => {
                view::<Mesh>(&asset)?.source().material.texture.as_ref().map_or("", |it| &it.media_type)
            }
            _ => return Err(invalid!("which is {which}, which is no SINEW_TEXT_* constant")),
        };
        write_text(found, text, capacity, out_size)
    })
}

/// Copies one of an asset's arrays (SINEW_ARRAY_*), in `axes`. One that the asset lacks has no items.
///
/// `index` is ignored unless the constant mentions it. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_get_array(
    asset: SinewAsset,
    which: u32,
    index: u32,
    axes: u32,
    items: *mut c_void,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let (asset, map) = (any_asset("asset", asset)?, crate::values::axes("axes", axes)?.outward());
        let buffer = Buffer { items, capacity, stride, out_count };
        match which {
            SINEW_ARRAY_PARENTS..=SINEW_ARRAY_SKIN_RADII => skeleton_array(view(&asset)?, which, &map, buffer),
            SINEW_ARRAY_MASK_WEIGHTS => buffer.write(view::<JointMask>(&asset)?.weights().iter().copied()),
            SINEW_ARRAY_POSITIONS..=SINEW_ARRAY_SKIN_SHARES => mesh_array(view(&asset)?, which, index, &map, buffer),
            SINEW_ARRAY_GPU_MORPHS => buffer.write(view::<Mesh>(&asset)?.gpu_morphs(&map).into_iter()),
            SINEW_ARRAY_GPU_FRAMES => buffer.write(view::<Mesh>(&asset)?.gpu_frames(&map).into_iter()),
            _ => Err(invalid!("which is {which}, which is no SINEW_ARRAY_* constant")),
        }
    })
}

/// The caller's buffer, before the type of its items is known.
#[derive(Clone, Copy)]
struct Buffer {
    items: *mut c_void,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
}

impl Buffer {
    unsafe fn write<T: Copy>(self, items: impl ExactSizeIterator<Item = T>) -> Result {
        Output::<T>::new("items", self.items.cast(), self.capacity, self.stride, self.out_count)?.write_all(items)
    }
}

unsafe fn skeleton_array(skeleton: &Skeleton, which: u32, map: &AxisMap, buffer: Buffer) -> Result {
    let joints = skeleton.joints().iter();
    match which {
        SINEW_ARRAY_PARENTS => buffer.write(joints.map(|joint| joint.parent.map_or(-1, i32::from))),
        SINEW_ARRAY_REST_POSE => buffer.write(joints.map(|joint| SinewTransform::from(map.transform(joint.rest)))),
        SINEW_ARRAY_REST_MATRICES => buffer.write(skeleton.rest_matrices().iter().map(|matrix| map.matrix(matrix))),
        SINEW_ARRAY_TIPS => buffer.write(joints.map(|joint| joint.tip.map_or(Vec3::ZERO, |tip| map.vector(tip)))),
        _ => buffer.write(joints.map(|joint| map.length(joint.skin_radius))),
    }
}

unsafe fn mesh_array(mesh: &Mesh, which: u32, index: u32, map: &AxisMap, buffer: Buffer) -> Result {
    let (source, skin) = (mesh.source(), skin_of(mesh));
    let vectors = |all: &[Vec3]| buffer.write(all.iter().map(|&vector| map.vector(vector)));
    let directions = |all: &[Vec3]| buffer.write(all.iter().map(|&direction| map.direction(direction)));
    let (target, frame) = (|| nth(source.morph_targets.iter(), index), || nth(source.frames.iter(), index));
    match which {
        SINEW_ARRAY_POSITIONS => vectors(&source.positions),
        SINEW_ARRAY_NORMALS => directions(&source.normals),
        SINEW_ARRAY_TANGENTS => buffer.write(source.tangents.iter().map(|&tangent| map.tangent(tangent))),
        SINEW_ARRAY_UVS => buffer.write(source.uvs.iter().copied()),
        SINEW_ARRAY_COLORS => buffer.write(source.colors.iter().copied()),
        SINEW_ARRAY_INDICES => {
            let corners = if map.reverses_winding() { [0, 2, 1] } else { [0, 1, 2] };
            buffer.write((0..source.indices.len()).map(|at| source.indices[at - at % 3 + corners[at % 3]]))
        }
        SINEW_ARRAY_INVERSE_BINDS => {
            let binds: &[Mat4] = skin.map_or(&[], |skin| &skin.inverse_binds);
            buffer.write(binds.iter().map(|matrix| map.matrix(matrix)))
        }
        SINEW_ARRAY_SKIN_INDICES | SINEW_ARRAY_SKIN_WEIGHTS => {
            let Some(skin) = skin else { return buffer.write(std::iter::empty::<u8>()) };
            let width = skin.influences as usize;
            let places = (nth(0..width, index)?..skin.indices.len()).step_by(width);
            match which {
                SINEW_ARRAY_SKIN_INDICES => buffer.write(places.map(|at| skin.indices[at])),
                _ => buffer.write(places.map(|at| skin.weights[at])),
            }
        }
        SINEW_ARRAY_SKIN_SHARES => match skin.map(|skin| &skin.method) {
            Some(sinew::SkinningMethod::Blended { shares }) => buffer.write(shares.iter().copied()),
            _ => buffer.write(std::iter::empty::<f32>()),
        },
        SINEW_ARRAY_MORPH_DEFAULTS => buffer.write(source.morph_targets.iter().map(|target| target.default_weight)),
        SINEW_ARRAY_MORPH_VERTICES => buffer.write(target()?.vertices.iter().copied()),
        SINEW_ARRAY_MORPH_POSITIONS => vectors(&target()?.positions),
        SINEW_ARRAY_MORPH_NORMALS => directions(&target()?.normals),
        SINEW_ARRAY_FRAME_POSITIONS => vectors(&frame()?.positions),
        SINEW_ARRAY_FRAME_NORMALS => directions(&frame()?.normals),
        _ => buffer.write(source.material.texture.as_ref().map_or(&[][..], |texture| &texture.bytes).iter().copied()),
    }
}

fn view<T: sinew::AssetType>(asset: &Asset) -> Result<&T> {
    let wrong = || format!("asset: {asset} is the wrong kind of asset: a {} is needed", T::KIND);
    asset.get().ok_or_else(|| Failure::new(SINEW_ERROR_INVALID_HANDLE, wrong()))
}

fn nth<T>(mut items: impl ExactSizeIterator<Item = T>, index: u32) -> Result<T> {
    let count = items.len();
    items.nth(index as usize).ok_or_else(|| invalid!("index is {index}, but there are {count}"))
}

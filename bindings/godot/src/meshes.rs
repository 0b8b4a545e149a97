//! Makes a node of one of Sinew's meshes, for content that Godot has not imported.

use godot::classes::base_material_3d::{CullMode, Flags};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, MeshInstance3D, Skin, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use sinew::glam::{Mat4, Vec3};
use sinew::{MeshBinding, MeshSource, Result};

use crate::bones::bone_name;
use crate::convert::{transform3d, vector3};
use crate::invalid;

/// A bind's index, and its weight.
type Influence = (i32, f32);

/// What Godot's usual vertex format holds.
const INFLUENCES: usize = 4;

/// The node has the shape, skin and colours, but no texture or morph targets.
pub fn instance(source: &MeshSource) -> Result<Gd<MeshInstance3D>> {
    if source.indices.is_empty() {
        return Err(invalid(format!("mesh \"{}\" has no triangles", source.name)));
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    let mut set = |kind: ArrayType, array: Variant| arrays.set(kind.to_index(), &array);
    let vectors = |items: &[Vec3]| items.iter().copied().map(vector3).collect::<PackedVector3Array>().to_variant();
    set(ArrayType::VERTEX, vectors(&source.positions));
    // Godot's front faces are clockwise.
    let corners = source.indices.chunks_exact(3).flat_map(|it| [it[0], it[2], it[1]].map(u32::cast_signed));
    set(ArrayType::INDEX, corners.collect::<PackedInt32Array>().to_variant());
    if !source.normals.is_empty() {
        set(ArrayType::NORMAL, vectors(&source.normals));
    }
    if !source.uvs.is_empty() {
        let uvs = source.uvs.iter().map(|uv| Vector2::new(uv.x, uv.y));
        set(ArrayType::TEX_UV, uvs.collect::<PackedVector2Array>().to_variant());
    }
    if !source.colors.is_empty() {
        let colors = source.colors.iter().map(|it| Color::from_rgba(it.x, it.y, it.z, it.w));
        set(ArrayType::COLOR, colors.collect::<PackedColorArray>().to_variant());
    }
    let skin = skin(source).map(|(skin, influences)| {
        set(ArrayType::BONES, influences.iter().map(|it| it.0).collect::<PackedInt32Array>().to_variant());
        set(ArrayType::WEIGHTS, influences.iter().map(|it| it.1).collect::<PackedFloat32Array>().to_variant());
        skin
    });

    let mut material = StandardMaterial3D::new_gd();
    let [red, green, blue, alpha] = source.material.color.to_array();
    material.set_albedo(Color::from_rgba(red, green, blue, alpha).linear_to_srgb());
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, !source.colors.is_empty());
    material.set_cull_mode(if source.material.double_sided { CullMode::DISABLED } else { CullMode::BACK });
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh.surface_set_material(0, &material);

    let mut node = MeshInstance3D::new_alloc();
    node.set_mesh(&mesh);
    node.set_skin(skin.as_ref());
    node.set_skeleton_path("..");
    Ok(node)
}

/// A skin that binds by name, and each vertex's strongest joints with their weights.
fn skin(source: &MeshSource) -> Option<(Gd<Skin>, Vec<Influence>)> {
    let mut binds = Skin::new_gd();
    let influences = match &source.binding {
        MeshBinding::Rigid { joint } => {
            binds.add_named_bind(&bone_name(joint), transform3d(Mat4::IDENTITY));
            strongest(&[0], &[1.0]).repeat(source.positions.len())
        }
        MeshBinding::Skinned { skin } => {
            for (joint, &inverse) in skin.joints.iter().zip(&skin.inverse_binds) {
                binds.add_named_bind(&bone_name(joint), transform3d(inverse));
            }
            let count = skin.influences as usize;
            let vertices = skin.indices.chunks(count).zip(skin.weights.chunks(count));
            vertices.flat_map(|(joints, weights)| strongest(joints, weights)).collect()
        }
        _ => return None,
    };
    Some((binds, influences))
}

fn strongest(joints: &[u16], weights: &[f32]) -> [Influence; INFLUENCES] {
    let mut all: Vec<Influence> = joints.iter().zip(weights).map(|(&joint, &weight)| (joint.into(), weight)).collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.resize(INFLUENCES, (0, 0.0));
    let sum: f32 = all.iter().map(|it| it.1).sum();
    std::array::from_fn(|index| (all[index].0, all[index].1 / sum))
}

//! Meshes: one for each material of each node.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::blend::{Channels, Target};
use super::{material, skin, vector};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::import::context::{Context, MESH_BYTES, PART_BYTES};
use crate::import::draft::{DraftMesh, Warnings};
use crate::{MeshBinding, MeshSource, MorphTarget};

pub(super) fn read_all(
    scene: &ufbx::Scene,
    names: &[String],
    channels: &Channels,
    context: Context,
    warnings: &mut Warnings,
) -> Result<Vec<DraftMesh>> {
    let (mut meshes, mut materials, budget) = (Vec::new(), BTreeMap::new(), context.budget);
    for (index, node) in scene.nodes.iter().enumerate() {
        let Some(mesh) = node.mesh.as_deref() else { continue };
        let name = &names[index];
        // Instances are copied.
        budget.spend(mesh.num_indices + mesh.num_vertices + mesh.material_parts.len(), 32, "vertices")?;
        // At worst, cutting a face into triangles compares each of its corners with every other.
        let pairs = mesh.faces.iter().map(|face| (face.num_indices as usize / 16).saturating_pow(2));
        budget.spend(pairs.fold(0, usize::saturating_add), 4, "corners of one face")?;
        if mesh.skin_deformers.len() > 1 {
            warnings.push(format!("\"{name}\" has several skins, and only the first is used"));
        }
        let parts: Vec<_> = mesh.material_parts.iter().filter(|part| part.num_triangles > 0).collect();
        if parts.is_empty() {
            warnings.push(format!("the mesh of \"{name}\" has no faces, and is left out"));
        }
        for (primitive, part) in parts.iter().enumerate() {
            budget.spend(1, MESH_BYTES + 4 * name.len() + mesh.max_face_triangles, "meshes")?;
            let (mut source, points) = surface(mesh, part, parts.len() == 1);
            source.morph_targets = morph_targets(&channels.0[index], &points, budget)?;
            source.binding = match mesh.skin_deformers.first() {
                Some(deformer) => MeshBinding::Skinned {
                    skin: skin::read(deformer, &points, index, names, budget)
                        .map_err(|error| error.within(format_args!("the mesh of \"{name}\"")))?,
                },
                None => MeshBinding::Rigid { joint: name.clone() },
            };
            if let Some(used) = node.materials.get(part.index as usize) {
                let read = || material::read(used, context, warnings);
                source.material = materials.entry(used.element.typed_id).or_insert_with(read).clone();
            }
            meshes.push(DraftMesh { node: index, primitive, source });
        }
    }
    Ok(meshes)
}

/// What FBX stores for each corner of a face.
#[derive(Clone, Copy, Default, PartialEq)]
struct Corner {
    normal: Vec3,
    uv: Vec2,
    color: Vec4,
}

impl Corner {
    fn of(mesh: &ufbx::Mesh, corner: usize) -> Self {
        fn pick<T: Copy>(indices: &[u32], values: &[T], corner: usize) -> Option<T> {
            values.get(*indices.get(corner)? as usize).copied()
        }
        let normal = pick(&mesh.vertex_normal.indices, &mesh.vertex_normal.values, corner);
        let uv = pick(&mesh.vertex_uv.indices, &mesh.vertex_uv.values, corner);
        let color = pick(&mesh.vertex_color.indices, &mesh.vertex_color.values, corner);
        Self {
            normal: normal.and_then(|normal| vector(normal).try_normalize()).unwrap_or(Vec3::Y),
            uv: uv.map_or(Vec2::ZERO, |uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32)),
            color: color.map_or(Vec4::ONE, |c| Vec4::new(c.x as f32, c.y as f32, c.z as f32, c.w as f32)),
        }
    }

    fn bits(&self) -> ([u32; 3], [u32; 2], [u32; 4]) {
        (bytemuck::cast(self.normal), bytemuck::cast(self.uv), bytemuck::cast(self.color))
    }
}

/// Triangulates a part, and returns each vertex's control point too.
///
/// Control points come first, in the file's order. Copies for further normals, UVs or colours follow them.
fn surface(mesh: &ufbx::Mesh, part: &ufbx::MeshPart, is_whole_mesh: bool) -> (MeshSource, Vec<u32>) {
    let (mut corners, mut scratch) = (Vec::new(), vec![0; 3 * mesh.max_face_triangles]);
    for face in part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices >= 3) {
        let triangles = ufbx::triangulate_face(&mut scratch, mesh, face) as usize;
        corners.extend(scratch[..3 * triangles].iter().map(|&corner| corner as usize));
    }
    let mut points: Vec<u32> = match is_whole_mesh {
        true => (0..mesh.num_vertices as u32).collect(),
        false => corners.iter().map(|&corner| mesh.vertex_indices[corner]).collect(),
    };
    points.sort_unstable();
    points.dedup();

    let unsplit = points.len();
    let mut attributes: Vec<Option<Corner>> = vec![None; unsplit];
    let mut copies = BTreeMap::new();
    let vertex = |corner: usize| {
        let (point, wanted) = (mesh.vertex_indices[corner], Corner::of(mesh, corner));
        let first = points[..unsplit].partition_point(|&other| other < point);
        if *attributes[first].get_or_insert(wanted) == wanted {
            return first as u32;
        }
        *copies.entry((point, wanted.bits())).or_insert_with(|| {
            points.push(point);
            attributes.push(Some(wanted));
            points.len() as u32 - 1
        })
    };
    let indices = corners.into_iter().map(vertex).collect();

    let positions = points.iter().map(|&point| vector(mesh.vertices[point as usize])).collect();
    let mut source = MeshSource::new("", positions, indices);
    let attributes = attributes.iter().map(|corner| corner.unwrap_or(Corner { normal: Vec3::Y, ..Corner::default() }));
    source.normals = attributes.clone().map(|corner| corner.normal).collect();
    if mesh.vertex_uv.exists {
        source.uvs = attributes.clone().map(|corner| corner.uv).collect();
    }
    if mesh.vertex_color.exists {
        source.colors = attributes.map(|corner| corner.color).collect();
    }
    (source, points)
}

fn morph_targets(targets: &[Target], points: &[u32], budget: &Budget) -> Result<Vec<MorphTarget>> {
    let mut by_point: Vec<(u32, u32)> = points.iter().copied().zip(0..).collect();
    by_point.sort_unstable();
    let read = |target: &Target| {
        let shape = &target.channel.keyframes[target.shape].shape;
        budget.spend(shape.offset_vertices.len() + 4 * target.channel.keyframes.len(), 4, "morphed vertices")?;
        budget.spend(1, PART_BYTES + target.name.len(), "morph targets")?;
        let mut changes: BTreeMap<u32, [Vec3; 2]> = BTreeMap::new();
        for (entry, (&point, &offset)) in shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate() {
            let weight = shape.offset_weights.get(entry).map_or(1.0, |&weight| weight as f32);
            let normal = shape.normal_offsets.get(entry).map_or(Vec3::ZERO, |&normal| vector(normal));
            let copies = by_point[by_point.partition_point(|pair| pair.0 < point)..].iter();
            for &(_, vertex) in copies.take_while(|pair| pair.0 == point) {
                budget.spend(1, size_of::<(u32, [Vec3; 2])>(), "morphed vertices")?;
                let change = changes.entry(vertex).or_default();
                *change = [change[0] + vector(offset) * weight, change[1] + normal * weight];
            }
        }
        let part = |part: usize| changes.values().map(|change| change[part]).collect();
        let normals = if changes.values().any(|change| change[1] != Vec3::ZERO) { part(1) } else { Vec::new() };
        let sparse = MorphTarget::sparse(&target.name, changes.keys().copied().collect(), part(0), normals);
        Ok(MorphTarget { default_weight: target.default_weight(), ..sparse })
    };
    targets.iter().map(read).collect()
}

//! Meshes: one for each primitive of each node, with vertices in the file's order.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index};

use super::accessor::valid;
use super::document::{Document, item};
use super::material::{Look, Materials};
use crate::base::error::{Result, ensure, error};
use crate::base::limits::{MAX_CURVES, MAX_INFLUENCES, MAX_JOINTS, MAX_VERTICES};
use crate::import::context::{MESH_BYTES, PART_BYTES};
use crate::import::draft::{DraftMesh, Warnings};
use crate::import::names;
use crate::{MeshBinding, MeshSource, MorphTarget, Skin};

/// The names of a node's morph targets, which are empty where the file gives none.
pub(super) fn target_names(document: &Document, node: usize) -> Result<Vec<String>> {
    let Some(index) = document.root.nodes[node].mesh else { return Ok(Vec::new()) };
    let mesh = item(&document.root.meshes, index, "mesh").map_err(|error| error.within(format_args!("node {node}")))?;
    let counts = mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len));
    let count = counts.max().unwrap_or_default();
    ensure!(
        count <= MAX_CURVES,
        LimitExceeded,
        "mesh {index} has {count} morph targets, over the limit of {MAX_CURVES}"
    );
    // A name is held several times over, and may gain its node's.
    let node_name = document.root.nodes[node].name.as_ref().map_or(0, String::len);
    let copies = mesh.primitives.len() + 4;
    document.spend(mesh.primitives.len(), MESH_BYTES + 4 * node_name, "meshes")?;
    let json = &document.json["meshes"][index.value()];
    let lists = [json, &json["primitives"][0]].map(|owner| &owner["extras"]["targetNames"]);
    let name = |target: usize| {
        let name = names::checked(lists.iter().find_map(|names| names[target].as_str()).unwrap_or_default())?;
        document.spend(copies, PART_BYTES + node_name + name.len(), "morph targets").map(|()| name)
    };
    (0..count).map(name).collect()
}

/// Every node's meshes. `joints` names the nodes, and `curves` their morph targets.
pub(super) fn read_all(
    document: &Document,
    joints: &[String],
    curves: &[Vec<String>],
    warnings: &mut Warnings,
) -> Result<Vec<DraftMesh>> {
    let (mut meshes, mut materials) = (Vec::new(), Materials::default());
    for (node_index, node) in document.root.nodes.iter().enumerate() {
        let Some(mesh_index) = node.mesh else { continue };
        let mesh = item(&document.root.meshes, mesh_index, "mesh")?;
        let default_weights = node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        for (primitive_index, primitive) in mesh.primitives.iter().enumerate() {
            let place = format!("mesh {mesh_index}, primitive {primitive_index}");
            let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
                warnings.push(format!("{place} has no POSITION attribute, and is left out"));
                continue;
            };
            let look = primitive.material.map(|material| materials.look(document, material.value(), warnings));
            let mut read = || {
                let reader = Reader::new(document, primitive, positions)?;
                let mut source = reader.surface(look.as_ref().unwrap_or(&Look::default()))?;
                if source.indices.is_empty() {
                    warnings.push(format!("{place} has no triangles; only its vertices are kept"));
                }
                source.morph_targets = reader.morph_targets(&curves[node_index], default_weights)?;
                source.binding = match node.skin.filter(|_| reader.attribute(Semantic::Joints(0)).is_some()) {
                    Some(skin) => MeshBinding::Skinned { skin: reader.skin(skin, joints)? },
                    None => MeshBinding::Rigid { joint: joints[node_index].clone() },
                };
                if let MeshBinding::Skinned { skin } = &mut source.binding
                    && let unweighted @ 1.. = weigh_unweighted(skin)
                {
                    warnings.push(format!(
                        "{place} has {unweighted} vertices without weights; they follow its first joint"
                    ));
                }
                Ok(source)
            };
            let source = read().map_err(|error: crate::Error| error.within(&place))?;
            meshes.push(DraftMesh { node: node_index, primitive: primitive_index, source });
        }
    }
    Ok(meshes)
}

/// Mends vertices that have no weight, which glTF forbids but exporters write, and counts them.
fn weigh_unweighted(skin: &mut Skin) -> usize {
    let mut count = 0;
    for weights in skin.weights.chunks_exact_mut(skin.influences as usize) {
        if weights.iter().all(|&weight| weight == 0.0) {
            weights[0] = 1.0;
            count += 1;
        }
    }
    count
}

/// Reads one primitive.
struct Reader<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    vertex_count: usize,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document<'a>, primitive: &'a Primitive, positions: Index<Accessor>) -> Result<Self> {
        let count = item(&document.root.accessors, positions, "accessor")?.count.0;
        ensure!(
            count <= MAX_VERTICES as u64,
            LimitExceeded,
            "it has {count} vertices, over the limit of {MAX_VERTICES}"
        );
        Ok(Self { document, primitive, vertex_count: count as usize })
    }

    fn attribute(&self, semantic: Semantic) -> Option<Index<Accessor>> {
        self.primitive.attributes.get(&Checked::Valid(semantic)).copied()
    }

    fn check_count(&self, accessor: Index<Accessor>) -> Result<()> {
        let (count, vertices) = (item(&self.document.root.accessors, accessor, "accessor")?.count.0, self.vertex_count);
        ensure!(
            count == vertices as u64,
            InvalidData,
            "accessor {accessor} has {count} elements for {vertices} vertices"
        );
        Ok(())
    }

    /// One element for each vertex, or none without an accessor.
    fn per_vertex<const N: usize, T>(
        &self,
        accessor: Option<Index<Accessor>>,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        self.check_count(accessor)?;
        self.document.floats(accessor, convert)
    }

    fn surface(&self, look: &Look) -> Result<MeshSource> {
        let positions = self.per_vertex(self.attribute(Semantic::Positions), Vec3::from_array)?;
        let mut source = MeshSource::new("", positions, self.triangles()?);
        source.normals = self.per_vertex(self.attribute(Semantic::Normals), Vec3::from_array)?;
        // glTF says to ignore tangents that come without normals.
        let tangents = self.attribute(Semantic::Tangents).filter(|_| !source.normals.is_empty());
        source.tangents = self.per_vertex(tangents, Vec4::from_array)?;
        let uvs = self.attribute(Semantic::TexCoords(look.uv_set));
        source.uvs = self.per_vertex(uvs, |uv| look.uv_transform.transform_point2(Vec2::from_array(uv)))?;
        source.colors = match self.attribute(Semantic::Colors(0)) {
            Some(rgb) if self.document.width(rgb)? == 3 => {
                self.per_vertex(Some(rgb), |rgb| Vec3::from(rgb).extend(1.0))?
            }
            rgba => self.per_vertex(rgba, Vec4::from_array)?,
        };
        source.colors.iter_mut().for_each(|color| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
        source.material = look.material.clone();
        Ok(source)
    }

    fn triangles(&self) -> Result<Vec<u32>> {
        let mut order = match self.primitive.indices {
            Some(accessor) => self.indices(accessor)?,
            None => (0..self.vertex_count as u32).collect(),
        };
        let (corners, mode) = (order.windows(3), valid(&self.primitive.mode, "mode")?);
        if matches!(mode, Mode::TriangleStrip | Mode::TriangleFan) {
            self.document.spend(corners.len(), size_of::<[u32; 3]>(), "triangles")?;
        }
        Ok(match mode {
            Mode::Triangles => {
                order.truncate(order.len() / 3 * 3);
                order
            }
            Mode::TriangleStrip => corners.enumerate().flat_map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]]).collect(),
            Mode::TriangleFan => corners.flat_map(|v| [v[1], v[2], order[0]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        })
    }

    fn indices(&self, accessor: Index<Accessor>) -> Result<Vec<u32>> {
        let indices = self.document.integers(accessor, 1)?;
        let restart = u32::MAX >> (32 - 8 * self.document.component(accessor)?.size());
        let count = self.vertex_count;
        for &index in &indices {
            ensure!(index != restart, InvalidData, "index {index} is a primitive restart value, which glTF forbids");
            ensure!((index as usize) < count, InvalidData, "index {index} is out of range for {count} vertices");
        }
        Ok(indices)
    }

    fn morph_targets(&self, names: &[String], default_weights: &[f32]) -> Result<Vec<MorphTarget>> {
        let has_normals = self.attribute(Semantic::Normals).is_some();
        let read = |(index, (target, name)): (usize, (&json::mesh::MorphTarget, &String))| {
            let changes = |accessor: Option<Index<Accessor>>| match accessor {
                Some(accessor) => self.check_count(accessor).and_then(|()| self.document.nonzero_vectors(accessor)),
                None => Ok(BTreeMap::new()),
            };
            let normal_accessor = target.normals.filter(|_| has_normals);
            let (positions, normals) = (changes(target.positions)?, changes(normal_accessor)?);
            let mut vertices: Vec<u32> = positions.keys().chain(normals.keys()).copied().collect();
            vertices.sort();
            vertices.dedup();
            let pick = |changes: &BTreeMap<u32, Vec3>| {
                let mut changes = changes.iter().peekable();
                let change =
                    |vertex: &u32| changes.next_if(|entry| entry.0 == vertex).map_or(Vec3::ZERO, |entry| *entry.1);
                vertices.iter().map(change).collect()
            };
            let (positions, normals) = (pick(&positions), normal_accessor.map_or(Vec::new(), |_| pick(&normals)));
            let default_weight = default_weights.get(index).copied().unwrap_or_default();
            Ok(MorphTarget { default_weight, ..MorphTarget::sparse(name, vertices, positions, normals) })
        };
        self.primitive.targets.iter().flatten().zip(names).enumerate().map(read).collect()
    }

    fn skin(&self, index: Index<json::Skin>, node_names: &[String]) -> Result<Skin> {
        let document = self.document;
        let skin = item(&document.root.skins, index, "skin")?;
        let count = skin.joints.len();
        ensure!(count <= MAX_JOINTS, LimitExceeded, "skin {index} has {count} joints, over the limit of {MAX_JOINTS}");
        let mut joints = Vec::with_capacity(count);
        for node in &skin.joints {
            let name = (node_names.get(node.value()))
                .ok_or_else(|| error!(InvalidData, "skin {index} lists node {node}, which does not exist"))?;
            document.spend(1, PART_BYTES + name.len(), "joints of skins")?;
            joints.push(name.clone());
        }
        let mut inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => document.floats(accessor, |matrix| Mat4::from_cols_array(&matrix))?,
            None => vec![Mat4::IDENTITY; count],
        };
        let matrices = inverse_binds.len();
        ensure!(matrices >= count, InvalidData, "skin {index} has {matrices} inverse bind matrices for {count} joints");
        inverse_binds.truncate(count);

        let mut sets = Vec::new();
        while let Some(accessor) = self.attribute(Semantic::Joints(sets.len() as u32)) {
            let set = sets.len();
            ensure!(4 * set < MAX_INFLUENCES, LimitExceeded, "its vertices have over {MAX_INFLUENCES} weights each");
            let weights = self.attribute(Semantic::Weights(set as u32));
            ensure!(weights.is_some(), InvalidData, "it has JOINTS_{set} but no WEIGHTS_{set}");
            self.check_count(accessor)?;
            sets.push((document.integers(accessor, 4)?, self.per_vertex(weights, |weights: [f32; 4]| weights)?));
        }
        let slots = self.vertex_count * 4 * sets.len();
        let (mut indices, mut weights) = (Vec::with_capacity(slots), Vec::with_capacity(slots));
        for vertex in 0..self.vertex_count {
            for (&joint, weight) in sets.iter().flat_map(|set| set.0[4 * vertex..].iter().zip(set.1[vertex])) {
                // Exporters leave any index in unused slots, and rounding leaves weights just below zero.
                let (joint, weight) = if (-1e-4..=0.0).contains(&weight) { (0, 0.0) } else { (joint, weight) };
                ensure!(
                    (joint as usize) < count,
                    InvalidData,
                    "vertex {vertex} uses joint {joint} of a skin of {count}"
                );
                indices.push(joint as u16);
                weights.push(weight);
            }
        }
        Ok(Skin::new(joints, inverse_binds, 4 * sets.len() as u32, indices, weights))
    }
}

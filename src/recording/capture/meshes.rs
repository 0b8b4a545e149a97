//! The world's meshes, as a recording holds them.

use std::collections::BTreeMap;

use crate::{AssetType, Mesh, MeshBinding, Object, Result, Skeleton, SkinningMethod};

use super::Viewpoint;
use crate::recording::{self, CharacterFrame, Material, MorphTarget, Texture, Tween, Vertices, Worn};

/// Holds each mesh once, however many show it.
#[derive(Debug, Default)]
pub(crate) struct MeshTable {
    pub meshes: Vec<recording::Mesh>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    /// By the content hashes of the mesh and of its wearer's skeleton.
    indices: BTreeMap<(u64, Option<u64>), usize>,
}

impl MeshTable {
    /// The index of a mesh that no joint moves: scenery, or one whose vertices or instances are recorded.
    pub fn fixed(&mut self, mesh: &Mesh) -> usize {
        self.indices.get(&(mesh.content_hash(), None)).copied().unwrap_or_else(|| self.add(mesh, None))
    }

    /// The index of a mesh as it is bound to a skeleton.
    pub fn bound(&mut self, mesh: &Mesh, skeleton: &Skeleton) -> Result<usize> {
        if let Some(&index) = self.indices.get(&(mesh.content_hash(), Some(skeleton.content_hash()))) {
            return Ok(index);
        }
        let index = self.add(mesh, Some(skeleton.content_hash()));
        let added = &mut self.meshes[index];
        added.palette = mesh.palette_joints().iter().map(|name| skeleton.joint_index(name)).collect::<Result<_>>()?;
        if let MeshBinding::Skinned { skin } = &mesh.source().binding {
            (added.influences, added.inverse_binds) = (skin.influences as usize, skin.inverse_binds.clone());
            (added.joints, added.weights) = (skin.indices.clone(), skin.weights.clone());
            added.dual_quaternion_shares = match &skin.method {
                SkinningMethod::Linear => Vec::new(),
                SkinningMethod::DualQuaternion => vec![1.0; added.positions.len()],
                SkinningMethod::Blended { shares } => shares.clone(),
            };
        }
        Ok(index)
    }

    /// The index of a mesh that stands for the asset with this content hash, and is made when first needed.
    pub fn made_for(&mut self, asset: u64, make: impl FnOnce(&mut Self) -> recording::Mesh) -> usize {
        self.indices.get(&(asset, None)).copied().unwrap_or_else(|| {
            let mesh = make(self);
            self.indices.insert((asset, None), self.meshes.len());
            self.meshes.push(mesh);
            self.meshes.len() - 1
        })
    }

    fn add(&mut self, mesh: &Mesh, skeleton: Option<u64>) -> usize {
        let source = mesh.source().clone();
        let target = |crate::MorphTarget { name, vertices, positions, normals, .. }| MorphTarget {
            name,
            vertices,
            positions,
            normals,
        };
        let shape = |crate::VertexFrame { positions, normals }| Vertices { positions, normals };
        let crate::Material { color, texture, double_sided, alpha_cutoff, .. } = source.material;
        let texture = texture.map(|texture| intern(&mut self.textures, Texture { bytes: texture.bytes.to_vec() }));
        let material = intern(&mut self.materials, Material { base_color: color, texture, double_sided, alpha_cutoff });
        self.indices.insert((mesh.content_hash(), skeleton), self.meshes.len());
        self.meshes.push(recording::Mesh {
            name: source.name,
            positions: source.positions,
            normals: source.normals,
            uvs: source.uvs,
            colors: source.colors,
            indices: source.indices,
            morph_targets: source.morph_targets.into_iter().map(target).collect(),
            vertex_frames: source.frames.into_iter().map(shape).collect(),
            material: Some(material),
            ..recording::Mesh::default()
        });
        self.meshes.len() - 1
    }
}

fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|held| *held == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// Adds an object's meshes, with their morph weights and tweens.
pub(super) fn worn(view: &Viewpoint, object: Object, table: &mut MeshTable, state: &mut CharacterFrame) -> Result<()> {
    let (world, skeleton) = (view.world, view.world.skeleton(object)?);
    for mesh in world.components(object)?.iter().filter_map(|asset| asset.get::<Mesh>()) {
        let mut morph_weights = vec![0.0; mesh.source().morph_targets.len()];
        world.morph_weights(object, mesh, &mut morph_weights)?;
        let tween = mesh.source().frames.first().map(|_| world.vertex_tween(object, mesh)).transpose()?;
        let tween = tween.map(|tween| Tween { from: tween.from as usize, to: tween.to as usize, t: tween.weight });
        state.worn.push(Worn { mesh: table.bound(mesh, &skeleton)?, morph_weights, tween, ..Worn::default() });
    }
    Ok(())
}

//! Meshes, and their deformation on the CPU.

mod bounds;
mod check;
mod deform;
mod dual_quaternion;
mod dual_skinning;
mod gpu;
mod linear_skinning;
pub mod source;

use std::sync::Arc;

pub use bounds::Bounds;
pub(crate) use deform::Deformation;
pub use deform::{VertexBuffers, VertexTween};
pub use dual_quaternion::DualQuaternion;
use glam::Mat4;

use self::source::{MeshBinding, MeshSource, Texture};
use super::pose::AffineRows;
use crate::base::asset::AssetType;
use crate::base::error::Result;
use crate::base::name::NameId;
use crate::base::persist::content_hash;
use crate::base::simd::FloatMode;

/// An immutable mesh: rigid, vertex-animated or skinned, with any morph targets.
#[derive(Debug)]
pub struct Mesh {
    source: MeshSource,
    /// One for each palette entry; empty if the mesh is bound to the base.
    inverse_binds: Vec<AffineRows>,
    /// Equal for meshes whose palettes are equal on any one skeleton.
    palette_hash: u64,
    morph_ids: Vec<NameId>,
    frame_curve: NameId,
    extents: bounds::Extents,
    texture_hash: Option<u64>,
    content_hash: u64,
}

impl Mesh {
    /// Checks the arrays, normalises the weights and makes the morph targets sparse.
    pub fn new(source: MeshSource) -> Result<Arc<Self>> {
        let texture_hash = source.material.texture.as_ref().map(Texture::content_hash);
        Self::with_texture_hash(source, texture_hash)
    }

    /// [`new`](Self::new), for a texture that many meshes share and that is hashed once.
    pub(crate) fn with_texture_hash(mut source: MeshSource, texture_hash: Option<u64>) -> Result<Arc<Self>> {
        let _mode = FloatMode::standard();
        check::check_and_tidy(&mut source).map_err(|error| error.within(format_args!("mesh \"{}\"", source.name)))?;
        let binds = match &source.binding {
            MeshBinding::Base => &[][..],
            MeshBinding::Rigid { .. } => &[Mat4::IDENTITY],
            MeshBinding::Skinned { skin } => &skin.inverse_binds,
        };
        let palette_hash = content_hash(|writer| {
            writer.put_slice(palette_joints(&source));
            writer.put_slice(binds);
        });
        let binds = binds.iter().map(|matrix| [0, 1, 2].map(|row| matrix.row(row).to_array())).collect();
        let texture = source.material.texture.take();
        let content_hash = content_hash(|writer| {
            writer.put(&source);
            texture_hash.iter().for_each(|hash| writer.put(hash));
        });
        source.material.texture = texture;
        Ok(Arc::new(Self {
            inverse_binds: binds,
            palette_hash,
            morph_ids: source.morph_targets.iter().map(|target| NameId::of(&target.name)).collect(),
            frame_curve: NameId::of(&source.frame_curve),
            extents: bounds::Extents::new(&source),
            texture_hash,
            content_hash,
            source,
        }))
    }

    /// The name by which other assets refer to it.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Its arrays, in Sinew's axes.
    pub fn source(&self) -> &MeshSource {
        &self.source
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.source.positions.len()
    }

    /// The joints of its palette, in order. A rigid mesh has one, and one that is bound to the base has none.
    pub fn palette_joints(&self) -> &[String] {
        palette_joints(&self.source)
    }

    pub(crate) fn inverse_binds(&self) -> &[AffineRows] {
        &self.inverse_binds
    }

    /// The entries of its palette that move a vertex, with their weights. One in base space has a single entry too.
    pub(crate) fn weights(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let (indices, weights) = match &self.source().binding {
            source::MeshBinding::Skinned { skin } => {
                let slots = vertex * skin.influences as usize..(vertex + 1) * skin.influences as usize;
                (&skin.indices[slots.clone()], &skin.weights[slots])
            }
            _ => (&[0][..], &[1.0][..]),
        };
        indices.iter().zip(weights).filter(|it| *it.1 > 0.0).map(|(&entry, &weight)| (usize::from(entry), weight))
    }

    pub(crate) fn texture_hash(&self) -> Option<u64> {
        self.texture_hash
    }

    pub(crate) fn palette_hash(&self) -> u64 {
        self.palette_hash
    }

    /// Each morph target's weight, given a look-up of curves by name and default.
    pub(crate) fn morph_weights(&self, curve: impl Fn(NameId, f32) -> f32) -> impl ExactSizeIterator<Item = f32> {
        (self.morph_ids.iter().zip(&self.source.morph_targets))
            .map(move |(&id, target)| curve(id, target.default_weight))
    }

    /// The frames that its frame curve picks, given a look-up of curves by name and default.
    pub(crate) fn tween(&self, curve: impl Fn(NameId, f32) -> f32) -> VertexTween {
        VertexTween::at(curve(self.frame_curve, 0.0), self.source.frames.len())
    }
}

fn palette_joints(source: &MeshSource) -> &[String] {
    match &source.binding {
        MeshBinding::Base => &[],
        MeshBinding::Rigid { joint } => std::slice::from_ref(joint),
        MeshBinding::Skinned { skin } => &skin.joints,
    }
}

impl AssetType for Mesh {
    const KIND: &'static str = "mesh";

    fn name(&self) -> &str {
        &self.source.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

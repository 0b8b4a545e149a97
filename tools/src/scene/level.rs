//! Scenery.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Mesh, MeshBinding, MeshSource, Result, ShapeSource, SolidShape, WorldTransform};

use super::assets::Assets;
use super::check::{self, each, in_range, one};
use super::limits::{MAX_LEVEL_TRIANGLES, at_most};
use super::stage::Scenery;
use crate::content::level;

/// A shape that never moves.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Piece {
    /// What it is.
    shape: Shape,
    /// Where its origin is, in metres.
    #[serde(default)]
    position: [f64; 3],
    /// Its turn about the up axis.
    #[serde(default)]
    yaw_deg: f32,
    /// Uniform.
    #[serde(default = "one")]
    scale: f32,
}

/// Lengths are in metres.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Shape {
    /// A chequered square about the origin.
    Ground { size: f32 },
    /// A box about the origin.
    Box { size: [f32; 3] },
    /// An upright cylinder that stands on the origin.
    Pillar { radius: f32, height: f32 },
    /// A wedge that rises from the origin along +Z.
    Ramp { width: f32, length: f32, height: f32 },
    /// A flight that climbs from the origin along +Z.
    Stairs { width: f32, steps: usize, rise: f32, run: f32 },
    /// A square of rolling hills about the origin.
    Terrain {
        size: f32,
        height: f32,
        #[serde(default)]
        seed: u64,
    },
    /// The meshes of a loaded model, at rest.
    Model { name: String },
}

/// The level's meshes, placed in the first copy of the scene.
pub(super) fn build(pieces: &[Piece], assets: &Assets) -> Result<Vec<Scenery>> {
    // All are counted before any is made solid, which is the slow part.
    let mut triangles = 0;
    let meshes = each("level", pieces, |piece| {
        let meshes = piece.shape.meshes(assets)?;
        triangles += meshes.iter().map(|mesh| mesh.source().indices.len() / 3).sum::<usize>();
        at_most("triangles in the level", triangles, MAX_LEVEL_TRIANGLES).map(|()| (piece, meshes))
    })?;
    Ok(each("level", &meshes, |(piece, meshes)| piece.place(meshes.clone()))?.concat())
}

impl Piece {
    fn place(&self, meshes: Vec<Arc<Mesh>>) -> Result<Vec<Scenery>> {
        let place = WorldTransform {
            position: check::position("position", self.position)?,
            rotation: check::yaw(self.yaw_deg)?,
            scale: in_range("scale", self.scale, 1e-3..=1e3)?,
        };
        let solid = |mesh: Arc<Mesh>| {
            let MeshSource { name, positions, indices, .. } = mesh.source();
            let shape = SolidShape::new(
                name,
                ShapeSource::Triangles { positions: positions.clone(), indices: indices.clone() },
            )?;
            Ok(Scenery { mesh, shape, place, copy: 0 })
        };
        meshes.into_iter().map(solid).collect()
    }
}

impl Shape {
    fn meshes(&self, assets: &Assets) -> Result<Vec<Arc<Mesh>>> {
        let length = |key: &str, metres: f32| in_range(key, metres, 1e-3..=1e5);
        let source = match *self {
            Self::Ground { size } => level::ground(length("size", size)?),
            Self::Box { size: [x, y, z] } => {
                level::block(Vec3::ZERO, Vec3::new(length("size", x)?, length("size", y)?, length("size", z)?))
            }
            Self::Pillar { radius, height } => level::pillar(length("radius", radius)?, length("height", height)?),
            Self::Ramp { width, length: run, height } => {
                level::ramp(length("width", width)?, length("length", run)?, length("height", height)?)
            }
            Self::Stairs { width, steps, rise, run } => {
                let steps = in_range("steps", steps, 1..=1000)?;
                level::stairs(length("width", width)?, steps, length("rise", rise)?, length("run", run)?)
            }
            Self::Terrain { size, height, seed } => {
                level::terrain(length("size", size)?, length("height", height)?, seed)
            }
            Self::Model { ref name } => {
                let model = assets.model(name)?;
                let rest = model.skeleton.rest_matrices();
                let fix = |mesh: &Arc<Mesh>| match &mesh.source().binding {
                    MeshBinding::Rigid { joint } => Mesh::new(moved(mesh, rest[model.skeleton.joint_index(joint)?])),
                    _ => Mesh::new(moved(mesh, Mat4::IDENTITY)),
                };
                return model.meshes.iter().map(fix).collect();
            }
        };
        Ok(vec![Mesh::new(source)?])
    }
}

/// A mesh with a transform baked in, and bound to nothing.
fn moved(mesh: &Mesh, matrix: Mat4) -> MeshSource {
    let mut source = mesh.source().clone();
    let for_normals = matrix.inverse().transpose();
    source.positions.iter_mut().for_each(|position| *position = matrix.transform_point3(*position));
    source.normals.iter_mut().for_each(|normal| *normal = for_normals.transform_vector3(*normal).normalize_or(Vec3::Y));
    if matrix.determinant() < 0.0 {
        source.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    }
    source.binding = MeshBinding::Base;
    source
}

//! A navmesh that is authored as JSON, and baked from a loaded model.

use std::sync::Arc;

use glam::Mat4;
use serde::Deserialize;

use crate::base::asset::Library;
use crate::base::authored::Authored;
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::rig::mesh::source::MeshBinding;
use crate::rig::{Mesh, Skeleton};
use crate::space::navmesh::{Navmesh, NavmeshSettings};

/// The places in a level where a body fits. Lengths are in metres.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct NavmeshFormat {
    /// The loaded model whose meshes, at rest, are the level.
    model: String,
    /// The body's width. Gaps that are narrower are closed.
    width: f32,
    /// The body's height when it crouches. Passages that are lower are closed.
    height: f32,
    /// The highest step that it takes. The default is a quarter of its height.
    max_step: Option<f32>,
    /// The steepest ground that it walks on. The default is 40.
    max_slope_deg: Option<f32>,
    /// The side of a voxel. The default is a sixth of the width.
    cell: Option<f32>,
}

impl Authored for Navmesh {
    const VERSION: u32 = 1;
    type Format = NavmeshFormat;

    fn build(name: &str, format: NavmeshFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let (checks, mut settings) = (Checks(document), NavmeshSettings::new(format.width, format.height));
        settings.step = format.max_step.unwrap_or(settings.step);
        settings.slope = format.max_slope_deg.map_or(settings.slope, f32::to_radians);
        settings.cell = format.cell.unwrap_or(settings.cell);

        let skeleton = checks.at("model", library.get::<Skeleton>(&format.model))?;
        let (rest, prefix) = (skeleton.rest_matrices(), format!("{}/", format.model));
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        for mesh in library.assets().iter().filter_map(|asset| asset.downcast::<Mesh>().ok()) {
            let source = mesh.source();
            if !source.name.starts_with(&prefix) || !Arc::ptr_eq(&mesh, &library.get(&source.name)?) {
                continue;
            }
            let matrix = match &source.binding {
                MeshBinding::Rigid { joint } => rest[checks.joint("model", &skeleton, joint)?],
                _ => Mat4::IDENTITY,
            };
            indices.extend(source.indices.iter().map(|index| index + positions.len() as u32));
            positions.extend(source.positions.iter().map(|&position| matrix.transform_point3(position)));
        }
        checks.that("model", !indices.is_empty(), "it has no meshes")?;
        checks.at("", Self::baked(name, &positions, &indices, &settings))
    }
}

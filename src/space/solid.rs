//! The shapes of the built-in scene, and their places in it.

use std::sync::Arc;

use glam::Vec3;

use super::geometry::Geometry;
use crate::base::asset::AssetType;
use crate::base::axes::AxisMap;
use crate::base::error::{Error, Result, ensure};
use crate::base::limits::{MAX_VERTICES, all_in_range};
use crate::base::persist::{content_hash, persist_struct};
use crate::base::simd::FloatMode;
use crate::base::transform::WorldTransform;

/// What a [`SolidShape`] is made from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeSource {
    /// A filled box around the origin.
    Box {
        /// Half its extent along each axis.
        half_size: Vec3,
    },
    /// Triangles, which are met from both sides.
    Triangles {
        /// The corners.
        positions: Vec<Vec3>,
        /// Three to a triangle.
        indices: Vec<u32>,
    },
    /// A grid of heights, whose middle is over the origin.
    HeightField {
        /// Row after row. A row runs along X, and rows follow each other along the other level axis.
        heights: Vec<f32>,
        /// Heights in a row.
        columns: usize,
        /// The distance between neighbours in a row, and between rows.
        spacing: [f32; 2],
    },
}

impl ShapeSource {
    /// Changes its axes and unit to Sinew's, with the `map` from [`Axes::inward`](crate::Axes::inward).
    pub fn convert(&mut self, map: &AxisMap) {
        match self {
            Self::Box { half_size } => *half_size = map.scale(*half_size) * map.length(1.0),
            Self::Triangles { positions, .. } => positions.iter_mut().for_each(|it| *it = map.vector(*it)),
            Self::HeightField { heights, columns, spacing } => {
                if *columns == 0 || !heights.len().is_multiple_of(*columns) {
                    return;
                }
                let (width, rows, swapped) = (*columns, heights.len() / *columns, map.direction(Vec3::X).x == 0.0);
                *spacing = spacing.map(|length| map.length(length));
                if swapped {
                    *heights = (0..heights.len()).map(|index| heights[index % rows * width + index / rows]).collect();
                    (*columns, *spacing) = (rows, [spacing[1], spacing[0]]);
                }
                if map.mirrors() {
                    heights.chunks_mut((*columns).max(1)).for_each(<[f32]>::reverse);
                }
                heights.iter_mut().for_each(|height| *height = map.length(*height));
            }
        }
    }

    pub(super) fn check_triangles(positions: &[Vec3], indices: &[u32]) -> Result<()> {
        let (count, corners) = (positions.len(), indices.len());
        ensure!(count.max(corners / 6) <= MAX_VERTICES, LimitExceeded, "it has too many vertices or triangles");
        let whole = corners > 0 && corners.is_multiple_of(3);
        ensure!(whole, InvalidArgument, "it has {corners} indices, but needs three for each triangle");
        for (vertex, position) in positions.iter().enumerate() {
            ensure!(all_in_range(&position.to_array()), InvalidArgument, "vertex {vertex} is not finite");
        }
        for &index in indices {
            ensure!((index as usize) < count, InvalidArgument, "it uses vertex {index}, but has {count}");
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let positive = |lengths: &[f32]| all_in_range(lengths) && lengths.iter().all(|&length| length > 0.0);
        match self {
            Self::Box { half_size } => {
                ensure!(
                    positive(&half_size.to_array()),
                    InvalidArgument,
                    "its half size {half_size} must be finite and above 0"
                );
            }
            Self::Triangles { positions, indices } => Self::check_triangles(positions, indices)?,
            Self::HeightField { heights, columns, spacing } => {
                let count = heights.len();
                ensure!(count <= 2 * MAX_VERTICES, LimitExceeded, "it has {count} heights, which is too many");
                let grid = *columns >= 2 && count.is_multiple_of(*columns) && count / columns >= 2;
                ensure!(grid, InvalidArgument, "{count} heights in {columns} columns are no grid of 2 by 2 or more");
                ensure!(positive(spacing), InvalidArgument, "its spacing {spacing:?} must be finite and above 0");
                ensure!(all_in_range(heights), InvalidArgument, "one of its heights is not finite");
            }
        }
        Ok(())
    }
}

/// An immutable shape that scene queries can meet. Any number of [`Solid`]s can share it.
pub struct SolidShape {
    name: String,
    pub(super) geometry: Geometry,
    content_hash: u64,
}

impl std::fmt::Debug for SolidShape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", Self::KIND, self.name)
    }
}

impl SolidShape {
    pub(crate) fn triangles(&self) -> (Vec<Vec3>, Vec<u32>) {
        self.geometry.triangles()
    }

    /// Builds a shape in Sinew's axes. It needs the `scenery` feature.
    pub fn new(name: impl Into<String>, source: ShapeSource) -> Result<Arc<Self>> {
        let (name, _mode) = (name.into(), FloatMode::standard());
        let in_shape = |error: Error| error.within(format_args!("{} \"{name}\"", Self::KIND));
        source.check().map_err(in_shape)?;
        let content_hash = content_hash(|writer| {
            writer.put(&name);
            match &source {
                ShapeSource::Box { half_size } => writer.put(&(0_u8, *half_size)),
                ShapeSource::Triangles { positions, indices } => {
                    writer.put(&1_u8);
                    writer.put(positions);
                    writer.put(indices);
                }
                ShapeSource::HeightField { heights, columns, spacing } => {
                    writer.put(&(2_u8, (*columns as u64, *spacing)));
                    writer.put(heights);
                }
            }
        });
        let geometry = Geometry::new(source).map_err(in_shape)?;
        Ok(Arc::new(Self { name, geometry, content_hash }))
    }
}

impl AssetType for SolidShape {
    const KIND: &'static str = "shape";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

/// A shape in the built-in scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solid {
    /// The host's name for it, which hits report. It is not 0.
    pub id: u64,
    /// What it looks like to a query.
    pub shape: Arc<SolidShape>,
    /// Where it is.
    pub transform: WorldTransform,
    /// The layers that it is on.
    pub layers: u32,
}

persist_struct!(Solid { id, shape, transform, layers });

impl Solid {
    /// A solid on every layer.
    pub fn new(id: u64, shape: &Arc<SolidShape>, transform: WorldTransform) -> Self {
        Self { id, shape: shape.clone(), transform, layers: u32::MAX }
    }
}

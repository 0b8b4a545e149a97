//! A rectangle of cloth.

use std::f32::consts::TAU;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Mesh, Result};

use super::{AssetStep, Assets};
use crate::content::shape::Shape;
use crate::scene::check::invalid;

const MAX_CELLS: u32 = 250;

/// An upright, two-sided grid in base space, for a cloth to simulate.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sheet {
    /// The mesh's name.
    name: String,
    /// The middle of its top edge.
    top: [f32; 3],
    /// Its width along X, and its height.
    size: [f32; 2],
    /// How many cells it has across and down.
    cells: [u32; 2],
    /// How many waves run across it.
    #[serde(default)]
    pleats: f32,
    /// How far they reach either way along Z.
    #[serde(default)]
    pleat_depth: f32,
    /// Linear RGB.
    color: [f32; 3],
    /// The colour of a band near its lower edge.
    trim: Option<[f32; 3]>,
}

impl AssetStep for Sheet {
    fn generates(&self) -> bool {
        true
    }

    fn load(&self, assets: &mut Assets) -> Result<()> {
        let [columns, rows] = self.cells;
        if !self.cells.iter().all(|count| (1..=MAX_CELLS).contains(count)) {
            return Err(invalid(format!("cells: it is {columns} by {rows}, but each must be from 1 to {MAX_CELLS}")));
        }
        let point = |column: u32, row: u32| {
            let (across, down) = (column as f32 / columns as f32, row as f32 / rows as f32);
            let wave = libm::sinf(across * self.pleats * TAU) * self.pleat_depth;
            Vec3::from(self.top) + Vec3::new((across - 0.5) * self.size[0], -down * self.size[1], wave)
        };
        let grid: Vec<Vec<Vec3>> = (0..=rows).map(|row| (0..=columns).map(|it| point(it, row)).collect()).collect();
        let paint = |position: Vec3, color: Vec3| {
            let in_band = (0.82..0.92).contains(&((self.top[1] - position.y) / self.size[1]));
            self.trim.filter(|_| in_band).map_or(color, Vec3::from)
        };
        let mut source = Shape::sheet(&grid, false, self.color.into()).painted(paint).mesh(&self.name);
        source.material.double_sided = true;
        Mesh::new(source).map(|mesh| assets.library.insert(mesh))
    }
}

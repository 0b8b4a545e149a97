//! Stands in for the baker in a build without the `navmesh` feature.

use glam::Vec3;

use super::{NavmeshSettings, Polygon, Triangle};
use crate::base::error::{Result, error};

pub(super) fn bake(_: &[Vec3], _: &[u32], _: &NavmeshSettings) -> Result<(Vec<Polygon>, Vec<Triangle>)> {
    Err(error!(Unsupported, "this build lacks the `navmesh` feature: load one that was cooked into a package"))
}

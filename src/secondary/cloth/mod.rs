//! Cloth from any triangle mesh.
//!
//! Building one refines the mesh, welds it into a sheet of particles, paints their limits, derives the constraints, and
//! ties each vertex of the mesh that is shown to the sheet.

mod asset;
mod follow;
mod format;
mod geodesic;
mod inspect;
mod limits;
mod normals;
mod paint;
mod refine;
mod sheet;
mod skinning;
mod state;
mod tethers;
mod weave;

pub use asset::Cloth;
pub(crate) use state::{ClothScratch, Drape};

//! Finds the parts of one model among a library's assets.

use std::sync::Arc;

use super::{Mesh, Skeleton};
use crate::base::asset::{Asset, Library};
use crate::base::error::Result;

impl Library {
    /// The meshes of a model, from the oldest, and the newest of each name. A model's skeleton has its name, and its
    /// meshes are called `model/part`.
    pub fn meshes_of(&self, model: &str) -> Result<Vec<Arc<Mesh>>> {
        self.get::<Skeleton>(model)?;
        let assets = self.assets();
        let is_under = |name: &str, model: &str| name.strip_prefix(model).is_some_and(|part| part.starts_with('/'));
        // The parts of "town/guard" are not the town's.
        let inner: Vec<_> =
            assets.iter().filter(|it| it.get::<Skeleton>().is_some() && is_under(it.name(), model)).collect();
        let is_own =
            |it: &&Asset| is_under(it.name(), model) && !inner.iter().any(|other| is_under(it.name(), other.name()));
        let mut meshes: Vec<Arc<Mesh>> = Vec::new();
        for mesh in assets.iter().filter(is_own).filter_map(|it| it.downcast::<Mesh>().ok()) {
            meshes.retain(|older| older.name() != mesh.name());
            meshes.push(mesh);
        }
        Ok(meshes)
    }
}

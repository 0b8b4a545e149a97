//! Cloth on objects, and its vertices.

use std::sync::Arc;

use super::World;
use super::chunk::Chunk;
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, error};
use crate::base::handle::Object;
use crate::base::simd::FloatMode;
use crate::rig::mesh::VertexBuffers;
use crate::secondary::cloth::{Cloth, Drape};

impl World {
    /// Gives the vertices of a cloth's [`mesh`](Cloth::mesh) in base space, as of the last secondary phase. Before its
    /// first frame, and at a weight of 0, they are only skinned.
    pub fn deform_cloth(&self, object: Object, cloth: &Cloth, out: &mut VertexBuffers) -> Result<()> {
        let _mode = FloatMode::standard();
        self.read(object, |chunk, row| {
            let drape = chunk.drapes(row).iter().find(|drape| drape.cloth.name() == cloth.name());
            drape.ok_or_else(|| not_worn(cloth))?.deform(self.level, chunk.families(), row, out)
        })?;
        self.convert_vertices(out);
        Ok(())
    }
}

impl Chunk {
    pub(super) fn drapes(&self, row: usize) -> &[Drape] {
        self.secondaries[row].parts.as_ref().map_or(&[], |parts| &parts.drapes)
    }

    /// It replaces any cloth of the same name.
    pub(super) fn add_cloth(&mut self, row: usize, cloth: Arc<Cloth>) -> Result<()> {
        let added = Drape::new(cloth, &self.postures[row].skeleton)?;
        self.secondaries[row].edit(|parts| {
            parts.drapes.retain(|drape| drape.cloth.name() != added.cloth.name());
            parts.drapes.push(added);
            Ok(())
        })
    }

    pub(super) fn remove_cloth(&mut self, row: usize, cloth: &Cloth) -> Result<()> {
        self.secondaries[row].edit(|parts| {
            let index = parts.drapes.iter().position(|drape| drape.cloth.name() == cloth.name());
            parts.drapes.remove(index.ok_or_else(|| not_worn(cloth))?);
            Ok(())
        })
    }
}

fn not_worn(cloth: &Cloth) -> Error {
    error!(NotFound, "the object does not have cloth \"{}\"", cloth.name())
}

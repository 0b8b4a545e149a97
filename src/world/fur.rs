//! Feathers and shell fur, as a renderer needs them.

use glam::Mat4;

use super::World;
use super::chunk::Chunk;
use super::poses::check_room;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::secondary::fur::{Coat, Coats, FeatherInstance, Fur, ShellOffset};

impl Chunk {
    pub(super) fn coats(&self, row: usize) -> Option<&Coats> {
        self.secondaries[row].parts.as_ref().map(|parts| &parts.coats)
    }
}

impl World {
    /// Writes where each of a fur's feathers is, on the skin of the last output phase, and returns how many there are.
    pub fn feathers(&self, object: Object, fur: &Fur, out: &mut [FeatherInstance]) -> Result<usize> {
        self.with_coat(object, fur, |coat, matrices| {
            let (count, outward) = (check_room(out.len(), fur.feather_roots().len(), "feathers")?, self.outward());
            coat.write_feathers(self.level, matrices, &mut out[..count]);
            if !outward.is_identity() {
                out[..count].iter_mut().for_each(|feather| *feather = feather.converted(&outward));
            }
            Ok(count)
        })
    }

    /// Writes the hair at each vertex of a fur's mesh, and returns how many there are: none if it has no shells.
    pub fn shell_offsets(&self, object: Object, fur: &Fur, out: &mut [ShellOffset]) -> Result<usize> {
        self.with_coat(object, fur, |coat, matrices| {
            let count = if fur.shell_count() == 0 { 0 } else { fur.mesh().vertex_count() };
            let (count, outward) = (check_room(out.len(), count, "offsets")?, self.outward());
            coat.write_shells(self.level, matrices, &mut out[..count]);
            if !outward.is_identity() {
                out[..count].iter_mut().for_each(|offset| *offset = offset.converted(&outward));
            }
            Ok(count)
        })
    }

    fn with_coat<T>(&self, object: Object, fur: &Fur, read: impl FnOnce(&Coat, &[Mat4]) -> Result<T>) -> Result<T> {
        self.read(object, |chunk, row| {
            read(chunk.coats(row).ok_or_else(|| Coats::missing(fur))?.get(fur)?, chunk.postures[row].joint_matrices())
        })
    }
}

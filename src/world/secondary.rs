//! Shared colliders, and the secondary phase's view of a chunk.

use std::sync::Arc;

use super::chunk::Chunk;
use super::systems::{Context, Scratch};
use crate::base::asset::Asset;
use crate::base::error::Result;
use crate::secondary::colliders::{Colliders, Holder, TagEdits};
use crate::secondary::{Secondaries, Surroundings};

impl Chunk {
    #[inline]
    pub(super) fn has_secondaries(&self) -> bool {
        self.secondaries.iter().zip(&self.placements).any(|(secondary, placement)| secondary.is_active(placement))
    }

    pub(super) fn simulate(&mut self, context: &Context, scratch: &mut Scratch) {
        let Scratch { secondary, reports, .. } = scratch;
        let around =
            Surroundings { level: context.level, frame: context.frame, edits: context.tag_edits, wind: context.wind };
        self.simulating().run(around, secondary, reports);
    }

    pub(super) fn simulating(&mut self) -> Secondaries<'_> {
        let Self { objects, placements, postures, secondaries, .. } = self;
        Secondaries { objects, placements, postures, secondaries }
    }

    /// Has a row's family collect its shapes again, if the row takes part in sharing them.
    pub(super) fn note_colliders(&mut self, row: usize) {
        if self.secondaries[row].holder().is_some() {
            let top = self.rows_to_top(row).last().unwrap_or(row);
            self.secondaries[top].stale = true;
        }
    }

    pub(super) fn set_colliders(&mut self, row: usize, asset: Arc<Colliders>) -> Result<()> {
        let holder = Holder::new(asset, &self.postures[row].skeleton)?;
        self.secondaries[row].parts.get_or_insert_default().holder = Some(holder);
        self.note_colliders(row);
        Ok(())
    }

    pub(super) fn remove_colliders(&mut self, row: usize, asset: &Colliders) -> Result<()> {
        self.secondaries[row].remove_colliders(asset)?;
        let top = self.rows_to_top(row).last().unwrap_or(row);
        self.secondaries[top].stale = true;
        Ok(())
    }
}

/// Refuses an asset that uses a tag or a group which hot reloads have taken away.
pub(super) fn check_tags(asset: &Asset, edits: &TagEdits) -> Result<()> {
    let check = || {
        asset.get::<Colliders>().map_or(Ok(()), |colliders| colliders.check_tags(edits))?;
        Ok(())
    };
    check().map_err(|error: crate::base::error::Error| error.within(asset))
}

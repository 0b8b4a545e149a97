//! The secondary phase's view of a chunk.

use super::chunk::Chunk;
use super::systems::{Context, Scratch};
use crate::base::asset::Asset;
use crate::base::error::Result;
use crate::secondary::chains::Chains;
use crate::secondary::colliders::{Colliders, TagEdits};
use crate::secondary::{Secondaries, Surroundings};

impl Chunk {
    #[inline]
    pub(super) fn has_secondaries(&self) -> bool {
        self.secondaries.iter().enumerate().any(|(row, secondary)| secondary.weights(self.families(), row).is_some())
    }

    pub(super) fn simulate(&mut self, context: &Context, scratch: &mut Scratch) {
        let Scratch { secondary, reports, .. } = scratch;
        let around = Surroundings {
            level: context.level,
            frame: context.frame,
            edits: context.tag_edits,
            wind: context.wind,
            loans: context.loans,
        };
        self.simulating().run(around, secondary, reports);
    }

    pub(super) fn simulating(&mut self) -> Secondaries<'_> {
        let Self { objects, placements, postures, secondaries, .. } = self;
        Secondaries { objects, placements, postures, secondaries }
    }
}

/// Refuses an asset that uses a tag or a group which hot reloads have taken away.
pub(super) fn check_tags(asset: &Asset, edits: &TagEdits) -> Result<()> {
    let check = || {
        asset.get::<crate::Cloth>().map_or(Ok(()), |cloth| cloth.filter().check(edits))?;
        asset.get::<Colliders>().map_or(Ok(()), |colliders| colliders.check_tags(edits))?;
        asset.get::<Chains>().map_or(Ok(()), |chains| chains.check_tags(edits))?;
        Ok(())
    };
    check().map_err(|error: crate::base::error::Error| error.within(asset))
}

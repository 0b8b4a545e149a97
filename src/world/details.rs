//! Levels of detail: the host's importances and budget, and posing an object that has levels.

use std::sync::Arc;

use super::World;
use super::chunk::Chunk;
use super::systems::Scratch;
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure, error};
use crate::base::frame::Frame;
use crate::base::handle::Object;
use crate::base::simd::{FloatMode, Simd};
use crate::object::detail::{Detail, DetailLevels, Posing, Savings, check_importance};
use crate::object::fades::Fades;
use crate::object::family::own_dt;

impl Chunk {
    pub(super) fn set_detail_levels(&mut self, row: usize, levels: Arc<DetailLevels>) -> Result<()> {
        let detail = Detail::new(levels, &self.postures[row], self.details[row].as_deref())?;
        (self.placements[row].fades, self.details[row]) = (detail.fades(), Some(detail));
        Ok(())
    }

    pub(super) fn remove_detail_levels(&mut self, row: usize, levels: &DetailLevels) -> Result<()> {
        let removed = self.details[row].take_if(|own| own.levels.content_hash() == levels.content_hash());
        ensure!(removed.is_some(), NotFound, "the object does not have the levels of detail \"{}\"", levels.name());
        self.placements[row].fades = Fades::FULL;
        Ok(())
    }

    fn detail(&self, row: usize) -> Result<&Detail> {
        self.details[row].as_deref().ok_or_else(|| error!(NotFound, "the object has no levels of detail"))
    }

    /// Whether something that counts for the game needs a row's exact pose.
    #[inline]
    fn needs_full_detail(&self, row: usize) -> bool {
        self.intents[row].as_ref().is_some_and(|intent| intent.busy || intent.catch.is_some())
            || self.participants[row].as_ref().is_some_and(|participant| participant.is_posed())
            || self.dolls[row].as_ref().is_some_and(|doll| doll.moves_whole_body())
    }

    /// Moves each level on, and hands its fades to what is carried. Only a frame's first call does anything.
    #[inline]
    pub(super) fn settle_details(&mut self, frame: Frame) {
        if std::mem::replace(&mut self.details_settled, frame.index) == frame.index {
            return;
        }
        for row in 0..self.len() {
            let needed = self.details[row].is_some() && self.needs_full_detail(row);
            let placement = &self.placements[row];
            let fades = match (&mut self.details[row], &placement.carrier) {
                (Some(detail), _) => detail.settle(frame.index, frame.dt, needed, placement.teleported),
                (None, Some(carrier)) => Some(self.placements[carrier.parent_row].fades),
                (None, None) => Some(Fades::FULL),
            };
            fades.into_iter().for_each(|fades| self.placements[row].fades = fades);
        }
    }

    /// Poses a row as its level allows, or returns false if it takes the usual way.
    #[inline(always)]
    pub(super) fn pose_at_level<S: Simd>(&mut self, simd: S, row: usize, dt: f32, scratch: &mut Scratch) -> bool {
        let is_animated = self.animators[row].as_ref().is_some_and(|animator| animator.has_pose())
            || !self.layers[row].as_slice().is_empty()
            || self.retargetings[row].retargeter.is_some();
        let usual = !is_animated || self.needs_full_detail(row);
        let (dt, jumped) = (own_dt(&self.placements, row, dt), self.placements[row].teleported);
        let Some(detail) = &mut self.details[row] else { return false };
        if usual {
            detail.bypass();
            return false;
        }
        let times = match detail.plan(simd, self.objects[row], dt, jumped, &self.postures[row].pose) {
            Posing::Hold => return true,
            Posing::Present => return false,
            Posing::Between(times) => times,
        };
        for (end, ahead) in times.into_iter().enumerate() {
            let Some(ahead) = ahead else { continue };
            self.retarget(simd, row, scratch);
            self.push_pose(simd, row, ahead, &mut scratch.stack);
            if let Some(detail) = &mut self.details[row] {
                scratch.stack.finish(simd, detail.end(end));
            }
        }
        if let Some(detail) = &self.details[row] {
            detail.interpolate(simd, &mut self.postures[row].pose);
        }
        true
    }

    /// Whether a row's matrices and palettes stand from the last frame: it is held, or only follows what is.
    #[inline]
    pub(super) fn is_held(&self, mut row: usize) -> bool {
        loop {
            if let Some(detail) = &self.details[row] {
                return detail.is_held() && self.placements[row].carrier.is_none();
            }
            match &self.placements[row].carrier {
                Some(carrier) if carrier.follows_skeleton() && !self.placements[row].teleported => {
                    if self.animators[row].is_some() || !self.layers[row].as_slice().is_empty() {
                        return false;
                    }
                    row = carrier.parent_row;
                }
                _ => return false,
            }
        }
    }
}

impl World {
    /// Says how much objects with [`DetailLevels`] matter, such as by their height on the screen. Each heads for the
    /// level that its asset gives that importance. If one item is refused, none is applied.
    pub fn set_importances(&self, items: impl IntoIterator<Item = (Object, f32), IntoIter: Clone>) -> Result<()> {
        self.write_batch(
            items.into_iter(),
            |item| item.0,
            |chunk, row, item| chunk.detail(row).and(check_importance(item.1)),
            |chunk, row, item| chunk.details[row].iter_mut().for_each(|detail| detail.set_importance(item.1)),
        )
    }

    /// Coarsens the least important objects until the `work` of all levels is within a budget, and returns that work.
    /// It is more than the budget only if everybody is at the last level.
    ///
    /// The choice holds until the next call. A budget that is large enough gives each the level of its importance again.
    pub fn fit_detail(&mut self, budget: f32) -> Result<f32> {
        self.check_between_phases()?;
        ensure!(budget >= 0.0 && budget.is_finite(), InvalidArgument, "the budget is {budget}, but must be 0 or more");
        let (mut savings, _mode) = (Savings::new(), FloatMode::standard());
        self.storage.each_row(|chunk, row| chunk.details[row].iter().for_each(|detail| savings.count(detail)));
        let mut cut = savings.cut(budget.into());
        self.storage.each_row(|chunk, row| chunk.details[row].iter_mut().for_each(|detail| cut.apply(detail)));
        Ok(cut.work as f32)
    }

    /// An object's level of detail as of the last frame, from 0. It has a fraction while it changes.
    pub fn detail_level(&self, object: Object) -> Result<f32> {
        self.read(object, |chunk, row| chunk.detail(row).map(Detail::depth))
    }
}

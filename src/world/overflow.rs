//! The last guard of a frame: no matrix that is not finite reaches the host.
//!
//! Every input is finite and bounded, but their products need not be: scales multiply down a skeleton, and a solver
//! that is given absurd settings can diverge.

use glam::Mat4;

use super::chunk::Chunk;
use crate::base::simd::{Level, dispatch};
use crate::object::Posture;
use crate::object::family::resolve;

impl Chunk {
    /// Whether anything but unscaled layers makes a row's pose. Those alone stay finite, and pay for no check.
    #[inline]
    pub(super) fn may_overflow(&self, row: usize) -> bool {
        self.postures[row].pose.is_scaled()
            || self.placements[row].carrier.is_some()
            || self.animators[row].is_some()
            || self.adjustments[row].is_used()
            || self.dolls[row].is_some()
            || self.participants[row].is_some()
            || self.details[row].is_some()
            || self.secondaries[row].weights(self.families(), row).is_some()
    }

    /// Puts joints that are not finite at rest, and those that still overflow at their parents. Returns whether a
    /// joint's own transform was the cause, so that whatever wrote it should start afresh.
    #[cold]
    pub(super) fn mend_overflow(&mut self, level: Level, row: usize) -> bool {
        let (Posture { skeleton, pose, .. }, mut diverged) = (&mut self.postures[row], false);
        for (index, joint) in skeleton.joints().iter().enumerate() {
            if !pose.get(index).to_matrix().is_finite() {
                pose.set(index, joint.rest);
                diverged = true;
            }
        }
        dispatch!(level, simd => resolve(simd, &mut self.placements, &mut self.postures, row));
        let Posture { skeleton, matrices, .. } = &mut self.postures[row];
        let matrices: &mut [Mat4] = bytemuck::cast_slice_mut(matrices);
        for link in skeleton.links() {
            if !matrices[usize::from(link.joint)].is_finite() {
                matrices[usize::from(link.joint)] = matrices.get(usize::from(link.parent)).copied().unwrap_or_default();
            }
        }
        diverged
    }
}

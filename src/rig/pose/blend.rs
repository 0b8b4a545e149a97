//! Kernels that combine two poses of one skeleton.
//!
//! Rotations are normalised once, by [`Pose::normalize_from`], at the end of a character's tasks.

use super::Pose;
use crate::base::simd::{Lanes, Quatx8, Select, Simd, SimdBase, Vec3x8, f32x8};

/// A weight for every joint, scaled by a mask if there is one.
#[derive(Clone, Copy)]
struct Weights<'a, S: Simd> {
    all: f32x8<S>,
    mask: Option<&'a [Lanes]>,
}

impl<S: Simd> Weights<'_, S> {
    #[inline(always)]
    fn of(self, block: usize) -> f32x8<S> {
        match self.mask {
            Some(mask) => self.all * mask[block].load(self.all.simd),
            None => self.all,
        }
    }
}

#[inline(always)]
fn lerp_rows<S: Simd>(simd: S, ours: &mut [[Lanes; 3]], theirs: &[[Lanes; 3]], weights: Weights<S>) {
    for (block, (ours, theirs)) in ours.iter_mut().zip(theirs).enumerate() {
        Vec3x8::load(simd, ours).lerp(Vec3x8::load(simd, theirs), weights.of(block)).store(ours);
    }
}

impl Pose {
    /// Moves towards `other` by `weight`.
    ///
    /// With a mask, `other` is a layer on top: curves that it lacks keep their value instead of fading.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, other: &Self, weight: f32, mask: Option<&[Lanes]>) {
        let weights = Weights { all: f32x8::splat(simd, weight), mask };
        self.scaled |= other.scaled;
        let scaled = self.scaled;
        let (ours, theirs) = (self.blocks_mut(), other.blocks());
        for (block, (ours, theirs)) in ours.rotations.iter_mut().zip(theirs.rotations).enumerate() {
            Quatx8::load(simd, ours).lerp(Quatx8::load(simd, theirs), weights.of(block)).store(ours);
        }
        lerp_rows(simd, ours.translations, theirs.translations, weights);
        if scaled {
            lerp_rows(simd, ours.scales, theirs.scales, weights);
        }
        self.curves.merge(&other.curves, |ours, theirs| {
            let keep = 1.0 - weight * if mask.is_some() { theirs.coverage } else { 1.0 };
            ours.sum = ours.sum * keep + theirs.sum * weight;
            ours.coverage = ours.coverage * keep + theirs.coverage * weight;
        });
    }

    /// Becomes the difference that [`add`](Self::add) would turn `reference` into this pose with.
    #[inline(always)]
    pub fn subtract<S: Simd>(&mut self, simd: S, reference: &Self) {
        self.scaled |= reference.scaled;
        let (ours, theirs) = (self.blocks_mut(), reference.blocks());
        for (ours, theirs) in ours.rotations.iter_mut().zip(theirs.rotations) {
            (Quatx8::load(simd, theirs).conjugate() * Quatx8::load(simd, ours)).normalize().store(ours);
        }
        for (ours, theirs) in ours.translations.iter_mut().zip(theirs.translations) {
            (Vec3x8::load(simd, ours) - Vec3x8::load(simd, theirs)).store(ours);
        }
        if reference.scaled {
            for (ours, theirs) in ours.scales.as_flattened_mut().iter_mut().zip(theirs.scales.as_flattened()) {
                // A collapsed reference has no ratio, so it changes nothing.
                let divisor = theirs.load(simd);
                ours.store(divisor.abs().simd_lt(1e-9).select(Lanes::ONE.load(simd), ours.load(simd) / divisor));
            }
        }
        self.curves.merge(&reference.curves, |ours, theirs| ours.sum -= theirs.sum);
    }

    /// Applies `weight` of a difference, in each joint's own frame.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, difference: &Self, weight: f32, mask: Option<&[Lanes]>) {
        let weights = Weights { all: f32x8::splat(simd, weight), mask };
        self.scaled |= difference.scaled;
        let (ours, theirs) = (self.blocks_mut(), difference.blocks());
        for (block, (ours, theirs)) in ours.rotations.iter_mut().zip(theirs.rotations).enumerate() {
            let turn = Quatx8::identity(simd).lerp(Quatx8::load(simd, theirs), weights.of(block));
            (Quatx8::load(simd, ours) * turn).normalize().store(ours);
        }
        for (block, (ours, theirs)) in ours.translations.iter_mut().zip(theirs.translations).enumerate() {
            (Vec3x8::load(simd, ours) + Vec3x8::load(simd, theirs) * weights.of(block)).store(ours);
        }
        if difference.scaled {
            for (block, (ours, theirs)) in ours.scales.iter_mut().zip(theirs.scales).enumerate() {
                for (ours, theirs) in ours.iter_mut().zip(theirs) {
                    ours.store(ours.load(simd) * ((theirs.load(simd) - 1.0) * weights.of(block) + 1.0));
                }
            }
        }
        self.curves.merge(&difference.curves, |ours, theirs| ours.sum += theirs.sum * weight);
    }

    #[inline(always)]
    pub fn normalize<S: Simd>(&mut self, simd: S) {
        for rotation in self.blocks_mut().rotations {
            Quatx8::load(simd, rotation).normalize().store(rotation);
        }
    }

    /// Takes the joints and curves of a pose of the same size, with unit rotations.
    #[inline(always)]
    pub fn normalize_from<S: Simd>(&mut self, simd: S, other: &Self) {
        let copy_scales = std::mem::replace(&mut self.scaled, other.scaled) || other.scaled;
        let (ours, theirs) = (self.blocks_mut(), other.blocks());
        for (block, rotation) in ours.rotations.iter_mut().enumerate() {
            Quatx8::load(simd, &theirs.rotations[block]).normalize().store(rotation);
            Vec3x8::load(simd, &theirs.translations[block]).store(&mut ours.translations[block]);
        }
        if copy_scales {
            ours.scales.copy_from_slice(theirs.scales);
        }
        self.curves.copy_from(&other.curves);
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::base::simd::{SimdLevel, dispatch};
    use crate::base::transform::Transform;

    #[test]
    fn a_rotation_of_zero_is_normalised_to_the_identity() {
        let mut pose = Pose::from_transforms([Transform::IDENTITY].into_iter());
        pose.set_rotation(0, Quat::from_array([0.0; 4]));
        dispatch!(SimdLevel::Best.resolve(), simd => pose.normalize(simd));
        assert_eq!(pose.rotation(0), Quat::IDENTITY);
    }
}

//! Testing a space of walkers on people whom it has not seen.

use std::collections::BTreeSet;

use sinew::{GaitSpace, Walker};

/// Subjects are left out in at most this many batches.
const MOST_FOLDS: usize = 32;

/// For each walker, a space that was built without its subject, if the others make one.
pub struct HeldOut<'a> {
    walkers: &'a [Walker],
    folds: Vec<usize>,
    spaces: Vec<Option<std::sync::Arc<GaitSpace>>>,
}

impl<'a> HeldOut<'a> {
    /// `subjects` says who each walker is.
    pub fn new(walkers: &'a [Walker], subjects: &[&str]) -> Self {
        let names: BTreeSet<&str> = subjects.iter().copied().collect();
        let folds: Vec<usize> = subjects.iter().map(|&own| names.range(..own).count() % MOST_FOLDS).collect();
        let without = |fold: usize| {
            let others = walkers.iter().zip(&folds).filter(|(_, own)| **own != fold).map(|(walker, _)| walker.clone());
            GaitSpace::new("held out", &others.collect::<Vec<_>>()).ok()
        };
        Self { walkers, spaces: (0..names.len().min(MOST_FOLDS)).map(without).collect(), folds }
    }

    /// What that space reads off a walker.
    pub fn predict(&self, axis: &str, walker: usize) -> Option<f32> {
        self.spaces[self.folds[walker]].as_ref()?.predict(axis, &self.walkers[walker].walk).ok()
    }
}

/// Pearson's correlation. It is NaN for fewer than three pairs, or where either side is constant.
pub fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f64 {
    let pairs: Vec<glam::DVec2> = pairs.map(|pair| glam::Vec2::from(pair).as_dvec2()).collect();
    let mean = pairs.iter().sum::<glam::DVec2>() / pairs.len() as f64;
    let squares: glam::DVec2 = pairs.iter().map(|pair| (pair - mean) * (pair - mean)).sum();
    let products: f64 = pairs.iter().map(|pair| (pair - mean).element_product()).sum();
    if pairs.len() < 3 { f64::NAN } else { products / squares.element_product().sqrt() }
}

//! The principal axes of the features.

use super::STRIDE;
use crate::base::persist::persist_struct;
use crate::base::simd::{LANES, Lanes, Simd, SimdBase, f32x8};
use crate::base::sort::Sort;

/// Axes that are kept. Leaving some out only shortens distances, so a bound stays a bound.
pub(super) const MAX_AXES: usize = 24;
const VECTORS: usize = MAX_AXES / LANES;
const ITERATIONS: usize = 24;
/// Frames that the covariance is taken from.
const SAMPLES: usize = 4096;

#[derive(Debug)]
pub(super) struct Basis {
    /// For each feature, its share in each axis.
    shares: Vec<[Lanes; VECTORS]>,
    /// The length of the longest frame.
    radius: f32,
}

persist_struct!(Basis { shares, radius });

impl Basis {
    /// The rows must be centred on zero.
    pub fn new(rows: &[&[f32]], width: usize) -> Self {
        let mut covariance = vec![vec![0.0; width]; width];
        for row in rows.iter().step_by(rows.len().div_ceil(SAMPLES).max(1)) {
            for (sums, &a) in covariance.iter_mut().zip(*row) {
                sums.iter_mut().zip(*row).for_each(|(sum, &b)| *sum += f64::from(a) * f64::from(b));
            }
        }
        // A little of the identity keeps the axes independent where features repeat or never change.
        let trace: f64 = (0..width).map(|at| covariance[at][at]).sum();
        (0..width).for_each(|at| covariance[at][at] += 1e-5 * trace + 1e-9);
        let mut widest: Vec<usize> = (0..width).collect();
        widest.order_by(|&a, &b| covariance[b][b].total_cmp(&covariance[a][a]));
        let unit = |&feature: &usize| (0..width).map(|at| f64::from(u8::from(at == feature))).collect();
        let mut axes: Vec<Vec<f64>> = widest.iter().take(MAX_AXES).map(unit).collect();
        for _ in 0..ITERATIONS {
            axes.iter_mut().for_each(|axis| *axis = covariance.iter().map(|row| dot(row, axis)).collect());
            orthonormalize(&mut axes);
        }
        orthonormalize(&mut axes);
        let mut shares = vec![[Lanes::ZERO; VECTORS]; width];
        for (index, axis) in axes.iter().enumerate() {
            shares.iter_mut().zip(axis).for_each(|(rows, &share)| rows[index / LANES].0[index % LANES] = share as f32);
        }
        Self { shares, radius: rows.iter().map(|row| squared_length(row).sqrt()).fold(0.0, f32::max) }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.shares.len().min(MAX_AXES)
    }

    pub fn fits(&self, width: usize) -> bool {
        self.shares.len() == width && width.is_multiple_of(STRIDE)
    }

    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, features: &[f32]) -> [f32; MAX_AXES] {
        let mut sums = [f32x8::splat(simd, 0.0); VECTORS];
        for (shares, &feature) in self.shares.iter().zip(features) {
            for (sum, share) in sums.iter_mut().zip(shares) {
                *sum += share.load(simd) * feature;
            }
        }
        let mut out = [Lanes::ZERO; VECTORS];
        for (out, sum) in out.iter_mut().zip(sums) {
            out.store(sum);
        }
        bytemuck::cast(out)
    }

    /// A factor and a term that take a squared distance along these axes safely below the true one, as it is rounded.
    ///
    /// Projection moves the two points by at most `error` in all, and (d − error)² ≥ d²(1 − ε) − error²/ε.
    #[inline(always)]
    pub fn allowance(&self, query: &[f32]) -> (f32, f32) {
        const EPSILON: f32 = 2e-3;
        let relative = (self.shares.len() + 2) as f32 * f32::EPSILON * 0.5 * (MAX_AXES as f32).sqrt();
        let error = relative * (squared_length(query).sqrt() + self.radius);
        (1.0 - 2.0 * EPSILON, error * error / EPSILON + f32::MIN_POSITIVE)
    }
}

#[inline(always)]
fn squared_length(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn orthonormalize(axes: &mut [Vec<f64>]) {
    for index in 0..axes.len() {
        let (earlier, rest) = axes.split_at_mut(index);
        let axis = &mut rest[0];
        for other in earlier {
            let along = dot(axis, other);
            axis.iter_mut().zip(other).for_each(|(value, other)| *value -= along * *other);
        }
        let length = dot(axis, axis).sqrt();
        axis.iter_mut().for_each(|value| *value /= length);
    }
}

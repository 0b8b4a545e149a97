//! Constraints on one particle each: the distance from the skinned position, and backstops.

use super::format::Fabric;
use super::paint::Painted;
use crate::base::simd::*;
use crate::secondary::solver::{Particles, Rows, larger, smaller};

/// Longer than any cloth, and still finite when it is squared.
pub(super) const UNLIMITED: f32 = 1e9;

/// A block of eight at a time. A kind that the cloth lacks is empty.
#[derive(Debug)]
pub(super) struct Limits {
    max_distances: Vec<Lanes>,
    /// From the skinned position to the middle of the backstop's sphere.
    backstop_depths: Vec<Lanes>,
    backstop_radius: f32,
}

fn blocks(values: impl Iterator<Item = f32>) -> Vec<Lanes> {
    let lanes = |values: &[f32]| Lanes(std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(UNLIMITED)));
    values.collect::<Vec<_>>().chunks(LANES).map(lanes).collect()
}

impl Limits {
    pub fn new(painted: &Painted, fabric: &Fabric) -> Self {
        Self {
            max_distances: blocks(painted.max_distances.iter().copied()),
            backstop_depths: blocks(painted.backstops.iter().map(|depth| depth + fabric.backstop_radius)),
            backstop_radius: fabric.backstop_radius,
        }
    }

    pub fn has_backstops(&self) -> bool {
        !self.backstop_depths.is_empty()
    }

    /// `normals` are the skinned ones, if there are backstops.
    #[inline(always)]
    pub fn hold_near_skin<S: Simd>(&self, simd: S, particles: &mut Particles, fraction: f32, normals: &[Rows]) {
        for (block, distances) in self.max_distances.iter().enumerate() {
            let held =
                within(particles.load(simd, block), particles.target(simd, block, fraction), distances.load(simd));
            particles.store(block, held);
        }
        for (block, (depths, normals)) in self.backstop_depths.iter().zip(normals).enumerate() {
            let centres = particles.target(simd, block, fraction) - Vec3x8::load(simd, normals) * depths.load(simd);
            let positions = particles.load(simd, block);
            let away = positions - centres;
            let distance = (away.dot(away) + 1e-18).sqrt();
            particles.store(block, positions - away * (smaller(distance - self.backstop_radius, 0.0) / distance));
        }
    }
}

#[inline(always)]
pub(super) fn within<S: Simd>(positions: Vec3x8<S>, centres: Vec3x8<S>, radii: f32x8<S>) -> Vec3x8<S> {
    let away = positions - centres;
    let distance = (away.dot(away) + 1e-18).sqrt();
    positions - away * (larger(distance - radii, 0.0) / distance)
}

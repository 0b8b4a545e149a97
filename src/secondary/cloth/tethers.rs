//! Keeps particles within their distances along the cloth from a few pins.
//!
//! The nearest pin carries the cloth's weight. Those far to either side carry it when it swings in its own plane.

use glam::Vec3;

use super::format::Fabric;
use super::geodesic::Geodesics;
use super::limits::{UNLIMITED, within};
use super::sheet::Sheet;
use crate::base::simd::*;
use crate::secondary::solver::{Particles, get_row, larger};

/// The most pins that tethers start from.
const MAX_ANCHORS: usize = 32;
/// A tether whose way is over this many times longer than the straight line would never be taut.
const MAX_DETOUR: f32 = 1.15;

/// From one pin to a block of particles.
#[derive(Debug)]
struct Tether {
    block: usize,
    pin: usize,
    lengths: Lanes,
}

#[derive(Debug)]
pub(super) struct Tethers(Vec<Tether>);

/// A pin, and every particle's distance from it.
type Anchor = (u16, Vec<f32>);

impl Tethers {
    pub fn new(sheet: &Sheet, pinned: &[bool], fabric: &Fabric) -> Self {
        let anchors = if fabric.tethers > 0 { anchors(sheet, pinned) } else { Vec::new() };
        let mut tethers = Vec::new();
        for block in 0..pinned.len().div_ceil(LANES) {
            let free: Vec<usize> = (block * LANES..pinned.len()).take(LANES).filter(|&it| !pinned[it]).collect();
            let Some(&middle) = free.get(free.len() / 2) else { continue };
            for (rank, (pin, distances)) in choose(sheet, &anchors, middle, fabric.tethers).into_iter().enumerate() {
                let mut lengths = Lanes([UNLIMITED; LANES]);
                for &particle in &free {
                    lengths.0[particle % LANES] = (distances[particle] * (1.0 + fabric.tether_slack)).min(UNLIMITED);
                }
                tethers.push((rank, Tether { block, pin: usize::from(*pin), lengths }));
            }
        }
        // Neighbours in the list then move different blocks, and do not wait for each other.
        tethers.sort_by_key(|it| std::cmp::Reverse(it.0));
        Self(tethers.into_iter().map(|it| it.1).collect())
    }

    /// This frame's lengths. They allow the skinned shape, since the animation may pull pins apart.
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, particles: &Particles, lengths: &mut Vec<Lanes>) {
        lengths.resize(self.0.len(), Lanes::ZERO);
        for (tether, length) in self.0.iter().zip(lengths) {
            let targets = particles.targets();
            let away = Vec3x8::load(simd, &targets[tether.block]) - Vec3x8::splat(simd, get_row(targets, tether.pin));
            length.store(larger(away.dot(away).sqrt(), tether.lengths.load(simd)));
        }
    }

    #[inline(always)]
    pub fn pull<S: Simd>(&self, simd: S, particles: &mut Particles, lengths: &[Lanes]) {
        for (tether, lengths) in self.0.iter().zip(lengths) {
            let pin = Vec3x8::splat(simd, particles.position(tether.pin));
            particles.store(tether.block, within(particles.load(simd, tether.block), pin, lengths.load(simd)));
        }
    }
}

/// Pins at the border of what is free, each as far as can be from those before it.
fn anchors(sheet: &Sheet, pinned: &[bool]) -> Vec<Anchor> {
    let is_pin = |particle: &u16| pinned[usize::from(*particle)];
    let crossing = sheet.edges.keys().filter(|[a, b]| is_pin(a) != is_pin(b));
    let mut waiting: Vec<(u16, f32)> =
        crossing.flatten().copied().filter(is_pin).map(|pin| (pin, f32::INFINITY)).collect();
    let (geodesics, mut anchors) = (Geodesics::new(sheet), Vec::new());
    while let Some(&(pin, _)) =
        waiting.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| anchors.len() < MAX_ANCHORS)
    {
        let distances = geodesics.distances(&[pin]);
        waiting.retain(|it| it.0 != pin);
        waiting.iter_mut().for_each(|it| it.1 = it.1.min(distances[usize::from(it.0)]));
        anchors.push((pin, distances));
    }
    anchors
}

/// A particle's nearest anchor, and then those whose directions differ most from the ones before.
fn choose<'a>(sheet: &Sheet, anchors: &'a [Anchor], particle: usize, count: u32) -> Vec<&'a Anchor> {
    let line = |anchor: &Anchor| -> Vec3 { sheet.position(anchor.0) - sheet.positions[particle] };
    let nearest =
        anchors.iter().filter(|it| it.1[particle].is_finite()).min_by(|a, b| a.1[particle].total_cmp(&b.1[particle]));
    let mut chosen = Vec::from_iter(nearest);
    for _ in 1..count {
        let likeness = |anchor: &Anchor| {
            chosen
                .iter()
                .map(|other| line(other).normalize_or_zero().dot(line(anchor).normalize_or_zero()))
                .fold(-1.0, f32::max)
        };
        let taut = anchors.iter().filter(|it| it.1[particle] <= MAX_DETOUR * line(it).length());
        let next = taut.map(|anchor| (likeness(anchor), anchor)).min_by(|a, b| a.0.total_cmp(&b.0));
        chosen.extend(next.filter(|it| it.0 < 0.995).map(|it| it.1));
    }
    chosen
}

//! Distance constraints, coloured into batches of eight that share no particle.

use super::particles::{load_pair, slot, store_pair};
use super::wide::{larger, smaller};
use super::{Particles, Properties};
use crate::base::simd::*;

/// Keeps two particles within a range of distances.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub ends: [u16; 2],
    pub shortest: f32,
    pub longest: f32,
    /// XPBD's compliance, for particles of mass 1: one over the square of an angular frequency. 0 is rigid.
    pub compliance: f32,
}

#[derive(Clone, Debug)]
struct Batch {
    slots: [[u16; LANES]; 2],
    shortest: Lanes,
    longest: Lanes,
    /// How much of the error each end takes up in one step.
    shares: [Lanes; 2],
    /// Each lane's place in the list of links, or `u32::MAX`.
    members: [u32; LANES],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links(Vec<Batch>);

/// Deals pairs of particles into batches, a colour after another, and gives each batch's indices into `pairs`. Pairs of
/// two pinned particles, or of one particle twice, are left out.
pub(super) fn colour(pairs: &[[u16; 2]], properties: &Properties) -> Vec<Vec<usize>> {
    let moves =
        |[a, b]: [u16; 2]| a != b && properties.inverse_mass(a.into()) + properties.inverse_mass(b.into()) > 0.0;
    let mut waiting: Vec<usize> = (0..pairs.len()).filter(|&index| moves(pairs[index])).collect();
    let mut batches = Vec::new();
    while !waiting.is_empty() {
        let (mut taken, mut colours) = (vec![0_u64; properties.count()], vec![Vec::new(); 64]);
        waiting.retain(|&index| {
            let [a, b] = pairs[index].map(usize::from);
            let free = (taken[a] | taken[b]).trailing_ones();
            let Some(members) = colours.get_mut(free as usize) else { return true };
            members.push(index);
            taken[a] |= 1 << free;
            taken[b] |= 1 << free;
            false
        });
        batches.extend(colours.iter().flat_map(|members| members.chunks(LANES)).map(<[usize]>::to_vec));
    }
    batches
}

/// The slots of a batch's two ends. Idle lanes get the spare particle.
pub(super) fn batch_slots(members: &[usize], pairs: &[[u16; 2]], properties: &Properties) -> [[u16; LANES]; 2] {
    let particle = |lane: usize, end: usize| members.get(lane).map_or(properties.spare(), |&index| pairs[index][end]);
    [0, 1].map(|end| std::array::from_fn(|lane| slot(particle(lane, end).into()) as u16))
}

/// A value for each of a batch's members, and 0 for idle lanes.
pub(super) fn batch_lanes(members: &[usize], value: impl Fn(usize) -> f32) -> Lanes {
    Lanes(std::array::from_fn(|lane| members.get(lane).map_or(0.0, |&index| value(index))))
}

impl Links {
    /// For steps of `step_time` seconds.
    pub fn new(links: &[Link], properties: &Properties, step_time: f32) -> Self {
        let pairs: Vec<[u16; 2]> = links.iter().map(|link| link.ends).collect();
        let share = |index: usize, end: usize| {
            let weights = pairs[index].map(|particle| properties.inverse_mass(particle.into()));
            weights[end] / (weights[0] + weights[1] + links[index].compliance / (step_time * step_time))
        };
        let batch = |members: &Vec<usize>| Batch {
            slots: batch_slots(members, &pairs, properties),
            shortest: batch_lanes(members, |index| links[index].shortest),
            longest: batch_lanes(members, |index| links[index].longest),
            shares: [0, 1].map(|end| batch_lanes(members, |index| share(index, end))),
            members: std::array::from_fn(|lane| members.get(lane).map_or(u32::MAX, |&index| index as u32)),
        };
        Self(colour(&pairs, properties).iter().map(batch).collect())
    }

    /// Gives each link another shortest and longest distance, by its place in the list that they were made from.
    #[inline]
    pub fn set_ranges(&mut self, mut range: impl FnMut(usize) -> [f32; 2]) {
        for batch in &mut self.0 {
            for (lane, &index) in batch.members.iter().take_while(|&&index| index != u32::MAX).enumerate() {
                [batch.shortest.0[lane], batch.longest.0[lane]] = range(index as usize);
            }
        }
    }

    /// Solves each link once. Only the squared lengths are transposed: the points stay as they lie in memory.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, particles: &mut Particles) {
        let points: &mut [[f32; 4]] = bytemuck::cast_slice_mut(&mut particles.positions);
        let spreads =
            [Spread::new(simd, 0, 0), Spread::new(simd, 1, 1), Spread::new(simd, 2, 2), Spread::new(simd, 3, 3)];
        for batch in &self.0 {
            let [from, to] = &batch.slots;
            macro_rules! each_pair {
                ($lane:ident => $value:expr) => {
                    [
                        {
                            let $lane = 0;
                            $value
                        },
                        {
                            let $lane = 1;
                            $value
                        },
                        {
                            let $lane = 2;
                            $value
                        },
                        {
                            let $lane = 3;
                            $value
                        },
                    ]
                };
            }
            let starts = each_pair!(lane => load_pair(simd, points, from, lane));
            let ends = each_pair!(lane => load_pair(simd, points, to, lane));
            let lines = each_pair!(lane => ends[lane] - starts[lane]);
            let [x, y, z, _] = transpose_halves(simd, lines);
            let length = (x * x + y * y + (z * z + 1e-18)).sqrt();
            let wanted = smaller(larger(length, batch.shortest.load(simd)), batch.longest.load(simd));
            let error = (length - wanted) / length;
            let (first, second) = (error * batch.shares[0].load(simd), error * batch.shares[1].load(simd));
            each_pair!(lane => store_pair(points, from, lane, starts[lane] + lines[lane] * spreads[lane].of(first)));
            each_pair!(lane => store_pair(points, to, lane, ends[lane] - lines[lane] * spreads[lane].of(second)));
        }
    }
}

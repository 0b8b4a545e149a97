//! Distance constraints, coloured into batches of eight that share no particle.

use std::collections::BTreeSet;
use std::ops::Range;

use super::particles::{add_pair, load_pair, slot};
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
    /// How much of the error each end takes up in one step, with the sign of its move.
    shares: [Lanes; 2],
    /// Each lane's place in the list of links, or `u32::MAX`.
    members: [u32; LANES],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    batches: Vec<Batch>,
    groups: Vec<Range<usize>>,
}

/// The most batches that are solved side by side.
const GROUP: usize = 8;

/// An array of an expression for each of a batch's four pairs of lanes. A closure might lose the instruction set.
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
            [1.0, -1.0][end] * weights[end]
                / (weights[0] + weights[1] + links[index].compliance / (step_time * step_time))
        };
        let batch = |members: &Vec<usize>| Batch {
            slots: batch_slots(members, &pairs, properties),
            shortest: batch_lanes(members, |index| links[index].shortest),
            longest: batch_lanes(members, |index| links[index].longest),
            shares: [0, 1].map(|end| batch_lanes(members, |index| share(index, end))),
            members: std::array::from_fn(|lane| members.get(lane).map_or(u32::MAX, |&index| index as u32)),
        };
        let batches: Vec<Batch> = colour(&pairs, properties).iter().map(batch).collect();
        Self { groups: groups(&batches), batches }
    }

    /// Gives each link another shortest and longest distance, by its place in the list that they were made from.
    #[inline]
    pub fn set_ranges(&mut self, mut range: impl FnMut(usize) -> [f32; 2]) {
        for batch in &mut self.batches {
            for (lane, &index) in batch.members.iter().take_while(|&&index| index != u32::MAX).enumerate() {
                [batch.shortest.0[lane], batch.longest.0[lane]] = range(index as usize);
            }
        }
    }

    /// Solves each link once.
    ///
    /// One loop from loads to stores would wait on its square root and division, so a group is measured, weighed and
    /// moved in three short loops. Only the lengths are transposed: the points stay as they lie in memory.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, particles: &mut Particles) {
        let points: &mut [[f32; 4]] = bytemuck::cast_slice_mut(&mut particles.positions);
        let spreads = each_pair!(lane => Spread::new(simd, lane, lane));
        let (mut lines, mut errors) = ([[Lanes::ZERO; 4]; GROUP], [Lanes::ZERO; GROUP]);
        for group in &self.groups {
            let batches = &self.batches[group.clone()];
            for ((batch, lines), error) in batches.iter().zip(&mut lines).zip(&mut errors) {
                let [from, to] = &batch.slots;
                let own = each_pair!(lane => load_pair(simd, points, to, lane) - load_pair(simd, points, from, lane));
                each_pair!(lane => lines[lane].store(own[lane]));
                let [x, y, z, _] = transpose_halves(simd, own);
                error.store(x * x + y * y + (z * z + 1e-18));
            }
            for (batch, error) in batches.iter().zip(&mut errors) {
                let length = error.load(simd).sqrt();
                let wanted = smaller(larger(length, batch.shortest.load(simd)), batch.longest.load(simd));
                error.store((length - wanted) / length);
            }
            for ((batch, lines), error) in batches.iter().zip(&lines).zip(&errors) {
                for (slots, shares) in batch.slots.iter().zip(&batch.shares) {
                    let share = error.load(simd) * shares.load(simd);
                    each_pair!(lane => add_pair(points, slots, lane, lines[lane].load(simd) * spreads[lane].of(share)));
                }
            }
        }
    }
}

/// Cuts batches into runs in which no two share a particle.
fn groups(batches: &[Batch]) -> Vec<Range<usize>> {
    let (mut groups, mut taken) = (Vec::<Range<usize>>::new(), BTreeSet::new());
    for (index, batch) in batches.iter().enumerate() {
        let used = batch.members.iter().take_while(|&&member| member != u32::MAX).count();
        let slots = batch.slots.iter().flat_map(|slots| &slots[..used]);
        match groups.last_mut() {
            Some(group) if group.len() < GROUP && !slots.clone().any(|slot| taken.contains(slot)) => group.end += 1,
            _ => {
                groups.push(index..index + 1);
                taken.clear();
            }
        }
        taken.extend(slots.copied());
    }
    groups
}

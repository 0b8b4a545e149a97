//! Feathers that rest on each other, as tiles do.
//!
//! A feather lies over those whose hinges are under its card, and its tip must stay above their planes. That bounds
//! its lift from below. Feathers are ordered from the bottom of the pile, so one pass settles them all, and the
//! contacts have no state that could jitter.

use std::ops::Range;

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::anchors::lanes;
use super::grid::Grid;
use super::strands::sine;
use crate::base::simd::{LANES, Lanes, Simd};
use crate::secondary::solver::{larger, smaller};

/// The nearest neighbours that a feather rests on. Those in turn rest on the farther ones.
const MOST_SUPPORTS: usize = 4;
/// The air under a resting tip, as a share of the feather's length.
const GAP: f32 = 0.025;

/// A feather in the bind pose.
pub(super) struct Card {
    pub root: Vec3,
    pub frame: Quat,
    pub length: f32,
}

/// A feather under another, in the upper one's frame and in shares of its length.
#[derive(Clone, Copy)]
struct Under {
    feather: usize,
    /// The angle of the skin there.
    tilt: f32,
    /// How far along its hinge is, and how high with the gap.
    along: f32,
    height: f32,
}

/// One support for each of eight feathers.
#[derive(Debug)]
struct Supports {
    feathers: [u32; LANES],
    tilt: Lanes,
    along: Lanes,
    height: Lanes,
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    /// Feathers that do not rest on each other, with their range of `supports`.
    rows: Vec<([u32; LANES], Range<usize>)>,
    supports: Vec<Supports>,
}

impl Stack {
    /// `width` is a share of the length.
    pub fn new(cards: &[Card], width: f32, spacing: f32) -> Self {
        let mut unders = find_unders(cards, width, spacing);
        let levels = levels(&mut unders);
        let mut order: Vec<usize> = (0..cards.len()).filter(|&feather| !unders[feather].is_empty()).collect();
        order.sort_by_key(|&feather| (levels[feather], unders[feather].len()));
        let mut stack = Self::default();
        for eight in order.chunk_by(|&a, &b| levels[a] == levels[b]).flat_map(|level| level.chunks(LANES)) {
            let own: [usize; LANES] = std::array::from_fn(|lane| eight[lane.min(eight.len() - 1)]);
            let first = stack.supports.len();
            for slot in 0..unders[own[LANES - 1]].len() {
                let under = own.map(|feather| unders[feather][slot.min(unders[feather].len() - 1)]);
                stack.supports.push(Supports {
                    feathers: under.map(|it| it.feather as u32),
                    tilt: lanes(&under, |it| it.tilt),
                    along: lanes(&under, |it| it.along),
                    height: lanes(&under, |it| it.height),
                });
            }
            stack.rows.push((own.map(|feather| feather as u32), first..stack.supports.len()));
        }
        stack
    }

    /// Raises each feather's lift, in radians, onto those under it, up to `most`.
    #[inline(always)]
    pub fn settle<S: Simd>(&self, simd: S, lifts: &mut [Lanes], most: f32) {
        let (lifts, most): (&mut [f32], _) = (bytemuck::cast_slice_mut(lifts), Lanes([most; LANES]).load(simd));
        for (own, supports) in &self.rows {
            let mut lift = gather(lifts, own).load(simd);
            for under in &self.supports[supports.clone()] {
                let angle = gather(lifts, &under.feathers).load(simd) + under.tilt.load(simd);
                lift = larger(lift, angle - under.along.load(simd) * sine(angle) + under.height.load(simd));
            }
            let settled: [f32; LANES] = smaller(lift, most).into();
            for lane in 0..LANES {
                lifts[own[lane] as usize] = settled[lane];
            }
        }
    }
}

#[inline(always)]
fn gather(values: &[f32], at: &[u32; LANES]) -> Lanes {
    let mut gathered = Lanes::ZERO;
    for lane in 0..LANES {
        gathered.0[lane] = values[at[lane] as usize];
    }
    gathered
}

type Unders = SmallVec<[Under; MOST_SUPPORTS]>;

fn find_unders(cards: &[Card], width: f32, spacing: f32) -> Vec<Unders> {
    let mut grid = Grid::new(2.5 * spacing, cards.len());
    cards.iter().for_each(|card| grid.add(card.root));
    let mut found = Vec::new();
    let unders_of = |card: &Card| {
        let (back, reach) = (card.frame.conjugate(), card.length.min(8.0 * spacing));
        found.clear();
        grid.near(card.root + card.frame * Vec3::Z * (0.5 * reach), 0.6 * reach, |feather| {
            let other = &cards[feather];
            let Vec3 { x: aside, y: height, z: along } = back * (other.root - card.root) / card.length;
            if along <= 0.0 || along >= 1.0 || height.abs() > 0.6 * along + 0.1 {
                return;
            }
            let (turn, size) = (back * other.frame, other.length / card.length);
            let (up, lie) = (turn * Vec3::Y, turn * Vec3::Z);
            // Where combs converge, a feather's tip comes under a card that its hinge is not under.
            let farther = aside + lie.x * size.min(1.0 - along);
            let nearest = if aside * farther < 0.0 { 0.0 } else { aside.abs().min(farther.abs()) };
            // The margin that grows along the card allows for sway.
            if nearest < 0.5 * width * size.max(1.0) + 0.05 * along && up.y > 0.5 && lie.z > 0.5 {
                // A card that is turned or rolled meets this one's shaft nearer or higher than its hinge is.
                let along = (along + (aside * lie.x / lie.z).min(0.0)).max(0.0);
                let height = height + (aside * up.x / up.y).max(0.0) + GAP;
                found.push(Under { feather, tilt: libm::atan2f(-up.z, up.y), along, height });
            }
        });
        found.sort_by(|a, b| a.along.total_cmp(&b.along));
        found.iter().take(MOST_SUPPORTS).copied().collect()
    };
    cards.iter().map(unders_of).collect()
}

/// How many feathers deep each one's pile is. Where the comb runs in a circle, one support is dropped.
fn levels(unders: &mut [Unders]) -> Vec<u32> {
    const UNSEEN: u32 = u32::MAX;
    const OPEN: u32 = u32::MAX - 1;
    let (mut levels, mut path) = (vec![UNSEEN; unders.len()], Vec::new());
    for start in 0..unders.len() {
        path.extend((levels[start] == UNSEEN).then_some(start));
        while let Some(&feather) = path.last() {
            levels[feather] = OPEN;
            if let Some(next) = unders[feather].iter().find(|under| levels[under.feather] == UNSEEN) {
                path.push(next.feather);
                continue;
            }
            unders[feather].retain(|under| levels[under.feather] != OPEN);
            levels[feather] = unders[feather].iter().map(|under| levels[under.feather] + 1).max().unwrap_or(0);
            path.pop();
        }
    }
    levels
}

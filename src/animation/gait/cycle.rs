//! A walk in the form in which walks can be added: at one size, in one phase, and with sines and cosines for phases.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::walk::marker::{self, ANKLES, HIPS, KNEES, SHOULDERS, WRISTS};
use super::walk::{Markers, Walk};

/// Thigh plus shin of the body that cycles are held for, in metres.
pub(super) const STANDARD_LEG: f32 = 0.85;
/// The share of a cycle after its landing at which a foot is in the middle of lying flat.
pub(super) const MID_STANCE: f32 = 0.24;
/// How long before and after that its ankle is taken to move as the ground does.
const FLAT_SPAN: f32 = 0.15;

/// A foot lands this share of a cycle before it leads the other most.
const LANDING_LEAD: f32 = 0.02;
/// When the stance leg's straightness is read. Earlier, two harmonics overstate the knee's bend.
const STRAIGHT: f32 = 0.36;

/// The sine of a number of turns, to within 1e-5. It is quicker than libm's, and serves in constants.
#[inline(always)]
const fn sine(turns: f32) -> f32 {
    let turns = turns - (turns + 8.5) as i32 as f32 + 8.0;
    let folded = if turns.abs() > 0.25 { 0.5_f32.copysign(turns) - turns } else { turns };
    let (angle, square) = (TAU * folded, TAU * TAU * folded * folded);
    angle * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * (square / 362_880.0 - 1.0 / 5040.0))))
}

/// What multiplies the four moving terms at one phase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scores(pub [f32; 4]);

impl Scores {
    /// The phase is in cycles, within a few of 0.
    #[inline(always)]
    pub const fn at(phase: f32) -> Self {
        let (sin, cos) = (sine(phase), sine(phase + 0.25));
        Self([sin, cos, 2.0 * sin * cos, cos * cos - sin * sin])
    }

    /// Their change in a cycle.
    pub const fn rates(self) -> Self {
        let [sin, cos, sin2, cos2] = self.0;
        Self([TAU * cos, -TAU * sin, 2.0 * TAU * cos2, -2.0 * TAU * sin2])
    }

    /// These for the left side, and those of half a cycle later for the right.
    #[inline(always)]
    pub fn for_side(self, side: usize) -> Self {
        let [sin, cos, sin2, cos2] = self.0;
        if side == 0 { self } else { Self([-sin, -cos, sin2, cos2]) }
    }
}

/// The left foot lands at phase 0 and the right at a half. The hip joints' mean place is the origin.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Cycle {
    /// The mean posture, and what multiplies each of the [`Scores`].
    pub terms: [Markers; 5],
    pub frequency: f32,
    // The rest follows from the terms. It is blended along with them, so that playing need not measure it.
    /// Metres in a cycle.
    pub stride: f32,
    /// Of the origin, above a planted ankle.
    pub height: f32,
    /// Each ankle's X and Z at its [`MID_STANCE`].
    pub prints: [Vec2; 2],
}

impl Cycle {
    pub const NUMBERS: usize = size_of::<Self>() / 4;

    /// The walk's own motion, with nothing measured.
    pub fn unaligned(walk: &Walk) -> Self {
        let [second, third, fourth] = walk.phases.map(libm::sincosf);
        let [p0, p1, p2, p3, p4] = &walk.postures;
        let mix = |a: &Markers, x: f32, b: &Markers, y: f32| std::array::from_fn(|at| a[at] * x + b[at] * y);
        let terms = [
            *p0,
            mix(p1, 1.0, p2, second.1),
            mix(p1, 0.0, p2, second.0),
            mix(p3, third.1, p4, fourth.1),
            mix(p3, third.0, p4, fourth.0),
        ];
        Self { terms, frequency: walk.frequency, ..Self::zeroed() }
    }

    /// Aligns a walk. The left foot's lead over the right settles both its phase and the signs of its postures.
    pub fn of(walk: &Walk) -> Self {
        let mut cycle = Self::unaligned(walk);
        let lead = |term: usize| cycle.terms[term][ANKLES[0]].z - cycle.terms[term][ANKLES[1]].z;
        cycle.advance(libm::atan2f(lead(1), lead(2)) - TAU * LANDING_LEAD);
        let (size, origin) = (cycle.leg_length() / STANDARD_LEG, middle(&cycle.terms[0], HIPS));
        cycle.terms[0].iter_mut().for_each(|point| *point -= origin);
        cycle.terms.as_flattened_mut().iter_mut().for_each(|point| *point /= size);
        // Legs swing as pendulums do.
        cycle.frequency *= size.sqrt();
        for side in 0..2 {
            let at = |offset: f32| cycle.markers(Scores::at(MID_STANCE + offset).for_side(side));
            let ([early, late], mid) = ([-FLAT_SPAN, FLAT_SPAN].map(|offset| at(offset)[ANKLES[side]]), at(0.0));
            // Sinusoids get bones' directions better than their lengths, which a knee is very sensitive to.
            let straight = at(STRAIGHT - MID_STANCE);
            let bone =
                |top: [usize; 2], end: [usize; 2]| (straight[top[side]] - straight[end[side]]).normalize_or_zero();
            let reach = 0.5 * STANDARD_LEG * (bone(HIPS, KNEES) + bone(KNEES, ANKLES)).length();
            let upright = reach * (mid[HIPS[side]] - mid[ANKLES[side]]).normalize_or_zero().y;
            cycle.stride += (early.z - late.z) / (4.0 * FLAT_SPAN);
            cycle.height += 0.5 * (upright - mid[HIPS[side]].y);
            cycle.prints[side] = Vec2::new(mid[ANKLES[side]].x, early.midpoint(late).z);
        }
        cycle
    }

    /// Makes it start this many radians later in its motion.
    pub fn advance(&mut self, angle: f32) {
        for (first, angle) in [(1, angle), (3, 2.0 * angle)] {
            let (sin, cos) = libm::sincosf(angle);
            for at in 0..marker::COUNT {
                let (a, b) = (self.terms[first][at], self.terms[first + 1][at]);
                (self.terms[first][at], self.terms[first + 1][at]) = (a * cos - b * sin, a * sin + b * cos);
            }
        }
    }

    pub fn to_walk(self) -> Walk {
        Walk { postures: self.terms, frequency: self.frequency, phases: [FRAC_PI_2, 0.0, FRAC_PI_2] }
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn add(&mut self, other: &Self, weight: f32) {
        self.numbers_mut().iter_mut().zip(other.numbers()).for_each(|(own, other)| *own += other * weight);
    }

    /// The product by which walks are compared. The mean posture counts less, since much of it is the actor's build.
    pub fn dot(&self, other: &Self) -> f64 {
        let term = |term: usize| -> f64 {
            self.terms[term].iter().zip(&other.terms[term]).map(|(a, b)| a.as_dvec3().dot(b.as_dvec3())).sum()
        };
        0.5 * term(0) + (1..5).map(term).sum::<f64>() + 0.5 * f64::from(self.frequency) * f64::from(other.frequency)
    }

    /// How far a marker is from its mean.
    #[inline(always)]
    pub fn swing(&self, marker: usize, Scores(scores): Scores) -> Vec3 {
        let [_, a, b, c, d] = &self.terms;
        (a[marker] * scores[0] + b[marker] * scores[1]) + (c[marker] * scores[2] + d[marker] * scores[3])
    }

    #[inline(always)]
    pub fn markers(&self, Scores(scores): Scores) -> Markers {
        let mut markers = self.terms[0];
        let sums: &mut [f32] = bytemuck::cast_slice_mut(&mut markers);
        for (term, score) in self.terms[1..].iter().zip(scores) {
            for (sum, value) in sums.iter_mut().zip(bytemuck::cast_slice::<Vec3, f32>(term)) {
                *sum += value * score;
            }
        }
        markers
    }

    pub fn speed(&self) -> f32 {
        self.stride * self.frequency
    }

    fn postures(&self) -> [Markers; 32] {
        std::array::from_fn(|index| self.markers(Scores::at(index as f32 / 32.0)))
    }

    pub fn leg_length(&self) -> f32 {
        self.postures().iter().map(|markers| leg_length(markers)).sum::<f32>() / 32.0
    }

    /// In the order of [`Walk::ATTRIBUTES`].
    pub fn attributes(&self) -> [f32; 7] {
        let postures = self.postures();
        let range = |value: &dyn Fn(&Markers) -> f32| {
            postures.iter().map(value).fold(f32::MIN, f32::max) - postures.iter().map(value).fold(f32::MAX, f32::min)
        };
        let arm = |side: usize| range(&|it| it[WRISTS[side]].z - it[SHOULDERS[side]].z);
        let trunk = middle(&self.terms[0], SHOULDERS);
        [
            self.speed(),
            self.stride,
            range(&|it| middle(it, HIPS).y),
            range(&|it| middle(it, SHOULDERS).x),
            0.5 * (arm(0) + arm(1)),
            libm::atan2f(trunk.z, trunk.y).to_degrees(),
            self.prints[0].x - self.prints[1].x,
        ]
    }
}

#[inline(always)]
pub(super) fn middle(markers: &[Vec3], [left, right]: [usize; 2]) -> Vec3 {
    markers[left].midpoint(markers[right])
}

/// Thigh plus shin.
pub(super) fn leg_length(markers: &[Vec3]) -> f32 {
    let leg = |side: usize| [HIPS, ANKLES].map(|end| markers[end[side]].distance(markers[KNEES[side]]));
    0.5 * [leg(0), leg(1)].as_flattened().iter().sum::<f32>()
}

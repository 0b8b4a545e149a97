//! One walk in Troje's form.

use std::f32::consts::TAU;

use glam::Vec3;

use super::cycle::{Cycle, STANDARD_LEG};
use crate::base::simd::FloatMode;

/// Indices of markers. Pairs are left, then right.
pub(super) mod marker {
    pub const COUNT: usize = 15;
    pub const HEAD: usize = 0;
    pub const CHEST: usize = 1;
    pub const PELVIS: usize = 2;
    pub const SHOULDERS: [usize; 2] = [3, 6];
    pub const ELBOWS: [usize; 2] = [4, 7];
    pub const WRISTS: [usize; 2] = [5, 8];
    pub const HIPS: [usize; 2] = [9, 12];
    pub const KNEES: [usize; 2] = [10, 13];
    pub const ANKLES: [usize; 2] = [11, 14];
}

pub(super) type Markers = [Vec3; marker::COUNT];

/// A walk in 229 numbers: `p(t) = p0 + p1·sin(ωt) + p2·sin(ωt + φ2) + p3·sin(2ωt + φ3) + p4·sin(2ωt + φ4)`.
///
/// It is in Sinew's axes and metres, and walks on the spot towards +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// `p0` to `p4`, each with a vector for each of the [`MARKERS`](Self::MARKERS).
    pub postures: [[Vec3; marker::COUNT]; 5],
    /// Cycles of two steps in a second: ω over 2π.
    pub frequency: f32,
    /// `φ2`, `φ3` and `φ4`, in radians.
    pub phases: [f32; 3],
}

impl Walk {
    /// The markers, in order.
    pub const MARKERS: [&str; marker::COUNT] = [
        "head",
        "chest",
        "pelvis",
        "left_shoulder",
        "left_elbow",
        "left_wrist",
        "right_shoulder",
        "right_elbow",
        "right_wrist",
        "left_hip",
        "left_knee",
        "left_ankle",
        "right_hip",
        "right_knee",
        "right_ankle",
    ];

    /// What [`attributes`](Self::attributes) measures. Every space learns an axis for each.
    pub const ATTRIBUTES: [&str; 7] = ["speed", "stride", "bounce", "sway", "arm_swing", "lean", "step_width"];

    /// Where the markers are at a time.
    pub fn markers(&self, time: f32) -> [Vec3; marker::COUNT] {
        let (_mode, angle, [second, third, fourth]) =
            (FloatMode::standard(), TAU * (self.frequency * time).fract(), self.phases);
        let scores = [angle, angle + second, 2.0 * angle + third, 2.0 * angle + fourth].map(libm::sinf);
        let [mean, moving @ ..] = &self.postures;
        std::array::from_fn(|at| moving.iter().zip(scores).fold(mean[at], |sum, (part, score)| sum + part[at] * score))
    }

    /// Its legs' length over the standard 0.85 m. A space holds walks at the standard size: lengths are divided by
    /// this, and speeds by its square root.
    pub fn size(&self) -> f32 {
        let _mode = FloatMode::standard();
        Cycle::unaligned(self).leg_length() / STANDARD_LEG
    }

    /// The metres a second at which its stance feet stand still.
    pub fn speed(&self) -> f32 {
        let _mode = FloatMode::standard();
        Cycle::of(self).speed() * self.size().sqrt()
    }

    /// The [`ATTRIBUTES`](Self::ATTRIBUTES) at the standard size: metres a second, degrees of `lean`, and else metres.
    pub fn attributes(&self) -> [f32; 7] {
        let _mode = FloatMode::standard();
        Cycle::of(self).attributes()
    }
}

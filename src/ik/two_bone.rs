//! The analytic solver for a limb: its inputs, and the plain version that the SIMD kernel is tested against.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use super::turn::smoothstep;
use super::two_bone_wide;
use crate::base::error::{Result, ensure};
use crate::base::simd::{FloatMode, Level, SimdLevel, dispatch};

/// Keeps lengths and their squares away from 0.
pub(super) const TINY: f32 = 1e-20;
/// The limb never folds to less than this share of its reach, so that it keeps a direction.
pub(super) const SHORTEST: f32 = 0.02;
/// A target within this share of the reach from the root gives no trustworthy direction.
pub(super) const NEAR_ROOT: f32 = 0.04;
/// The pole fades out between these sines of its angle to the limb.
pub(super) const POLE_FADE: [f32; 2] = [0.02, 0.35];
/// After the swing, a swivel fades out between these cosines of its half angle: about 172° and 100°.
pub(super) const SWIVEL_FADE: [f32; 2] = [0.07, 0.64];

/// One limb to solve. Everything is in one space of the caller's choice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TwoBone {
    /// Where the hip or shoulder, the knee or elbow, and the ankle or wrist are.
    pub joints: [Vec3; 3],
    /// The rotations of the first two of those joints.
    pub rotations: [Quat; 2],
    /// The unit axis that the middle joint turns about. A positive turn bends the limb.
    pub hinge: Vec3,
    /// Where the last joint should go.
    pub target: Vec3,
    /// The direction in which the middle joint should point, or zero to keep the animation's.
    pub pole: Vec3,
    /// The last stretch of the reach, over which the limb falls behind the target so that it never snaps straight.
    pub softness: f32,
    /// Softening starts no nearer than this. The limb's present length leaves an animated pose alone.
    pub firm_reach: f32,
    /// From 0, which changes nothing, to 1.
    pub weight: f32,
}

/// What solves a limb: turns in each joint's own frame, so that `local = local * turn`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TwoBoneTurns {
    /// For the hip or shoulder.
    pub root: Quat,
    /// For the knee or elbow.
    pub middle: Quat,
}

/// A limb as the kernel loads it: four vectors of eight floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Packed(pub [[f32; 4]; 8]);

impl TwoBone {
    /// A limb at full weight, with no pole and no softness.
    pub fn new(joints: [Vec3; 3], rotations: [Quat; 2], hinge: Vec3, target: Vec3) -> Self {
        Self { joints, rotations, hinge, target, pole: Vec3::ZERO, softness: 0.0, firm_reach: 0.0, weight: 1.0 }
    }

    /// Solves limbs eight at a time. No limb's result depends on the others, or on `simd`.
    pub fn solve_batch(simd: SimdLevel, limbs: &[Self], turns: &mut [TwoBoneTurns]) -> Result<()> {
        let (room, needed) = (turns.len(), limbs.len());
        ensure!(room >= needed, InvalidArgument, "the buffer holds {room} results, but {needed} are needed");
        let _mode = FloatMode::standard();
        Self::solve_all(simd.resolve(), limbs, turns);
        Ok(())
    }

    pub(crate) fn solve_all(level: Level, limbs: &[Self], turns: &mut [TwoBoneTurns]) {
        dispatch!(level, simd => two_bone_wide::solve(simd, limbs, turns));
    }

    #[inline(always)]
    pub(super) fn pack(&self) -> Packed {
        let [root, middle, end] = self.joints;
        Packed([
            (middle - root).extend(self.softness).to_array(),
            (end - middle).extend(self.firm_reach).to_array(),
            (self.target - root).extend(self.weight).to_array(),
            self.hinge.extend(0.0).to_array(),
            self.pole.extend(0.0).to_array(),
            self.rotations[0].to_array(),
            self.rotations[1].to_array(),
            [0.0; 4],
        ])
    }

    /// Solves one limb without SIMD. It agrees with [`solve_batch`](Self::solve_batch) to rounding.
    pub fn solve(&self) -> TwoBoneTurns {
        let ([root, middle, end], hinge) = (self.joints, self.hinge);
        let (upper, lower, goal) = (middle - root, end - middle, self.target - root);

        // With `bend` measured about the hinge, length² = fixed + swept × cos(bend).
        let along = upper.dot(hinge) * lower.dot(hinge);
        let (cosine, sine) = (upper.dot(lower) - along, hinge.dot(upper.cross(lower)));
        let swept = (cosine * cosine + sine * sine + TINY).sqrt();
        let fixed = upper.length_squared() + lower.length_squared() + 2.0 * along;
        let reach = (fixed + 2.0 * swept).max(TINY).sqrt();
        let distance = goal.length();
        let length = soften(distance, reach, self.softness, self.firm_reach).max(SHORTEST * reach);
        let wanted = ((length * length - fixed) / (2.0 * swept)).clamp(-1.0, 1.0);
        let (now, then) =
            (half_angle(cosine / swept, sine / swept), half_angle(wanted, (1.0 - wanted * wanted).sqrt()));
        let bend = Quat::from_vec4((hinge * (then.1 * now.0 - then.0 * now.1)).extend(then.0 * now.0 + then.1 * now.1));

        let (animated, bent) = (unit(upper + lower), unit(upper + bend * lower));
        let aim = unit(goal + animated * (NEAR_ROOT * reach - distance).max(0.0));
        // The pole is met first on the animated line. What the swing then leaves is small, and can fade out where
        // the target passes through the pole without the elbow ever flipping.
        let pole = unit(self.pole);
        let mut turn = arc(bent, animated, hinge);
        turn = swivel(animated, turn * hinge, pole, false) * turn;
        turn = arc(animated, aim, turn * hinge) * turn;
        turn = swivel(aim, turn * hinge, pole, true) * turn;

        let in_joint = |turn: Quat, joint: Quat| {
            weighted(Quat::from_vec4((joint.conjugate() * turn.xyz()).extend(turn.w)), self.weight)
        };
        TwoBoneTurns { root: in_joint(turn, self.rotations[0]), middle: in_joint(bend, self.rotations[1]) }
    }
}

/// Follows `distance` up to the soft zone, then nears `reach` without meeting it.
fn soften(distance: f32, reach: f32, softness: f32, firm_reach: f32) -> f32 {
    let zone = softness.min(reach - firm_reach).min(reach).max(0.0);
    let past = distance - (reach - zone);
    let left = 4.0 * zone / (4.0 * zone + past.max(0.0) + TINY);
    if past > 0.0 { reach - zone * (left * left) * (left * left) } else { distance }
}

/// The cosine and sine of half an angle from -90° to 270°, so that a limb bent slightly backwards unbends the short way.
fn half_angle(cosine: f32, sine: f32) -> (f32, f32) {
    let (x, y) = (1.0 + cosine + sine, 1.0 - cosine + sine);
    let (x, y) = if sine > -0.5 { (x, y) } else { (1.0 + cosine - sine, sine + cosine - 1.0) };
    let length = (x * x + y * y).sqrt();
    (x / length, y / length)
}

fn unit(vector: Vec3) -> Vec3 {
    vector / (vector.length_squared() + TINY).sqrt()
}

/// The shortest turn between unit vectors. Opposite ones turn about `fallback`.
fn arc(from: Vec3, to: Vec3, fallback: Vec3) -> Quat {
    let sum = from + to;
    let halfway = if sum.length_squared() > 1e-8 { sum } else { fallback.cross(from) };
    Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway) + 1e-12)).normalize()
}

/// Turns the limb about its own line until the middle joint points at the pole.
fn swivel(line: Vec3, hinge: Vec3, pole: Vec3, taper: bool) -> Quat {
    let (elbow, across) = (line.cross(hinge), pole.reject_from_normalized(line));
    let (cosine, sine) = (elbow.dot(across), line.dot(elbow.cross(across)));
    let length = (cosine * cosine + sine * sine).sqrt();
    let (x, y) =
        if cosine >= 0.0 { (length + cosine + 1e-12, sine) } else { (sine.abs(), (length - cosine).copysign(sine)) };
    let full = Quat::from_vec4((line * y).extend(x + 1e-12)).normalize();
    let fade = if taper { smoothstep(SWIVEL_FADE[0], SWIVEL_FADE[1], full.w) } else { 1.0 };
    weighted(full, fade * smoothstep(POLE_FADE[0], POLE_FADE[1], across.length()))
}

fn weighted(turn: Quat, weight: f32) -> Quat {
    let signed = if turn.w < 0.0 { -weight } else { weight };
    Quat::from_vec4((turn.xyz() * signed).extend(turn.w * signed + (1.0 - weight))).normalize()
}

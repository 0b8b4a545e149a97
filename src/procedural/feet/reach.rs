//! Where each foot should be, and how the body reaches that without snapping a knee straight.

use glam::{Quat, Vec3, Vec3Swizzles};

use super::Foot;
use super::legs::Sole;
use crate::base::transform::Transform;
use crate::ik::limb::Limb;
use crate::ik::turn::{self, smoothstep};
use crate::ik::two_bone::TwoBone;

/// The last stretch of a leg's reach, over which its knee straightens gradually.
const SOFTNESS: f32 = 0.02;
/// The most that the pelvis sinks below the lower foot's ground for the sake of a lock.
const DEEPEST_DIP: f32 = 0.05;
/// The most that a heel is raised to keep its toe in place, in radians.
const MAX_HEEL_LIFT: f32 = 0.5;
/// With a clearance: how far a still toe may sink, and the speeds at which it starts to swing, and then does.
const DEEPEST_TOE: f32 = 0.01;
const SWINGING: [f32; 2] = [0.2, 1.0];

/// A foot's place in base space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Goal {
    pub toe: Vec3,
    pub ankle: Vec3,
    pub rotation: Quat,
    /// The turn about the toe that was added to make the leg reach, as a rotation vector.
    pub heel_lift: Vec3,
}

impl Goal {
    pub fn new(sole: &Sole, foot: &Foot, max_tilt: f32, size: f32, weight: f32) -> Self {
        let Foot { lock, ground, .. } = foot;
        let normal = Vec3::new(-ground.foot_slope.x, 1.0, -ground.foot_slope.y);
        let tilt = turn::to_vector(turn::between(Vec3::Y, normal)).clamp_length_max(max_tilt);
        let turned = turn::from_vector(tilt * weight) * turn::about(Vec3::Y, lock.yaw.value * weight);
        let toe = sole.toe + (lock.offset.value + Vec3::Y * (ground.level.value + lock.step_height(size))) * weight;
        Self {
            toe,
            ankle: toe + turned * (sole.ankle - sole.toe),
            rotation: turned * sole.rotation,
            heel_lift: Vec3::ZERO,
        }
    }

    /// Lifts a toe that is sunk in the ground, and one that moves along it to `clearance`.
    pub fn clear_ground(&mut self, foot: &Foot, clearance: f32, size: f32, weight: f32) {
        let speed = (foot.velocity + foot.lock.offset.velocity).length() / size;
        let least = -DEEPEST_TOE + (clearance + DEEPEST_TOE) * smoothstep(SWINGING[0], SWINGING[1], speed);
        let lift = (least * size - foot.sole.toe.y).max(0.0) * weight;
        (self.toe.y, self.ankle.y) = (self.toe.y + lift, self.ankle.y + lift);
    }

    /// The leg's problem. Where the leg is too short, the heel rises first, as a real one does.
    pub fn problem(&mut self, frames: &[Transform; 3], sole: &Sole, hinge: Vec3, size: f32) -> TwoBone {
        let (hip, comfortable) = (frames[0].translation, comfortable_length(frames, size));
        let (line, foot) = (self.ankle - hip, self.ankle - self.toe);
        let shortfall = line.length() - comfortable;
        if shortfall > 0.0 {
            let axis = self.rotation * (sole.rotation.conjugate() * sole.across);
            let gain = -axis.cross(foot).dot(line.normalize_or_zero()).min(0.0);
            let wanted =
                shortfall * gain / (gain * gain + 2e-4 * size * size) * smoothstep(0.0, 0.01 * size, shortfall);
            self.heel_lift = axis * (wanted / (1.0 + wanted * wanted / (MAX_HEEL_LIFT * MAX_HEEL_LIFT)).sqrt());
            let lift = turn::from_vector(self.heel_lift);
            (self.ankle, self.rotation) = (self.toe + lift * foot, lift * self.rotation);
        }
        TwoBone { softness: SOFTNESS * size, firm_reach: comfortable, ..Limb::problem(frames, hinge, self.ankle) }
    }
}

/// How far a leg reaches with no softening: as far as it is animated to, or else nearly straight.
fn comfortable_length(frames: &[Transform; 3], size: f32) -> f32 {
    let [hip, knee, ankle] = frames.map(|frame| frame.translation);
    hip.distance(ankle).max(hip.distance(knee) + knee.distance(ankle) - SOFTNESS * size)
}

/// How far to raise the pelvis: midway between the feet's levels, but no higher than both legs can reach from.
pub(super) fn pelvis_height(
    frames: &[[Transform; 3]; 2],
    goals: &[Goal; 2],
    feet: &[Foot; 2],
    size: f32,
    weight: f32,
) -> f32 {
    // A level is measured at the toe, and on a slope the ankle has another.
    let level = |side: usize| {
        let (ground, foot) = (&feet[side].ground, feet[side].sole.toe - feet[side].sole.ankle);
        (ground.level.value - ground.foot_slope.dot(foot.xz())) * weight
    };
    let levels = [0, 1].map(level);
    let reachable = |side: usize| {
        let (line, length) = (frames[side][0].translation - goals[side].ankle, comfortable_length(&frames[side], size));
        (length * length - line.xz().length_squared()).max(0.0).sqrt() - line.y
    };
    let lowest = levels[0].min(levels[1]) - DEEPEST_DIP * size * weight;
    (0.5 * (levels[0] + levels[1])).min(reachable(0)).min(reachable(1)).max(lowest)
}

//! Turns what the balance network wants of the feet into targets and torques for the legs' muscles.

use glam::{Quat, Vec3};

use super::Figure;
use super::senses::{Senses, Support};
use crate::ik::turn::{about, angle_about, blend, to_vector};
use crate::ragdoll::GRAVITY;
use crate::ragdoll::joint::frame;
use crate::ragdoll::muscle::Effort;

/// The share of its length to which a leg straightens. A locked knee could not push.
const STRAIGHTEST: f32 = 0.992;

/// A leg's pose.
#[derive(Clone, Copy)]
struct Reach {
    /// In the world.
    thigh: Quat,
    /// Relative to the thigh.
    shin: Quat,
}

/// Where the pelvis should be carried, and how firmly.
#[derive(Clone, Copy)]
pub(super) struct Carriage {
    pub rotation: Quat,
    /// Of the point between the hip joints.
    pub hips: Vec3,
    /// Where that point is about to move. Knees that ignored it would prop the body where it is.
    pub lead: Vec3,
    pub hip_gain: f32,
    pub knee_gain: f32,
}

impl Figure<'_> {
    /// Where a body's joint is.
    pub(super) fn joint(&self, body: usize) -> Vec3 {
        self.motion(body).point(self.bodies[body].anchor)
    }

    /// The pose that takes an ankle to `offset` from its hip, with the knee's axis near `left`.
    fn reach(&self, side: usize, offset: Vec3, left: Vec3) -> Reach {
        let [upper, lower] = self.parts.leg_bones(self.bodies, side);
        let axis = self.bodies[self.parts.legs[side][1]].limits.in_parent * Vec3::X;
        let (thigh, shin) = (upper.length(), lower.length());
        let distance = offset.length().min(STRAIGHTEST * (thigh + shin));
        let cosine = (distance * distance - thigh * thigh - shin * shin) / (2.0 * thigh * shin).max(1e-12);
        let knee = about(axis, libm::acosf(cosine.clamp(-0.7, 1.0)) - angle_about(axis, upper, lower));
        Reach { thigh: frame(offset, left) * frame(upper + knee * lower, axis).conjugate(), shin: knee }
    }

    /// The highest that the hips can be with an ankle here.
    pub(super) fn highest_hips(&self, side: usize, ankle: Vec3, leg: f32) -> f32 {
        let across = (self.joint(self.parts.legs[side][0]) - ankle).with_y(0.0).length_squared();
        ankle.y + (STRAIGHTEST * STRAIGHTEST * leg * leg - across).max(0.4 * leg * leg).sqrt()
    }

    /// Has a planted leg carry the pelvis, and press on the ground with a share of the weight.
    pub(super) fn stand(&mut self, side: usize, carriage: &Carriage, support: &Support, share: f32) {
        let ([thigh, shin, foot], sole) = (self.parts.legs[side], &support.soles[side]);
        let (pelvis, touching) = (self.motion(0).rotation, self.links[foot].touching);
        // A hip can turn the pelvis only as firmly as its foot is planted.
        let grip = if touching { (0.3 + 2.0 * share).min(1.0) } else { 0.0 };
        let held = blend(pelvis, carriage.rotation, grip);
        let middle = self.parts.legs.map(|leg| self.bodies[leg[0]].parent_anchor);
        let hip = carriage.hips + held * (middle[side] - middle[0].midpoint(middle[1]));
        // A foot that has lost the ground feels for it.
        let ankle = self.joint(foot) - Vec3::Y * if touching { 0.0 } else { 0.02 * support.leg };
        let offset = (ankle - hip).normalize_or_zero() * ankle.distance(hip + carriage.lead);
        let reach = self.reach(side, offset, sole.heading * Vec3::X);
        *self.effort(thigh) = Effort::toward(held.conjugate() * reach.thigh, Vec3::ZERO).with_gain(carriage.hip_gain);
        self.effort(thigh).damping *= 0.5;
        *self.effort(shin) = Effort::toward(reach.shin, Vec3::ZERO).with_gain(carriage.knee_gain);
        self.effort(shin).damping *= 0.5;
        // The ankle is all but free, so that the wanted pressure decides its torque.
        let flat = Effort::toward(self.motion(shin).rotation.conjugate() * sole.heading, Vec3::ZERO);
        *self.effort(foot) = Effort { stiffness: 0.08, damping: 0.1, ..flat };
    }

    /// Adds the torques with which a leg holds itself up, and holds `force` from the ground at a point.
    pub(super) fn press(&mut self, side: usize, point: Vec3, force: Vec3) {
        let (mut weight, mut moment) = (Vec3::ZERO, Vec3::ZERO);
        for body in self.parts.legs[side].into_iter().rev() {
            let own = Vec3::NEG_Y * GRAVITY * self.bodies[body].mass;
            (weight, moment) = (weight + own, moment + self.motion(body).position.cross(own));
            let joint = self.joint(body);
            self.effort(body).torque = -((point - joint).cross(force) + moment - joint.cross(weight));
        }
    }

    /// Has a free leg take its ankle through two points, `seconds` apart, with the foot level.
    pub(super) fn swing(
        &mut self,
        side: usize,
        path: [Vec3; 2],
        seconds: f32,
        heading: Quat,
        senses: &Senses,
        gain: f32,
    ) {
        let ([thigh, shin, foot], left) = (self.parts.legs[side], heading * Vec3::X);
        let (hip, pelvis) = (self.joint(thigh), self.motion(0).rotation.conjugate());
        let now = self.reach(side, path[0] - hip, left);
        let soon = self.reach(side, path[1] - hip - senses.velocity * seconds, left);
        let turns = |reach: Reach| [pelvis * reach.thigh, reach.shin, (reach.thigh * reach.shin).conjugate() * heading];
        for ((body, now), soon) in [thigh, shin, foot].into_iter().zip(turns(now)).zip(turns(soon)) {
            *self.effort(body) = Effort::toward(now, to_vector(soon * now.conjugate()) / seconds).with_gain(gain);
        }
        let level = self.motion(shin).rotation.conjugate() * heading;
        *self.effort(foot) = Effort { turn: level, stiffness: 0.2, damping: 0.1, ..*self.effort(foot) };
        self.press(side, hip, Vec3::ZERO);
    }
}

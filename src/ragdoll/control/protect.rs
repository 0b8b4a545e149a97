//! Falling: a network that braces, and a curl around the head.

use glam::{Quat, Vec3};

use super::network::{Design, evaluate};
use super::senses::Senses;
use super::{Figure, sided};
use crate::ragdoll::GRAVITY;
use crate::ragdoll::anatomy::SIGNS;
use crate::ragdoll::joint::frame;
use crate::ragdoll::muscle::Effort;

/// Directions are in the chest's frame: outward on the side that is asked, up and forward.
#[rustfmt::skip]
pub(super) const DESIGN: Design = Design {
    inputs: &["bias", "down_x", "down_y", "down_z", "going_x", "going_z", "sinking", "height", "hand_down"],
    outputs: &[
        ("spine_x", 0.0, 0.1), ("spine_z", 0.2, 0.15), ("neck_x", 0.0, 0.1), ("neck_z", 0.1, 0.15),
        ("arm_x", 0.35, 0.15), ("arm_y", -0.1, 0.2), ("arm_z", 0.1, 0.2), ("elbow", 0.45, 0.2),
        ("thigh_x", 0.15, 0.1), ("thigh_z", 0.5, 0.25), ("knee", 0.7, 0.25), ("arm_gain", -0.7, 0.3),
        ("leg_gain", -2.0, 0.3), ("trunk_gain", -0.7, 0.3),
    ],
    reflexes: &[
        // The arms reach for the ground ahead.
        ("arm_x", "down_x", 0.7, 0.3), ("arm_y", "down_y", 0.5, 0.3), ("arm_z", "down_z", 1.0, 0.3),
        ("arm_x", "going_x", 0.7, 0.3), ("arm_z", "going_z", 1.0, 0.3),
        // The trunk and the head bend away from it, and a fall backward turns into sitting down.
        ("spine_x", "down_x", -0.5, 0.2), ("spine_z", "down_z", -0.5, 0.2),
        ("neck_x", "down_x", -0.5, 0.2), ("neck_z", "down_z", -0.6, 0.2),
        ("spine_z", "going_z", -0.3, 0.2), ("thigh_z", "going_z", -0.6, 0.3), ("thigh_z", "down_z", -0.3, 0.3),
    ],
};

impl Figure<'_> {
    /// Starts every joint's target from the reference pose, as if there were no animation.
    fn forget_animation(&mut self, gain: f32) {
        self.links.iter_mut().for_each(|link| link.effort = Effort::toward(Quat::IDENTITY, Vec3::ZERO).with_gain(gain));
    }

    /// Points a limb's upper bone, and bends its hinge.
    fn pose_limb(&mut self, [upper, lower]: [usize; 2], side: usize, aim: Vec3, bend: f32, gain: f32) {
        let (middle, bent) = (self.bodies[upper].limits.turn(Vec3::ZERO), self.hinged(lower, bend));
        *self.effort(upper) = Effort::toward(middle, Vec3::ZERO).with_gain(gain);
        self.aim(upper, side, |_| aim);
        *self.effort(lower) = Effort::toward(bent, Vec3::ZERO).with_gain(gain);
    }
}

pub(in crate::ragdoll) fn brace(figure: &mut Figure, weights: &[f32]) {
    let (senses, parts) = (Senses::of(figure.bodies, figure.links), *figure.parts);
    let (inward, leg) = (figure.motion(parts.chest).rotation.conjugate(), parts.leg_length(figure.bodies));
    let velocity = senses.velocity / (0.5 * (GRAVITY * leg).sqrt());
    let lowest = figure.links.iter().map(|link| link.motion.position.y).fold(f32::MAX, f32::min);
    let [left, right] = [0, 1].map(|side| {
        let (down, going) = (sided(inward * Vec3::NEG_Y, side), sided(inward * velocity.with_y(0.0), side));
        let (height, hand_down) = ((senses.center.y - lowest) / leg - 0.5, figure.links[parts.arms[side][1]].touching);
        evaluate::<9, 14>(
            weights,
            [1.0, down.x, down.y, down.z, going.x, going.z, -velocity.y, height, hand_down.into()],
        )
    });
    let (mean, lateral) = (|it: usize| 0.5 * (left[it] + right[it]), |it: usize| 0.5 * (left[it] - right[it]));
    figure.forget_animation(libm::expf(mean(13)));
    figure.bend_spine(lateral(0), mean(1));
    parts.head.into_iter().for_each(|head| figure.lean(head, lateral(2), mean(3)));
    for (side, out) in [left, right].into_iter().enumerate() {
        let [thigh, shin, foot] = parts.legs[side];
        figure.pose_limb(
            parts.arms[side],
            side,
            Vec3::new(out[4].max(-0.1), out[5], out[6]),
            out[7],
            libm::expf(out[11]),
        );
        figure.pose_limb([thigh, shin], side, Vec3::new(out[8], -1.0, out[9]), out[10], libm::expf(out[12]));
        *figure.effort(foot) = figure.effort(foot).with_gain(0.1);
    }
}

pub(in crate::ragdoll) fn protect_head(figure: &mut Figure) {
    let parts = *figure.parts;
    figure.forget_animation(0.3);
    figure.bend_spine(0.0, 0.7);
    parts.head.into_iter().for_each(|head| figure.lean(head, 0.0, 0.6));
    for (side, sign) in SIGNS.into_iter().enumerate() {
        let ([upper_arm, forearm], [thigh, shin, _]) = (parts.arms[side], parts.legs[side]);
        figure.pose_limb([upper_arm, forearm], side, Vec3::new(0.1, 0.4, 0.9), 2.2, 0.5);
        // The forearm rises past the face, to the crown.
        let limits = &figure.bodies[forearm].limits;
        let hinge = frame(figure.bodies[upper_arm].limits.in_body * Vec3::X, limits.in_parent * Vec3::X);
        let axis = sided(Vec3::new(-1.0, -0.35, 0.0), side) * sign;
        figure.effort(upper_arm).turn = frame(sided(Vec3::new(0.1, 0.4, 0.9), side), axis) * hinge.conjugate();
        figure.pose_limb([thigh, shin], side, Vec3::new(0.15, -0.3, 1.0), 1.8, 0.08);
    }
}

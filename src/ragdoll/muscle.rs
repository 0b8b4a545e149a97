//! Muscles: springs toward a target, whose strength depends on the joint's angle and speed.

use glam::{Quat, Vec3};

use super::body::{Body, Motion};
use super::exchange::Motor;
use crate::ik::turn::to_vector;

/// Where in its range a muscle is strongest, from fully stretched (0) to fully shortened (1).
const BEST_LENGTH: f32 = 0.4;
/// How much more a muscle holds when it is stretched fast.
const ECCENTRIC_GAIN: f32 = 0.4;
/// The shares of its strength with which a slack joint resists at rest, and further at its top speed.
const FRICTION: f32 = 0.008;
const VISCOSITY: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Muscle {
    pub strength: Vec3,
    pub stiffness: f32,
    pub damping: f32,
    pub top_speed: f32,
}

/// What a behaviour asks of one joint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    /// The body's rotation relative to its parent.
    pub turn: Quat,
    /// How fast that changes, in the parent's frame.
    pub rate: Vec3,
    /// To add to what the spring gives, in the world.
    pub torque: Vec3,
    /// Factors on the muscle's own.
    pub stiffness: f32,
    pub damping: f32,
    pub strength: f32,
    /// A factor on the joint's friction.
    pub friction: f32,
}

impl Effort {
    pub fn toward(turn: Quat, rate: Vec3) -> Self {
        Self { turn, rate, torque: Vec3::ZERO, stiffness: 1.0, damping: 1.0, strength: 1.0, friction: 1.0 }
    }

    /// Softer or stiffer, at the same damping ratio.
    pub fn with_gain(self, gain: f32) -> Self {
        Self { stiffness: gain, damping: gain.sqrt(), ..self }
    }
}

impl Muscle {
    pub fn scaled(&self, scale: f32) -> Self {
        let (torque, time) = (scale * scale * scale * scale, scale.sqrt());
        Self {
            strength: self.strength * torque,
            stiffness: self.stiffness * torque,
            damping: self.damping * torque * time,
            top_speed: self.top_speed / time,
        }
    }

    /// The share of its strength that it has, after Hill. `shortened` runs from 0 to 1 over the range, and `speed` is
    /// positive while the joint gives way to the muscle.
    #[inline]
    fn capacity(&self, shortened: f32, speed: f32) -> f32 {
        let (off_best, speed) = (shortened.clamp(0.0, 1.0) - BEST_LENGTH, speed / self.top_speed);
        let by_speed = if speed >= 0.0 {
            (1.0 - speed).max(0.0) / (1.0 + 2.0 * speed)
        } else {
            1.0 + ECCENTRIC_GAIN * speed / (speed - 0.1)
        };
        (1.0 - 1.6 * off_best * off_best) * by_speed
    }
}

/// The joint as three motors about axes that suit its present angles, so that a solver needs small angles only.
pub(super) fn motor(body: &Body, parent: &Motion, own: &Motion, effort: &Effort) -> Motor {
    let (limits, muscle) = (&body.limits, &body.muscle);
    let turn = parent.rotation.conjugate() * own.rotation;
    let bend = limits.bend(turn);
    // Halfway through the swing, X is exactly the axis that changes the twist.
    let halfway = if limits.is_hinge { bend.twist } else { (bend.swing + Quat::IDENTITY).normalize() };
    let in_parent = limits.in_parent * halfway;
    let axes = (parent.rotation * in_parent).normalize();
    let target = if effort.strength > 0.0 { limits.clamp(effort.turn) } else { turn };
    let error = in_parent.conjugate() * to_vector(target * turn.conjugate());
    let speed = axes.conjugate() * (own.spin - parent.spin);

    let activity = effort.strength.min(1.0);
    let stiffness = muscle.stiffness * effort.stiffness * activity;
    // A slack joint's damper is capped at its friction, which it must reach at a low speed.
    let damping = (muscle.damping * effort.damping * effort.friction * activity.sqrt().max(0.5)).max(1e-9);
    let velocity = (in_parent.conjugate() * effort.rate + axes.conjugate() * effort.torque / damping) * activity;
    let pull = error * stiffness + (velocity - speed) * damping;
    let along = (bend.angles - limits.lowest) / (limits.highest - limits.lowest).max(Vec3::splat(1e-3));
    let capacity = |axis: usize| {
        let (shortened, speed) =
            if pull[axis] >= 0.0 { (along[axis], speed[axis]) } else { (1.0 - along[axis], -speed[axis]) };
        let passive = FRICTION * effort.friction + VISCOSITY * speed.abs() / muscle.top_speed;
        effort.strength * muscle.capacity(shortened, speed) + passive
    };
    let lever = Vec3::ONE.with_x(if limits.is_hinge { 1.0 } else { bend.swing.w });
    Motor {
        target: (parent.rotation * target * body.shape_axes).normalize(),
        axes,
        error,
        spin: velocity,
        max_torque: muscle.strength * Vec3::new(capacity(0), capacity(1), capacity(2)),
        to_lowest: (limits.lowest - bend.angles) * lever,
        to_highest: (limits.highest - bend.angles) * lever,
        stiffness,
        damping,
    }
}

//! Tells when a foot is planted, and cancels its slip while it is.
//!
//! A lock is no fixed point, but an offset that takes up the slip of whichever of heel and toe bears the weight. So
//! the foot still rolls as animated, the grip can be anything from 0 to 1, and nothing jumps when it changes.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::legs::Sole;
use super::settings::FeetFormat;
use crate::base::persist::persist_struct;
use crate::ik::turn::smoothstep;
use crate::procedural::spring::{Spring, lag};

/// How fast a lifted foot returns to the animation.
const RELEASE_RATE: f32 = 14.0;
/// How much faster a planted foot may seem to go and stay planted, as in a blend between takes.
const STICKINESS: f32 = 0.3;
/// A toe that rises at these speeds is starting to leave, and then has left, the ground.
const LIFT_OFF: [f32; 2] = [0.45, 0.9];
/// The most that a flat foot is held from turning, in radians.
const MAX_YAW: f32 = 0.5;
/// A foot that has stood this long, held this share of the limits away, takes a step.
const REPLANT_AFTER: f32 = 0.6;
const REPLANT_STRAIN: f32 = 0.5;
const REPLANT_SECONDS: f32 = 0.35;
const REPLANT_HEIGHT: f32 = 0.05;

/// How high toe and ankle are when the animation has them on its floor. Takes differ in that, so it is learnt.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Floor {
    pub toe: f32,
    pub ankle: f32,
}

persist_struct!(Floor { toe, ankle });

impl Floor {
    pub fn learn(&mut self, soles: &[Sole; 2], slips: &[Slip; 2], size: f32, dt: f32) {
        let follow = |floor: &mut f32, heights: [f32; 2], slips: [Vec3; 2], highest: f32| {
            let lower = usize::from(heights[1] < heights[0]);
            let (height, resting) = (heights[lower] / size, slips[lower].length() < 0.3 * size * dt);
            if height * size < *floor {
                *floor += (height.max(-0.1) * size - *floor) * lag(0.1, dt);
            } else if resting && height < highest {
                *floor += (height * size - *floor) * lag(0.5, dt);
            }
        };
        follow(&mut self.toe, soles.map(|sole| sole.toe.y), slips.map(|slip| slip.toe), 0.12);
        follow(&mut self.ankle, soles.map(|sole| sole.ankle.y), slips.map(|slip| slip.heel), 0.2);
    }

    /// How far the lowest part of an animated foot is off the floor.
    pub fn lift(&self, sole: &Sole) -> f32 {
        (sole.toe.y - self.toe).min(sole.ankle.y - self.ankle).max(0.0)
    }
}

/// How far the animation moved a foot along the ground in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slip {
    pub toe: Vec3,
    pub heel: Vec3,
    pub yaw: f32,
    /// How far the animation raised the toe.
    pub rise: f32,
}

impl Slip {
    /// Both soles are in this frame's base space. The ground itself moved by `carried` and turned by `spun`.
    pub fn between(last: &Sole, now: &Sole, floor: &Floor, carried: Vec3, spun: f32, rise: f32) -> Self {
        let turned = now.rotation * last.rotation.conjugate();
        let turned = if turned.w < 0.0 { -turned } else { turned };
        // The heel is whatever is under the ankle now, so a foot that rolls on it does not slip.
        let down = Vec3::NEG_Y * (floor.ankle - floor.toe.min(0.0)).max(0.0);
        let heel = (now.ankle + down) - (last.ankle + turned.conjugate() * down);
        let level = |way: Vec3| (way - carried).with_y(0.0);
        Self {
            toe: level(now.toe - last.toe),
            heel: level(heel),
            yaw: 2.0 * libm::atan2f(turned.y, turned.w) - spun,
            rise,
        }
    }
}

/// What a lock is told in one frame.
pub(super) struct Footing<'a> {
    pub format: &'a FeetFormat,
    pub size: f32,
    pub dt: f32,
    pub floor: Floor,
    /// From 0 to 1: how much locking is wanted and possible.
    pub weight: f32,
    /// Whether the other foot stands, so that this one could take a step.
    pub supported: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lock {
    /// From 0 in the air to 1 when planted.
    pub contact: f32,
    /// From the animated foot, along the ground.
    pub offset: Spring<Vec3>,
    /// About the toe.
    pub yaw: Spring<f32>,
    planted_for: f32,
    /// The seconds left of a step back into place.
    pub step_left: f32,
}

persist_struct!(Lock { contact, offset, yaw, planted_for, step_left });

impl Lock {
    /// Keeps the offset still in the world while the base turns.
    pub fn turn_with(&mut self, rotation: Quat) {
        self.offset.value = (rotation * self.offset.value).with_y(0.0);
        self.offset.velocity = (rotation * self.offset.velocity).with_y(0.0);
    }

    pub fn stands(&self) -> bool {
        self.planted_for > 0.1
    }

    /// How high a step back into place has the foot.
    pub fn step_height(&self, size: f32) -> f32 {
        let arc = if self.step_left > 0.0 { libm::sinf(PI * self.step_left / REPLANT_SECONDS) } else { 0.0 };
        REPLANT_HEIGHT * size * arc * arc
    }

    /// `authored` turns the contact that is read from the motion into the one that counts. `dt` is above 0.
    pub fn advance(&mut self, sole: &Sole, slip: &Slip, footing: &Footing, authored: impl Fn(f32) -> f32) {
        let Footing { format, size, dt, floor, weight, .. } = *footing;
        let (height, speed) =
            (format.contact_height * size, format.contact_speed * size * (1.0 + STICKINESS * self.contact));
        let slow = |way: Vec3| smoothstep(2.0 * speed, speed, way.length() / dt);
        let toe_low = smoothstep(2.0 * height, height, sole.toe.y - floor.toe);
        let heel_low = smoothstep(1.5 * height, 0.5 * height, sole.ankle.y - floor.ankle);
        let (toe, heel) = (toe_low * slow(slip.toe), heel_low * slow(slip.heel));
        let seen = toe + heel * (1.0 - toe);
        // Heights alone choose the pivot when only a curve says that the foot is planted.
        let on_toe = (toe + 1e-3 * toe_low + 1e-6) / (seen + 1e-3 * (toe_low + heel_low * (1.0 - toe_low)) + 1e-6);
        // A foot that is lifted briskly has left the ground, however low and slow it still is.
        let staying = smoothstep(LIFT_OFF[1], LIFT_OFF[0], slip.rise / (size * dt));
        self.contact = authored(seen * staying).clamp(0.0, 1.0);

        let most = format.max_drift * size;
        self.consider_step(footing, (self.offset.value.length() / most).max(self.yaw.value.abs() / MAX_YAW));
        let stepping = smoothstep(0.0, 0.3 * REPLANT_HEIGHT * size, self.step_height(size));
        let grip = self.contact * weight * (1.0 - stepping);
        // A foot that is still low keeps its offset, since catching up there would be a slide.
        let rate =
            RELEASE_RATE * smoothstep(0.0, height, floor.lift(sole)).max(1.0 - weight).max(1.5 * stepping).max(0.4);

        let held = -slip.heel.lerp(slip.toe, on_toe);
        let outward = self.offset.value.normalize_or_zero();
        let yielded = outward * held.dot(outward).max(0.0) * smoothstep(0.7 * most, most, self.offset.value.length());
        self.offset.advance_gripped(Vec3::ZERO, rate, held - yielded, grip, dt);
        self.offset.value = self.offset.value.clamp_length_max(most);

        let straining = slip.yaw * self.yaw.value < 0.0;
        let yielded = if straining { smoothstep(0.7 * MAX_YAW, MAX_YAW, self.yaw.value.abs()) } else { 0.0 };
        self.yaw.advance_gripped(0.0, rate, -slip.yaw * (1.0 - yielded), grip * toe_low * heel_low, dt);
        self.yaw.value = self.yaw.value.clamp(-MAX_YAW, MAX_YAW);
    }

    fn consider_step(&mut self, footing: &Footing, strain: f32) {
        self.step_left = (self.step_left - footing.dt).max(0.0);
        let planted = self.contact > 0.9 && self.step_left == 0.0;
        self.planted_for = if planted { (self.planted_for + footing.dt).min(60.0) } else { 0.0 };
        if footing.format.replant && footing.supported && self.planted_for > REPLANT_AFTER && strain > REPLANT_STRAIN {
            (self.step_left, self.planted_for) = (REPLANT_SECONDS, 0.0);
        }
    }
}

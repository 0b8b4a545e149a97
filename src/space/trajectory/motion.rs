//! A point on the ground, and the curves along which it moves. All have closed forms, so no step size matters.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use glam::Vec3;

use crate::base::persist::persist_struct;

/// A critically damped spring is halfway after this many of its time constants.
const HALF_WAY: f32 = 1.678;
/// Seconds that a leg of a route takes to reach its cruising speed, and to leave it.
const RAMP: f32 = 0.6;
/// Seconds before a waypoint in which the facing turns to that of the waypoint.
const LAST_TURN: f32 = 1.0;

/// The seconds in which the wanted path gets halfway to a new velocity, and to a new facing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Springs {
    pub velocity: f32,
    pub facing: f32,
}

persist_struct!(Springs { velocity, facing });

/// In the world's axes, and level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    /// From the character's base.
    pub offset: Vec3,
    pub velocity: Vec3,
    pub acceleration: Vec3,
    pub yaw: f32,
    pub spin: f32,
}

persist_struct!(Motion { offset, velocity, acceleration, yaw, spin });

/// The same angle, between −π and π.
#[inline]
pub(crate) fn wrapped(angle: f32) -> f32 {
    // Adding and taking away 1.5 × 2²³ rounds to a whole number, without a call where the target lacks `round`.
    const ROUNDER: f32 = 12_582_912.0;
    angle - ((angle * (1.0 / TAU) + ROUNDER) - ROUNDER) * TAU
}

/// Whether loaded numbers are small enough for their squares to be finite. No course that was played comes near.
pub(super) fn are_sound(vectors: &[Vec3], numbers: &[f32]) -> bool {
    bytemuck::cast_slice(vectors).iter().chain(numbers).all(|number: &f32| number.abs() < 1e15)
}

/// A spring that starts `gap` from its goal: its gap, its rate and the integral of its gap, after a time.
fn spring<T>(gap: T, rate: T, half_life: f32, time: f32) -> [T; 3]
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let damping = HALF_WAY / half_life;
    let (push, left) = (rate + gap * damping, libm::expf(-damping * time));
    let now = (gap + push * time) * left;
    let area = (gap - now + push * ((1.0 - left) / damping)) * (1.0 / damping);
    [now, (rate - push * (damping * time)) * left, area]
}

impl Motion {
    /// After some seconds of easing towards a velocity and a facing.
    pub fn eased(self, velocity: Vec3, yaw: f32, springs: Springs, time: f32) -> Self {
        let [gap, acceleration, area] = spring(self.velocity - velocity, self.acceleration, springs.velocity, time);
        let offset = self.offset + velocity * time + area;
        Self { offset, velocity: velocity + gap, acceleration, ..self.turned(yaw, springs, time) }
    }

    fn turned(self, yaw: f32, springs: Springs, time: f32) -> Self {
        let start = wrapped(self.yaw - yaw);
        let [gap, spin, _] = spring(start, self.spin, springs.facing, time);
        Self { yaw: self.yaw + (gap - start), spin, ..self }
    }

    /// At a time within a leg of `seconds` that ends in `end`: it speeds up, cruises and slows down. On the way it
    /// faces `travel_yaw`.
    pub fn towards(self, end: Self, travel_yaw: f32, springs: Springs, seconds: f32, time: f32) -> Self {
        let ramp = RAMP.min(0.5 * seconds);
        let cruise = (end.offset - self.offset - (self.velocity + end.velocity) * (0.5 * ramp)) / (seconds - ramp);
        let (rising, falling) = (time.min(ramp) / ramp, (time - (seconds - ramp)).max(0.0) / ramp);
        let (first, last) = (self.velocity - cruise, end.velocity - cruise);
        let extra = first * (rising - 0.5 * rising * rising) + last * (0.5 * falling * falling);
        let free = (seconds - LAST_TURN).max(0.0);
        let mut facing = self.turned(travel_yaw, springs, time.min(free));
        if time > free {
            let (span, turn) = (seconds - free, wrapped(end.yaw - facing.yaw));
            let (x, slope) = ((time - free) / span, facing.spin * span);
            facing.yaw += turn * x * x * (3.0 - 2.0 * x) + slope * x * (1.0 - x) * (1.0 - x);
            facing.spin = (1.0 - x) * (6.0 * turn * x + slope * (1.0 - 3.0 * x)) / span;
        }
        let velocity = cruise + first * (1.0 - rising) + last * falling;
        Self { offset: self.offset + cruise * time + extra * ramp, velocity, acceleration: Vec3::ZERO, ..facing }
    }

    pub(super) fn is_finite(&self) -> bool {
        (self.offset + self.velocity + self.acceleration + self.yaw + self.spin).is_finite()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPRINGS: Springs = Springs { velocity: 0.2, facing: 0.3 };

    #[test]
    fn a_spring_is_halfway_at_its_half_life_whatever_the_steps() {
        let ease = |motion: Motion, time| motion.eased(Vec3::X * 4.0, 2.0, SPRINGS, time);
        assert!((ease(Motion::default(), 0.2).velocity.x - 2.0).abs() < 0.01);
        assert!((ease(Motion::default(), 0.3).yaw - 1.0).abs() < 0.01);
        let (stepped, at_once) =
            ((0..50).fold(Motion::default(), |it, _| ease(it, 0.02)), ease(Motion::default(), 1.0));
        assert!(stepped.offset.abs_diff_eq(at_once.offset, 1e-4) && (stepped.yaw - at_once.yaw).abs() < 1e-4);
    }

    #[test]
    fn a_leg_ends_where_and_how_it_should() {
        let start = Motion { velocity: Vec3::Z, spin: 1.0, ..Motion::default() };
        let end = Motion { offset: Vec3::new(3.0, 0.0, 1.0), velocity: Vec3::X, yaw: -2.0, ..Motion::default() };
        for seconds in [0.3, 1.0, 5.0] {
            let there = start.towards(end, 1.0, SPRINGS, seconds, seconds);
            assert!(there.offset.abs_diff_eq(end.offset, 1e-4) && there.velocity.abs_diff_eq(end.velocity, 1e-4));
            assert!(wrapped(there.yaw - end.yaw).abs() < 1e-4);
        }
    }
}

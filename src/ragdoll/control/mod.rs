//! Behaviours: what each asks of the muscles, from what the body senses.

mod balance;
mod controller;
mod legs;
mod network;
mod protect;
mod senses;

use glam::{Quat, Vec3};

pub(super) use self::balance::{Stepper, balance};
pub use self::controller::{ControllerTask, RagdollController};
pub(super) use self::protect::{brace, protect_head};
pub(super) use self::senses::{Senses, Support};
use super::anatomy::{Anatomy, SIGNS};
use super::body::{Body, Motion};
use super::doll::Link;
use super::muscle::Effort;
use crate::ik::turn::{about, between, from_vector};

/// A human's bodies, as a behaviour reads and directs them.
pub(super) struct Figure<'a> {
    pub parts: &'a Anatomy,
    pub bodies: &'a [Body],
    pub links: &'a mut [Link],
}

/// A vector as the left side sees it, given as this side does, or the reverse.
#[inline]
fn sided(vector: Vec3, side: usize) -> Vec3 {
    vector.with_x(vector.x * SIGNS[side])
}

impl Figure<'_> {
    #[inline]
    fn motion(&self, body: usize) -> &Motion {
        &self.links[body].motion
    }

    #[inline]
    fn effort(&mut self, body: usize) -> &mut Effort {
        &mut self.links[body].effort
    }

    /// Adds a lean, to the left and forward, to a joint's target.
    fn lean(&mut self, body: usize, left: f32, forward: f32) {
        let effort = self.effort(body);
        effort.turn = from_vector(Vec3::new(forward, 0.0, -left)) * effort.turn;
    }

    fn bend_spine(&mut self, left: f32, forward: f32) {
        let share = if self.parts.belly.is_some() { 0.5 } else { 1.0 };
        for body in self.parts.belly.into_iter().chain([self.parts.chest]) {
            self.lean(body, share * left, share * forward);
        }
    }

    /// Turns a ball joint's target so that its bone points along what `aim` makes of its present aim. Both are in
    /// the parent's frame, as for the left side.
    fn aim(&mut self, body: usize, side: usize, aim: impl FnOnce(Vec3) -> Vec3) {
        let bone = self.links[body].effort.turn * (self.bodies[body].limits.in_body * Vec3::X);
        let effort = self.effort(body);
        effort.turn = between(bone, sided(aim(sided(bone, side)), side)) * effort.turn;
    }

    /// A hinge's rotation at an angle from its straightest.
    fn hinged(&self, body: usize, angle: f32) -> Quat {
        let limits = &self.bodies[body].limits;
        about(limits.in_parent * Vec3::X, (limits.lowest.x + angle.max(0.0)).min(limits.highest.x))
    }
}

//! How far a joint may turn.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::turn;
use crate::base::random::Random;

/// A joint counts as resting on a limit within this angle of it.
const TOUCHING: f32 = 1e-4;

/// A twist about `axis`, then a swing of that axis within a cone. A hinge is a cone of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limit {
    /// The local rotation at the cone's centre with no twist.
    pub neutral: Quat,
    /// A unit vector in the joint's frame.
    pub axis: Vec3,
    /// The cone's half angle.
    pub swing: f32,
    /// The least and the greatest twist, at most a full turn apart.
    pub twist: [f32; 2],
}

/// One way in which a joint can turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Freedom {
    /// A unit vector in the parent's frame.
    pub axis: Vec3,
    /// How far it can go either way.
    pub room: [f32; 2],
}

impl Freedom {
    pub fn free(axis: Vec3) -> Self {
        Self { axis, room: [-TAU, TAU] }
    }
}

impl Limit {
    pub fn is_hinge(&self) -> bool {
        self.swing == 0.0
    }

    /// The swing as a rotation vector, and the twist on the turn that is nearest to its range.
    fn split(&self, local: Quat) -> (Vec3, f32) {
        let change = self.neutral.conjugate() * local;
        let twist = 2.0 * libm::atan2f(change.xyz().dot(self.axis), change.w);
        let middle = 0.5 * (self.twist[0] + self.twist[1]);
        let twist = twist - TAU * libm::roundf((twist - middle) / TAU);
        if self.is_hinge() {
            return (Vec3::ZERO, twist);
        }
        (turn::to_vector(change * turn::about(self.axis, -twist)), twist)
    }

    fn join(&self, swing: Vec3, twist: f32) -> Quat {
        (self.neutral * turn::from_vector(swing) * turn::about(self.axis, twist)).normalize()
    }

    /// The nearest allowed local rotation.
    pub fn clamp(&self, local: Quat) -> Quat {
        let (swing, twist) = self.split(local);
        self.join(swing.clamp_length_max(self.swing), twist.clamp(self.twist[0], self.twist[1]))
    }

    /// An allowed local rotation, drawn from the whole range.
    pub fn draw(&self, random: &mut Random) -> Quat {
        let toward = turn::about(self.axis, random.between(-PI, PI)) * self.axis.any_orthonormal_vector();
        let swing = toward * self.swing * random.between(0.0, 1.0).sqrt();
        self.join(swing, random.between(self.twist[0], self.twist[1]))
    }

    /// Axes that each change one of twist, swing angle and swing direction, so that a limit stops only one of them.
    pub fn freedoms(&self, local: Quat) -> impl Iterator<Item = Freedom> {
        let (swing, twist) = self.split(local);
        let room = |left: f32| if left < TOUCHING { 0.0 } else { left };
        let mut twisting = Freedom::free(local * self.axis);
        if self.twist[1] - self.twist[0] < TAU - TOUCHING {
            twisting.room = [-room(twist - self.twist[0]), room(self.twist[1] - twist)];
        }
        let angle = swing.length();
        let outward = if angle > 1e-5 { swing / angle } else { self.axis.any_orthonormal_vector() };
        let around = turn::from_vector(swing * 0.5) * self.axis.cross(outward);
        let opening = Freedom { axis: self.neutral * outward, room: [-angle - self.swing, room(self.swing - angle)] };
        [twisting, opening, Freedom::free(self.neutral * around)].into_iter().take(if self.is_hinge() { 1 } else { 3 })
    }

    /// The cone's rim or the hinge's arc, as directions in the parent's frame, for `share` from 0 to 1.
    pub fn outline(&self, bone: Vec3, share: f32) -> Vec3 {
        if self.is_hinge() {
            return self.join(Vec3::ZERO, self.twist[0] + (self.twist[1] - self.twist[0]) * share) * bone;
        }
        let toward = turn::about(self.axis, TAU * share) * self.axis.any_orthonormal_vector();
        self.join(toward * self.swing, 0.0) * self.axis
    }
}

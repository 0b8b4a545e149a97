//! Where a head is, apart from its neck.

use glam::{Quat, Vec3};

use crate::base::persist::persist_struct;
use crate::ik::turn;

/// The head joint's position in base space, and the head's turn from its rest pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Face {
    pub position: Vec3,
    pub rotation: Quat,
}

persist_struct!(Face { position, rotation });

impl Face {
    /// With this rotation, and the point at `offset` on `point`.
    #[inline]
    pub fn placed(offset: Vec3, point: Vec3, rotation: Quat) -> Self {
        Self { position: point - rotation * offset, rotation }
    }

    #[inline]
    pub fn point(&self, offset: Vec3) -> Vec3 {
        self.position + self.rotation * offset
    }

    pub fn turned_about(&self, centre: Vec3, turn: Quat) -> Self {
        Self { position: centre + turn * (self.position - centre), rotation: (turn * self.rotation).normalize() }
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }
}

/// A direction's angle to the left of +Z, and its angle above the level.
pub(super) fn angles(direction: Vec3) -> [f32; 2] {
    [libm::atan2f(direction.x, direction.z), libm::atan2f(direction.y, direction.with_y(0.0).length())]
}

/// Raises +Z by `pitch`, then turns it left by `yaw`.
pub(super) fn aimed(yaw: f32, pitch: f32) -> Quat {
    turn::about(Vec3::Y, yaw) * turn::about(Vec3::NEG_X, pitch)
}

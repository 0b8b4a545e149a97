//! A joint's swing and twist, and their limits.

use glam::{Mat3, Quat, Vec3};

use crate::ik::turn::{about, between, from_vector, to_vector};

/// The rotation that takes X along `x`, and Y as near to `y` as it can.
pub(super) fn frame(x: Vec3, y: Vec3) -> Quat {
    let x = x.normalize_or(Vec3::X);
    let z = x.cross(y).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize()
}

/// The rotation about the vertical that takes +X nearest to `left`.
pub(super) fn heading(left: Vec3) -> Quat {
    let left = left.with_y(0.0).normalize_or(Vec3::X);
    let half = if left.x > -0.9999 {
        Quat::from_xyzw(0.0, -left.z, 0.0, 1.0 + left.x)
    } else {
        Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)
    };
    half.normalize()
}

/// Angles are a twist about X, followed by a swing that is a rotation vector in Y and Z.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Limits {
    /// The joint's axes in the parent's frame.
    pub in_parent: Quat,
    /// The same in the body's own. They meet where all angles are 0.
    pub in_body: Quat,
    pub lowest: Vec3,
    pub highest: Vec3,
    pub is_hinge: bool,
}

/// A joint's rotation, taken apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    pub swing: Quat,
    pub twist: Quat,
    pub angles: Vec3,
}

impl Limits {
    pub fn hinge(axis: Vec3, [lowest, highest]: [f32; 2]) -> Self {
        let axes = frame(axis, Vec3::Y);
        Self { in_parent: axes, in_body: axes, lowest: Vec3::X * lowest, highest: Vec3::X * highest, is_hinge: true }
    }

    pub fn ball(axis: Vec3, center: Vec3, across: Vec3, [lowest, highest]: [Vec3; 2]) -> Self {
        let in_parent = frame(center, across);
        Self { in_parent, in_body: between(center, axis) * in_parent, lowest, highest, is_hinge: false }
    }

    /// `turn` is the body's rotation relative to its parent.
    #[inline]
    pub fn bend(&self, turn: Quat) -> Bend {
        let whole = self.in_parent.conjugate() * turn * self.in_body;
        let whole = if whole.w < 0.0 { -whole } else { whole };
        let length = (whole.x * whole.x + whole.w * whole.w).sqrt();
        let twist =
            if length > 1e-5 { Quat::from_xyzw(whole.x / length, 0.0, 0.0, whole.w / length) } else { Quat::IDENTITY };
        let swing = whole * twist.conjugate();
        Bend { swing, twist, angles: to_vector(swing).with_x(2.0 * libm::atan2f(twist.x, twist.w)) }
    }

    /// The nearest rotation that the joint allows.
    #[inline]
    pub fn clamp(&self, turn: Quat) -> Quat {
        let angles = self.bend(turn).angles;
        let allowed = angles.clamp(self.lowest, self.highest);
        if allowed == angles { turn } else { self.turn(allowed) }
    }

    /// The body's rotation relative to its parent at these angles.
    pub fn turn(&self, angles: Vec3) -> Quat {
        self.in_parent * from_vector(angles.with_x(0.0)) * about(Vec3::X, angles.x) * self.in_body.conjugate()
    }

    /// The widest angle by which a rotation passes a limit.
    pub fn excess(&self, turn: Quat) -> f32 {
        let angles = self.bend(turn).angles;
        (angles - angles.clamp(self.lowest, self.highest)).abs().max_element()
    }
}

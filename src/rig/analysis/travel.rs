//! Movement over the ground: an offset, and a turn about the vertical.

use glam::{Quat, Vec3};

use crate::base::persist::persist_struct;

/// Turns about Y, then moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Travel {
    pub offset: Vec3,
    /// Radians, not wrapped.
    pub yaw: f32,
}

persist_struct!(Travel { offset, yaw });

#[inline]
fn turned(vector: Vec3, yaw: f32) -> Vec3 {
    if yaw == 0.0 {
        return vector;
    }
    let (sin, cos) = libm::sincosf(yaw);
    Vec3::new(cos * vector.x + sin * vector.z, vector.y, cos * vector.z - sin * vector.x)
}

impl Travel {
    pub const NONE: Self = Self { offset: Vec3::ZERO, yaw: 0.0 };

    /// This, and then `next` from where this ends.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self { offset: self.offset + turned(next.offset, self.yaw), yaw: self.yaw + next.yaw }
    }

    /// The way from this to `other`, in this one's frame.
    #[inline]
    pub fn to(self, other: Self) -> Self {
        Self { offset: turned(other.offset - self.offset, -self.yaw), yaw: other.yaw - self.yaw }
    }

    /// Adds a share of another, as blends do.
    #[inline]
    pub fn plus(self, other: Self, weight: f32) -> Self {
        Self { offset: self.offset + other.offset * weight, yaw: self.yaw + other.yaw * weight }
    }

    #[inline]
    pub fn mirrored(self) -> Self {
        Self { offset: self.offset * Vec3::new(-1.0, 1.0, 1.0), yaw: -self.yaw }
    }

    #[inline]
    pub fn rotation(self) -> Quat {
        let (sin, cos) = if self.yaw == 0.0 { (0.0, 1.0) } else { libm::sincosf(0.5 * self.yaw) };
        Quat::from_xyzw(0.0, sin, 0.0, cos)
    }

    /// A share of the way along the even arc that ends here.
    pub fn along_arc(self, share: f32) -> Self {
        let (half, yaw) = (0.5 * self.yaw, self.yaw * share);
        // The chord of a whole circle says nothing about its radius.
        let chord = if libm::sinf(half).abs() < 0.02 { share } else { libm::sinf(half * share) / libm::sinf(half) };
        let flat = if half.abs() > 1.0 && chord == share { self.offset } else { turned(self.offset, 0.5 * yaw - half) };
        Self { offset: (flat * chord).with_y(self.offset.y * share), yaw }
    }
}

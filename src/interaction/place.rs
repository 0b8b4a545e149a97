//! Upright places in the world.

use glam::{DVec3, Quat, Vec3};

use crate::base::persist::persist_struct;
use crate::base::transform::WorldTransform;
use crate::rig::analysis::Travel;
pub(crate) use crate::space::trajectory::wrapped;

/// A position and a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub position: DVec3,
    pub yaw: f32,
}

persist_struct!(Place { position, yaw });

impl Place {
    pub fn of(base: &WorldTransform) -> Self {
        Self { position: base.position, yaw: heading(base.rotation * Vec3::Z) }
    }

    pub fn rotation(self) -> Quat {
        Travel { offset: Vec3::ZERO, yaw: self.yaw }.rotation()
    }

    pub fn transform(self) -> WorldTransform {
        WorldTransform::new(self.position, self.rotation())
    }

    /// Moves a point from this frame into the world.
    pub fn point(self, local: Vec3) -> DVec3 {
        self.position + turned(local, self.yaw).as_dvec3()
    }

    /// Where a move that starts here ends, at a size.
    pub fn then(self, travel: Travel, scale: f32) -> Self {
        Self { position: self.point(travel.offset * scale), yaw: wrapped(self.yaw + travel.yaw) }
    }

    /// Where a move that ends here started.
    pub fn before(self, travel: Travel, scale: f32) -> Self {
        let yaw = wrapped(self.yaw - travel.yaw);
        Self { position: self.position - turned(travel.offset * scale, yaw).as_dvec3(), yaw }
    }

    /// The way to another place, in the world's axes.
    pub fn way_to(self, other: Self) -> Travel {
        Travel { offset: (other.position - self.position).as_vec3(), yaw: wrapped(other.yaw - self.yaw) }
    }

    /// Moved by a way in the world's axes.
    pub fn moved(self, way: Travel) -> Self {
        Self { position: self.position + way.offset.as_dvec3(), yaw: wrapped(self.yaw + way.yaw) }
    }

    pub fn is_finite(self) -> bool {
        self.position.is_finite() && self.yaw.is_finite()
    }
}

/// Radians from +Z towards +X.
#[inline]
pub(crate) fn heading(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, direction.z)
}

#[inline]
pub(crate) fn turned(vector: Vec3, yaw: f32) -> Vec3 {
    Travel { offset: Vec3::ZERO, yaw }.then(Travel { offset: vector, yaw: 0.0 }).offset
}

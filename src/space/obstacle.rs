//! Something in the world to steer around.

use glam::DVec3;

use super::query::{check_length, check_position};
use crate::base::axes::AxisMap;
use crate::base::error::Result;
use crate::base::persist::persist_struct;

/// A capsule in the world that IK chains, feet or flocks steer around.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The centre of one cap.
    pub from: DVec3,
    /// The centre of the other.
    pub to: DVec3,
    /// Around the line between them.
    pub radius: f32,
}

persist_struct!(Obstacle { from, to, radius });

impl Obstacle {
    /// A capsule.
    pub fn capsule(from: DVec3, to: DVec3, radius: f32) -> Self {
        Self { from, to, radius }
    }

    /// A sphere.
    pub fn sphere(center: DVec3, radius: f32) -> Self {
        Self::capsule(center, center, radius)
    }

    /// Checks it, and changes its axes.
    pub(crate) fn converted(self, map: &AxisMap) -> Result<Self> {
        check_position(self.from).and(check_position(self.to)).and(check_length("radius", self.radius))?;
        Ok(Self::capsule(map.position(self.from), map.position(self.to), map.length(self.radius)))
    }
}

//! Keeping clear of obstacles and walls: by steering early, and by never ending a step inside one.

use glam::Vec3;

use super::view::{Motion, View};
use crate::space::shape::Capsule;

/// Rounds of pushing out, for an agent between several obstacles.
const ROUNDS: usize = 4;
/// Metres by which it is pushed further, so that rounding leaves it outside.
const SKIN: f32 = 0.002;

/// An agent, and what is solid near it.
pub(super) struct Surroundings<'a> {
    pub view: &'a View,
    pub position: Vec3,
    pub motion: Motion,
    pub obstacles: &'a [Capsule],
    /// A point and a normal.
    pub wall: Option<(Vec3, Vec3)>,
}

impl Surroundings<'_> {
    /// The urge to get out of the way, up to about 1.
    #[inline]
    pub fn urge(&self) -> Vec3 {
        let (format, Motion { heading, speed }) = (&self.view.rules.format, self.motion);
        let (reach, margin) = (speed * format.look_ahead + format.radius, 0.5 * format.spacing);
        let path = Capsule { from: self.position, to: self.position + heading * reach, radius: format.radius };
        let mut urge = Vec3::ZERO;
        for obstacle in self.obstacles {
            let (away, clear) = (self.position - obstacle.nearest(self.position), obstacle.radius + format.radius);
            if away.length_squared() > (reach + clear + margin) * (reach + clear + margin) {
                continue;
            }
            let gap = path.gap(obstacle);
            if gap.distance < margin {
                let nearness = 1.0 - ((away.length() - clear) / (reach + margin)).clamp(0.0, 1.0);
                let squareness = ((margin - gap.distance) / (2.0 * margin)).min(1.0);
                urge += self.sideways(away) * (nearness * nearness * squareness);
                let cube = nearness * nearness * nearness;
                // With no room left to turn in, it brakes.
                urge -= heading * (-heading.dot(away.normalize_or_zero())).max(0.0) * (0.5 * cube * cube);
            }
        }
        if let Some((point, normal)) = self.wall {
            let (clearance, closing) = ((self.position - point).dot(normal) - format.radius, -heading.dot(normal));
            let nearness = (1.0 - clearance / (margin + reach * closing.max(0.0))).clamp(0.0, 1.0);
            urge += (self.sideways(normal) + self.view.free(normal) * (0.5 * nearness)) * nearness;
        }
        urge
    }

    /// The unit vector across its heading that leads most towards `away`. Head on, it is to the right.
    #[inline]
    fn sideways(&self, away: Vec3) -> Vec3 {
        let (away, heading) = (self.view.free(away), self.motion.heading);
        (away - heading * away.dot(heading))
            .try_normalize()
            .unwrap_or_else(|| heading.cross(Vec3::Y).normalize_or(Vec3::X))
    }

    /// Where a step to `target` ends.
    #[inline]
    pub fn outside(&self, mut target: Vec3) -> Vec3 {
        let format = &self.view.rules.format;
        if let Some((point, normal)) = self.wall {
            let (offset, out) = (target - point, self.view.free(normal).normalize_or_zero());
            let depth = format.radius - offset.dot(normal);
            // A wall is known only near where it was seen.
            if depth > 0.0 && depth < 2.0 * format.radius && offset.length() < 2.0 * (format.spacing + format.radius) {
                target += out * depth;
            }
        }
        for _ in 0..ROUNDS {
            let mut is_clear = true;
            for obstacle in self.obstacles {
                if let Some(push) = self.push(target, obstacle) {
                    (target, is_clear) = (target + push, false);
                }
            }
            if is_clear {
                return target;
            }
        }
        let was_clear = self.obstacles.iter().all(|it| self.push(self.position, it).is_none());
        if was_clear { self.position } else { target }
    }

    /// The shortest way out of an obstacle that the agent can take, if it is in it.
    #[inline]
    fn push(&self, point: Vec3, obstacle: &Capsule) -> Option<Vec3> {
        let (away, clear) = (point - obstacle.nearest(point), obstacle.radius + self.view.rules.format.radius);
        (away.length_squared() < (clear + 0.5 * SKIN) * (clear + 0.5 * SKIN)).then(|| {
            let free = self.view.free(away);
            let needed = ((clear + SKIN) * (clear + SKIN) - (away - free).length_squared()).max(0.0).sqrt();
            free.try_normalize().unwrap_or(-self.motion.heading) * (needed - free.length())
        })
    }
}

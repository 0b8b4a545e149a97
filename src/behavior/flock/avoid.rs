//! Keeping clear of obstacles and walls: by steering early, and by never ending a step inside one.

use glam::{Vec2, Vec3};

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
        let reach = speed.max(format.speed.cruise) * format.look_ahead + format.radius;
        let (path, margin) = (self.path(heading, reach), 0.5 * format.spacing);
        let (mut aside, mut strongest, mut braking, mut near) = (Vec3::ZERO, 0.0_f32, 0.0_f32, 0);
        for obstacle in self.within(reach + margin) {
            let gap = path.gap(obstacle).distance;
            let away = self.position - obstacle.nearest(self.position);
            if gap < margin {
                let clearance = away.length() - obstacle.radius - format.radius;
                let nearness = 1.0 - (clearance / (reach + margin)).clamp(0.0, 1.0);
                let (squareness, cube) = (((margin - gap) / (2.0 * margin)).min(1.0), nearness * nearness * nearness);
                let strength = nearness * nearness * squareness;
                (aside, strongest, near) = (aside + self.sideways(away) * strength, strongest.max(strength), near + 1);
                // With no room left to turn in, it brakes.
                braking = braking.max(-heading.dot(away.normalize_or_zero()) * 0.5 * cube * cube);
            }
        }
        if near > 1 {
            aside = self.way_round(self.sideways(aside), reach).map_or(aside, |side| side * strongest);
        }
        let mut urge = aside - heading * braking;
        if let Some((point, normal)) = self.wall {
            let (clearance, closing) = ((self.position - point).dot(normal) - format.radius, -heading.dot(normal));
            let nearness = (1.0 - clearance / (margin + reach * closing.max(0.0))).clamp(0.0, 1.0);
            urge += (self.sideways(normal) + self.view.free(normal) * (0.5 * nearness)) * nearness;
        }
        urge
    }

    #[inline]
    fn path(&self, direction: Vec3, length: f32) -> Capsule {
        Capsule { from: self.position, to: self.position + direction * length, radius: self.view.rules.format.radius }
    }

    #[inline]
    fn within(&self, distance: f32) -> impl Iterator<Item = &Capsule> {
        self.obstacles.iter().filter(move |it| {
            let reach = distance + it.radius + self.view.rules.format.radius;
            it.nearest(self.position).distance_squared(self.position) < reach * reach
        })
    }

    /// The side, of `side` and its opposite, with the smallest turn to a free way, unless the way ahead is free. Urges
    /// from several obstacles would otherwise cancel, and lead it into the corner between them.
    fn way_round(&self, side: Vec3, reach: f32) -> Option<Vec3> {
        const TURNS: usize = 11;
        // 15 degrees, as its cosine and sine.
        const STEP: Vec2 = Vec2::new(0.965_925_8, 0.258_819_04);
        let is_free =
            |direction: Vec3| self.within(reach).all(|it| self.path(direction, reach).gap(it).distance > -SKIN);
        let heading = self.motion.heading;
        let turns = std::iter::successors(Some(STEP), |turn| Some(turn.rotate(STEP))).take(TURNS);
        let mut ways = turns.flat_map(|turn| [side, -side].map(|side| (side, heading * turn.x + side * turn.y)));
        if is_free(heading) { None } else { ways.find(|way| is_free(way.1)).map(|way| way.0) }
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

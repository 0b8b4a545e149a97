//! Scene queries in base space.

use glam::{Vec2, Vec3};

use super::Tick;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::space::queries::Reply;
use crate::space::query::{QueryKind, SceneHit, SceneQuery};

/// A piece of surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
}

persist_struct!(Spot { point, normal });

impl Default for Spot {
    fn default() -> Self {
        Self::flat(Vec3::ZERO)
    }
}

impl Spot {
    pub fn flat(point: Vec3) -> Self {
        Self { point, normal: Vec3::Y }
    }

    /// The rise along X and Z. What is nearly a wall has none to go by.
    #[inline]
    pub fn slope(&self) -> Vec3 {
        if self.normal.y > 0.4 { -self.normal.with_y(0.0) / self.normal.y } else { Vec3::ZERO }
    }

    /// The height of its plane above or below a point.
    #[inline]
    pub fn height_at(&self, point: Vec3) -> f32 {
        self.point.y + self.slope().dot(point - self.point)
    }

    /// The least height of a step between two spots.
    pub fn step_to(&self, other: &Self) -> f32 {
        self.steps_to(other).min_element()
    }

    /// The height of a step between two spots, if it is at the one or at the other. There is none if their planes
    /// meet in a crease between them.
    pub fn steps_to(&self, other: &Self) -> Vec2 {
        let (there, here) = (other.point.y - self.height_at(other.point), self.point.y - other.height_at(self.point));
        if there * here > 0.0 { Vec2::ZERO } else { Vec2::new(here, there).abs() }
    }

    #[inline]
    pub fn carry(&mut self, by: &Transform) {
        (self.point, self.normal) = (by.transform_point(self.point), by.rotation * self.normal);
    }
}

/// The distance between two points as seen from above.
#[inline]
pub(super) fn apart(a: Vec3, b: Vec3) -> f32 {
    (a - b).with_y(0.0).length()
}

impl Tick<'_> {
    /// Asks a ray, or with a `radius` a sphere's sweep. `number` is its place among the body's tags.
    #[inline]
    pub(super) fn cast(&mut self, number: usize, [from, way]: [Vec3; 2], radius: f32, layers: u32) {
        let (situation, (direction, length)) = (&self.situation, way.normalize_and_length());
        let base = &situation.base;
        let (origin, direction) = (base.transform_point(from), base.rotation * direction);
        let query = SceneQuery {
            object: situation.object,
            tag: SceneQuery::CREATURE_LEGS + number as u32,
            frame: situation.frame,
            kind: if radius > 0.0 { QueryKind::Sweep } else { QueryKind::Ray },
            layers,
            ..SceneQuery::sweep(origin, radius * base.scale, Vec3::ZERO, direction, length * base.scale)
        };
        if origin.is_finite() && query.distance > 0.0 && (query.distance + query.radius).is_finite() {
            self.queries.ask(query);
        }
    }

    /// The answer to what [`cast`](Self::cast) asked, in this frame or a little before.
    #[inline]
    pub(super) fn answer(&mut self, number: usize) -> Option<Reply> {
        self.queries.reply(SceneQuery::CREATURE_LEGS + number as u32, self.situation.frame, self.scenery)
    }

    #[inline]
    pub(super) fn spot(&self, hit: &SceneHit) -> Spot {
        let base = &self.situation.base;
        Spot { point: base.inverse_transform_point(hit.position), normal: base.rotation.conjugate() * hit.normal }
    }

    /// What a ray met, unless it began inside something. Ground that moves at `velocity` has gone on since it was asked.
    #[inline]
    pub(super) fn ground(&self, reply: &Reply, velocity: Vec3) -> Option<Spot> {
        let mut spot = self.spot(&reply.hit.filter(|hit| hit.distance > 0.0)?);
        spot.point += velocity * (self.situation.frame.wrapping_sub(reply.frame) as f32 * self.situation.dt);
        spot.point.is_finite().then_some(spot)
    }
}

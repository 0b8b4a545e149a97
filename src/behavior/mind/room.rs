//! How well a body fits where it is: between the walls of a navmesh, and the things that stand about.

use glam::{Vec2, Vec3};

use super::curve::Heading;
use crate::object::intent::Build;
use crate::space::navmesh::Navmesh;

/// What a metre costs, in metres, with the nose or the rump in a wall, and with a part in an obstacle.
const IN_WALL: f32 = 6.0;
const IN_OBSTACLE: f32 = 10.0;
/// The share of the path's bend that the nose and the rump are taken to follow.
const SUPPLE: f32 = 0.5;
/// In widths of the body: how far the middle may be off the mesh, and the distance between checks.
const TOLERANCE: f32 = 0.03;
pub(super) const CHECK_SPACING: f32 = 0.4;

/// Something to walk around.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub at: Vec2,
    pub radius: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    pub navmesh: Option<&'a Navmesh>,
    pub obstacles: &'a [Obstacle],
    pub body: &'a Build,
}

impl Room<'_> {
    /// The ground under the middle of the body, or `None` if it cannot be there.
    #[inline]
    pub fn ground(&self, at: Vec2, height: f32) -> Option<f32> {
        let Some(navmesh) = self.navmesh else { return Some(height) };
        navmesh.ground(at, height).or_else(|| {
            let (point, reach) = (Vec3::new(at.x, height, at.y), TOLERANCE * self.body.width);
            navmesh.nearest(point, reach, navmesh.settings().height, None).map(|spot| spot.position.y)
        })
    }

    /// The extra cost of a metre at a place, on a curve that turns by `bend` in a metre.
    #[inline]
    pub fn cramp(&self, heading: Heading, bend: f32, height: f32) -> f32 {
        let (Build { width, front, back, turn_radius, .. }, direction) = (*self.body, heading.direction());
        let bend = SUPPLE * bend.clamp(-1.0 / turn_radius, 1.0 / turn_radius);
        let mut cost = 0.0;
        for reach in [0.0, (front - 0.5 * width).max(0.0), -(back - 0.5 * width).max(0.0)] {
            let at = heading.at + direction * reach + direction.perp() * (0.5 * bend * reach * reach);
            if reach != 0.0 && self.navmesh.is_some_and(|navmesh| navmesh.ground(at, height).is_none()) {
                cost += IN_WALL;
            }
            let depth = |it: &Obstacle| 1.0 - at.distance(it.at) / (it.radius + 0.5 * width);
            let deepest = self.obstacles.iter().map(depth).fold(0.0, f32::max);
            cost += IN_OBSTACLE * (4.0 * deepest).min(1.0 + deepest);
        }
        cost
    }
}

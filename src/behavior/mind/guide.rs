//! The corners of a path, which lead the search for curves along it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::object::intent::Build;
use crate::space::navmesh::Navmesh;

/// How far a corner is moved out from the wall, in widths of the body. The first that has room is taken.
const MARGINS: [f32; 4] = [0.6, 0.3, 0.15, 0.05];
/// A corner counts as passed only within so many turning radii.
const PASSING: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Vec2,
    /// The direction from the corner before.
    incoming: Vec2,
    /// How far before it the turn begins.
    lead: f32,
    /// The length of the path after it.
    pub rest: f32,
}

impl Corner {
    /// `walls` is given if the path is pulled taut around them.
    pub fn new([before, at, after]: [Vec3; 3], body: &Build, walls: Option<&Navmesh>) -> Self {
        let (incoming, outgoing) = ((at - before).xz().normalize_or_zero(), (after - at).xz().normalize_or_zero());
        let outward = (incoming - outgoing).normalize_or_zero();
        let margin = walls.map(|navmesh| {
            let is_free = |distance: f32| navmesh.ground(at.xz() + outward * distance, at.y).is_some();
            let mut margins = MARGINS.into_iter().map(|share| share * body.width);
            margins.find(|&margin| is_free(margin) && is_free(2.0 * margin)).unwrap_or(0.0)
        });
        // The turn may cut the corner by as much as the corner was moved out.
        let cosine = (0.5 * (incoming + outgoing).length()).clamp(0.4, 0.9999);
        let radius = margin.map_or(body.turn_radius, |it| body.turn_radius.min(it * cosine / (1.0 - cosine)));
        let lead = radius * (1.0 - cosine * cosine).sqrt() / cosine + 0.2 * body.turn_radius;
        Self { at: at.xz() + outward * margin.unwrap_or(0.0), incoming, lead, rest: 0.0 }
    }

    #[inline]
    pub fn is_passed(&self, place: Vec2, body: &Build) -> bool {
        let offset = place - self.at;
        offset.dot(self.incoming) >= -self.lead && offset.length() <= self.lead + PASSING * body.turn_radius
    }
}

/// Replaces `corners` with those of a path of two or more points. The start is none of them, and the end is the last.
pub(super) fn lay(path: &[Vec3], body: &Build, walls: Option<&Navmesh>, corners: &mut Vec<Corner>) {
    corners.clear();
    corners.extend(path.windows(3).map(|points| Corner::new([points[0], points[1], points[2]], body, walls)));
    corners.extend(path.last().map(|end| Corner { at: end.xz(), incoming: Vec2::ZERO, lead: 0.0, rest: 0.0 }));
    for index in (1..corners.len()).rev() {
        corners[index - 1].rest = corners[index].rest + corners[index].at.distance(corners[index - 1].at);
    }
}

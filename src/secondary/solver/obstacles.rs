//! The shapes that one simulation collides with, in carrier space.

use glam::Vec3;

use super::Carrier;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::secondary::colliders::{ColliderShape, SweptShape};

#[derive(Debug, Default)]
pub(crate) struct Obstacles {
    shapes: Vec<ColliderShape>,
    /// From base space, at the last update.
    frame: Transform,
    /// Where each shape was a frame ago. It is only of use within a frame, as is the rest.
    earlier: Vec<ColliderShape>,
    travel: f32,
    /// Whether any shape is new in this frame.
    has_new: bool,
}

persist_struct!(Obstacles { shapes, frame } derived { earlier, travel, has_new });

impl Obstacles {
    /// Takes this frame's shapes.
    pub fn update(&mut self, swept: &[SweptShape], carrier: &Carrier) {
        let last_frame = std::mem::replace(&mut self.frame, carrier.from_base());
        let carried = |shape: &ColliderShape, frame: &Transform| shape.moved(1.0, frame.rotation, frame.translation);
        self.earlier.clear();
        self.earlier.extend(swept.iter().map(|shape| carried(&shape.previous, &last_frame)));
        self.has_new = self.earlier.len() > self.shapes.len()
            || self.earlier.iter().zip(&self.shapes).any(|(earlier, last)| travel(last, earlier) > 1e-4);
        let now = swept.iter().map(|shape| carried(&shape.current, &self.frame));
        let travel = now.clone().zip(&self.shapes).map(|(now, last)| travel(last, &now)).fold(0.0, f32::max);
        self.travel = if swept.len() == self.shapes.len() { travel } else { f32::MAX };
        self.shapes.clear();
        self.shapes.extend(now);
    }

    /// As of the last update.
    pub fn shapes(&self) -> &[ColliderShape] {
        &self.shapes
    }

    /// Each shape at the start and the end of a step.
    pub(super) fn during(&self, fractions: [f32; 2]) -> impl Iterator<Item = [ColliderShape; 2]> {
        self.earlier.iter().zip(&self.shapes).map(move |(earlier, now)| fractions.map(|it| between(earlier, now, it)))
    }

    pub(super) fn forget_motion(&mut self) {
        self.earlier.clone_from(&self.shapes);
    }

    pub(super) fn has_new(&self) -> bool {
        self.has_new
    }

    /// About how far any surface has moved since the last frame.
    pub(super) fn travel(&self) -> f32 {
        self.travel
    }
}

#[inline]
fn between(earlier: &ColliderShape, now: &ColliderShape, fraction: f32) -> ColliderShape {
    use ColliderShape::{Box, Capsule, Plane};
    let back = 1.0 - fraction;
    let mix = |now: Vec3, then: Vec3| now + (then - now) * back;
    match (*now, *earlier) {
        (Capsule { from, to, radii }, Capsule { from: old_from, to: old_to, radii: old }) => Capsule {
            from: mix(from, old_from),
            to: mix(to, old_to),
            radii: [radii[0] + (old[0] - radii[0]) * back, radii[1] + (old[1] - radii[1]) * back],
        },
        (Box { center, rotation, half_size }, Box { center: from, rotation: turn, half_size: size }) => {
            Box { center: mix(center, from), rotation: rotation.lerp(turn, back), half_size: mix(half_size, size) }
        }
        (Plane { point, normal }, Plane { point: old_point, normal: old_normal }) => {
            Plane { point: mix(point, old_point), normal: mix(normal, old_normal).normalize_or(normal) }
        }
        _ => *now,
    }
}

fn travel(earlier: &ColliderShape, now: &ColliderShape) -> f32 {
    use ColliderShape::{Box, Capsule, Plane};
    match (*now, *earlier) {
        (Capsule { from, to, radii }, Capsule { from: old_from, to: old_to, radii: old }) => {
            (from.distance(old_from) + (radii[0] - old[0]).abs()).max(to.distance(old_to) + (radii[1] - old[1]).abs())
        }
        (Box { center, rotation, half_size }, Box { center: from, rotation: turn, half_size: size }) => {
            let turned = 2.0 * (rotation - turn).length().min((rotation + turn).length());
            center.distance(from) + turned * half_size.length() + half_size.distance(size)
        }
        (Plane { point, normal }, Plane { point: old_point, normal: old_normal }) => {
            (point.dot(normal) - old_point.dot(old_normal)).abs() + normal.distance(old_normal)
        }
        _ => f32::MAX,
    }
}

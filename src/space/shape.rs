//! Spheres and capsules.

use glam::{DVec3, Vec3};

use crate::base::debug::{DebugDraw, Overlay};

/// Every point within `radius` of a segment. A sphere has both ends in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Capsule {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
}

/// Where one capsule is nearest another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// On the first capsule's segment.
    pub point: Vec3,
    /// A unit vector away from the other capsule.
    pub normal: Vec3,
    /// Between the surfaces; negative where they overlap.
    pub distance: f32,
}

impl Capsule {
    /// The point of its segment that is nearest `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let line = self.to - self.from;
        self.from + line * ((point - self.from).dot(line) / line.length_squared().max(1e-20)).clamp(0.0, 1.0)
    }

    pub fn gap(&self, other: &Self) -> Gap {
        let (ours, theirs) = (self.to - self.from, other.to - other.from);
        let across = ours.cross(theirs);
        let crossing = (other.from - self.from).cross(theirs).dot(across) / across.length_squared().max(1e-20);
        let on_other = other.nearest(self.from + ours * crossing.clamp(0.0, 1.0));
        let point = self.nearest(on_other);
        let away = point - other.nearest(point);
        let normal = (away.try_normalize().or_else(|| across.try_normalize()))
            .unwrap_or_else(|| ours.normalize_or(Vec3::X).any_orthonormal_vector());
        Gap { point, normal, distance: away.length() - self.radius - other.radius }
    }
}

/// Draws a sphere or capsule in world space.
pub(crate) fn draw_capsule(draw: &mut DebugDraw, overlay: Overlay, ends: [DVec3; 2], radius: f32, color: u32) {
    draw_tapered_capsule(draw, overlay, ends, [radius; 2], color);
}

/// Draws a box. `corner` places the one that has these signs along its axes.
pub(crate) fn draw_box(draw: &mut DebugDraw, overlay: Overlay, color: u32, corner: impl Fn(Vec3) -> DVec3) {
    let at = |bits: u8| corner(Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })));
    for (from, bit) in (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))).filter(|it| it.0 & it.1 == 0) {
        draw.line(overlay, at(from), at(from | bit), color);
    }
}

/// Draws a capsule with a radius for each end.
pub(crate) fn draw_tapered_capsule(
    draw: &mut DebugDraw,
    overlay: Overlay,
    [from, to]: [DVec3; 2],
    radii: [f32; 2],
    color: u32,
) {
    let (start, end) = ((from, radii[0]), (to, radii[1]));
    const SEGMENTS: u8 = 20;
    if !draw.wants(overlay) {
        return;
    }
    let axis = (to - from).as_vec3().normalize_or(Vec3::Y);
    let (side, front) = axis.any_orthonormal_pair();
    let mut ring = |first: Vec3, second: Vec3, sphere: &dyn Fn(f32) -> (DVec3, f32)| {
        let point = |step: u8| {
            let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * (f32::from(step) + 0.5) / f32::from(SEGMENTS));
            let (centre, radius) = sphere(sine);
            centre + ((first * cosine + second * sine) * radius).as_dvec3()
        };
        (0..SEGMENTS).for_each(|step| draw.line(overlay, point(step), point(step + 1), color));
    };
    for across in [side, front] {
        ring(across, axis, &|along| if along > 0.0 { end } else { start });
    }
    ring(side, front, &|_| start);
    if from != to {
        ring(side, front, &|_| end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn gaps_match_a_search_along_the_segment() {
        let mut random = Random::new(1);
        for case in 0..300 {
            let [a, b, c, d] = [(); 4].map(|()| Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))));
            let (first, second) = (Capsule { from: a, to: b, radius: 0.1 }, [d, c, c + b - a][case % 3]);
            let second = Capsule { from: c, to: second, radius: 0.2 };
            let along = (0..=2000).map(|step| a.lerp(b, step as f32 / 2000.0));
            let least = along.map(|point| point.distance(second.nearest(point))).fold(f32::MAX, f32::min);
            assert!((first.gap(&second).distance - (least - 0.3)).abs() < 1e-3, "case {case}");
        }
    }
}

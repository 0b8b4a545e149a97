//! Where a capsule is deepest in a box or a triangle.

use glam::Vec3;

use super::shape::Capsule;

/// The point on the surface, the way out, and the depth.
pub(super) type Contact = (Vec3, Vec3, f32);

/// The point of a capsule's axis that is deepest in a box around the origin, or else nearest to it.
pub(super) fn deepest_in_box(capsule: &Capsule, half_size: Vec3) -> Vec3 {
    let at = |share: f32| capsule.from.lerp(capsule.to, share);
    let distance = |share: f32| {
        let beyond = at(share).abs() - half_size;
        beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
    };
    // The signed distance to a convex solid has one valley along any line.
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..32 {
        let step = 0.4 * (high - low);
        if distance(low + step) < distance(high - step) { high -= step } else { low += step }
    }
    at(0.5 * (low + high))
}

/// A capsule whose axis lies in the triangle has the normal `fallback`.
pub(super) fn with_triangle(capsule: &Capsule, [a, b, c]: [Vec3; 3], fallback: Vec3) -> Option<Contact> {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or(Vec3::Y), [[a, b], [b, c], [c, a]]);
    let is_over = |point: Vec3| edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0);
    let ends = [capsule.from, capsule.to].map(|end| (end, (end - a).dot(normal)));
    let [(from, first), (to, second)] = ends;
    if first * second < 0.0 {
        let crossing = from.lerp(to, first / (first - second));
        if is_over(crossing) {
            // It leaves by the side that has more of it.
            return Some((
                crossing,
                normal * (first + second).signum(),
                capsule.radius + first.abs().min(second.abs()),
            ));
        }
    }
    // Pairs of a point of the triangle and one of the axis.
    let to_face = ends.into_iter().filter(|end| is_over(end.0)).map(|(end, height)| (end - normal * height, end));
    let to_edges = edges
        .map(|[from, to]| Capsule { from, to, radius: 0.0 }.gap(capsule).point)
        .map(|point| (point, capsule.nearest(point)));
    let (point, own) =
        to_face.chain(to_edges).min_by(|p, q| p.0.distance_squared(p.1).total_cmp(&q.0.distance_squared(q.1)))?;
    let depth = capsule.radius - point.distance(own);
    (depth >= 0.0).then(|| (point, (own - point).normalize_or(fallback), depth))
}

#[cfg(test)]
mod tests {
    use parry3d::query::PointQuery;
    use parry3d::shape::Triangle;

    use super::*;
    use crate::base::random::Random;

    #[test]
    fn depths_match_a_search_along_the_axis() {
        let mut random = Random::new(1);
        for case in 0..300 {
            let [from, to, a, b, c] = [(); 5].map(|()| Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))));
            let along = (0..=1000).map(|step| from.lerp(to, step as f32 / 1000.0));
            let least =
                along.map(|point| Triangle::new(a, b, c).distance_to_local_point(point, true)).fold(9.0, f32::min);
            let depth = with_triangle(&Capsule { from, to, radius: 4.0 }, [a, b, c], Vec3::Y).unwrap().2;
            assert!((depth - (4.0 - least)).abs() < 3e-3 || (least < 3e-3 && depth > 4.0), "case {case}");
        }
    }
}

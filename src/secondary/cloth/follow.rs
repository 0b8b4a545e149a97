//! Ties each vertex of the mesh that is shown to a point of the sheet.

use glam::{Mat3, Vec3};

use super::sheet::Sheet;
use super::skinning::Rest;

/// Triangles that share one box, in the search for the nearest.
const BUCKET: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Follower {
    pub corners: [u16; 3],
    pub weights: Vec3,
    /// In the sheet's frame at that point, as are the normal and the tangent.
    pub offset: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

impl Follower {
    /// The point of the sheet and its frame there, given a look-up of each particle's position and normal.
    #[inline(always)]
    pub fn frame(&self, particle: impl Fn(usize) -> [Vec3; 2]) -> (Vec3, Mat3) {
        let (a, b) = (particle(self.corners[0].into()), particle(self.corners[1].into()));
        let [point, normal] = if self.weights.x == 1.0 {
            a
        } else {
            let (c, Vec3 { x, y, z }) = (particle(self.corners[2].into()), self.weights);
            [a[0] * x + b[0] * y + c[0] * z, (a[1] * x + b[1] * y + c[1] * z).normalize_or_zero()]
        };
        let normal = if normal.length_squared() > 0.9 { normal } else { Vec3::Z };
        let side = normal.cross(b[0] - a[0]).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        (point, Mat3::from_cols(side.cross(normal), side, normal))
    }
}

/// For each vertex, what it follows. `particles` names the particle of any vertex that is one; the others follow the
/// nearest triangle, if there is one within `reach`.
pub(super) fn followers(
    sheet: &Sheet,
    normals: &[Vec3],
    rest: &Rest,
    particles: &[Option<u16>],
    reach: f32,
) -> Vec<Option<Follower>> {
    let mut own_triangles = vec![[0; 3]; sheet.positions.len()];
    for &[a, b, c] in &sheet.triangles {
        [[a, b, c], [b, c, a], [c, a, b]].into_iter().for_each(|it| own_triangles[usize::from(it[0])] = it);
    }
    let buckets = buckets(sheet);
    let follower = |(vertex, &position): (usize, &Vec3)| {
        let particle = particles.get(vertex).copied().flatten();
        let (corners, weights) = match particle {
            Some(particle) => (own_triangles[usize::from(particle)], Vec3::X),
            None => nearest(sheet, &buckets, position, reach)?,
        };
        let follower = Follower { corners, weights, offset: Vec3::ZERO, normal: Vec3::Z, tangent: Vec3::X };
        let (point, frame) = follower.frame(|particle| [sheet.positions[particle], normals[particle]]);
        let back = frame.transpose();
        Some(Follower {
            offset: if particle.is_some() { Vec3::ZERO } else { back * (position - point) },
            normal: rest.normals.get(vertex).map_or(Vec3::Z, |&normal| (back * normal).normalize_or(Vec3::Z)),
            tangent: rest.tangents.get(vertex).map_or(Vec3::X, |it| (back * it.truncate()).normalize_or(Vec3::X)),
            ..follower
        })
    };
    rest.positions.iter().enumerate().map(follower).collect()
}

/// A box, and the triangles in it.
type Bucket = ([Vec3; 2], Vec<[u16; 3]>);

fn buckets(sheet: &Sheet) -> Vec<Bucket> {
    let mut triangles = sheet.triangles.clone();
    triangles.sort_by_key(|corners| corners.iter().copied().min());
    let bucket = |triangles: &[[u16; 3]]| {
        let points = triangles.as_flattened().iter().map(|&corner| sheet.position(corner));
        ([points.clone().fold(Vec3::MAX, Vec3::min), points.fold(Vec3::MIN, Vec3::max)], triangles.to_vec())
    };
    triangles.chunks(BUCKET).map(bucket).collect()
}

fn nearest(sheet: &Sheet, buckets: &[Bucket], point: Vec3, reach: f32) -> Option<([u16; 3], Vec3)> {
    let gap = |bucket: &Bucket| point.distance_squared(point.clamp(bucket.0[0], bucket.0[1]));
    let likeliest = buckets.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let (mut least, mut best) = (reach * reach, None);
    for bucket in likeliest.into_iter().chain(buckets) {
        if gap(bucket) > least {
            continue;
        }
        for &corners in &bucket.1 {
            let [a, b, c] = corners.map(|corner| sheet.position(corner));
            let (distance, weights) = nearest_in_triangle([a, b, c], point);
            if distance <= least {
                (least, best) = (distance, Some((corners, weights)));
            }
        }
    }
    best
}

/// The squared distance, and the corners' weights.
fn nearest_in_triangle(corners @ [a, b, c]: [Vec3; 3], point: Vec3) -> (f32, Vec3) {
    let normal = (b - a).cross(c - a);
    let area = |from: Vec3, to: Vec3| (from - point).cross(to - point).dot(normal);
    let inside = Vec3::new(area(b, c), area(c, a), area(a, b));
    let inside = Some(inside / inside.element_sum()).filter(|it| it.is_finite() && it.min_element() >= 0.0);
    let on_side = |side: usize| {
        let (from, line) = (corners[side], corners[(side + 1) % 3] - corners[side]);
        let along = ((point - from).dot(line) / line.length_squared().max(1e-20)).clamp(0.0, 1.0);
        Vec3::AXES[side] * (1.0 - along) + Vec3::AXES[(side + 1) % 3] * along
    };
    let scored =
        (0..3).map(on_side).chain(inside).map(|it| (point.distance_squared(a * it.x + b * it.y + c * it.z), it));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::MAX, Vec3::X))
}

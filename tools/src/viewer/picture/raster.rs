//! Finds the nearest triangle at each sample of an image.

use glam::{DMat3, DVec2, DVec3, Vec3};

use super::surfaces::Triangle;

/// A perspective view. In its space, the sample at `(x, y)` lies along the ray through `(x + 0.5, y + 0.5, 1)`.
pub(super) struct Lens {
    eye: DVec3,
    to_image: DMat3,
    to_world: DMat3,
    size: [usize; 2],
}

impl Lens {
    /// `half_view` is the tangent of half the vertical field of view.
    pub fn new(eye: Vec3, forward: Vec3, half_view: f32, size: [usize; 2]) -> Self {
        let (forward, [width, height]) = (forward.as_dvec3(), size.map(|side| side as f64));
        let right = forward.cross(DVec3::Y).normalize_or(DVec3::X) * 2.0 * f64::from(half_view) / height;
        let down = forward.cross(right);
        let to_world = DMat3::from_cols(right, down, forward - (right * width + down * height) / 2.0);
        Self { eye: eye.as_dvec3(), to_image: to_world.inverse(), to_world, size }
    }

    pub fn eye(&self) -> Vec3 {
        self.eye.as_vec3()
    }

    /// The way that a sample looks, in the world.
    pub fn direction(&self, x: usize, y: usize) -> Vec3 {
        (self.to_world * ray(x, y)).normalize().as_vec3()
    }

    fn project(&self, point: Vec3) -> DVec3 {
        self.to_image * (point.as_dvec3() - self.eye)
    }

    /// The matrix from a ray to the corners' shares of where it meets a triangle, each divided by the depth there.
    /// It holds for corners behind the eye too, so nothing has to be clipped.
    fn weigher(&self, triangle: &Triangle) -> Option<DMat3> {
        let [a, b, c] = triangle.positions.map(|corner| self.project(corner));
        let corners = DMat3::from_cols(a, b, c);
        corners.determinant().is_normal().then(|| corners.inverse())
    }

    /// The first and one past the last sample that a triangle may cover.
    fn bounds(&self, triangle: &Triangle) -> [[usize; 2]; 2] {
        let corners = triangle.positions.map(|corner| self.project(corner));
        let (mut low, mut high) = (DVec2::MAX, DVec2::MIN);
        for (index, corner) in corners.into_iter().enumerate().filter(|(_, corner)| corner.z > 0.0) {
            // An edge that goes behind the eye leaves the image on the side where it crosses the eye's plane.
            let behind = [1, 2].map(|next| corners[(index + next) % 3]).into_iter().filter(|other| other.z <= 0.0);
            let exits = behind.map(|other| corner.lerp(other, corner.z / (corner.z - other.z)).truncate() * 1e12);
            for place in exits.chain([corner.truncate() / corner.z]) {
                (low, high) = (low.min(place), high.max(place));
            }
        }
        [low.round(), high.round()].map(|place| [0, 1].map(|axis| (place[axis] as usize).min(self.size[axis])))
    }
}

fn ray(x: usize, y: usize) -> DVec3 {
    DVec3::new(x as f64 + 0.5, y as f64 + 0.5, 1.0)
}

pub(super) struct Raster {
    pub lens: Lens,
    /// For each sample, the reciprocal of the nearest triangle's depth (0 for none), and that triangle.
    nearest: Vec<(f32, u32)>,
}

impl Raster {
    pub fn new(lens: Lens, triangles: &[Triangle]) -> Self {
        let mut nearest = vec![(0.0, 0); lens.size[0] * lens.size[1]];
        for (triangle, index) in triangles.iter().zip(0..) {
            let [[left, top], [right, bottom]] = lens.bounds(triangle);
            let Some(weigher) = (left < right && top < bottom).then(|| lens.weigher(triangle)).flatten() else {
                continue;
            };
            for y in top..bottom {
                for x in left..right {
                    let (shares, held) = (weigher * ray(x, y), &mut nearest[y * lens.size[0] + x]);
                    let nearness = shares.element_sum() as f32;
                    if shares.min_element() >= 0.0 && nearness > held.0 {
                        *held = (nearness, index);
                    }
                }
            }
        }
        Self { lens, nearest }
    }

    /// The triangle that a sample sees, and its corners' shares there.
    pub fn hit(&self, triangles: &[Triangle], x: usize, y: usize) -> Option<(usize, Vec3)> {
        let (nearness, index) = self.nearest[y * self.lens.size[0] + x];
        let triangle = triangles.get(index as usize).filter(|_| nearness > 0.0)?;
        let shares = self.lens.weigher(triangle)? * ray(x, y);
        Some((index as usize, (shares / shares.element_sum()).as_vec3()))
    }

    /// The share of the nine samples about a point in which nothing hides it. Outside the image it is 1.
    pub fn visibility(&self, point: Vec3) -> f32 {
        let (place, [width, height]) = (self.lens.project(point), self.lens.size);
        let [x, y] = [place.x, place.y].map(|along| (along / place.z) as usize);
        if place.z <= 0.0 || !(1..width - 1).contains(&x) || !(1..height - 1).contains(&y) {
            return 1.0;
        }
        let open =
            |tap: &usize| f64::from(self.nearest[(y + tap / 3 - 1) * width + x + tap % 3 - 1].0) * place.z <= 1.0;
        (0..9).filter(open).count() as f32 / 9.0
    }
}

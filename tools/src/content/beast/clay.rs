//! Soft bodies: tapered lumps that melt into each other, and the surface around them.

use glam::{UVec3, Vec3};

use crate::content::shape::{Shape, Weights};

/// A rod with round ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lump {
    from: Vec3,
    to: Vec3,
    radii: [f32; 2],
    /// Its thickness along each axis, as a share of the radius.
    squash: Vec3,
}

impl Lump {
    pub fn new(from: impl Into<Vec3>, to: impl Into<Vec3>, radii: [f32; 2]) -> Self {
        Self { from: from.into(), to: to.into(), radii, squash: Vec3::ONE }
    }

    pub fn squashed(self, squash: [f32; 3]) -> Self {
        Self { squash: squash.into(), ..self }
    }

    pub fn mirrored(self) -> Self {
        Self { from: self.from.with_x(-self.from.x), to: self.to.with_x(-self.to.x), ..self }
    }

    /// Roughly how far a point is outside it.
    fn distance(&self, point: Vec3) -> f32 {
        let (point, axis) = ((point - self.from) / self.squash, (self.to - self.from) / self.squash);
        let share = (point.dot(axis) / axis.length_squared().max(1e-9)).clamp(0.0, 1.0);
        (point - axis * share).length() - (self.radii[0] + (self.radii[1] - self.radii[0]) * share)
    }

    fn bounds(&self, margin: f32) -> (Vec3, Vec3) {
        let reach = self.squash * (self.radii[0].max(self.radii[1]) + margin);
        (self.from.min(self.to) - reach, self.from.max(self.to) + reach)
    }
}

/// How far a point is outside the nearest of some lumps.
pub(super) fn distance(lumps: &[Lump], point: Vec3) -> f32 {
    lumps.iter().map(|lump| lump.distance(point)).fold(f32::MAX, f32::min)
}

/// The skin over lumps, with vertices about `cell` apart. `melt` is the width of the fillets between them.
pub(super) fn surface(lumps: &[Lump], cell: f32, melt: f32) -> Shape {
    let margin = melt + 2.0 * cell;
    let bounds = lumps.iter().map(|lump| lump.bounds(margin));
    let (low, high) = bounds.fold((Vec3::MAX, Vec3::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)));
    // A grid that is even about x = 0 keeps the two sides alike.
    let low = (low / cell).floor() * cell;
    let size = ((high - low) / cell).ceil().as_uvec3() + 2;
    let strides = [1, size.x as usize, (size.x * size.y) as usize];
    let place = |index: usize| {
        let steps = UVec3::new(index as u32 % size.x, index as u32 / size.x % size.y, (index / strides[2]) as u32);
        low + steps.as_vec3() * cell
    };

    let mut field = vec![margin + melt; size.element_product() as usize];
    for lump in lumps {
        let (from, to) = lump.bounds(margin);
        let (from, to) = (((from - low) / cell).as_uvec3(), ((to - low) / cell).as_uvec3());
        for (y, z) in (from.z..=to.z).flat_map(|z| (from.y..=to.y).map(move |y| (y as usize, z as usize))) {
            for index in (from.x..=to.x).map(|x| x as usize + y * strides[1] + z * strides[2]) {
                let (old, new) = (field[index], lump.distance(place(index)));
                let overlap = (1.0 - (old - new).abs() / melt).max(0.0);
                field[index] = old.min(new) - 0.25 * melt * overlap * overlap;
            }
        }
    }

    // Surface nets: each edge of the grid that the surface crosses gives a quad between the four cells around it.
    let (mut shape, mut vertex_of, mut crossings) = (Shape::default(), vec![u32::MAX; field.len()], Vec::new());
    for inside in (0..field.len()).filter(|&index| field[index] < 0.0) {
        for (axis, forward) in (0..3).flat_map(|axis| [(axis, true), (axis, false)]) {
            let outside = if forward { inside + strides[axis] } else { inside - strides[axis] };
            if field[outside] < 0.0 {
                continue;
            }
            let crossing = place(inside).lerp(place(outside), field[inside] / (field[inside] - field[outside]));
            let (start, u, v) = (inside.min(outside), strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
            let [a, b, c, d] = [start - u - v, start - v, start, start - u].map(|cell| {
                if vertex_of[cell] == u32::MAX {
                    vertex_of[cell] = crossings.len() as u32;
                    crossings.push((Vec3::ZERO, 0.0));
                }
                let (sum, count) = &mut crossings[vertex_of[cell] as usize];
                (*sum, *count) = (*sum + crossing, *count + 1.0);
                vertex_of[cell]
            });
            shape.triangles.extend(if forward { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    shape.positions = crossings.iter().map(|&(sum, count)| sum / count).collect();
    (shape.colors, shape.weights) = (vec![Vec3::ONE; crossings.len()], vec![Weights::only(0); crossings.len()]);
    relax(&mut shape);
    shape
}

/// Evens the triangles out, which hides the grid from the shading.
fn relax(shape: &mut Shape) {
    let mut sums = vec![(Vec3::ZERO, 0.0); shape.positions.len()];
    for &[a, b, c] in &shape.triangles {
        for (vertex, next) in [(a, b), (b, c), (c, a)] {
            let (sum, count) = &mut sums[vertex as usize];
            (*sum, *count) = (*sum + shape.positions[next as usize], *count + 1.0);
        }
    }
    shape
        .positions
        .iter_mut()
        .zip(sums)
        .for_each(|(position, (sum, count))| *position = position.lerp(sum / count, 0.6));
}

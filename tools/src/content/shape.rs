//! A small modelling kit: lofts, balls and boxes that are painted, weighted and joined into meshes.

use glam::{Mat4, Quat, Vec3, Vec4};
use sinew::{MeshBinding, MeshSource, Skin};

use super::curve::{cosine, ease, sine, spline};

/// The linear colour of an sRGB one written as `0xRRGGBB`.
pub(super) fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| libm::powf(((hex >> shift) & 0xff) as f32 / 255.0, 2.2)))
}

/// A vertex's four strongest joints, strongest first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Weights(pub [(usize, f32); 4]);

impl Weights {
    pub fn only(joint: usize) -> Self {
        Self([(joint, 1.0), (joint, 0.0), (joint, 0.0), (joint, 0.0)])
    }

    /// Hands a share of the vertex over to a joint that it does not have yet.
    pub fn toward(self, joint: usize, share: f32) -> Self {
        let [a, b, c, d] = self.0.map(|(joint, weight)| (joint, weight * (1.0 - share)));
        let mut all = [a, b, c, d, (joint, share)];
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self(std::array::from_fn(|slot| (all[slot].0, all[slot].1 / (1.0 - all[4].1))))
    }

    /// Weights along a limb. Each link is a joint, and the stretch of `along` over which it takes over.
    pub fn chain(first: usize, links: &[(usize, f32, f32)], along: f32) -> Self {
        links.iter().fold(Self::only(first), |weights, &(joint, from, to)| weights.toward(joint, ease(from, to, along)))
    }
}

/// The axis of a loft. Its sections lie across the other two, in alphabetical order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Along {
    X,
    Y,
    Z,
}

impl Along {
    fn point(self, along: f32, u: f32, v: f32) -> Vec3 {
        match self {
            Self::X => Vec3::new(along, u, v),
            Self::Y => Vec3::new(u, along, v),
            Self::Z => Vec3::new(u, v, along),
        }
    }
}

/// How a smooth solid is drawn through cross-sections.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Loft {
    axis: Along,
    sides: usize,
    steps: usize,
    roundness: f32,
}

impl Loft {
    /// Elliptic sections of `sides` vertices, with `steps` rings from each to the next.
    pub fn new(axis: Along, sides: usize, steps: usize) -> Self {
        Self { axis, sides, steps, roundness: 1.0 }
    }

    /// Squares the sections off: 1 is an ellipse, and 0 a rectangle.
    pub fn roundness(self, roundness: f32) -> Self {
        Self { roundness, ..self }
    }

    /// The solid through ascending sections of `[along, centre u, centre v, radius u, radius v]`.
    /// An end section of radius 0 makes a dome, and any other a flat cap.
    pub fn through(self, sections: &[[f32; 5]], color: Vec3) -> Shape {
        let keys: Vec<_> = sections.iter().map(|section| (section[0], Vec4::from_slice(&section[1..]))).collect();
        let is_pole = |key: &(f32, Vec4)| key.1.z == 0.0;
        let solid: Vec<_> = keys.iter().copied().filter(|key| !is_pole(key)).collect();
        let dome = |pole: (f32, Vec4), rim: (f32, Vec4)| {
            let steps = if is_pole(&pole) { (self.sides / 4).max(2) } else { 0 };
            (0..steps).map(move |step| {
                let turn = 0.25 * step as f32 / steps as f32;
                let (rise, spread) = (1.0 - cosine(turn), sine(turn));
                (pole.0 + (rim.0 - pole.0) * rise, pole.1 + (rim.1 - pole.1) * Vec4::new(rise, rise, spread, spread))
            })
        };
        let (first, last) = (solid[0], solid[solid.len() - 1]);
        let mut rings: Vec<_> = dome(keys[0], first).collect();
        for pair in solid.windows(2) {
            let places =
                (0..self.steps).map(|step| pair[0].0 + (pair[1].0 - pair[0].0) * step as f32 / self.steps as f32);
            rings.extend(places.map(|along| (along, spline(&solid, along))));
        }
        rings.push(last);
        rings.extend(dome(keys[keys.len() - 1], last).rev());

        let square = |x: f32| if x.abs() < 1e-5 { 0.0 } else { libm::powf(x.abs(), self.roundness).copysign(x) };
        let turns = (0..self.sides).map(|side| side as f32 / self.sides as f32);
        let outline: Vec<_> = turns.map(|turn| (square(cosine(turn)), square(sine(turn)))).collect();
        let ring = |(along, section): (f32, Vec4)| {
            let outline = &outline[..if section.z == 0.0 { 1 } else { self.sides }];
            let point =
                |&(u, v): &(f32, f32)| self.axis.point(along, section.x + section.z * u, section.y + section.w * v);
            outline.iter().map(point).collect()
        };
        Shape::solid(&rings.into_iter().map(ring).collect::<Vec<_>>(), color)
    }
}

/// A mesh under construction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub positions: Vec<Vec3>,
    pub colors: Vec<Vec3>,
    pub weights: Vec<Weights>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A sheet over rows of equal length, in which a row of one point is a pole. `closed` joins each row's ends.
    /// Seen from the front, rows run to the right and follow each other upward.
    pub fn sheet(rows: &[Vec<Vec3>], closed: bool, color: Vec3) -> Self {
        let positions = rows.concat();
        let (mut triangles, mut start) = (Vec::new(), 0);
        for pair in rows.windows(2) {
            let (low, high) = (pair[0].len() as u32, pair[1].len() as u32);
            for column in 0..low.max(high) - u32::from(!closed) {
                let [a, b] = [column, column + 1].map(|column| start + column % low);
                let [d, c] = [column, column + 1].map(|column| start + low + column % high);
                triangles.extend((low > 1).then_some([a, b, c]));
                triangles.extend((high > 1).then_some([a, c, d]));
            }
            start += low;
        }
        let count = positions.len();
        Self { positions, colors: vec![color; count], weights: vec![Weights::only(0); count], triangles }
    }

    /// A closed solid over rings, facing outward. Ends that are not poles get flat caps with sharp edges.
    pub fn solid(rings: &[Vec<Vec3>], color: Vec3) -> Self {
        let center = |ring: &Vec<Vec3>| vec![ring.iter().sum::<Vec3>() / ring.len() as f32];
        let (first, last) = (&rings[0], &rings[rings.len() - 1]);
        let mut shape = Self::sheet(rings, true, color);
        if first.len() > 1 {
            shape.join(Self::sheet(&[center(first), first.clone()], true, color));
        }
        if last.len() > 1 {
            shape.join(Self::sheet(&[last.clone(), center(last)], true, color));
        }
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| shape.positions[vertex as usize] - first[0]);
        let volume: f32 = shape.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c))).sum();
        if volume < 0.0 { shape.flipped() } else { shape }
    }

    /// An ellipsoid.
    pub fn ball(center: [f32; 3], radii: [f32; 3], sides: usize, color: Vec3) -> Self {
        let ([x, y, z], [width, height, depth]) = (center, radii);
        let sections = [[y - height, x, z, 0.0, 0.0], [y, x, z, width, depth], [y + height, x, z, 0.0, 0.0]];
        Loft::new(Along::Y, sides, 1).through(&sections, color)
    }

    /// A box of these half extents, whose edges are rounded by `bevel`.
    pub fn pillow(center: [f32; 3], half: [f32; 3], bevel: f32, color: Vec3) -> Self {
        // Each quarter of a ball is pushed out to its corner. The narrow strips at its edges keep the faces flat.
        const QUARTER: [f32; 5] = [0.0, 0.01, 0.125, 0.24, 0.25];
        let (center, core) = (Vec3::from(center), Vec3::from(half) - bevel);
        let ring = |latitude: f32, up: f32| {
            let quarters = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].into_iter().enumerate();
            let points = quarters.flat_map(|(quarter, (x, z))| {
                QUARTER.map(|turn| {
                    let turn = turn + 0.25 * quarter as f32;
                    let out = Vec3::new(cosine(turn) * cosine(latitude), sine(latitude), sine(turn) * cosine(latitude));
                    center + core * Vec3::new(x, up, z) + out * bevel
                })
            });
            points.collect()
        };
        let rings = [(-0.24, -1.0), (-0.125, -1.0), (0.0, -1.0), (0.0, 1.0), (0.125, 1.0), (0.24, 1.0)];
        Self::solid(&rings.map(|(latitude, up)| ring(latitude, up)), color)
    }

    /// A round-ended rod between two points, with a radius at each.
    pub fn rod(from: Vec3, to: Vec3, radii: [f32; 2], steps: usize, color: Vec3) -> Self {
        let (length, [a, b]) = (from.distance(to), radii);
        let sections = [(-a, 0.0), (0.0, a), (length, b), (length + b, 0.0)].map(|(x, r)| [x, 0.0, 0.0, r, r]);
        let rotation = Quat::from_rotation_arc(Vec3::X, (to - from) / length);
        Loft::new(Along::X, 8, steps).through(&sections, color).warped(|point| from + rotation * point)
    }

    pub fn join(&mut self, other: Self) {
        let offset = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + offset)));
        self.positions.extend(other.positions);
        self.colors.extend(other.colors);
        self.weights.extend(other.weights);
    }

    pub fn union(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.join(part));
        whole
    }

    pub fn warped(mut self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = warp(*position));
        self
    }

    /// Recolours each vertex from its position and present colour.
    pub fn painted(mut self, paint: impl Fn(Vec3, Vec3) -> Vec3) -> Self {
        self.colors.iter_mut().zip(&self.positions).for_each(|(color, &position)| *color = paint(position, *color));
        self
    }

    pub fn weighted(mut self, weigh: impl Fn(Vec3) -> Weights) -> Self {
        self.weights = self.positions.iter().map(|&position| weigh(position)).collect();
        self
    }

    pub fn on_joint(self, joint: usize) -> Self {
        self.weighted(|_| Weights::only(joint))
    }

    pub fn flipped(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Its reflection from left to right.
    pub fn mirrored(&self) -> Self {
        self.clone().warped(|point| point.with_x(-point.x)).flipped()
    }

    /// Itself and its reflection, whose joints are exchanged by `opposite`.
    pub fn paired(mut self, opposite: impl Fn(usize) -> usize) -> Self {
        let mut other = self.mirrored();
        other.weights.iter_mut().flat_map(|weights| &mut weights.0).for_each(|slot| slot.0 = opposite(slot.0));
        self.join(other);
        self
    }

    /// Gives each triangle vertices of its own, so that it is shaded flat.
    pub fn faceted(self) -> Self {
        let corners = || self.triangles.iter().flatten().map(|&vertex| vertex as usize);
        Self {
            positions: corners().map(|vertex| self.positions[vertex]).collect(),
            colors: corners().map(|vertex| self.colors[vertex]).collect(),
            weights: corners().map(|vertex| self.weights[vertex]).collect(),
            triangles: (0..self.triangles.len() as u32)
                .map(|first| [0, 1, 2].map(|corner| 3 * first + corner))
                .collect(),
        }
    }

    /// The smooth normals that it has with its vertices at `positions`.
    pub fn normals_at(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; positions.len()];
        for &[a, b, c] in &self.triangles {
            let (a, b, c) = (a as usize, b as usize, c as usize);
            let area = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
            sums[a] += area;
            sums[b] += area;
            sums[c] += area;
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }

    /// A mesh in base space.
    pub fn mesh(&self, name: &str) -> MeshSource {
        let mut mesh = MeshSource::new(name, self.positions.clone(), self.triangles.concat());
        mesh.normals = self.normals_at(&self.positions);
        mesh.colors = self.colors.iter().map(|color| color.extend(1.0)).collect();
        mesh
    }

    /// A mesh in one joint's frame.
    pub fn rigid_mesh(&self, name: &str, joint: &str) -> MeshSource {
        let mut mesh = self.mesh(name);
        mesh.binding = MeshBinding::Rigid { joint: joint.into() };
        mesh
    }

    /// The joints that carry some weight, ascending.
    pub fn joints(&self) -> Vec<usize> {
        let slots = self.weights.iter().flat_map(|weights| weights.0);
        let used: std::collections::BTreeSet<_> = slots.filter(|slot| slot.1 > 0.0).map(|slot| slot.0).collect();
        used.into_iter().collect()
    }

    /// A skinned mesh. `describe` gives a joint's name and its place in the bind pose, where no joint is rotated.
    pub fn skinned_mesh(&self, name: &str, describe: impl Fn(usize) -> (String, Vec3)) -> MeshSource {
        let palette = self.joints();
        let binds = palette.iter().map(|&joint| describe(joint));
        let (names, inverse_binds) = binds.map(|(name, place)| (name, Mat4::from_translation(-place))).unzip();
        let slots = self.weights.iter().flat_map(|weights| weights.0);
        let (indices, weights) =
            slots.map(|(joint, weight)| (palette.binary_search(&joint).unwrap_or(0) as u16, weight)).unzip();
        let mut mesh = self.mesh(name);
        mesh.binding = MeshBinding::Skinned { skin: Skin::new(names, inverse_binds, 4, indices, weights) };
        mesh
    }
}

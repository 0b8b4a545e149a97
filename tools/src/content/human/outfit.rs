//! Hair and clothes for the standard mannequin, with joints of their own for chains to swing.

use glam::{Vec3, Vec4};
use sinew::{Joint, Skeleton, Transform};

use super::body::{Body, Build};
use super::equipment::{BRASS, CRIMSON, LEATHER, garment, jerkin};
use super::figure::{LEG, leg_weights};
use super::joints::{self, COUNT, HEAD, HIPS, UPPER_CHEST, right_of, with_ancestors};
use crate::content::Model;
use crate::content::curve::{cosine, ease, sine, spline};
use crate::content::shape::{Along, Loft, Shape, Weights, rgb};

const CREAM: u32 = 0xf2ead8;

/// Strands of extra joints under one of the mannequin's. Their indices follow the mannequin's own.
struct Strands {
    carrier: usize,
    /// Each joint's name, its parent and its place.
    joints: Vec<(String, usize, Vec3)>,
}

impl Strands {
    fn under(carrier: usize) -> Self {
        Self { carrier, joints: Vec::new() }
    }

    /// Adds `NAME_0`, `NAME_1` and so on, and returns the first.
    fn add(&mut self, name: &str, places: impl IntoIterator<Item = Vec3>) -> usize {
        let first = COUNT + self.joints.len();
        for (level, place) in places.into_iter().enumerate() {
            self.joints.push((
                format!("{name}_{level}"),
                if level == 0 { self.carrier } else { first + level - 1 },
                place,
            ));
        }
        first
    }

    /// The two joints that share a point which is so many bones down a strand.
    fn shares(&self, first: usize, bones: usize, down: f32) -> [(usize, f32); 2] {
        let joint = (down.round() as usize).min(bones - 1);
        let share = ease(joint as f32 - if joint == 0 { 0.0 } else { 0.45 }, joint as f32 + 0.45, down);
        [(first + joint, share), (if joint == 0 { self.carrier } else { first + joint - 1 }, 1.0 - share)]
    }

    /// A sheet that hangs from a row of strands. `point` takes shares of the way across and down.
    fn panel(
        &mut self,
        name: &str,
        [count, bones]: [usize; 2],
        point: impl Fn(f32, f32) -> Vec3,
        paint: impl Fn(f32, f32) -> u32,
    ) -> Shape {
        let places = |strand: usize| {
            Vec::from_iter(
                (0..=bones).map(|level| point(strand as f32 / (count - 1) as f32, level as f32 / bones as f32)),
            )
        };
        let firsts: Vec<usize> =
            (0..count).map(|strand| self.add(&format!("{name}_{strand}"), places(strand))).collect();
        let (mut shape, grid) = hanging_sheet([6 * (count - 1), 4 * bones], point, paint);
        for (weights, (across, down)) in shape.weights.iter_mut().zip(grid) {
            let left = ((across * (count - 1) as f32) as usize).min(count - 2);
            let right_share = across * (count - 1) as f32 - left as f32;
            let [[a, b], [c, d]] = [(left, 1.0 - right_share), (left + 1, right_share)].map(|(strand, share)| {
                self.shares(firsts[strand], bones, down * bones as f32).map(|(joint, weight)| (joint, weight * share))
            });
            *weights = Weights([a, b, c, d]);
        }
        shape
    }

    /// A lock of hair through joints, each given as its place and the lock's radius there.
    fn lock(&mut self, name: &str, path: &[[f32; 4]], color: Vec3) -> Shape {
        const SIDES: usize = 14;
        const RINGS: usize = 4;
        let keys: Vec<(f32, Vec4)> = path.iter().enumerate().map(|(level, &key)| (level as f32, key.into())).collect();
        let (first, bones) = (self.add(name, keys.iter().map(|key| key.1.truncate())), path.len() - 1);
        let ring = |ring: usize| {
            let at = |offset: f32| spline(&keys, (ring as f32 / RINGS as f32 + offset).clamp(0.0, bones as f32));
            let back = (at(0.1) - at(-0.1)).truncate().cross(Vec3::X).normalize();
            let point = |side: usize| {
                let (turn, ridge) = (side as f32 / SIDES as f32, if side.is_multiple_of(2) { 1.0 } else { 0.8 });
                at(0.0).truncate() + (Vec3::X * cosine(turn) + back * sine(turn)) * at(0.0).w * ridge
            };
            (0..SIDES).map(point).collect()
        };
        let mut shape = Shape::solid(&(0..=bones * RINGS).map(ring).collect::<Vec<_>>(), color);
        let tube = (bones * RINGS + 1) * SIDES;
        for (index, (weights, color)) in shape.weights.iter_mut().zip(&mut shape.colors).enumerate() {
            // The two caps follow the tube.
            let ring = if index < tube { index / SIDES } else { usize::from(index > tube + SIDES) * bones * RINGS };
            let [a, b] = self.shares(first, bones, ring as f32 / RINGS as f32);
            (*weights, *color) =
                (Weights([a, b, (a.0, 0.0), (a.0, 0.0)]), *color * if index % 2 == 0 { 1.3 } else { 0.8 });
        }
        shape
    }

    fn model(self, name: &str, shape: Shape) -> Model {
        let build = Build::new(&Body::STANDARD);
        let mut kept = with_ancestors(shape.joints().into_iter().filter(|&joint| joint < COUNT).chain([self.carrier]));
        let mut all = build.skeleton(name, &kept).joints().to_vec();
        let describe = |joint: usize| match joint.checked_sub(COUNT) {
            Some(extra) => (self.joints[extra].0.clone(), self.joints[extra].2),
            None => (joints::name(joint), build.places[joint]),
        };
        for (extra, (name, parent, place)) in self.joints.iter().enumerate() {
            let rest = Transform::from_translation(*place - describe(*parent).1);
            all.push(Joint::new(name, kept.binary_search(parent).ok().map(|index| index as u16), rest));
            kept.push(COUNT + extra);
        }
        let mut mesh = shape.skinned_mesh(&format!("{name}/body"), describe);
        mesh.material.double_sided = true;
        let skeleton = Skeleton::new(name, all, kept.binary_search(&HIPS).ok()).expect("strands form a tree");
        Model::new(skeleton, vec![mesh], Vec::new())
    }
}

/// A grid of quads, and each vertex's shares of the way across and down.
fn hanging_sheet(
    [columns, rows]: [usize; 2],
    point: impl Fn(f32, f32) -> Vec3,
    paint: impl Fn(f32, f32) -> u32,
) -> (Shape, Vec<(f32, f32)>) {
    let row = |row: usize| (0..=columns).map(move |column| (column as f32 / columns as f32, row as f32 / rows as f32));
    let grid: Vec<(f32, f32)> = (0..=rows).rev().flat_map(row).collect();
    let points = grid.chunks(columns + 1).map(|row| row.iter().map(|&(across, down)| point(across, down)).collect());
    let mut shape = Shape::sheet(&points.collect::<Vec<_>>(), false, Vec3::ONE);
    shape.colors = grid.iter().map(|&(across, down)| rgb(paint(across, down))).collect();
    (shape, grid)
}

/// A ponytail, and a lock before each ear.
pub(in crate::content) fn hair() -> Model {
    let (mut strands, color) = (Strands::under(HEAD), rgb(Body::STANDARD.hair_color));
    let tail = [
        [0.0, 1.765, -0.105, 0.018],
        [0.0, 1.765, -0.17, 0.036],
        [0.0, 1.69, -0.215, 0.046],
        [0.0, 1.6, -0.225, 0.043],
        [0.0, 1.51, -0.225, 0.034],
        [0.0, 1.42, -0.225, 0.021],
        [0.0, 1.33, -0.23, 0.002],
    ];
    let side = |x: f32| {
        [(0.085, 1.72, 0.012), (0.1, 1.66, 0.015), (0.102, 1.6, 0.012), (0.1, 1.54, 0.002)]
            .map(|(out, y, radius)| [x * out, y, 0.035, radius])
    };
    let parts = [
        strands.lock("ponytail", &tail, color),
        strands.lock("lock_l", &side(1.0), color),
        strands.lock("lock_r", &side(-1.0), color),
        Shape::ball([0.0, 1.762, -0.098], [0.028, 0.028, 0.022], 10, rgb(BRASS)).on_joint(HEAD),
    ];
    strands.model("hair", Shape::union(parts))
}

/// A sheet from the shoulders to below the hips, to simulate as cloth, and its clasps.
pub(in crate::content) fn cloak() -> Model {
    let point = |across: f32, down: f32| {
        let (turn, spread) =
            (0.5 + (across - 0.5) * (0.36 + 0.06 * down), 1.0 - (1.0 - down) * (1.0 - down) * (1.0 - down));
        let (width, depth) = (0.165 + 0.08 * spread + 0.14 * down, 0.115 + 0.11 * spread + 0.13 * down);
        Vec3::new(
            width * sine(turn),
            1.505 - 0.76 * down,
            depth * cosine(turn) - 0.012 - 0.05 * spread * sine(turn).abs(),
        )
    };
    let (sheet, _) = hanging_sheet([10, 16], point, |_, down| if down > 0.97 { BRASS } else { CRIMSON });
    let collar = (0..10).map(|at| [at, at + 1].map(|at| point(at as f32 / 10.0, 0.0)));
    let collar = collar.map(|[from, to]| Shape::rod(from, to, [0.017; 2], 1, rgb(CREAM)));
    let clasps = [0.0, 1.0].map(|across| Shape::ball(point(across, 0.0).into(), [0.026; 3], 10, rgb(BRASS)));
    let mut model =
        Strands::under(UPPER_CHEST).model("cloak", Shape::union(collar.chain(clasps)).on_joint(UPPER_CHEST));
    let mut sheet = Build::new(&Body::STANDARD).dress("cloak/sheet", sheet.on_joint(UPPER_CHEST));
    sheet.material.double_sided = true;
    model.meshes.push(sheet);
    model
}

/// A skirt that is open at the front, on the strands `skirt_0` to `skirt_8`.
pub(in crate::content) fn skirt() -> Model {
    let point = |across: f32, down: f32| {
        let (turn, flare) = (0.11 + 0.78 * across, down * (1.4 - 0.4 * down));
        let pleat = 1.0 + 0.035 * down * (1.0 - cosine(16.0 * across));
        Vec3::new(
            (0.185 + 0.16 * flare) * sine(turn) * pleat,
            1.035 - 0.46 * down,
            (0.138 + 0.17 * flare) * cosine(turn) * pleat,
        )
    };
    let paint = |across: f32, down: f32| if down > 0.9 || !(0.01..0.99).contains(&across) { BRASS } else { 0x27457a };
    let mut strands = Strands::under(HIPS);
    let shape = strands.panel("skirt", [9, 4], point, paint);
    strands.model("skirt", shape)
}

/// The vest, with a flap down the front on the strands `flap_0` and `flap_1`.
pub(in crate::content) fn tabard() -> Model {
    let point = |across: f32, down: f32| {
        let side = 2.0 * across - 1.0;
        Vec3::new(side * (0.085 + 0.015 * down), 1.04 - 0.42 * down, 0.125 + 0.04 * down + 0.012 * (1.0 - side * side))
    };
    let paint = |across: f32, down: f32| if down > 0.9 || (across - 0.5).abs() < 0.1 { CRIMSON } else { CREAM };
    let mut strands = Strands::under(HIPS);
    let flap = strands.panel("flap", [2, 4], point, paint);
    strands.model("tabard", Shape::union([jerkin(), flap]))
}

/// Trousers that add `padding` to the leg at each height, above boots.
fn trousers(name: &str, color: u32, padding: impl Fn(f32) -> f32) -> Model {
    let padded = |[y, x, z, width, depth]: [f32; 5]| {
        let by = if width > 0.0 { padding(y) } else { 0.0 };
        [y, x + 0.3 * by, z, width + by, depth + by]
    };
    let leg = Loft::new(Along::Y, 16, 3).through(&LEG.map(padded), rgb(color));
    let leg = leg.painted(|point, color| if point.y < 0.33 { rgb(LEATHER) } else { color });
    garment(name, leg.weighted(leg_weights).paired(right_of))
}

pub(in crate::content) fn slim_trousers() -> Model {
    trousers("slim_trousers", 0x3b3f46, |_| 0.006)
}

pub(in crate::content) fn bulky_trousers() -> Model {
    trousers("bulky_trousers", 0xd9822b, |y| 0.008 + 0.06 * ease(0.22, 0.5, y) * ease(1.02, 0.66, y))
}

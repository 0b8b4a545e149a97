//! The showcase's set: a castle's courtyard among wooded hills. It is open towards +Z.

use glam::{Quat, Vec3};
use sinew::Random;

use crate::content::curve::{cosine, ease, sine};
use crate::content::level::cuboid;
use crate::content::shape::{Shape, rgb};

/// The inner faces of the side walls and of the back wall, and where the paving ends at the front.
const SIDE: f32 = 14.0;
const BACK: f32 = -10.0;
const FRONT: f32 = 10.0;
const WALL_HEIGHT: f32 = 3.6;
/// How far the land reaches from the origin.
const LAND: f32 = 40.0;

const STONE: u32 = 0xf0e2c8;
const DARK_STONE: u32 = 0xcdb99a;
const ROOF: u32 = 0xd9603b;
const WOOD: u32 = 0xa8764a;
const FLAGS: [u32; 4] = [0xf04a3c, 0xffd04a, 0x3f8fe8, 0xfffaf0];

pub(super) fn courtyard() -> Shape {
    let mut random = Random::new(7);
    let half = Shape::union([walls(&mut random), tower(Vec3::new(SIDE, 0.0, BACK), 1.7, 6.0), gate_side()]);
    let terrace = block([-SIDE, 0.0, BACK], [-6.5, 1.12, -6.5], DARK_STONE);
    let grounds = [paving(&mut random), land(), woods(&mut random), hedges(&mut random)];
    Shape::union(grounds.into_iter().chain([half.mirrored(), half, terrace, stage(), fountain()]))
}

fn block(low: [f32; 3], high: [f32; 3], color: u32) -> Shape {
    cuboid(low.into(), high.into(), rgb(color))
}

/// A faceted solid about an upright axis, through pairs of height and radius.
fn turned(foot: Vec3, sides: u8, outline: &[(f32, f32)], color: Vec3) -> Shape {
    let ring = |&(y, radius): &(f32, f32)| {
        let turns = (0..if radius > 0.0 { sides } else { 1 }).map(|side| f32::from(side) / f32::from(sides));
        turns.map(|turn| foot + Vec3::new(radius * sine(turn), y, radius * cosine(turn))).collect()
    };
    Shape::solid(&outline.iter().map(ring).collect::<Vec<_>>(), color).faceted()
}

/// Flagstones in staggered rows, each of its own shade.
fn paving(random: &mut Random) -> Shape {
    let mut stones = Shape::default();
    for row in 0..(FRONT - BACK) as u8 {
        let z = BACK + f32::from(row);
        for column in 0..=20_u8 {
            let left = -SIDE + 1.4 * (f32::from(column) - 0.5 * f32::from(row % 2));
            let [left, right] = [left, left + 1.4].map(|x| x.clamp(-SIDE, SIDE));
            let color = rgb(0xd8c5a4).lerp(rgb(0xc4bcae), random.between(0.0, 1.0)) * random.between(0.86, 1.0);
            if right - left > 0.1 {
                let rows = [z + 1.0, z].map(|z| vec![Vec3::new(left, 0.0, z), Vec3::new(right, 0.0, z)]);
                stones.join(Shape::sheet(&rows, false, color));
            }
        }
    }
    stones
}

/// A little below the paving, and rising to hills that hide the horizon behind and beside the walls.
fn land_height(x: f32, z: f32) -> f32 {
    let swell = 1.0 + 0.3 * sine(x / 31.0 + 0.1) + 0.2 * sine((z - x) / 19.0);
    5.5 * swell * ease(19.0, LAND, Vec3::new(x, 0.0, z.min(0.0)).length()) - 0.03
}

fn land() -> Shape {
    let line = |index: i8| LAND * f32::from(index) / 14.0;
    let row = |z: i8| (-14..=14).map(|x| Vec3::new(line(x), land_height(line(x), line(z)), line(z))).collect();
    Shape::sheet(&(-14..=14).rev().map(row).collect::<Vec<_>>(), false, Vec3::ONE)
        .painted(|at, _| rgb(0x7fb356).lerp(rgb(0xa9c767), ease(-1.0, 8.0, at.y + sine((at.x + at.z) / 13.0))))
}

fn woods(random: &mut Random) -> Shape {
    let tree = |index: u8| {
        let turn = 0.2 + 0.6 * (f32::from(index) + random.between(0.0, 1.0)) / 84.0;
        let (range, size) = (random.between(20.0, LAND - 3.0), random.between(0.6, 1.05));
        let (x, z) = (range * sine(turn), range * cosine(turn));
        let leaves = rgb(0x3f8f4f).lerp(rgb(0x9cc04e), random.between(0.0, 1.0));
        let crown: &[_] = match index % 3 {
            0 => &[(1.6, 0.0), (2.1, 1.4), (3.3, 1.9), (4.5, 1.3), (5.1, 0.0)],
            _ => &[(1.2, 1.7), (3.0, 0.8), (3.0, 1.3), (4.6, 0.5), (4.6, 0.85), (6.4, 0.0)],
        };
        let trunk = turned(Vec3::ZERO, 5, &[(-1.0, 0.26), (2.0, 0.2)], rgb(WOOD));
        let place = |at: Vec3| Vec3::new(x, land_height(x, z), z) + Quat::from_rotation_y(range) * at * size;
        Shape::union([trunk, turned(Vec3::ZERO, 7, crown, leaves)]).warped(place)
    };
    Shape::union((0..84).map(tree))
}

/// Flowering bushes along the side walls.
fn hedges(random: &mut Random) -> Shape {
    let mut hedges = Shape::default();
    for (side, place) in [-1.0, 1.0].into_iter().flat_map(|side| (0..9_u8).map(move |place| (side, place))) {
        let (foot, size) =
            (Vec3::new(side * (SIDE - 0.5), 0.0, 1.4 * f32::from(place) - 2.2), random.between(0.7, 1.0));
        let outline =
            [(0.0, 0.45), (0.45, 0.75), (0.95, 0.55), (1.2, 0.0)].map(|(y, radius)| (y * size, radius * size));
        hedges.join(turned(foot, 7, &outline, rgb(0x4a9a4a).lerp(rgb(0x86b84c), random.between(0.0, 1.0))));
        for _ in 0..7 {
            let (turn, (y, radius)) = (random.between(0.0, 1.0), outline[1 + random.below(2)]);
            let at = foot + Vec3::new(radius * sine(turn), y, radius * cosine(turn)) * 0.96;
            hedges.join(turned(at, 4, &[(-0.06, 0.0), (0.0, 0.08), (0.09, 0.0)], rgb(FLAGS[usize::from(place % 2)])));
        }
    }
    hedges
}

/// The back wall from the gate outward, and the side wall.
fn walls(random: &mut Random) -> Shape {
    let along_side = |at: Vec3| Vec3::new(SIDE - at.z, at.y, BACK + at.x);
    Shape::union([
        wall(SIDE - 3.0, random).warped(|at| at + Vec3::new(3.0, 0.0, BACK)),
        wall(FRONT - BACK, random).warped(along_side),
    ])
}

/// A wall with battlements and bunting that runs along +X, and faces +Z.
fn wall(length: f32, random: &mut Random) -> Shape {
    let body = block([0.0, -0.1, -0.8], [length, WALL_HEIGHT, 0.0], STONE);
    let bands = [[-0.1, 0.5], [WALL_HEIGHT - 0.25, WALL_HEIGHT + 0.02]]
        .map(|[low, high]| block([0.0, low, -0.86], [length + 0.05, high, 0.06], DARK_STONE));
    let merlons = (0..(length / 1.25) as u8).map(|index| 1.25 * f32::from(index) + 0.4);
    let merlons = merlons.map(|x| block([x, WALL_HEIGHT, -0.4], [x + 0.7, WALL_HEIGHT + 0.55, 0.0], STONE));
    let stones = (0..(length * 2.5) as u8).map(|_| {
        let (x, y) = (0.8 * random.below((length / 0.8) as usize) as f32, 0.55 + 0.4 * random.below(7) as f32);
        let rows = [y, y + 0.36].map(|y| vec![Vec3::new(x, y, 0.02), Vec3::new(x + 0.76, y, 0.02)]);
        Shape::sheet(&rows, false, rgb(STONE).lerp(rgb(DARK_STONE), 0.45))
    });
    let flags = (0..(length / 0.4) as u8).map(|index| {
        let hung = |x: f32| Vec3::new(x, WALL_HEIGHT - 0.35 - 0.4 * sine(x / 7.2).abs(), 0.1);
        let [left, right] = [0.0, 0.36].map(|along| hung(0.4 * f32::from(index) + along));
        let tip = left.midpoint(right) - Vec3::Y * 0.42;
        Shape::sheet(&[vec![tip], vec![left, right]], false, rgb(FLAGS[usize::from(index) % FLAGS.len()]))
    });
    Shape::union([body].into_iter().chain(bands).chain(merlons).chain(stones).chain(flags))
}

fn tower(foot: Vec3, radius: f32, height: f32) -> Shape {
    let [wide, eaves] = [radius * 1.15, radius * 1.35];
    let slit = block([-0.12, height - 2.3, 0.0], [0.12, height - 1.4, radius + 0.01], 0x4a4038);
    Shape::union([
        turned(foot, 12, &[(-0.1, radius), (height - 1.0, radius), (height - 0.7, wide), (height, wide)], rgb(STONE)),
        turned(foot, 12, &[(-0.1, radius + 0.07), (0.55, radius + 0.07)], rgb(DARK_STONE)),
        turned(foot, 12, &[(height, eaves), (height + 1.7 * radius, 0.0)], rgb(ROOF)),
        slit.warped(|at| at + foot),
    ])
}

/// Half of the gate: a tower, and the arch from there to the middle.
fn gate_side() -> Shape {
    let section = |step: u8| {
        let turn = f32::from(step) / 24.0;
        let (x, soffit) = (1.7 * sine(turn), 2.0 + 1.4 * cosine(turn));
        [(soffit, -0.8), (soffit, 0.1), (4.5, 0.1), (4.5, -0.8)].map(|(y, z)| Vec3::new(x, y, BACK + z)).to_vec()
    };
    let arch = Shape::solid(&(0..=6).map(section).collect::<Vec<_>>(), rgb(DARK_STONE)).faceted();
    Shape::union([arch, tower(Vec3::new(2.7, 0.0, BACK - 0.4), 1.15, 5.4)])
}

/// Boards 0.6 m high, before a striped backcloth.
fn stage() -> Shape {
    let strips = (0..12_u8).flat_map(|index| {
        let (x, odd) = (5.5 + 0.5 * f32::from(index), usize::from(index % 2));
        [
            block([x, 0.0, -9.0], [x + 0.5, 0.6, -5.6], [WOOD, 0xb98757][odd]),
            block([x, 0.6, -9.1], [x + 0.5, 3.1, -9.0], [0xc8372f, 0xfff3dc][odd]),
        ]
    });
    let posts =
        [5.5, 11.5].map(|x| turned(Vec3::new(x, 0.0, -9.0), 8, &[(0.0, 0.12), (3.3, 0.12), (3.6, 0.0)], rgb(WOOD)));
    Shape::union(strips.chain(posts))
}

/// A basin, with a plinth 1.3 m high in its middle.
fn fountain() -> Shape {
    let foot = Vec3::new(0.0, 0.0, -1.5);
    let basin = [(0.0, 1.7), (0.4, 1.7), (0.4, 1.8), (0.5, 1.8), (0.5, 1.5), (0.2, 1.5)];
    Shape::union([
        turned(foot, 16, &basin, rgb(STONE)),
        turned(foot, 16, &[(0.25, 1.52), (0.38, 1.52)], rgb(0x58b8e0)),
        turned(foot, 8, &[(0.3, 0.65), (0.6, 0.45), (1.1, 0.45), (1.2, 0.7), (1.3, 0.7)], rgb(DARK_STONE)),
    ])
}

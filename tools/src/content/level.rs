//! Scenery as plain triangle meshes with normals and vertex colours.

use glam::{Vec2, Vec3};
use sinew::{MeshSource, Random};

use super::curve::{cosine, ease, sine};
use super::shape::{Shape, rgb};

/// Grids have at most this many cells a side, however large they are.
const MAX_CELLS: f32 = 128.0;

/// A flat square about the origin, chequered in tiles of about a metre so that sliding feet show.
pub fn ground(size: f32) -> MeshSource {
    let tiles = size.round().clamp(1.0, MAX_CELLS) as usize;
    let colors = [rgb(0xb4b9bd), rgb(0xa7adb2)];
    let tile = |index: usize| {
        let (column, row) = (index % tiles, index / tiles);
        let edge = |line: usize| size * (line as f32 / tiles as f32 - 0.5);
        let rows = [row + 1, row].map(|z| [column, column + 1].map(|x| Vec3::new(edge(x), 0.0, edge(z))).to_vec());
        Shape::sheet(&rows, false, colors[(column + row) % 2])
    };
    Shape::union((0..tiles * tiles).map(tile)).mesh("ground")
}

/// A box.
pub fn block(center: Vec3, size: Vec3) -> MeshSource {
    cuboid(center - size / 2.0, center + size / 2.0, rgb(0xc79a62)).mesh("block")
}

/// An upright cylinder that stands on the origin.
pub fn pillar(radius: f32, height: f32) -> MeshSource {
    const SIDES: u8 = 20;
    let turns = || (0..SIDES).map(|side| f32::from(side) / f32::from(SIDES));
    let ring = |y: f32| turns().map(|turn| Vec3::new(radius * sine(turn), y, radius * cosine(turn))).collect();
    Shape::solid(&[ring(0.0), ring(height)], rgb(0xbfb29a)).faceted().mesh("pillar")
}

/// A wedge, centred on X, that rises from the origin to `height` at `length` along +Z.
pub fn ramp(width: f32, length: f32, height: f32) -> MeshSource {
    let profile = [Vec2::ZERO, Vec2::new(0.0, length), Vec2::new(height, length)];
    prism(&profile, [-width / 2.0, width / 2.0], rgb(0x8fa6b8)).mesh("ramp")
}

/// A flight, centred on X, that climbs along +Z. Its first riser stands at the origin.
pub fn stairs(width: f32, steps: usize, rise: f32, run: f32) -> MeshSource {
    let step = |step: usize| {
        let (near, far) = (step as f32, step as f32 + 1.0);
        let color = rgb([0xc9bba4, 0xbbad96][step % 2]);
        cuboid(Vec3::new(-width / 2.0, 0.0, near * run), Vec3::new(width / 2.0, far * rise, far * run), color)
    };
    Shape::union((0..steps).map(step)).mesh("stairs")
}

/// A square of rolling hills about the origin. They stay within `height` of level 0, and the origin lies on it.
pub fn terrain(size: f32, height: f32, seed: u64) -> MeshSource {
    let mut random = Random::new(seed);
    let heading = random.between(0.0, 1.0);
    let mut octave = 0.0;
    let waves = [(17.0, 0.42), (11.0, 0.3), (7.0, 0.17), (4.3, 0.08), (2.3, 0.03)].map(|(length, share)| {
        octave += 1.0;
        let turn = heading + 0.19 * octave + random.between(-0.04, 0.04);
        (Vec3::new(cosine(turn), 0.0, sine(turn)) / (length * random.between(0.85, 1.15)), share)
    });
    let relief = |point: Vec3| waves.iter().map(|(wave, share)| share * sine(wave.dot(point))).sum::<f32>();
    let cells = 2 * size.round().clamp(1.0, MAX_CELLS / 2.0) as usize;
    let edge = |line: usize| size * (line as f32 / cells as f32 - 0.5);
    let row = |z| (0..=cells).map(|x| Vec3::new(edge(x), 0.0, edge(z))).collect();
    let (valley, crest) = (rgb(0x5f8f52), rgb(0xb3b874));
    Shape::sheet(&(0..=cells).rev().map(row).collect::<Vec<_>>(), false, valley)
        .painted(|point, _| valley.lerp(crest, ease(-0.7, 0.8, relief(point))))
        .warped(|point| point.with_y(height * relief(point)))
        .mesh("terrain")
}

pub(super) fn cuboid(low: Vec3, high: Vec3, color: Vec3) -> Shape {
    let profile = [(low.y, low.z), (low.y, high.z), (high.y, high.z), (high.y, low.z)].map(Vec2::from);
    prism(&profile, [low.x, high.x], color)
}

/// A convex outline in Y and Z, drawn out along X.
fn prism(profile: &[Vec2], ends: [f32; 2], color: Vec3) -> Shape {
    let rings = ends.map(|x| profile.iter().map(|corner| Vec3::new(x, corner.x, corner.y)).collect());
    Shape::solid(&rings, color).faceted()
}

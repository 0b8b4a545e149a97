//! The head at rest, about its own middle.

use glam::{Quat, Vec3};

use crate::content::curve::{cosine, ease, sine, spline};
use crate::content::shape::{Along, Loft, Shape, rgb};

const SKIN: u32 = 0xf0bd9a;
const HAIR: u32 = 0x7a3a22;
const HALF_HEIGHT: f32 = 0.125;
const EYE_RADIUS: f32 = 0.0265;
/// The left eye's centre.
pub(super) const EYE: Vec3 = Vec3::new(0.039, 0.008, 0.0755);
pub(super) const MOUTH: Vec3 = Vec3::new(0.0, -0.062, 0.11);
/// Radians above the horizon at which the upper and the lower lid end.
pub(super) const LID_EDGES: [f32; 2] = [0.48, -0.56];

/// What a vertex belongs to, which decides the targets that move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Skin,
    Brow,
    Eyeball,
    UpperLid,
    LowerLid,
    Teeth,
    Tongue,
    Still,
}

/// A vertex, as the targets see it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub at: Vec3,
    pub part: Part,
    /// How far it follows the jaw: 0 on the upper lip and 1 on the lower.
    pub jaw: f32,
}

/// 1 at `center`, falling smoothly to 0 on an ellipsoid.
pub(super) fn blob(point: Vec3, center: Vec3, radii: [f32; 3]) -> f32 {
    let inside = (1.0 - ((point - center) / Vec3::from(radii)).length_squared()).max(0.0);
    inside * inside
}

pub(super) fn head() -> (Shape, Vec<Point>) {
    let (mut whole, mut points) = skin();
    let both = |shape: Shape| shape.paired(|joint| joint);
    let tongue = Shape::ball([0.0, MOUTH.y - 0.008, 0.07], [0.019, 0.007, 0.025], 12, rgb(0xd9626c));
    let parts = [
        (nose(), Part::Skin, 0.0),
        (both(brow()), Part::Brow, 0.0),
        (both(eyeball()), Part::Eyeball, 0.0),
        (both(lid(LID_EDGES[0], 0.13, rgb(0x2a1712))), Part::UpperLid, 0.0),
        (both(lid(LID_EDGES[1], 0.03, rgb(0xdca080))), Part::LowerLid, 0.0),
        (teeth(0.007, 0.101), Part::Teeth, 0.0),
        (teeth(-0.0105, 0.094), Part::Teeth, 1.0),
        (tongue, Part::Tongue, 1.0),
        (Shape::union([hair(), both(ear())]), Part::Still, 0.0),
    ];
    for (shape, part, jaw) in parts {
        points.extend(shape.positions.iter().map(|&at| Point { at, part, jaw }));
        whole.join(shape);
    }
    (whole, points)
}

fn half_width(height: f32) -> f32 {
    spline(&[(-1.0, 0.082), (-0.4, 0.097), (0.2, 0.099), (1.0, 0.102)], height)
}

/// The skin's point for a point of the unit sphere.
fn surface(unit: Vec3) -> Vec3 {
    let depth = 0.102 * unit.z * (1.4 - 0.4 * unit.z.abs()) + 0.03 * ease(0.1, -1.1, unit.y);
    let point = Vec3::new(unit.x * half_width(unit.y), unit.y * HALF_HEIGHT, depth);
    let left = point.with_x(point.x.abs());
    let cheek = blob(left, Vec3::new(0.052, -0.036, 0.09), [0.04, 0.036, 0.05]);
    let socket = blob(left, EYE.with_z(0.095), [0.038, 0.04, 0.05]);
    let chin = blob(left, Vec3::new(0.0, -0.104, 0.09), [0.04, 0.028, 0.05]);
    let bridge = blob(left, Vec3::new(0.0, -0.018, 0.1), [0.02, 0.045, 0.05]);
    point + Vec3::Z * (0.003 * cheek - 0.005 * socket + 0.006 * chin + 0.008 * bridge)
}

/// The skin's point as seen from the front.
fn front(x: f32, y: f32) -> Vec3 {
    let (x, y) = (x / half_width(y / HALF_HEIGHT), y / HALF_HEIGHT);
    surface(Vec3::new(x, y, (1.0 - x * x - y * y).sqrt()))
}

/// One sheet of loops that spread from inside the mouth, over the lips, to the back of the skull. They are confocal
/// ellipses about the slit of the lips, projected stereographically.
fn skin() -> (Shape, Vec<Point>) {
    const COLUMNS: usize = 72;
    const LIP_EDGE: f32 = 0.27;
    let up = MOUTH.y / HALF_HEIGHT;
    let ahead = Vec3::new(0.0, up, (1.0 - up * up).sqrt());
    let on_loop = |spread: f32, turn: f32| {
        let (x, y) = (0.15 * libm::coshf(spread) * cosine(turn), 0.15 * libm::sinhf(spread) * sine(turn));
        let squared = x * x + y * y;
        surface((Vec3::X * 2.0 * x + ahead.cross(Vec3::X) * 2.0 * y + ahead * (1.0 - squared)) / (1.0 + squared))
    };
    let (skin, lip, throat) = (rgb(SKIN), rgb(0xd4706a), rgb(0x4a1219));
    let turns = || (0..COLUMNS).map(|column| column as f32 / COLUMNS as f32);
    let jaw = |turn: f32, at: Vec3| ease(0.8, -0.8, sine(turn)) * ease(-0.03, 0.06, at.z);

    let mut rows = vec![vec![(MOUTH.with_z(0.03), 0.5, throat)]];
    for (back, gape, color) in [(0.05, 0.018, throat), (0.02, 0.016, throat), (0.006, 0.003, lip * 0.3)] {
        let inside = |turn: f32| {
            let rim = on_loop(0.0, turn);
            (rim + Vec3::new(0.15 * back * cosine(turn), gape * sine(turn), -back), jaw(turn, rim), color)
        };
        rows.push(turns().map(inside).collect());
    }
    let lips = [0.0, 0.04, 0.1, 0.17, 0.23, LIP_EDGE, 0.31];
    let cheeks = (0..26).map(|ring| 0.38 + 0.085 * ring as f32);
    for spread in lips.into_iter().chain(cheeks).chain([2.62, 2.76, 2.92, 3.1, 3.3, 3.55, 3.85, 4.25, 4.9]) {
        let outside = |turn: f32| {
            let fullness =
                spline(&[(0.0, -0.001), (0.04, 0.0025), (0.14, 0.0045), (LIP_EDGE, 0.002), (0.5, 0.0)], spread);
            let at = on_loop(spread, turn) + Vec3::Z * fullness * sine(turn).abs();
            let blush = blob(at.with_x(at.x.abs()), Vec3::new(0.056, -0.036, 0.09), [0.034, 0.028, 0.05]);
            let lip = lip * (0.35 + 0.65 * ease(0.0, 0.05, spread));
            let color = lip.lerp(skin.lerp(rgb(0xec8f82), 0.55 * blush), ease(0.21, 0.3, spread));
            (at, jaw(turn, at), color)
        };
        rows.push(turns().map(outside).collect());
    }
    rows.push(vec![(surface(-ahead), 0.0, skin)]);

    let positions: Vec<Vec<Vec3>> = rows.iter().map(|row| row.iter().map(|vertex| vertex.0).collect()).collect();
    let mut shape = Shape::solid(&positions, skin);
    shape.colors = rows.iter().flatten().map(|vertex| vertex.2).collect();
    (shape, rows.iter().flatten().map(|&(at, jaw, _)| Point { at, part: Part::Skin, jaw }).collect())
}

fn nose() -> Shape {
    let (tip, color) = (front(0.0, -0.028), rgb(SKIN).lerp(rgb(0xec8f82), 0.25));
    let wing = Shape::ball([0.0105, tip.y - 0.003, tip.z - 0.001], [0.008, 0.0068, 0.008], 12, color);
    Shape::union([
        Shape::ball([0.0, tip.y, tip.z + 0.001], [0.012, 0.011, 0.013], 16, color),
        wing.paired(|joint| joint),
    ])
}

fn brow() -> Shape {
    let arch =
        [(0.015, 0.046, 0.0), (0.021, 0.047, 0.0042), (0.036, 0.051, 0.004), (0.053, 0.05, 0.003), (0.068, 0.042, 0.0)];
    let sections = arch.map(|(x, y, radius)| [x, y, 0.0, radius, 0.7 * radius]);
    let flat = Loft::new(Along::X, 12, 3).through(&sections, rgb(HAIR) * 0.55);
    flat.warped(|point| front(point.x, point.y) + Vec3::Z * (point.z + 0.001))
}

fn eyeball() -> Shape {
    let (pupil, iris, white) = (rgb(0x0e0c10), rgb(0x3f9a7a), rgb(0xfbf8f4));
    let bands = [(0.0, pupil), (0.26, pupil), (0.28, iris * 1.3), (0.43, iris), (0.5, iris * 0.15), (0.52, white)];
    let bands: Vec<_> = bands.into_iter().chain([0.65, 0.85, 1.1, 1.4, 1.8, 2.4].map(|angle| (angle, white))).collect();
    let ring = |&(angle, _): &(f32, Vec3)| {
        let turns = (0..if angle > 0.0 { 24 } else { 1 }).map(|side| side as f32 / 24.0);
        let (out, ahead) = libm::sincosf(angle);
        turns.map(|turn| Vec3::new(out * sine(turn), out * cosine(turn), ahead) * EYE_RADIUS).collect::<Vec<_>>()
    };
    let rings: Vec<_> = bands.iter().map(ring).collect();
    let mut ball = Shape::sheet(&rings, true, white);
    ball.colors = rings.iter().zip(&bands).flat_map(|(ring, band)| vec![band.1; ring.len()]).collect();
    ball.join(Shape::ball([0.0035, 0.0045, EYE_RADIUS - 0.0008], [0.0022, 0.0022, 0.0009], 8, Vec3::ONE));
    // Turned a little outward, or the slope of the face would make the eyes look crossed.
    ball.warped(|point| EYE + Quat::from_rotation_y(0.07) * point)
}

/// A shell over the eyeball, hinged on X, with a line of lashes `lash` radians wide.
fn lid(edge: f32, lash: f32, lash_color: Vec3) -> Shape {
    let skin = rgb(SKIN) * if edge > 0.0 { Vec3::new(0.95, 0.86, 0.86) } else { Vec3::splat(1.08) };
    let thick = if edge > 0.0 { 1.11 } else { 1.04 };
    let rim = [(0.0, 0.98, lash_color), (0.0, thick, lash_color), (lash, thick, lash_color)];
    let fold = [0.02, 0.15, 0.3, 0.45, 0.6, 0.8, 1.1].map(|angle| (lash + angle, thick - 0.06 * angle, skin));
    let bands = [&rim[..], &fold[..]].concat();
    let row = |&(angle, radius, _): &(f32, f32, Vec3)| {
        let tilt = Quat::from_rotation_x(-edge - angle.copysign(edge));
        let turns = (1..20).map(|column| column as f32 / 40.0);
        turns.map(|turn| EYE + tilt * Vec3::new(-cosine(turn), 0.0, sine(turn)) * radius * EYE_RADIUS).collect()
    };
    let mut shape = Shape::sheet(&bands.iter().map(row).collect::<Vec<_>>(), false, skin);
    shape.colors = bands.iter().flat_map(|band| [band.2; 19]).collect();
    if edge > 0.0 { shape } else { shape.flipped() }
}

fn teeth(height: f32, reach: f32) -> Shape {
    let row = [-0.033, -0.024, -0.012, 0.0, 0.012, 0.024, 0.033]
        .map(|x| [x, MOUTH.y + height + 4.0 * x * x, reach - 20.0 * x * x, 0.009, 0.002]);
    Loft::new(Along::X, 8, 2).roundness(0.5).through(&row, rgb(0xfffdf6))
}

fn ear() -> Shape {
    let outer = Shape::ball([0.0; 3], [0.016, 0.023, 0.007], 12, rgb(SKIN));
    let hollow = Shape::ball([0.002, 0.0, 0.004], [0.009, 0.014, 0.004], 8, rgb(0xdc9a80));
    Shape::union([outer, hollow]).warped(|point| Vec3::new(0.102, -0.012, 0.008) + Quat::from_rotation_y(0.6) * point)
}

/// A cap of combed strands with a side parting, gathered in a bun.
fn hair() -> Shape {
    // Turns of elevation at which the hair begins, by turns to the left of the nose.
    let hairline = [
        (-0.5, -0.12),
        (-0.34, -0.08),
        (-0.26, 0.01),
        (-0.19, 0.012),
        (-0.12, 0.075),
        (0.0, 0.108),
        (0.06, 0.135),
        (0.1, 0.1),
        (0.19, 0.012),
        (0.26, 0.01),
        (0.34, -0.08),
        (0.5, -0.12),
    ];
    let strand = |turn: f32| sine(9.0 * turn).abs();
    let row = |(climb, thickness): (f32, f32)| {
        let point = |column: usize| {
            let turn = column as f32 / 108.0 - 0.5;
            let elevation = spline(&hairline, turn) * (1.0 - climb) + 0.25 * climb;
            let around = turn + 0.1 * climb * (1.0 - climb);
            let unit = Vec3::new(sine(around) * cosine(elevation), sine(elevation), cosine(around) * cosine(elevation));
            surface(unit) + unit * thickness * (1.0 + 0.25 * strand(turn) * (1.0 - climb))
        };
        (0..if climb < 1.0 { 108 } else { 1 }).map(point).collect()
    };
    let layers = [(0.0, -0.002), (0.0, 0.004), (0.05, 0.009), (0.15, 0.013), (0.3, 0.015), (0.45, 0.016)];
    let layers = layers.into_iter().chain([0.6, 0.75, 0.88, 1.0].map(|climb| (climb, 0.016)));
    let mut cap = Shape::sheet(&layers.map(row).collect::<Vec<_>>(), true, rgb(HAIR));
    for (vertex, color) in cap.colors.iter_mut().enumerate() {
        *color *= 0.75 + 0.35 * strand((vertex % 108) as f32 / 108.0 - 0.5);
    }
    let bun = Shape::ball([0.0, 0.147, -0.062], [0.046, 0.042, 0.046], 20, rgb(HAIR));
    let band = Shape::ball([0.0; 3], [0.043, 0.011, 0.043], 20, rgb(0xf2c14e));
    let band = band.warped(|point| Vec3::new(0.0, 0.127, -0.052) + Quat::from_rotation_x(-0.42) * point);
    Shape::union([cap, bun, band])
}

/// The neck and shoulders, down to the ground.
pub(super) fn bust() -> Shape {
    let neck =
        [[-0.2, 0.0, -0.018, 0.046, 0.044], [-0.14, 0.0, -0.012, 0.036, 0.038], [-0.08, 0.0, -0.014, 0.042, 0.04]];
    let shoulders = [
        [-0.32, 0.0, -0.01, 0.175, 0.09],
        [-0.26, 0.0, -0.014, 0.172, 0.082],
        [-0.215, 0.0, -0.018, 0.145, 0.066],
        [-0.19, 0.0, -0.018, 0.088, 0.054],
        [-0.172, 0.0, -0.016, 0.044, 0.043],
    ];
    let collar = [(-0.19, 0.06), (-0.174, 0.055), (-0.158, 0.045)]
        .map(|(y, radius)| [y, 0.0, -0.016, 0.045 + 2.2 * (radius - 0.045), radius]);
    Shape::union([
        Loft::new(Along::Y, 24, 4).through(&neck, rgb(SKIN) * 0.92),
        Loft::new(Along::Y, 32, 3).roundness(0.85).through(&shoulders, rgb(0x3f6fb5)),
        Loft::new(Along::Y, 24, 2).through(&collar, rgb(0xf2f0ea)),
    ])
}

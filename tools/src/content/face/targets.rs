//! The morph targets, each a smooth field of displacements over the head.

use glam::{Quat, Vec3};
use sinew::MorphTarget;

use super::sculpt::{EYE, LID_EDGES, MOUTH, Part, Point, blob};
use crate::content::curve::ease;
use crate::content::shape::Shape;

type Field = fn(&Point) -> Vec3;

/// Written for the left side. Each gives a `Left` and a `Right` target.
const SIDED: [(&str, Field); 20] = [
    ("eyeBlink", |point| lids(point, LID_EDGES[0] + 0.25, LID_EDGES[1] + 0.17)),
    ("eyeLookDown", |point| gaze(point, Quat::from_rotation_x(0.3)) + lids(point, 0.2, 0.06)),
    ("eyeLookIn", |point| gaze(point, Quat::from_rotation_y(-0.3))),
    ("eyeLookOut", |point| gaze(point, Quat::from_rotation_y(0.38))),
    ("eyeLookUp", |point| gaze(point, Quat::from_rotation_x(-0.28)) + lids(point, -0.14, -0.06)),
    ("eyeSquint", |point| lids(point, 0.14, -0.28)),
    ("eyeWide", |point| lids(point, -0.22, 0.08)),
    ("jaw", |point| Vec3::X * 0.01 * point.jaw),
    ("mouth", |point| Vec3::new(0.012, 0.0, -0.2 * point.at.x) * lips(point, 0.065)),
    ("mouthSmile", |point| {
        Vec3::new(0.01, 0.011, -0.003) * corner(point) + Vec3::new(0.002, 0.003, 0.0) * cheek(point)
    }),
    ("mouthFrown", |point| Vec3::new(0.001, -0.011, -0.003) * corner(point)),
    ("mouthDimple", |point| Vec3::new(0.005, 0.001, -0.005) * corner(point)),
    ("mouthStretch", |point| Vec3::new(0.009, -0.004, -0.005) * corner(point)),
    ("mouthPress", |point| Vec3::new(0.002, 0.4 * (MOUTH.y - point.at.y), -0.001) * half_lips(point)),
    ("mouthLowerDown", |point| Vec3::new(0.0, -0.007, 0.0) * half_lips(point) * point.jaw),
    ("mouthUpperUp", |point| Vec3::new(0.0, 0.006, 0.001) * half_lips(point) * (1.0 - point.jaw)),
    ("browDown", |point| Vec3::new(-0.003, -0.011, 0.002) * brow(point, 0.02)),
    ("browOuterUp", |point| Vec3::new(0.0, 0.011, -0.003) * brow(point, 0.058)),
    ("cheekSquint", |point| Vec3::new(0.0, 0.004, 0.001) * cheek(point) + lids(point, 0.0, -0.1)),
    ("noseSneer", |point| Vec3::Y * 0.005 * flesh(point, Vec3::new(0.015, -0.032, 0.11), [0.026, 0.03, 0.04])),
];

const CENTRAL: [(&str, Field); 12] = [
    ("jawForward", |point| Vec3::Z * 0.008 * point.jaw),
    ("jawOpen", |point| drop_jaw(point) * point.jaw),
    // Brings the lips together over an open jaw.
    ("mouthClose", |point| drop_jaw(point) * (0.35 - point.jaw) * lips(point, 0.05)),
    ("mouthFunnel", |point| Vec3::new(-0.35 * point.at.x, 0.011 * (0.5 - point.jaw), 0.007) * lips(point, 0.06)),
    ("mouthPucker", |point| Vec3::new(-0.65 * point.at.x, 0.0, 0.011) * lips(point, 0.06)),
    ("mouthRollLower", |point| roll(point) * point.jaw),
    ("mouthRollUpper", |point| roll(point) * (1.0 - point.jaw)),
    ("mouthShrugLower", |point| Vec3::new(0.0, 0.004, 0.004) * lips(point, 0.045) * point.jaw),
    ("mouthShrugUpper", |point| Vec3::new(0.0, 0.004, 0.002) * lips(point, 0.04) * (1.0 - point.jaw)),
    ("browInnerUp", |point| Vec3::new(0.0, 0.013, -0.002) * brow(&folded(point), 0.012)),
    ("cheekPuff", |point| {
        let swell = flesh(&folded(point), Vec3::new(0.055, -0.055, 0.085), [0.05, 0.045, 0.06]);
        Vec3::new(0.22 * point.at.x, -0.001, 0.009) * swell
    }),
    ("tongueOut", |point| match point.part {
        Part::Tongue => Vec3::new(0.0, 0.007, 0.044) * ease(0.03, 0.085, point.at.z),
        _ => Vec3::ZERO,
    }),
];

pub(super) fn targets(head: &Shape, points: &[Point]) -> Vec<MorphTarget> {
    let rest_normals = head.normals_at(&head.positions);
    let target = |name: String, field: &dyn Fn(&Point) -> Vec3| {
        let shifts: Vec<_> = points.iter().map(field).collect();
        let normals =
            head.normals_at(&points.iter().zip(&shifts).map(|(point, shift)| point.at + *shift).collect::<Vec<_>>());
        let turn = |vertex: usize| normals[vertex] - rest_normals[vertex];
        let moves = |&vertex: &usize| shifts[vertex].length() > 2e-5 || turn(vertex).length() > 0.01;
        let moved: Vec<_> = (0..points.len()).filter(moves).collect();
        MorphTarget::sparse(
            name,
            moved.iter().map(|&vertex| vertex as u32).collect(),
            moved.iter().map(|&vertex| shifts[vertex]).collect(),
            moved.iter().map(|&vertex| turn(vertex)).collect(),
        )
    };
    let flip = |vector: Vec3| vector.with_x(-vector.x);
    let sided = SIDED.into_iter().flat_map(|(name, field)| {
        let mirrored = |point: &Point| flip(field(&Point { at: flip(point.at), ..*point }));
        [target(format!("{name}Left"), &field), target(format!("{name}Right"), &mirrored)]
    });
    sided.chain(CENTRAL.into_iter().map(|(name, field)| target(name.into(), &field))).collect()
}

/// The point, or its twin on the left.
fn folded(point: &Point) -> Point {
    Point { at: point.at.with_x(point.at.x.abs()), ..*point }
}

fn flesh(point: &Point, center: Vec3, radii: [f32; 3]) -> f32 {
    if point.part == Part::Skin { blob(point.at, center, radii) } else { 0.0 }
}

fn lips(point: &Point, width: f32) -> f32 {
    flesh(point, MOUTH, [width, 0.034, 0.07])
}

fn half_lips(point: &Point) -> f32 {
    flesh(point, MOUTH.with_x(0.014), [0.032, 0.028, 0.05])
}

fn corner(point: &Point) -> f32 {
    flesh(point, Vec3::new(0.035, MOUTH.y + 0.006, 0.098), [0.042, 0.046, 0.06])
}

fn cheek(point: &Point) -> f32 {
    flesh(point, Vec3::new(0.05, -0.034, 0.095), [0.036, 0.028, 0.05])
}

fn roll(point: &Point) -> Vec3 {
    Vec3::new(0.0, 0.6 * (MOUTH.y - point.at.y), -0.004) * flesh(point, MOUTH, [0.042, 0.02, 0.04])
}

/// The left brow about `x`, and more weakly the skin under it.
fn brow(point: &Point, x: f32) -> f32 {
    match point.part {
        Part::Brow if point.at.x > 0.0 => blob(point.at.with_z(0.0), Vec3::new(x, 0.048, 0.0), [0.062, 0.1, 1.0]),
        _ => 0.5 * flesh(point, Vec3::new(x, 0.052, 0.09), [0.04, 0.03, 0.05]),
    }
}

fn swing(point: &Point, pivot: Vec3, rotation: Quat) -> Vec3 {
    rotation * (point.at - pivot) - (point.at - pivot)
}

fn drop_jaw(point: &Point) -> Vec3 {
    if point.jaw == 0.0 && point.part != Part::Skin {
        return Vec3::ZERO;
    }
    // A small turn about the hinge in front of the ears.
    let arm = point.at - Vec3::new(0.0, -0.035, -0.01);
    0.23 * Vec3::X.cross(arm)
}

fn gaze(point: &Point, rotation: Quat) -> Vec3 {
    if point.part == Part::Eyeball && point.at.x > 0.0 { swing(point, EYE, rotation) } else { Vec3::ZERO }
}

/// Lowers the left eye's lids by these radians at their edges. Their folds stay put.
fn lids(point: &Point, upper: f32, lower: f32) -> Vec3 {
    let (angle, edge) = match point.part {
        Part::UpperLid if point.at.x > 0.0 => (upper, LID_EDGES[0]),
        Part::LowerLid if point.at.x > 0.0 => (lower, LID_EDGES[1]),
        _ => return Vec3::ZERO,
    };
    let behind_edge = (libm::atan2f(point.at.y - EYE.y, point.at.z - EYE.z) - edge).abs();
    swing(point, EYE, Quat::from_rotation_x(angle * ease(1.2, 0.1, behind_edge)))
}

//! A vertex-animated gull.

use glam::{Quat, Vec3};
use sinew::{ClipSource, CurveTrack, Keys, VertexFrame};

use super::curve::{cosine, ease, sine};
use super::shape::{Along, Loft, Shape, rgb};
use super::{Model, single_joint};

const FRAMES: usize = 16;
const BEAT_SECONDS: f32 = 0.6;
const SHOULDER: f32 = 0.03;

/// Its origin is the middle of its body, and its wings span about a metre.
pub(super) fn bird() -> Model {
    let (body, wings) = (body(), wing().paired(|joint| joint));
    let whole = Shape::union([body.clone(), wings.clone()]);
    let frame = |frame: usize| {
        let beat = frame as f32 / FRAMES as f32;
        let points = body.positions.iter().copied().chain(wings.positions.iter().map(|&point| flap(point, beat)));
        // The body rides up on each downstroke, and the tail follows it.
        let heave = |point: Vec3| 0.014 * sine(beat - 0.1 - 0.3 * ease(-0.05, -0.3, point.z));
        let positions: Vec<_> = points.map(|point| point + Vec3::Y * heave(point)).collect();
        let normals = whole.normals_at(&positions);
        VertexFrame::new(positions, normals)
    };
    let mut mesh = whole.rigid_mesh("bird/body", "bird");
    mesh.frames = (0..FRAMES).map(frame).collect();
    let mut fly = ClipSource::new("fly");
    let keys = Keys::linear(vec![0.0, BEAT_SECONDS], vec![0.0, FRAMES as f32]);
    fly.curves.push(CurveTrack { name: mesh.frame_curve.clone(), keys });
    fly.looping = true;
    Model::new(single_joint("bird"), vec![mesh], vec![fly])
}

fn body() -> Shape {
    let white = rgb(0xf6f6f2);
    let trunk = [
        [-0.2, 0.0, 0.008, 0.0, 0.0],
        [-0.14, 0.0, 0.004, 0.028, 0.02],
        [-0.04, 0.0, -0.008, 0.052, 0.05],
        [0.05, 0.0, -0.006, 0.054, 0.054],
        [0.125, 0.0, 0.014, 0.034, 0.035],
        [0.175, 0.0, 0.026, 0.032, 0.032],
        [0.218, 0.0, 0.022, 0.0, 0.0],
    ];
    let tail = [[-0.3, 0.0, 0.012, 0.0, 0.0], [-0.27, 0.0, 0.012, 0.062, 0.004], [-0.13, 0.0, 0.008, 0.026, 0.012]];
    let beak = [[0.205, 0.0, 0.021, 0.012, 0.013], [0.25, 0.0, 0.016, 0.005, 0.007], [0.27, 0.0, 0.008, 0.0, 0.0]];
    Shape::union([
        Loft::new(Along::Z, 12, 2).through(&trunk, white),
        Loft::new(Along::Z, 8, 2).through(&tail, white),
        Loft::new(Along::Z, 6, 1).through(&beak, rgb(0xf2a428)),
        Shape::ball([0.025, 0.037, 0.19], [0.0055; 3], 6, rgb(0x15151a)).paired(|joint| joint),
    ])
}

/// The left wing, spread flat.
fn wing() -> Shape {
    let sections = [
        [0.02, 0.02, 0.0, 0.016, 0.075],
        [0.12, 0.02, 0.008, 0.011, 0.076],
        [0.23, 0.02, 0.025, 0.008, 0.074],
        [0.35, 0.02, 0.0, 0.005, 0.058],
        [0.45, 0.02, -0.045, 0.003, 0.033],
        [0.53, 0.02, -0.1, 0.0, 0.0],
    ];
    Loft::new(Along::X, 8, 3).through(&sections, rgb(0xf6f6f2)).painted(|point, white| {
        let back = white.lerp(rgb(0x8b9bb0), ease(0.0195, 0.021, point.y));
        back.lerp(rgb(0x23262e), ease(0.39, 0.43, point.x))
    })
}

/// Bends a wing at the shoulder and at the wrist, whose stroke lags. A beat begins with the wings up.
fn flap(point: Vec3, beat: f32) -> Vec3 {
    let hinge = |point: Vec3, x: f32, blend: f32, lift: f32, sweep: f32| {
        let (pivot, share) = (Vec3::new(x, 0.02, 0.04), ease(x - blend, x + blend, point.x));
        pivot + Quat::from_rotation_z(lift * share) * Quat::from_rotation_y(sweep * share) * (point - pivot)
    };
    let left = point.with_x(point.x.abs());
    let outer = hinge(left, 0.23, 0.06, 0.5 * cosine(beat - 0.22) - 0.2, 0.15 - 0.2 * sine(beat));
    let arm = outer - Vec3::new(SHOULDER, 0.02, 0.0);
    let lift = (0.15 + 0.6 * cosine(beat)) * ease(0.0, 0.05, left.x);
    let bent = Vec3::new(SHOULDER, 0.02, 0.0) + Quat::from_rotation_z(lift) * arm;
    bent.with_x(bent.x * point.x.signum())
}

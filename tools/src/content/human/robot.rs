//! A segmented character: rigid parts on the mannequin's main joints.

use glam::Vec3;
use sinew::ClipSource;

use super::body::{Body, Build};
use super::joints::{self, *};
use super::rig::Rig;
use super::{actions, cycles};
use crate::content::Model;
use crate::content::shape::{Along, Loft, Shape, rgb};

const BODY: Body = Body { stature: 1.45, girth: 1.25, legs: 0.8, arms: 0.9, head: 1.4, ..Body::STANDARD };

pub(in crate::content) fn robot() -> Model {
    let (rig, build) = (Rig::new("robot", &BODY), Build::new(&BODY));
    let mut parts = trunk();
    for (joint, shape) in limbs(&build) {
        parts.push((right_of(joint), shape.mirrored()));
        parts.push((joint, shape));
    }
    parts.sort_by_key(|part| part.0);
    let kept = with_ancestors(parts.iter().map(|part| part.0));
    let mesh = |(joint, shape): &(usize, Shape)| {
        let name = joints::name(*joint);
        shape.rigid_mesh(&format!("robot/{name}"), &name)
    };
    let renumbered = |mut clip: ClipSource| {
        clip.joints.retain_mut(|track| kept.binary_search(&track.joint).map(|index| track.joint = index).is_ok());
        clip
    };
    let clips = [cycles::clips(&rig, |name| name == "walk"), vec![actions::idle(&rig), actions::wave(&rig)]].concat();
    let clips = clips.into_iter().map(renumbered).collect();
    Model::new(build.skeleton("robot", &kept), parts.iter().map(mesh).collect(), clips)
}

/// Enamel, trim, bare metal and lamps.
fn palette() -> [Vec3; 4] {
    [0xeef0f2, 0xf07a22, 0x3a4048, 0x55e6ff].map(rgb)
}

/// Each shape is in its joint's frame.
fn trunk() -> Vec<(usize, Shape)> {
    let [enamel, trim, metal, lamp] = palette();
    let disc = |y: f32| Shape::ball([0.0, y, 0.0], [0.1, 0.04, 0.08], 16, metal);
    let chest = [
        Shape::pillow([0.0, 0.01, 0.005], [0.165, 0.135, 0.115], 0.06, enamel),
        Shape::pillow([0.0, 0.01, 0.11], [0.095, 0.06, 0.02], 0.018, trim),
        Shape::ball([0.0, 0.01, 0.128], [0.03, 0.03, 0.012], 16, lamp),
        Shape::pillow([0.0, 0.02, -0.13], [0.11, 0.1, 0.045], 0.03, trim),
    ];
    let side = [
        Shape::ball([0.05, 0.105, 0.122], [0.02, 0.03, 0.008], 12, lamp),
        Shape::ball([0.14, 0.1, 0.0], [0.025, 0.05, 0.05], 12, trim),
    ];
    let head = [
        Shape::pillow([0.0, 0.1, 0.005], [0.14, 0.11, 0.11], 0.06, enamel),
        Shape::pillow([0.0, 0.1, 0.085], [0.11, 0.065, 0.038], 0.036, rgb(0x1b2028)),
        Shape::union(side).paired(|joint| joint),
        Shape::rod(Vec3::Y * 0.2, Vec3::Y * 0.29, [0.008, 0.005], 1, metal),
        Shape::ball([0.0, 0.3, 0.0], [0.018; 3], 12, trim),
    ];
    vec![
        (HIPS, Shape::pillow([0.0, -0.01, 0.0], [0.115, 0.065, 0.09], 0.045, trim)),
        (SPINE, Shape::union([disc(-0.01), disc(0.035)])),
        (CHEST, Shape::union([disc(-0.025), disc(0.015)])),
        (UPPER_CHEST, Shape::union(chest)),
        (NECK, Shape::rod(Vec3::ZERO, Vec3::Y * 0.08, [0.04; 2], 1, metal)),
        (HEAD, Shape::union(head)),
    ]
}

/// The left side's parts.
fn limbs(build: &Build) -> Vec<(usize, Shape)> {
    let [enamel, trim, metal, _] = palette();
    let segment = |end: usize, axis: Along, ball: f32, radii: [f32; 2], color: Vec3| {
        let offset = build.offset(end);
        let (length, sign) = (offset.length(), (offset.x + offset.y).signum());
        let mut sections = [(0.2, radii[0]), (0.5, 1.08 * radii[0].midpoint(radii[1])), (0.86, radii[1])]
            .map(|(along, radius)| [sign * along * length, 0.0, 0.0, radius, radius]);
        sections.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let casing = Loft::new(axis, 16, 2).roundness(0.75).through(&sections, color);
        let bone = Shape::rod(Vec3::ZERO, offset, [0.022; 2], 1, metal);
        Shape::union([Shape::ball([0.0; 3], [ball; 3], 12, metal), bone, casing])
    };
    let pauldron = Shape::ball([0.015, 0.008, 0.0], [0.07, 0.062, 0.068], 16, trim);
    let hand = [
        Shape::pillow([0.04, 0.0, 0.0], [0.045, 0.02, 0.042], 0.016, metal),
        Shape::rod(Vec3::new(0.035, -0.01, 0.035), Vec3::new(0.07, -0.04, 0.06), [0.014; 2], 1, enamel),
        Shape::union(
            [-0.028, 0.0, 0.028]
                .map(|z| Shape::rod(Vec3::new(0.085, 0.0, z), Vec3::new(0.125, -0.025, z), [0.014; 2], 1, enamel)),
        ),
    ];
    let [ankle, toe] = [FOOT, TOE].map(|joint| build.places[joint].y);
    let foot = [
        Shape::ball([0.0; 3], [0.04; 3], 12, metal),
        Shape::pillow([0.0, 0.035 - ankle, 0.035], [0.06, 0.035, 0.1], 0.022, trim),
    ];
    vec![
        (UPPER_ARM, Shape::union([segment(FOREARM, Along::X, 0.045, [0.038, 0.034], enamel), pauldron])),
        (FOREARM, segment(HAND, Along::X, 0.036, [0.04, 0.05], enamel)),
        (HAND, Shape::union(hand)),
        (THIGH, segment(SHIN, Along::Y, 0.055, [0.06, 0.05], enamel)),
        (SHIN, segment(FOOT, Along::Y, 0.048, [0.052, 0.068], enamel)),
        (FOOT, Shape::union(foot)),
        (TOE, Shape::pillow([0.0, 0.025 - toe, 0.035], [0.058, 0.025, 0.04], 0.02, enamel)),
    ]
}

//! The beast, a six-legged beetle, and the barrel that the beast is fed.

mod beetle;
mod clay;
mod figure;
mod frame;
mod motion;

pub(super) use beetle::beetle;
use glam::Vec3;

use self::frame::Bones;
use super::shape::{Along, Loft, Shape, rgb};
use super::{Model, single_joint};

/// It stands 1.9 m at the shoulder. `beast/coat` is the skin that takes feathers.
pub(super) fn beast() -> Model {
    let bones = bones();
    let skeleton = bones.skeleton("beast");
    let parts = [("beast/coat", figure::coat(&bones)), ("beast/features", figure::features(&bones))];
    let meshes = parts.map(|(name, shape)| shape.skinned_mesh(name, |joint| bones.describe(joint)));
    let clips = motion::clips(&bones, &skeleton);
    Model::new(skeleton, meshes.into(), clips)
}

fn bones() -> Bones {
    let mut bones = Bones::default();
    bones.middle(
        None,
        &[
            ("root", [0.0, 0.0, 0.0]),
            ("hips", [0.0, 1.5, -0.78]),
            ("spine_1", [0.0, 1.54, -0.42]),
            ("spine_2", [0.0, 1.54, -0.06]),
            ("spine_3", [0.0, 1.53, 0.3]),
            ("chest", [0.0, 1.52, 0.62]),
            ("neck_1", [0.0, 1.6, 0.92]),
            ("neck_2", [0.0, 1.84, 1.13]),
            ("neck_3", [0.0, 2.09, 1.26]),
            ("neck_4", [0.0, 2.33, 1.36]),
            ("head", [0.0, 2.55, 1.48]),
            ("jaw", [0.0, 2.46, 1.6]),
            ("jaw_tip", [0.0, 2.41, 2.16]),
        ],
    );
    bones.middle(Some("head"), &[("nose", [0.0, 2.52, 2.26])]);
    bones.middle(Some("head"), &[("mouth", [0.0, 2.44, 2.0])]);
    bones.pair("head", &[("eye", [0.134, 2.662, 1.78])]);
    bones.pair("head", &[("ear", [0.17, 2.74, 1.5]), ("ear_tip", [0.4, 3.16, 1.36])]);
    bones.middle(
        Some("hips"),
        &[
            ("tail_1", [0.0, 1.56, -1.08]),
            ("tail_2", [0.0, 1.47, -1.38]),
            ("tail_3", [0.0, 1.32, -1.66]),
            ("tail_4", [0.0, 1.19, -1.95]),
            ("tail_5", [0.0, 1.14, -2.26]),
            ("tail_6", [0.0, 1.19, -2.57]),
            ("tail_tip", [0.0, 1.32, -2.86]),
        ],
    );
    bones.pair(
        "chest",
        &[
            ("scapula", [0.17, 1.72, 0.64]),
            ("upper_arm", [0.28, 1.36, 0.82]),
            ("forearm", [0.3, 0.9, 0.56]),
            ("wrist", [0.28, 0.37, 0.72]),
            ("hand", [0.28, 0.11, 0.77]),
            ("finger", [0.28, 0.07, 0.89]),
            ("finger_tip", [0.28, 0.02, 1.02]),
        ],
    );
    bones.pair(
        "hips",
        &[
            ("thigh", [0.25, 1.42, -0.8]),
            ("shin", [0.31, 0.92, -0.54]),
            ("hock", [0.3, 0.5, -0.96]),
            ("foot", [0.3, 0.11, -0.87]),
            ("toe", [0.3, 0.07, -0.75]),
            ("toe_tip", [0.3, 0.02, -0.62]),
        ],
    );
    bones
}

/// A keg 0.44 m tall and 0.34 m across, upright about its origin.
pub(super) fn barrel() -> Model {
    let ring = |y: f32, proud: f32| {
        let radius = 0.165 - 0.75 * y * y + proud;
        [y, 0.0, 0.0, radius, radius]
    };
    let mut staves =
        Loft::new(Along::Y, 14, 2).through(&[-0.22, -0.11, 0.0, 0.11, 0.22].map(|y| ring(y, 0.0)), Vec3::ONE).faceted();
    for (corners, colors) in staves.positions.chunks(3).zip(staves.colors.chunks_mut(3)) {
        let middle: Vec3 = corners.iter().sum();
        let stave = (libm::atan2f(middle.z, middle.x) / std::f32::consts::TAU * 14.0 + 14.0) as usize % 14;
        colors.fill(rgb([0xb07a42, 0x9a6636, 0xa87040][stave % 3]));
    }
    let hoop =
        |y: f32| Loft::new(Along::Y, 14, 1).through(&[ring(y - 0.016, 0.006), ring(y + 0.016, 0.006)], rgb(0x45484f));
    let shape = Shape::union([staves].into_iter().chain([-0.18, -0.07, 0.07, 0.18].map(hoop)));
    Model::new(single_joint("barrel"), vec![shape.rigid_mesh("barrel/body", "barrel")], Vec::new())
}

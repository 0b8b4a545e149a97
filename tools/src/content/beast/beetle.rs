//! A beetle the size of a pony, with six legs of two segments.

use glam::{Quat, Vec3};

use super::frame::{Bones, Posing, Stride};
use crate::content::Model;
use crate::content::curve::{cosine, ease, sine};
use crate::content::shape::{Shape, rgb};

const WALK: Stride = Stride { seconds: 0.8, speed: 0.7, duty: 0.6 };
/// Each pair's name, the joint that carries it, and the z of its hips and of its feet.
const LEGS: [(&str, &str, f32, f32); 3] =
    [("front", "chest", 0.42, 0.8), ("middle", "spine", 0.05, 0.02), ("hind", "hips", -0.3, -0.75)];
const CHITIN: u32 = 0x2a2530;

pub(in crate::content) fn beetle() -> Model {
    let mut bones = Bones::default();
    let trunk = [("hips", -0.3), ("spine", 0.05), ("chest", 0.38), ("neck", 0.58), ("head", 0.7)];
    bones.middle(None, &[("root", [0.0; 3])]);
    bones.middle(Some("root"), &trunk.map(|(name, z)| (name, [0.0, 0.55, z])));
    for (pair, carrier, hip, foot) in LEGS {
        let [upper, lower, tip] = ["thigh", "shin", "foot"].map(|part| format!("{pair}_{part}"));
        let knee = [0.64, 0.68, 0.4 * hip + 0.6 * foot];
        bones.pair(carrier, &[(&upper, [0.22, 0.46, hip]), (&lower, knee), (&tip, [0.86, 0.03, foot])]);
    }
    let skeleton = bones.skeleton("beetle");
    let mut idle = bones.clip(&skeleton, "idle", 3.0, 15.0, |posing, time| {
        pose(posing, 0.012 * sine((time / 3.0).fract()), |_| Vec3::ZERO);
    });
    idle.looping = true;
    let walks = WALK.clips(&bones, &skeleton, "walk", |posing, phase| {
        // Two tripods take turns.
        pose(posing, -0.01 * cosine(2.0 * phase), |tripod| {
            let (ahead, lifted) = WALK.foot(phase + 0.5 * tripod as f32);
            Vec3::new(0.0, 0.14 * lifted, ahead)
        });
    });
    let mesh = figure(&bones).skinned_mesh("beetle/body", |joint| bones.describe(joint));
    Model::new(skeleton, vec![mesh], [idle].into_iter().chain(walks).collect())
}

fn pose(posing: &mut Posing, rise: f32, step: impl Fn(usize) -> Vec3) {
    let bones = posing.bones;
    posing.locals[bones.index("hips")].translation.y += rise;
    for (row, (pair, ..)) in LEGS.into_iter().enumerate() {
        for (column, side) in ["l", "r"].into_iter().enumerate() {
            let thigh = bones.index(&format!("{pair}_thigh_{side}"));
            posing.reach(thigh, bones.describe(thigh + 2).1 + step((row + column) % 2));
            posing.orient(thigh + 2, Quat::IDENTITY);
        }
    }
}

fn figure(bones: &Bones) -> Shape {
    let (head, chitin) = (bones.index("head"), rgb(CHITIN));
    let shell = |center: [f32; 3], radii: [f32; 3]| {
        Shape::ball(center, radii, 20, Vec3::ONE)
            .painted(|point, _| rgb(0x1f6b5c).lerp(rgb(0x7fc45a), ease(0.6, 0.95, point.y)))
    };
    let rod = |from: [f32; 3], to: [f32; 3], radii: [f32; 2]| Shape::rod(from.into(), to.into(), radii, 1, chitin);
    let mut left = Shape::union([
        shell([0.11, 0.64, -0.28], [0.3, 0.27, 0.56]).on_joint(bones.index("hips")),
        Shape::ball([0.13, 0.61, 0.82], [0.05; 3], 10, rgb(0xffb62e)).on_joint(head),
        rod([0.09, 0.5, 0.86], [0.17, 0.5, 1.04], [0.035, 0.025]).on_joint(head),
        rod([0.17, 0.5, 1.04], [0.04, 0.52, 1.2], [0.025, 0.008]).on_joint(head),
    ]);
    for (pair, ..) in LEGS {
        let thigh = bones.index(&format!("{pair}_thigh_l"));
        let [hip, knee, foot] = [0, 1, 2].map(|link| bones.describe(thigh + link).1.to_array());
        left.join(rod(hip, knee, [0.06, 0.045]).on_joint(thigh));
        left.join(rod(knee, foot, [0.048, 0.026]).on_joint(thigh + 1));
    }
    Shape::union([
        Shape::ball([0.0, 0.5, -0.05], [0.29, 0.16, 0.62], 16, chitin).on_joint(bones.index("spine")),
        shell([0.0, 0.6, 0.42], [0.29, 0.21, 0.26]).on_joint(bones.index("chest")),
        Shape::ball([0.0, 0.55, 0.74], [0.17, 0.13, 0.17], 16, chitin).on_joint(head),
        left.paired(|joint| bones.opposite(joint)),
    ])
}

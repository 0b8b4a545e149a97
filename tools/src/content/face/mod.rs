//! A stylised bust with the 52 morph targets of ARKit's face tracking.

mod acting;
mod sculpt;
mod targets;

use glam::Vec3;
use sinew::{Joint, Skeleton, Transform};

use super::Model;
use super::shape::Weights;

/// Where the middle of the head is when the bust stands on the ground. Everything is modelled about it.
const CENTER: Vec3 = Vec3::new(0.0, 0.32, 0.0);
/// Each is the child of the one before, and is placed relative to the middle of the head.
const JOINTS: [(&str, Vec3); 3] = [
    ("chest", Vec3::new(0.0, -0.32, 0.0)),
    ("neck", Vec3::new(0.0, -0.17, -0.02)),
    ("head", Vec3::new(0.0, -0.08, -0.01)),
];
const NECK: usize = 1;
const HEAD: usize = 2;

pub(super) fn face() -> Model {
    let joint = |index: usize| {
        let parent = index.checked_sub(1);
        let offset = JOINTS[index].1 - parent.map_or(-CENTER, |parent| JOINTS[parent].1);
        Joint::new(JOINTS[index].0, parent.map(|parent| parent as u16), Transform::from_translation(offset))
    };
    let skeleton = Skeleton::new("face", (0..JOINTS.len()).map(joint).collect(), Some(0)).expect("a chain is a tree");
    let describe = |joint: usize| (JOINTS[joint].0.to_string(), JOINTS[joint].1 + CENTER);

    let (head, points) = sculpt::head();
    let morph_targets = targets::targets(&head, &points);
    let clips = acting::clips(&skeleton, &morph_targets);
    let mut head = head.on_joint(HEAD).warped(|point| point + CENTER).skinned_mesh("face/head", describe);
    head.morph_targets = morph_targets;
    let links = [(NECK, -0.2, -0.15), (HEAD, -0.14, -0.08)];
    let bust = sculpt::bust().weighted(|point| Weights::chain(0, &links, point.y));
    Model::new(skeleton, vec![head, bust.warped(|point| point + CENTER).skinned_mesh("face/bust", describe)], clips)
}

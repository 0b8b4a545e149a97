//! The built-in content, judged by its sources alone.

mod animals;
mod creatures;
mod face;
mod meshes;
mod motion;

use std::sync::LazyLock;

use glam::Vec3;
use sinew::{Clip, ClipSettings, ClipSource, Mesh, Skeleton, Transform};
use sinew_tools::content::{self, Model};

static MODELS: LazyLock<Vec<Model>> =
    LazyLock::new(|| content::NAMES.iter().map(|name| content::model(name).unwrap()).collect());

fn model(name: &str) -> &'static Model {
    MODELS.iter().find(|model| model.name == name).unwrap()
}

/// Every joint in base space.
fn in_base(skeleton: &Skeleton, mut pose: Vec<Transform>) -> Vec<Transform> {
    for joint in skeleton.parents_first() {
        pose[joint] = skeleton.parent(joint).map_or(pose[joint], |parent| pose[parent] * pose[joint]);
    }
    pose
}

/// Every joint's position in base space at each of the clip's keys, and the seconds between keys.
fn positions(skeleton: &Skeleton, clip: &ClipSource) -> (Vec<Vec<Vec3>>, f32) {
    let sampler = clip.sampler(skeleton).unwrap();
    let times = clip.timelines().max_by_key(|times| times.len()).unwrap();
    let frame = |&time: &f32| {
        let mut pose = Vec::new();
        sampler.sample(time, &mut pose);
        in_base(skeleton, pose).iter().map(|joint| joint.translation).collect()
    };
    (times.iter().map(frame).collect(), clip.span().1 / (times.len() - 1).max(1) as f32)
}

#[test]
fn every_piece_builds_into_assets() {
    for model in MODELS.iter() {
        for mesh in &model.meshes {
            Mesh::new(mesh.clone()).unwrap();
        }
        for clip in &model.clips {
            let built = Clip::new(&model.skeleton, clip, &ClipSettings::default()).unwrap();
            assert!((built.duration() - clip.span().1).abs() < 1e-4, "{} gained a closing interval", clip.name);
        }
    }
    assert!(content::model("nobody").is_none());
}

#[test]
fn generating_twice_gives_the_same_bits() {
    for first in MODELS.iter() {
        let second = content::model(&first.name).unwrap();
        assert!(first.skeleton.joints() == second.skeleton.joints(), "{}", first.name);
        assert!(first.meshes == second.meshes && first.clips == second.clips, "{}", first.name);
    }
}

//! The encodings and the clean-up on public motion capture.

use sinew::cook::clean;
use sinew::glam::DVec3;
use sinew::*;

use crate::common::{data_dir, data_files};
use crate::rigs::*;

fn takes(folder: &str) -> Vec<import::Model> {
    let files = data_dir().map(|data| data_files(data.join(folder), &["bvh"])).unwrap_or_default();
    files.iter().map(|file| import::load(file, &import::Options::default()).unwrap()).collect()
}

/// Checks every frame, and times between them that the encoder does not look at.
fn cook_within(folder: &str, has_t_pose: bool, bound: f32, most_bytes: usize) {
    let encode = |mut take: import::Model| {
        let source = &mut take.clips[0];
        assert_eq!(clean::drop_t_pose(source, &take.skeleton).unwrap(), has_t_pose, "{}", take.name);
        let clip = Clip::new(&take.skeleton, source, &settings(Encoding::Compact, bound)).unwrap();
        let intervals = (clip.duration() * take.frame_rate.unwrap()).round() as usize;
        let error = worst_error(&clip, source, throughout(&clip, 3 * intervals + 1));
        assert!(error <= bound && clip.encoding() == Encoding::Compact, "{}: {error}", take.name);
        clip
    };
    let size = package_of(takes(folder).into_iter().map(encode)).len();
    assert!(size <= most_bytes, "{size} bytes");
}

#[test]
fn accad_is_small_and_within_its_bound() {
    cook_within("bvh/accad-male1", false, 0.24e-3, 800_000);
}

#[test]
fn cmu_locomotion_is_small_and_within_its_bound() {
    cook_within("bvh/cmu/locomotion", true, 0.19e-3, 1_850_000);
}

#[test]
fn a_rig_whose_rest_pose_is_not_symmetric_mirrors_well() {
    let takes = takes("bvh/accad-male1");
    let Some(take) = takes.iter().find(|take| take.name.contains("_B3_")) else { return assert!(takes.is_empty()) };
    let (skeleton, source) = (&take.skeleton, &take.clips[0]);
    let all: Vec<&ClipSource> = takes.iter().map(|take| &take.clips[0]).collect();
    for (reference, most) in [(&all[..], 0.025), (&[source], 0.05)] {
        let mut mirrored = source.clone();
        clean::mirror(&mut mirrored, skeleton, &clean::symmetric_pose(skeleton, reference).unwrap()).unwrap();
        let mut worst = 0.0_f64;
        for time in frames(40, 10.0) {
            let [was, is] = [source, &mirrored].map(|it| in_base(skeleton, &exact(it, skeleton, time)));
            for (index, joint) in skeleton.joints().iter().enumerate() {
                let twin = joint.name.replace("Left", "#").replace("Right", "Left").replace('#', "Right");
                let reflected = was[skeleton.joint_index(&twin).unwrap()].translation * DVec3::new(-1.0, 1.0, 1.0);
                worst = worst.max(is[index].translation.distance(reflected));
            }
        }
        assert!(worst < most, "{worst} m");
    }
}

#[test]
fn authored_characters_survive_a_compact_package() {
    let Some(data) = data_dir() else { return };
    for file in [
        "gltf/khronos/Fox.glb",
        "gltf/characters/mesh2motion_horse.glb",
        "gltf/khronos/InterpolationTest/InterpolationTest.gltf",
    ] {
        let (model, library) = (import::load(data.join(file), &import::Options::default()).unwrap(), Library::new());
        let assets = model.assets(&settings(Encoding::Compact, 1e-3)).unwrap();
        let loaded = library.load_package(&package_of(&assets)).unwrap();
        assert!(loaded.iter().map(Asset::content_hash).eq(assets.iter().map(Asset::content_hash)), "{file}");
        for source in &model.clips {
            let clip = library.get::<Clip>(&source.name).unwrap();
            assert!(clip.encoding() == Encoding::Compact && clip.error() <= 1e-3, "{file}: {}", source.name);
        }
    }
}

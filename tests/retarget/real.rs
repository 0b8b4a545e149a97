use sinew::import::{Model, Options};
use sinew::*;

use crate::{common, limb_error_deg, synthetic};

fn load(file: &str) -> Option<Model> {
    Some(import::load(common::data_dir()?.join(file), &Options::default()).unwrap())
}

#[test]
fn body_parts_are_found_under_every_naming_convention() {
    for (file, expected) in [
        (
            "gltf/characters/mesh2motion_human.glb",
            "DEF-hips DEF-head DEF-upper_arm.L DEF-forearm.L DEF-thigh.R DEF-shin.R",
        ),
        ("gltf/characters/kaykit_knight.glb", "hips head upperarm.l lowerarm.l upperleg.r lowerleg.r"),
        ("bvh/accad-male1/Male1_B3_Walk.bvh", "Hips Head LeftArm LeftForeArm RightUpLeg RightLeg"),
        ("bvh/cmu/pairs/60_10.bvh", "hip head lShldr lForeArm rThigh rShin"),
        ("bvh-dialects/cmu_3dsmax_131_03.bvh", "Hips Head LeftShoulder LeftElbow RightHip RightKnee"),
        ("bvh-dialects/cmu_amc2bvh_18_01.bvh", "hip head lhumerus lradius rfemur rtibia"),
        ("bvh-dialects/xsens_tpose.bvh", "Hips Head LeftShoulder LeftElbow RightHip RightKnee"),
        ("bvh-dialects/bvhio_tabs.bvh", "Hips Head LeftUpArm LeftLowArm RightUpLeg RightLowLeg"),
        ("bvh-dialects/makehuman_benchmark_pose.bvh", "root head upperarm01.L lowerarm01.L upperleg01.R lowerleg01.R"),
    ] {
        let Some(Model { skeleton, .. }) = load(file) else { return };
        let body = Humanoid::detect(&skeleton).unwrap();
        let parts = [
            body.hips,
            body.head().unwrap(),
            body.arms[0].upper,
            body.arms[0].lower,
            body.legs[1].upper,
            body.legs[1].lower,
        ];
        assert_eq!(parts.map(|joint| skeleton.joints()[joint].name.as_str()).join(" "), expected, "{file}");
    }
}

#[test]
fn mocap_plays_on_game_rigs_with_no_map() {
    let targets = [
        "gltf/characters/mesh2motion_human.glb",
        "gltf/characters/kaykit_knight.glb",
        "gltf/khronos/CesiumMan.glb",
        "vrm/Godette_vrm_v4.vrm",
        // Saved in mid-run, so only its bind pose stands.
        #[cfg(feature = "fbx")]
        "fbx/ufbx/maya_kenney_character_7700_binary.fbx",
    ];
    let Some(targets) = targets.into_iter().map(load).collect::<Option<Vec<_>>>() else { return };
    for file in
        ["bvh/accad-male1/Male1_B3_Walk.bvh", "bvh/cmu/locomotion/16_35.bvh", "bvh-dialects/rokoko_jesse_dance.bvh"]
    {
        let (take, mut settings) = (load(file).unwrap(), RetargetSettings::default());
        let sampler = take.clips[0].sampler(&take.skeleton).unwrap();
        settings.learn_from_source(&sampler);
        for target in &targets {
            settings.meshes = target.meshes.iter().map(|part| part.mesh.clone()).collect();
            let retargeter = Retargeter::new("map", &take.skeleton, &target.skeleton, &settings).unwrap();
            let clip = synthetic::encode(&target.skeleton, &retargeter.retarget_source(&take.clips[0]).unwrap());
            let mut pose = Vec::new();
            for time in (1..20).map(|step| clip.duration() * step as f32 / 20.0) {
                sampler.sample(time, &mut pose);
                assert!(
                    limb_error_deg(&retargeter, [&pose, &clip.local_pose(time)]) < 1.0,
                    "{file} on {}",
                    target.name
                );
            }
        }
    }
}

#[test]
fn a_source_that_does_not_stand_asks_for_a_clip() {
    let Some((take, human)) =
        load("bvh/accad-male1/Male1_B3_Walk.bvh").zip(load("gltf/characters/mesh2motion_human.glb"))
    else {
        return;
    };
    let error = Retargeter::new("map", &take.skeleton, &human.skeleton, &RetargetSettings::default()).unwrap_err();
    assert!(error.message().contains("does not stand in its rest pose"), "{error}");
}

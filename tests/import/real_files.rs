//! The public data: everything loads, and poses match results that were computed elsewhere.

use std::path::Path;

use serde_json::Value;
use sinew::glam::Vec3;
use sinew::import::{self, Model, Options, UpAxis};
use sinew::{Clip, ClipSettings, Library, Mesh};

use crate::common::{data_dir, data_files};
use crate::posing::pose;

fn load(path: impl AsRef<Path>) -> Model {
    import::load(path, &Options::default()).unwrap()
}

fn cases(path: &Path) -> Vec<Value> {
    std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

/// The last three numbers of an array.
fn point(value: &Value) -> Vec3 {
    Vec3::from_array(value.as_array().unwrap().last_chunk::<3>().unwrap().each_ref().map(number))
}

#[test]
fn gltf_poses_match_the_reference() {
    let Some(data) = data_dir() else { return };
    let mut worst = 0.0_f32;
    for cases in cases(&data.join("expected/gltf.jsonl")).chunk_by(|a, b| a["file"] == b["file"]) {
        let model = load(data.join(cases[0]["file"].as_str().unwrap()));
        for case in cases {
            let posed = pose(&model, Some((number(&case["clip"]) as usize, number(&case["time"]))));
            let nodes = case["nodes"].as_object().unwrap().iter();
            let nodes = nodes.map(|(node, expected)| (posed.joints[node.parse::<usize>().unwrap()], expected));
            let vertices = case["vertices"].as_array().unwrap().iter().map(|entry| {
                let mesh = model.meshes.iter().position(|part| entry[0] == part.node && entry[1] == part.primitive);
                (posed.meshes[mesh.unwrap()][number(&entry[2]) as usize], entry)
            });
            for (found, expected) in nodes.chain(vertices) {
                let error = found.distance(point(expected)) / number(&case["size"]);
                assert!(
                    error < 5e-4,
                    "{} clip {} at {}: {found} for {expected}",
                    case["file"],
                    case["clip"],
                    case["time"]
                );
                worst = worst.max(error);
            }
        }
    }
    println!("worst glTF error: {worst:e} of size");
}

#[test]
fn bvh_poses_match_the_reference() {
    let Some(data) = data_dir() else { return };
    let (mut options, mut worst) = (Options::default(), 0.0_f32);
    options.up = Some(UpAxis::Y);
    for case in cases(&data.join("expected/bvh.jsonl")) {
        let model = import::load(data.join(case["file"].as_str().unwrap()), &options).unwrap();
        let posed = pose(&model, Some((0, number(&case["time"]))));
        for (name, expected) in case["joints"].as_object().unwrap() {
            let found = posed.joints[model.skeleton.joint_index(name).unwrap()] / model.unit;
            let error = found.distance(point(expected)) / number(&case["size"]);
            assert!(error < 5e-4, "{} frame {}: {name} is at {found}, not {expected}", case["file"], case["frame"]);
            worst = worst.max(error);
        }
    }
    println!("worst BVH error: {worst:e} of size");
}

#[test]
fn every_valid_gltf_loads_and_encodes_and_the_rest_say_why_not() {
    let Some(data) = data_dir() else { return };
    let refused = [
        ("Mesh_PrimitiveRestart", "primitive restart"),
        ("Box_Draco", "KHR_draco_mesh_compression"),
        #[cfg(not(feature = "meshopt"))]
        ("BoxMeshopt", "EXT_meshopt_compression"),
    ];
    for path in data_files(&data, &["gltf", "glb", "vrm"]) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let result = import::load(&path, &Options::default());
        if let Some((_, cause)) = refused.iter().find(|(start, _)| name.starts_with(start)) {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(cause) && message.contains(name), "{message}");
            continue;
        }
        let model = result.unwrap();
        let library: Library = model.assets(&ClipSettings::default()).unwrap().into_iter().collect();
        for part in &model.meshes {
            assert_eq!(library.get::<Mesh>(part.mesh.name()).unwrap().source(), part.mesh.source(), "{name}");
        }
        for clip in &model.clips {
            assert_eq!(library.get::<Clip>(&clip.name).unwrap().source_start(), clip.span().0, "{name}");
        }
    }
}

#[test]
fn every_bvh_loads_with_its_true_unit_and_up_axis() {
    let Some(data) = data_dir() else { return };
    for path in data_files(&data, &["bvh"]) {
        let model = load(&path);
        let name = model.name.as_str();
        assert_eq!(model.clips[0].name, name);
        assert!(model.unit_guessed && model.up_guessed);
        assert!(model.warnings.is_empty() || name.starts_with("makehuman"), "{name}: {:?}", model.warnings);
        let unit = match name.split('_').next().unwrap() {
            _ if name == "10_03" => 0.01,
            "Male1" | "60" | "61" | "rokoko" | "xsens" => 0.01,
            "makehuman" => 0.1,
            "bvhio" | "pymo" => 0.0254,
            // These are synthetic, or of no known size.
            "bvh" | "pybvh" | "fair" => model.unit,
            _ => 0.056444,
        };
        assert_eq!(model.unit, unit, "{name}");
        if name != "bvh_anim_joint_named_end" {
            let is_z_up = ["fair_zombie", "pybvh_mixed_orders", "makehuman_benchmark_pose"].contains(&name);
            assert_eq!(model.up, if is_z_up { UpAxis::Z } else { UpAxis::Y }, "{name}");
        }
    }
}

#[test]
fn z_up_takes_stand_upright_in_motion_and_at_rest() {
    let Some(data) = data_dir() else { return };
    for name in ["fair_zombie", "pybvh_mixed_orders"] {
        let model = load(data.join(format!("bvh-dialects/{name}.bvh")));
        let [head, foot] = ["Head", "LeftFoot"].map(|joint| model.skeleton.joint_index(joint).unwrap());
        for posed in [pose(&model, None), pose(&model, Some((0, 0.5)))] {
            assert!((posed.joints[head] - posed.joints[foot]).normalize().y > 0.9, "{name}");
        }
    }
}

#[test]
fn characters_have_hips_as_their_root_and_know_how_far_their_skin_reaches() {
    let Some(data) = data_dir() else { return };
    for (file, hips) in [
        ("gltf/characters/kaykit_knight.glb", "hips"),
        ("gltf/characters/mesh2motion_human.glb", "DEF-hips"),
        ("gltf/characters/mesh2motion_horse.glb", "hips"),
        ("gltf/characters/mesh2motion_fox.glb", "Hips"),
        ("vrm/Godette_vrm_v4.vrm", "pelvis_Armature"),
        ("vrm/human_male.vrm", "hips"),
    ] {
        let model = load(data.join(file));
        let root = &model.skeleton.joints()[model.skeleton.root()];
        assert_eq!(root.name, hips, "{file}");
        assert!((0.05..1.5).contains(&root.skin_radius), "{file}: {}", root.skin_radius);
    }
    let knight = load(data.join("gltf/characters/kaykit_knight.glb"));
    assert_eq!(knight.meshes[0].mesh.source().material.texture.as_ref().unwrap().media_type, "image/png");
}

#[test]
fn the_horses_trot_gains_one_closing_interval_as_a_loop() {
    let Some(data) = data_dir() else { return };
    let horse = load(data.join("gltf/characters/mesh2motion_horse.glb"));
    let mut trot = horse.find_clip("Trot").unwrap().clone();
    trot.looping = true;
    let (start, end) = trot.span();
    let clip = Clip::new(&horse.skeleton, &trot, &ClipSettings::default()).unwrap();
    assert!((clip.duration() - (end - start + 1.0 / 30.0)).abs() < 1e-4, "{} for {start} to {end}", clip.duration());
    for (first, last) in clip.local_pose(0.0).iter().zip(clip.local_pose(clip.duration())) {
        assert!(first.to_matrix().abs_diff_eq(last.to_matrix(), 2e-3));
    }
}

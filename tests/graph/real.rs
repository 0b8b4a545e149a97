use std::sync::Arc;

use serde_json::json;
use sinew::glam::Vec3;
use sinew::*;

use crate::common::data_dir;
use crate::mirroring::check_mirror;
use crate::rig::{build, near};

fn clips(file: &str, wanted: &[&str], looping: bool) -> Option<Library> {
    let model = import::load(data_dir()?.join(file), &import::Options::default()).unwrap();
    let encode = |name: &&str| {
        let mut source = model.find_clip(name).unwrap().clone();
        (source.name, source.looping) = (name.to_string(), looping);
        Clip::new(&model.skeleton, &source, &ClipSettings::default()).unwrap()
    };
    Some(wanted.iter().map(encode).collect())
}

fn measured(library: &Library, clip: &str) -> Arc<Move> {
    build(library, json!({"root": clip})).unwrap().downcast::<Graph>().unwrap().find_move(clip).unwrap().clone()
}

const HUMAN: &str = "gltf/characters/mesh2motion_human.glb";

#[test]
fn cycles_in_place_have_their_stance_foots_speed_and_one_step_a_foot() {
    let gaits = [("Walk_Loop", 1.05), ("Jog_Fwd_Loop", 5.9), ("Sprint_Loop", 8.9), ("Idle_Loop", 0.0)];
    let Some(library) = clips(HUMAN, &gaits.map(|gait| gait.0), true) else { return };
    for (name, speed) in gaits {
        let played = measured(&library, name);
        println!("{name}: {} {:?}", played.ground_velocity(), played.contacts().collect::<Vec<_>>());
        near(played.ground_velocity().z, speed, 0.08 * speed);
        let mut world = World::default();
        let object = world.create(played.clip().skeleton(), WorldTransform::IDENTITY).unwrap();
        world
            .play(object, played.clip(), &Play::default())
            .and(world.step(0.01))
            .and(world.step(3.0 * played.duration()))
            .unwrap();
        let feet: Vec<u32> = world.events().iter().map(|event| event.index).collect();
        assert!(
            feet.len() == if speed > 0.0 { 6 } else { 0 } && feet.windows(2).all(|pair| pair[0] != pair[1]),
            "{name}: {feet:?}"
        );
        assert_eq!(world.base(object), Ok(WorldTransform::IDENTITY));
    }
}

#[test]
fn a_real_rig_mirrors() {
    let Some(library) = clips(HUMAN, &["Punch_Cross"], false) else { return };
    let twin = |name: &str| if name.contains(".L") { name.replace(".L", ".R") } else { name.replace(".R", ".L") };
    check_mirror(&library, "Punch_Cross", twin, 1e-3);
}

/// With the root motion applied, every joint is where the raw take has it, but for where the take starts.
#[test]
fn a_mocap_turn_is_moved_from_the_hips_to_the_base() {
    for file in ["bvh/cmu/locomotion/16_17.bvh", "bvh/accad-male1/Male1_B9_WalkToTurnLeft90.bvh"] {
        let Some(library) = clips(file, &["0"], false) else { return };
        let (clip, mut world) = (library.get::<Clip>("0").unwrap(), World::default());
        let [raw, moved] = [(); 2].map(|()| world.create(clip.skeleton(), WorldTransform::IDENTITY).unwrap());
        world.set_layers(raw, &[Layer::new(&clip).at(0.05)]).unwrap();
        world
            .add_component(moved, build(&library, json!({"clips": {"0": {"start": 0.05}}, "root": "0"})).unwrap())
            .unwrap();
        let (hips, mut first, mut feet) = (clip.skeleton().root(), None, Vec::new());
        for _ in 0..(clip.duration() * 60.0) as usize {
            world.step(1.0 / 60.0).unwrap();
            feet.extend(
                world.events().iter().filter(|event| event.kind == EventKind::Footstep).map(|event| event.index),
            );
            let [raw_hips, own] = [raw, moved].map(|object| world.joint_in_world(object, hips).unwrap());
            let (raw_first, own_first) = *first.get_or_insert((raw_hips, own));
            let gap =
                raw_first.inverse_transform_point(raw_hips.position) - own_first.inverse_transform_point(own.position);
            assert!(gap.length() < 2e-3, "{file}: {gap}");
            let base = world.base(moved).unwrap();
            assert!(base.inverse_transform_point(own.position).with_y(0.0).length() < 0.2, "{file}");
        }
        let base = world.base(moved).unwrap();
        assert!((base.rotation * Vec3::Z).x > 0.9 && base.position.z > 0.5, "{file} turns left: {base:?}");
        assert!(feet.len() >= 5 && feet.windows(2).all(|pair| pair[0] != pair[1]), "{file}: {feet:?}");
    }
}

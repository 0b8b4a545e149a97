//! Refusals and rigs of the public data. `tests/scenes/real-gait.json` measures the fits.

#[path = "../common/mod.rs"]
mod common;

use sinew::import::{self, Options};
use sinew::{Clip, ClipSettings, Library, WalkFit, World, WorldTransform};

use crate::{DT, refused, space};

#[test]
fn real_walks_are_fitted_and_other_takes_are_refused() {
    let Some(data) = common::data_dir() else { return };
    let fit = |file: &str| {
        let model = import::load(data.join(file), &Options::default()).unwrap();
        WalkFit::new(&model.skeleton, &model.clips[0])
    };
    for file in ["bvh/cmu/walks/07_01.bvh", "bvh/accad-male1/Male1_B3_Walk.bvh"] {
        let fit = fit(file).unwrap();
        assert!((fit.walk.speed() / fit.travel_speed - 1.0).abs() < 0.08, "{file}: {}", fit.walk.speed());
    }
    refused(fit("bvh/cmu/locomotion/35_17.bvh"), "too short");
    refused(fit("bvh/accad-male1/Male1_C03_Run.bvh"), "not a walk: it runs");
    refused(fit("bvh/cmu/actions/02_05.bvh"), "not a walk");
}

#[test]
fn a_rig_that_does_not_stand_at_rest_learns_how_from_a_clip() {
    let Some(data) = common::data_dir() else { return };
    let mut options = Options::default();
    options.name = Some("actor".into());
    let model = import::load(data.join("bvh/accad-male1/Male1_B3_Walk.bvh"), &options).unwrap();
    let library = Library::from_iter([&model.skeleton]);
    library.insert(space());
    library.insert(Clip::new(&model.skeleton, &model.clips[0], &ClipSettings::default()).unwrap());
    let graph = |keys: &str| {
        let root = format!(r#""root": {{"gait": {{"space": "walkers"{keys}}}}}"#);
        library.load_json(
            "g.json",
            format!(r#"{{"kind": "graph", "version": 1, "skeleton": "actor", {root}}}"#).as_bytes(),
        )
    };
    refused(graph(""), "does not stand");
    let mut world = World::default();
    let actor = world.create(&model.skeleton, WorldTransform::IDENTITY).unwrap();
    world.add_component(actor, graph(r#", "learn_from": ["actor"]"#).unwrap()).unwrap();
    for _ in 0..60 {
        world.step(DT).unwrap();
        let height =
            |name: &str| world.joint_in_world(actor, model.skeleton.joint_index(name).unwrap()).unwrap().position.y;
        assert!(height("Head") > 1.35 && (-0.01..0.04).contains(&height("LeftToeBase").min(height("RightToeBase"))));
    }
}

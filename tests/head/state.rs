use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::animal::*;
use crate::counting;

/// One frame of looking, catching and letting go.
fn play(animal: &mut Animal, frame: u32) {
    match frame % 150 {
        0 => animal.look(Some(Vec3::new(2.0, 1.0, 4.0))),
        10 => animal.show(Object::NULL, Ball::easy().position, Ball::easy().velocity, BALL),
        100 => animal.world.release_catch(animal.object).unwrap(),
        _ => {}
    }
    animal.run(DT);
}

fn trace(mut animal: Animal, mut before_frame: impl FnMut(&mut Animal, u32)) -> Vec<Vec3> {
    let mut held = false;
    let frames = (0..150).map(|frame| {
        before_frame(&mut animal, frame);
        play(&mut animal, frame);
        held |= animal.status().stage == CatchStage::Holding;
        animal.at("chin")
    });
    let trace = frames.collect();
    assert!(held);
    trace
}

#[test]
fn the_motion_is_the_same_in_any_axes_and_100_km_out() {
    let expected = trace(Animal::new(HEAD), |_, _| {});
    let far = WorldTransform::new(DVec3::new(1e5, 0.0, -1e5), Quat::IDENTITY);
    for axes in [Axes::Gltf, Axes::Unity, Axes::Unreal] {
        let found = trace(Animal::placed(HEAD, axes, far), |_, _| {});
        let worst = found.iter().zip(&expected).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
        assert!(worst < 1e-4, "{axes:?}: {worst}");
    }
}

#[test]
fn a_snapshot_of_any_frame_replays_bit_for_bit_in_a_fresh_world() {
    let restored = trace(Animal::new(HEAD), |animal, _| {
        let (snapshot, hash) = (animal.world.snapshot().unwrap(), animal.world.state_hash());
        animal.world = World::default();
        animal.world.restore(&snapshot, &animal.library).unwrap();
        assert_eq!(animal.world.state_hash(), hash);
        let object = animal.world.objects().next().unwrap();
        animal.object = object;
    });
    assert_eq!(restored, trace(Animal::new(HEAD), |_, _| {}));
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut animal = Animal::new(HEAD);
    (0..150).for_each(|frame| play(&mut animal, frame));
    assert_eq!(counting::measure(|| (0..150).for_each(|frame| play(&mut animal, frame))).0, 0);
}

#[test]
fn wild_targets_and_steps_leave_the_pose_finite() {
    let (mut animal, mut random) = (Animal::new(HEAD), Random::new(5));
    for _ in 0..3000 {
        let mut vector =
            || Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))) * [0.0, 1.0, 2.0, 1e8][random.below(4)];
        let (look, position, velocity) = (vector(), vector() + animal.at("neck_1"), vector());
        animal.look(Some(look + animal.at("neck_1")));
        animal.show(Object::NULL, position, velocity, [0.0, BALL, 1e6][random.below(3)]);
        animal.world.step([0.0, 1e-7, DT, 0.5, 3600.0][random.below(5)]).unwrap();
        assert!(animal.world.warnings().is_empty() && animal.at("chin").length() < 4.0, "{}", animal.at("chin"));
    }
}

#[test]
fn a_creature_that_is_frozen_for_its_distance_asks_nothing_and_still_catches() {
    let mut animal = Animal::new(HEAD);
    let levels = r#"{"kind": "detail_levels", "version": 1, "levels": [{"importance": 1}, {"rate": 0, "interpolate": false, "off": ["all"]}]}"#;
    animal
        .world
        .add_component(animal.object, animal.library.load_json("far.json", levels.as_bytes()).unwrap())
        .unwrap();
    animal.world.set_importances([(animal.object, 0.0)]).unwrap();
    animal.run(1.0);
    let mut queries = Vec::new();
    animal.world.scene_queries(&mut queries).unwrap();
    assert_eq!(queries, []);
    assert_eq!(
        Ball::easy().fly(&mut animal, Object::NULL, DT, calm),
        [EventKind::CatchStarted, EventKind::CatchGripped]
    );
}

#[test]
fn a_damaged_snapshot_of_a_reach_or_a_hold_is_refused_or_runs() {
    let mut animal = Animal::new(HEAD);
    for (frames, stage) in [(0..45, CatchStage::Reaching), (45..70, CatchStage::Holding)] {
        frames.for_each(|frame| play(&mut animal, frame));
        assert_eq!(animal.status().stage, stage);
        crate::damage::each_damaged(&animal.world, &animal.library, 1500, |world| {
            (0..2).for_each(|_| world.step(DT).unwrap())
        });
    }
}

fn holding() -> (Animal, Asset) {
    let mut animal = Animal::new(HEAD);
    assert!(Ball::easy().fly(&mut animal, Object::NULL, DT, calm).contains(&EventKind::CatchGripped));
    let headless = br#"{"kind": "creature_rig", "version": 1, "spine": ["hips", "waist", "chest"]}"#;
    let headless = animal.library.load_json("headless.json", headless).unwrap();
    (animal, headless)
}

#[test]
fn a_reload_that_takes_the_head_away_lets_go() {
    let (mut animal, headless) = holding();
    animal.world.replace_assets(&[(animal.rig.clone(), headless)]).unwrap();
    animal.run(DT);
    assert_eq!(Vec::from_iter(animal.events()), [EventKind::CatchReleased]);
}

#[test]
fn another_rig_frees_a_mind_that_stood_for_a_catch() {
    let (mut animal, headless) = holding();
    let mind = animal.library.load_json("mind.json", br#"{"kind": "mind", "version": 1}"#).unwrap();
    animal.world.add_component(animal.object, mind).unwrap();
    animal.run(DT);
    assert_eq!(animal.world.mind_status(animal.object).unwrap().stage, MindStage::Catching);
    animal.world.add_component(animal.object, headless).unwrap();
    animal.run(1.0);
    assert_eq!(animal.world.mind_status(animal.object).unwrap().stage, MindStage::Idle);
}

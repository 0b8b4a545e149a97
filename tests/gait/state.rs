use sinew::glam::{DVec3, Quat};
use sinew::{
    Axes, GaitSpace, Library, NameId, Object, Overlay, SimdLevel, Value, World, WorldSettings, WorldTransform,
};

use crate::walker::{library, walkers};
use crate::{DT, Stage, counting, graph, space};

const VARIED: &str = r#"{"select": [
    {"when": "x > 0.7", "gait": {"space": "walkers", "walkers": {"w1": 1}}},
    {"match_speed": "1 + x", "gait": {"space": "walkers", "variety": 1, "axes": {"mood.sad": "x"}}}]}"#;

fn crowd(library: &Library, simd: SimdLevel) -> (World, Vec<Object>) {
    let (mut world, graph) = (World::new(WorldSettings::default().with_simd(simd)), graph(library, VARIED).unwrap());
    let crowd: Vec<_> =
        (0..12).map(|_| world.create(&library.get("walker").unwrap(), WorldTransform::IDENTITY).unwrap()).collect();
    crowd.iter().for_each(|&object| world.add_component(object, &graph).unwrap());
    (world, crowd)
}

/// Changes the crowd's mood in one call a frame, by turns slowly and at once.
fn play(world: &mut World, crowd: &[Object], frames: usize) {
    for frame in 0..frames {
        let mood = Value::Float((frame % 40) as f32 / 40.0);
        world.set_parameters(crowd.iter().map(|&object| (object, NameId::of("x"), mood))).unwrap();
        world.step(DT).unwrap();
    }
}

#[test]
fn a_crowd_replays_from_a_snapshot_at_either_simd_level_and_allocates_nothing() {
    let library = library(30);
    let (mut world, crowd) = crowd(&library, SimdLevel::Best);
    play(&mut world, &crowd, 113);
    let mut twin = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
    twin.restore(&world.snapshot().unwrap(), &library).unwrap();
    assert_eq!(counting::measure(|| play(&mut world, &crowd, 70)).0, 0);
    play(&mut twin, &crowd, 70);
    assert_eq!(world.state_hash(), twin.state_hash());
}

#[test]
fn each_member_of_a_crowd_has_a_walk_and_a_phase_of_its_own() {
    let (mut world, crowd) = crowd(&library(19), SimdLevel::Best);
    world.step(DT).unwrap();
    let mut hands: Vec<f64> = crowd.iter().map(|&it| world.joint_in_world(it, 7).unwrap().position.z).collect();
    hands.sort_by(f64::total_cmp);
    assert!(hands.array_windows().all(|[a, b]| a != b) && hands[11] - hands[0] > 0.2, "{hands:?}");
}

#[test]
fn a_reloaded_space_keeps_the_phase() {
    let root = r#"{"gait": {"space": "walkers"}}"#;
    let [mut stage, mut twin] = [(); 2].map(|()| Stage::new(root));
    assert_eq!(stage.run(50), twin.run(50));
    let stooped: Vec<_> =
        walkers(4).into_iter().skip(1).step_by(2).map(|it| sinew::Walker::new(it.name, it.walk)).collect();
    stage.world.replace_assets(&[(space().into(), GaitSpace::new("walkers", &stooped).unwrap().into())]).unwrap();
    assert_eq!(stage.run(1), twin.run(1));
    assert!(stage.joint(10).distance(twin.joint(10)) < 0.08 && stage.joint(4).z > twin.joint(4).z + 0.04);
}

#[test]
fn it_walks_alike_far_out_and_in_other_axes_and_explains_itself() {
    let root = r#"{"match_speed": 1.25, "gait": {"space": "walkers"}}"#;
    let mut near = Stage::new(root);
    let mut far = Stage::of(&library(19), root, WorldSettings::default().with_axes(Axes::Unreal));
    far.world.teleport(far.hero, WorldTransform::new(DVec3::X * 1e7, Quat::IDENTITY)).unwrap();
    assert_eq!(near.run(120), far.run(120));
    let toe = far.world.joint_in_world(far.hero, 11).unwrap().position - DVec3::X * 1e7;
    assert!(
        (toe.x as f32 - 100.0 * near.joint(11).z).abs() < 0.01
            && (toe.z as f32 - 100.0 * near.joint(11).y).abs() < 0.01
    );

    let decisions = near.world.explain(near.hero).unwrap();
    assert!(decisions.iter().any(|it| it.source == "gait" && it.detail.starts_with("1.25 m/s")), "{decisions:?}");
    let mut lines = Vec::new();
    near.world.debug_lines(near.hero, Overlay::Contacts.bit(), &mut lines).unwrap();
    assert!(!lines.is_empty());
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on() {
    let library = library(19);
    let mut stage = Stage::of(&library, VARIED, WorldSettings::default());
    stage.run(10);
    stage.set("x", 1.0);
    stage.run(3);
    crate::damage::is_refused_or_plays_on(&stage.world, &library, stage.hero);
}

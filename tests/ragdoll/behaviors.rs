//! What each behaviour does with the built-in physics.

use sinew::RagdollBehavior::*;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::figure::*;

#[test]
fn a_limp_body_comes_to_rest_on_the_floor_and_wakes_when_that_goes() {
    let mut stage = Stage::new();
    stage.shove(Limp, [20.0, 0.0, 40.0]);
    stage.run(3.0);
    assert!(stage.fastest(0.2) < 0.02 && stage.state().down);
    assert!(stage.joints().iter().all(|joint| (0.0..0.45).contains(&joint.y)));
    stage.world.remove_solid(1).unwrap();
    stage.run(0.5);
    assert!(stage.joint(HIPS).y < -0.8);
}

#[test]
fn muscles_alone_cannot_move_the_centre_of_mass() {
    for behavior in [Powered, Stagger, Brace, ProtectHead] {
        let mut stage = Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY);
        stage.shove(behavior, [30.0, 0.0, 45.0]);
        stage.run(0.5 + DT);
        let velocity = stage.state().velocity;
        assert!(velocity.abs_diff_eq(Vec3::new(0.4, -0.5 * 9.81, 0.6), 0.01), "{behavior:?}: {velocity}");
    }
}

#[test]
fn a_shove_that_fells_pose_tracking_is_caught_by_a_step() {
    for (behavior, stays_up) in [(Powered, false), (Stagger, true)] {
        let mut stage = Stage::new();
        stage.shove(behavior, [0.0, 0.0, 48.0]);
        stage.until(4.0, |state| state.falling || state.steady);
        assert_eq!(stage.state().steady, stays_up);
    }
}

#[test]
fn balance_takes_a_nudge_with_its_feet_in_place_at_any_size_and_frame_rate() {
    for (scale, dt) in [(1.0_f32, 1.0 / 144.0), (2.0, 1.0 / 25.0)] {
        let mut stage = Stage::at(WorldSettings::default(), WorldTransform { scale, ..WorldTransform::IDENTITY });
        stage.shove(Balance, [0.0, 0.0, 12.0 * scale.powf(3.5)]);
        let foot = stage.joint(LEFT_FOOT);
        (0..(1.5 / dt) as usize).for_each(|_| stage.world.step(dt).unwrap());
        assert!(
            stage.state().steady && stage.joint(LEFT_FOOT).distance(foot) < 0.02 * f64::from(scale),
            "{:?}",
            stage.state()
        );
    }
}

#[test]
fn protecting_the_head_brings_the_hands_to_it() {
    let mut stage = Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY);
    stage.behave(ProtectHead);
    stage.run(0.7);
    assert!([LEFT_HAND, LEFT_HAND + 8].iter().all(|&hand| stage.joint(hand).distance(stage.joint(HEAD)) < 0.3));
}

#[test]
fn a_graph_takes_it_from_a_shove_to_standing_by_the_clip_that_suits() {
    const GRAPH: &str = r#"{"kind": "graph", "version": 1,
        "parameters": {"ragdoll_hit": "float", "ragdoll_falling": "bool", "ragdoll_down": "bool", "ragdoll_still": "float", "ragdoll_active": "bool"},
        "root": {"machine": {"start": "up", "states": {"up": "idle", "hit": {"clip": "idle", "ragdoll": "powered"},
            "fall": {"clip": "idle", "ragdoll": "brace"}, "lie": {"clip": "idle", "ragdoll": "limp"}, "rise": {"clip": "idle", "ragdoll": "get_up"}},
        "transitions": [{"from": "up", "to": "hit", "when": "ragdoll_hit > 0.5"}, {"from": "hit", "to": "fall", "when": "ragdoll_falling"},
            {"from": "fall", "to": "lie", "after": 0.6}, {"from": "lie", "to": "rise", "when": "ragdoll_down && ragdoll_still > 0.1"},
            {"from": "rise", "to": "up", "when": "!ragdoll_active"}]}}}"#;
    for (impulse, clip) in [(130.0, "from_front"), (-130.0, "from_back")] {
        let mut stage = Stage::new();
        stage.world.set_layers(stage.hero, &[]).unwrap();
        stage
            .world
            .add_component(stage.hero, stage.library.load_json("reactions.json", GRAPH.as_bytes()).unwrap())
            .unwrap();
        stage.run(DT);
        let standing = stage.joints();
        stage.world.push_ragdoll(stage.hero, CHEST, Vec3::Z * impulse, None).unwrap();
        for behavior in [Powered, Brace, Limp, GetUp] {
            stage.until(3.0, |state| state.behavior == behavior);
        }
        assert!(
            stage
                .world
                .explain(stage.hero)
                .unwrap()
                .iter()
                .any(|it| it.source == "ragdoll" && it.detail.contains(clip))
        );
        assert!(stage.fastest(3.0 * DT) < 0.7);
        assert!(stage.fastest(1.6) < 5.0);
        assert!(!stage.state().active && stage.world.state_weight(stage.hero, "up").unwrap() > 0.0);
        let base = stage.world.base(stage.hero).unwrap();
        assert!(
            farthest(&stage.joints(), &Vec::from_iter(standing.iter().map(|it| base.transform_point(it.as_vec3()))))
                < 1e-3
        );
        assert!(base.position.y.abs() < 0.01 && base.position != DVec3::ZERO);
    }
}

#[test]
fn a_fall_in_the_middle_of_getting_up_starts_from_there() {
    let mut stage = Stage::new();
    stage.shove(Limp, [0.0, 0.0, -90.0]);
    stage.run(1.2);
    stage.behave(GetUp);
    stage.run(0.9);
    let before = stage.fastest(DT);
    stage.behave(Limp);
    assert!(stage.fastest(2.0 * DT) < before + 3.5 && stage.state().simulated);
}

#[test]
fn ragdolls_knock_each_other_over() {
    let mut stage = Stage::new();
    let other = stage.add(WorldTransform::new(DVec3::Z * 0.8, Quat::IDENTITY));
    stage.world.set_ragdoll_behavior(other, Balance).unwrap();
    stage.shove(Powered, [0.0, 0.0, 150.0]);
    stage.run(0.6);
    assert!(stage.world.ragdoll_state(other).unwrap().velocity.z > 0.5);
}

#[test]
fn a_moving_solid_carries_a_body() {
    let mut stage = Stage::new();
    stage.behave(Limp);
    stage.run(1.2);
    for frame in 1..=30 {
        stage.world.move_solid(1, WorldTransform::new(DVec3::X * f64::from(frame) / 60.0, Quat::IDENTITY)).unwrap();
        stage.run(DT);
    }
    assert!((stage.state().velocity.x - 1.0).abs() < 0.15, "{:?}", stage.state());
}

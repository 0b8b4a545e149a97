//! Between animation and physics.

use sinew::RagdollBehavior::*;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::figure::*;

#[test]
fn the_velocities_of_the_base_and_the_limbs_carry_over() {
    let mut stage = Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY);
    stage.world.set_layers(stage.hero, &[Layer::new(&stage.library.get("swing").unwrap()).with_speed(6.0)]).unwrap();
    stage.behave(Limp);
    for frame in 0..2 {
        stage
            .world
            .set_base(stage.hero, WorldTransform::new(DVec3::X * f64::from(frame) * 0.05, Quat::IDENTITY))
            .unwrap();
        stage.run(DT);
    }
    let mut bodies = Vec::new();
    stage.world.ragdoll_bodies(stage.hero, &mut bodies).unwrap();
    assert!((stage.state().velocity.x - 3.0).abs() < 0.05);
    assert!((bodies[5].spin.x + 4.0).abs() < 0.8, "{:?}", bodies[5]);
}

#[test]
fn a_limp_arm_hangs_by_its_weight_and_leaves_the_rest_alone() {
    let drops = [0.5, 1.0].map(|weight| {
        let mut stage = Stage::new();
        // Nothing animates it, so it stands with its arms out.
        stage.world.set_layers(stage.hero, &[]).unwrap();
        let before = stage.joints();
        stage.world.set_ragdoll_part(stage.hero, LEFT_ARM, RagdollPart::new(weight, 0.0)).unwrap();
        stage.run(1.5);
        let after = stage.joints();
        assert_eq!(
            (&before[..=LEFT_ARM - 2], &before[LEFT_HAND + 1..]),
            (&after[..=LEFT_ARM - 2], &after[LEFT_HAND + 1..])
        );
        stage.world.set_ragdoll_part(stage.hero, LEFT_ARM, RagdollPart::default()).unwrap();
        assert!(stage.fastest(0.5) < 8.0);
        assert!(!stage.state().active && stage.joints() == before);
        before[LEFT_HAND].y - after[LEFT_HAND].y
    });
    assert!((0.25..0.42).contains(&drops[0]) && drops[1] > 0.48, "{drops:?}");
}

#[test]
fn a_hit_bends_the_trunk_and_passes() {
    let mut stage = Stage::new();
    stage.run(DT);
    let before = stage.joints();
    stage.shove(Animated, [0.0, 0.0, -25.0]);
    stage.run(0.15);
    assert!(before[HEAD].z - stage.joint(HEAD).z > 0.05, "{}", stage.joint(HEAD));
    assert_eq!(stage.joint(LEFT_FOOT), before[LEFT_FOOT]);
    stage.run(1.0);
    assert!(!stage.state().active && stage.joints() == before);
}

#[test]
fn after_a_stagger_the_animation_takes_over_where_it_stands() {
    let mut stage = Stage::new();
    stage.shove(Stagger, [0.0, 0.0, 48.0]);
    stage.until(5.0, |state| state.steady);
    stage.behave(Animated);
    assert!(stage.fastest(0.5) < 0.8 && !stage.state().active);
    let base = stage.world.base(stage.hero).unwrap().position;
    assert!(base.z > 0.15 && base.y.abs() < 0.01, "{base}");
}

#[test]
fn a_paused_ragdoll_holds_still_and_removing_it_gives_the_pose_back() {
    let mut stage = Stage::new();
    stage.world.set_layers(stage.hero, &[]).unwrap();
    stage.shove(Limp, [0.0, 0.0, 50.0]);
    stage.run(0.4);
    stage.world.set_paused(stage.hero, true).unwrap();
    assert!(stage.fastest(0.1) < 1e-3);
    stage.world.remove_component(stage.hero, stage.library.find("ragdoll", "human").unwrap()).unwrap();
    let mut pose = [Transform::IDENTITY; 21];
    stage.world.read_pose(stage.hero, &mut pose).unwrap();
    assert_eq!(pose[HIPS].translation, Vec3::Y * 0.98);
}

#[test]
fn the_fingers_and_toes_of_a_limp_body_stop_playing() {
    let (mut stage, mut source) =
        (Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY), ClipSource::new("wave"));
    let keys = RotationKeys::linear(vec![0.0, 1.0], [Quat::IDENTITY, Quat::from_rotation_z(1.0)]);
    source.joints.push(JointTrack { joint: LEFT_HAND as _, rotation: Some(keys), ..Default::default() });
    stage
        .world
        .set_layers(stage.hero, &[Layer::new(&Clip::new(&skeleton(), &source, &ClipSettings::default()).unwrap())])
        .unwrap();
    for (behavior, seconds, angle) in [(Powered, 0.2, 0.2), (Limp, 0.3, 0.2), (Powered, 0.5, 1.0)] {
        stage.behave(behavior);
        stage.run(seconds);
        let mut pose = [Transform::IDENTITY; 21];
        stage.world.read_pose(stage.hero, &mut pose).unwrap();
        assert!(pose[LEFT_HAND].rotation.angle_between(Quat::from_rotation_z(angle)) < 0.03, "{behavior:?}");
    }
}

#[test]
fn a_frozen_level_of_detail_drops_hits_and_still_shows_a_fall() {
    let mut stage = Stage::new();
    let frozen = br#"{"kind": "detail_levels", "version": 1, "levels": [{"importance": 0.5}, {"rate": 0, "interpolate": false}]}"#;
    stage.world.add_component(stage.hero, stage.library.load_json("frozen.json", frozen).unwrap()).unwrap();
    stage.world.set_importances([(stage.hero, 0.0)]).unwrap();
    stage.run(2.0);
    stage.shove(Animated, [0.0, 0.0, 25.0]);
    assert!(stage.fastest(0.1) == 0.0 && !stage.state().active);
    stage.shove(Limp, [0.0, 0.0, 60.0]);
    stage.run(1.2);
    let mut matrices = [glam::Mat4::IDENTITY; 21];
    stage.world.model_matrices(stage.hero, &mut matrices).unwrap();
    assert!(matrices[HEAD].w_axis.y < 0.6 && stage.state().down);
}

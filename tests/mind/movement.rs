//! Getting there: curves, wide turns, the host's paths, and giving up.

use serde_json::json;
use sinew::glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use sinew::*;

use crate::yard::*;

#[test]
fn it_takes_the_door_in_wide_turns_and_stops_facing_its_target() {
    let level = Level::divided(1.0);
    let mut yard = Yard::on(&level, json!({}), at(0.0, -2.5));
    yard.lure("toy", at(0.0, 2.0));
    yard.run(1.0);
    let mut curves = Vec::new();
    yard.world.planned_curves(yard.animal, &mut curves).unwrap();
    assert!(curves.len() > 5);
    for pair in curves.windows(2) {
        let (out, into) = ((pair[0][3] - pair[0][2]).xz(), (pair[1][1] - pair[1][0]).xz());
        assert!(
            pair[0][3].distance(pair[1][0]) < 1e-4
                && (into.length().min(out.length()) < 1e-3 || out.angle_to(into).abs() < 0.01)
        );
    }
    yard.until(EventKind::ActionBegan);
    let nose = yard.track.last().unwrap().transform_point(Vec3::Z * FRONT);
    assert!((0.35..0.7).contains(&nose.distance(DVec3::Z * 2.0)), "{nose}");
    assert!(yard.tightest_turn() > 0.9 * TURN_RADIUS, "{}", yard.tightest_turn());
    assert!(yard.least_clearance(&level) > 0.0, "{}", yard.least_clearance(&level));
    assert!(yard.hardest_jolt() < 8.0, "{}", yard.hardest_jolt());
}

#[test]
fn a_hairpin_is_swung_wide() {
    let level = Level::floor(8.0).with([-8.0, 0.0, -0.1], [2.0, 2.0, 0.1]);
    let facing_x = WorldTransform { rotation: Quat::from_rotation_y(1.57), ..at(-4.0, -0.6) };
    let mut yard = Yard::on(&level, json!({}), facing_x);
    yard.order(Order::GoTo(DVec3::new(-4.0, 0.0, 0.6)));
    yard.until(EventKind::Arrived);
    assert!(yard.place().distance(Vec3::new(-4.0, 0.0, 0.6)) < 0.1);
    assert!(yard.tightest_turn() > 0.9 * TURN_RADIUS, "{}", yard.tightest_turn());
    assert!(yard.least_clearance(&level) > 0.0, "{}", yard.least_clearance(&level));
}

#[test]
fn it_leaves_a_corridor_to_turn_round() {
    let level = Level::floor(9.0).with([-3.0, 0.0, -6.0], [-0.6, 2.0, 1.5]).with([0.6, 0.0, -6.0], [3.0, 2.0, 1.5]);
    let mut yard = Yard::on(&level, json!({}), at(0.0, 0.0));
    yard.order(Order::GoTo(DVec3::Z * -7.5));
    yard.until(EventKind::Arrived);
    assert!(yard.least_clearance(&level) > -0.02, "{}", yard.least_clearance(&level));
}

#[test]
fn it_gets_anywhere_among_pillars_without_touching_one() {
    let random = &mut Random::new(5);
    let mut point = || DVec3::new(random.between(-8.0, 8.0).into(), 0.0, random.between(-8.0, 8.0).into());
    let pillar = |level: Level, at: Vec3| level.with([at.x, 0.0, at.z], [at.x + 1.5, 2.0, at.z + 0.6]);
    let level = (0..20).map(|_| point().as_vec3()).filter(|it| it.length() > 3.0).fold(Level::floor(11.0), pillar);
    let mut yard = Yard::on(&level, json!({}), at(0.0, 0.0));
    for goal in (0..60).map(|_| point()).filter(|goal| level.clearance(goal.as_vec3()) > 1.1) {
        yard.order(Order::GoTo(goal));
        yard.until(EventKind::Arrived);
        assert!(yard.place().distance(goal.as_vec3()) < 0.1);
    }
    assert!(yard.events.len() > 40 && yard.least_clearance(&level) > -0.02, "{}", yard.least_clearance(&level));
}

#[test]
fn it_walks_around_what_is_in_its_way_and_past_another_animal() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    yard.lure("stone", at(0.05, 4.0));
    let other = yard.spawn(WorldTransform { rotation: Quat::from_rotation_y(3.1), ..at(0.0, 22.0) });
    yard.order(Order::GoTo(DVec3::Z * 20.0));
    yard.world.order(other, Order::GoTo(DVec3::Z * 7.0)).unwrap();
    for _ in 0..600 {
        yard.step();
        assert!(yard.place().distance(Vec3::new(0.05, 0.0, 4.0)) > 0.45);
        assert!(yard.place().distance(yard.world.base(other).unwrap().position.as_vec3()) > 0.55);
    }
    assert!(yard.place().distance(Vec3::Z * 20.0) < 0.1, "{:?}", yard.events);
}

#[test]
fn its_base_climbs_steps_smoothly_and_its_walk_keeps_pace() {
    let level = Level::floor(6.0).with([-6.0, 0.0, 0.0], [6.0, 0.15, 6.0]).with([-6.0, 0.0, 1.0], [6.0, 0.3, 6.0]);
    let mut yard = Yard::on(&level, json!({"movement": {"clip_speed": 1.6}}), at(0.0, -4.0));
    yard.order(Order::GoTo(DVec3::new(0.0, 0.3, 4.0)));
    yard.run(1.2);
    let walk = yard.world.layer(yard.animal, 0).unwrap().unwrap();
    assert!(walk.weight == 1.0 && (walk.speed - SPEED / 1.6).abs() < 1e-3 && yard.place().y.abs() < 1e-4);
    yard.run(5.0);
    assert!((yard.place().y - 0.3).abs() < 1e-3 && yard.world.layer(yard.animal, 0).unwrap().unwrap().weight == 0.0);
    assert!(yard.track.windows(2).all(|it| (it[1].position.y - it[0].position.y).abs() < 0.03));
}

#[test]
fn it_waits_for_the_hosts_path_and_rounds_its_corners() {
    let mut yard = Yard::open(json!({"movement": {"host_paths": true}}), at(0.0, 0.0));
    let toy = yard.lure("toy", at(-6.0, 0.0));
    yard.run(1.0);
    assert_eq!((yard.status().stage, yard.status().target, yard.place()), (MindStage::Waiting, toy, Vec3::ZERO));
    let path = [DVec3::Z * 15.0, DVec3::new(-6.0, 0.0, 15.0), DVec3::X * -6.0];
    yard.order(Order::Follow(&path));
    assert_eq!(yard.until(EventKind::ActionBegan).other, toy);
    assert!(path[..2].iter().all(|&corner| yard.track.iter().any(|base| base.position.distance(corner) < 1.0)));
    assert!(yard.tightest_turn() > 0.9 * TURN_RADIUS, "{}", yard.tightest_turn());
    assert_eq!(yard.until(EventKind::GaveUp).index, MindReason::NoPath as u32, "no second path came");
}

#[test]
fn it_catches_up_with_a_target_that_moves() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    let toy = yard.lure("toy", at(0.0, 8.0));
    for frame in 0..150 {
        yard.world.set_base(toy, at(frame as f32 * DT, 8.0)).unwrap();
        yard.step();
    }
    yard.until(EventKind::ActionBegan);
    assert!(yard.place().distance(Vec3::new(5.0, 0.0, 8.0)) < 1.7 && yard.hardest_jolt() < 8.0);
}

#[test]
fn an_unreachable_target_is_given_up_and_shunned() {
    let mut yard = Yard::on(&Level::divided(0.5), json!({}), at(0.0, -4.0));
    let (behind, near) = (yard.lure("toy", at(0.0, 3.0)), yard.lure("toy", at(7.0, -7.0)));
    let gave_up = yard.until(EventKind::GaveUp);
    assert_eq!((gave_up.other, gave_up.index), (behind, MindReason::NoPath as u32));
    yard.run(15.0);
    assert!(yard.of_kind(EventKind::GaveUp).len() == 1 && yard.of_kind(EventKind::ActionBegan)[0].other == near);
}

#[test]
fn a_target_just_behind_a_wall_is_not_acted_on() {
    let mut yard = Yard::on(&Level::divided(0.5), json!({}), at(3.0, -4.0));
    yard.lure("toy", at(3.0, 0.6));
    assert_eq!(yard.until(EventKind::GaveUp).index, MindReason::Hidden as u32);
}

#[test]
fn the_wrong_navmesh_is_a_reason_to_give_up() {
    for (changes, x, reason) in
        [(json!({"body": {"width": 0.9}}), 0.0, MindReason::TooLarge), (json!({}), 9.0, MindReason::OffMesh)]
    {
        let mut yard = Yard::on(&Level::floor(4.0), changes, at(x, 0.0));
        yard.lure("toy", at(0.0, 3.0));
        assert_eq!(yard.until(EventKind::GaveUp).index, reason as u32);
    }
}

#[test]
fn it_comes_to_a_gentle_stop_when_its_target_is_destroyed() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    let toy = yard.lure("toy", at(3.0, 12.0));
    yard.run(2.5);
    yard.world.destroy(toy).unwrap();
    assert_eq!(yard.until(EventKind::GaveUp).index, MindReason::Lost as u32);
    yard.track.clear();
    yard.run(1.0);
    assert!(yard.hardest_jolt() < 3.5 && yard.status().speed == 0.0, "{}", yard.hardest_jolt());
}

#[test]
fn the_host_has_the_last_word_on_each_step() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    yard.lure("toy", at(0.0, 8.0));
    for _ in 0..240 {
        let (world, animal) = (&mut yard.world, yard.animal);
        world.begin_frame(DT).unwrap();
        [Phase::Decide, Phase::Animate].into_iter().for_each(|phase| world.run_phase(phase, &Inline).unwrap());
        let mut motion = world.root_motion(animal).unwrap();
        motion.translation.z = motion.translation.z.min(3.0 - world.base(animal).unwrap().position.z as f32);
        world.correct_root_motions([(animal, motion)]).unwrap();
        [Phase::Pose, Phase::Output].into_iter().for_each(|phase| world.run_phase(phase, &Inline).unwrap());
        yard.note();
    }
    assert!((yard.place().z - 3.0).abs() < 1e-3);
    assert_eq!(yard.of_kind(EventKind::GaveUp)[0].index, MindReason::Blocked as u32);
}

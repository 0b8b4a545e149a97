use serde_json::json;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::rig::*;

#[test]
fn four_quarter_circles_close_in_either_direction_at_any_step() {
    for speed in [1.0, -1.0] {
        for (count, dt) in [(240, 1.0 / 60.0), (16, 0.25), (1, 4.0)] {
            let mut actor = Actor::bare();
            actor.play(&actor.clip("arc"), Play::default().with_speed(speed)).steps(count, dt);
            assert!(
                actor.place().length() < 1e-3 && actor.yaw().to_degrees().abs() < 0.01,
                "{} {}",
                actor.place(),
                actor.yaw()
            );
            actor.step(1.0);
            assert!(actor.place().abs_diff_eq(Vec3::new(1.0, 0.0, speed), 2e-3), "{}", actor.place());
        }
    }
}

#[test]
fn a_one_shot_covers_its_distance_and_stops() {
    for (count, dt) in [(180, 1.0 / 60.0), (1, 3.0)] {
        let mut actor = Actor::bare();
        actor.play(&actor.clip("lunge"), Play::default()).steps(count, dt);
        assert!(actor.place().abs_diff_eq(Vec3::Z, 1e-4), "{}", actor.place());
        assert!(actor.local(HIPS).translation.abs_diff_eq(Vec3::Y, 1e-3));
    }
}

#[test]
fn walks_authored_facing_different_ways_blend_straight_ahead() {
    for transition in [Transition::fade(0.5), Transition::inertialize(0.5)] {
        let mut actor = Actor::bare();
        actor.play(&actor.clip("north"), Play::default()).step(0.3);
        actor.play(&actor.clip("east"), Play::default().with_transition(transition));
        for _ in 0..90 {
            actor.step(1.0 / 60.0);
            let motion = actor.world.root_motion(actor.object).unwrap();
            assert!((motion.translation * 60.0).abs_diff_eq(Vec3::Z, 2e-3), "{motion:?}");
            assert!(actor.yaw().abs() < 1e-4 && actor.local(HIPS).rotation.angle_between(Quat::IDENTITY) < 2e-3);
            assert!(actor.local(HIPS).translation.distance(Vec3::Y) < 0.07, "the sway stays in the pose, and no more");
        }
    }
}

#[test]
fn the_host_corrects_what_is_offered_in_its_own_axes() {
    let mut world = World::new(WorldSettings::default().with_axes(Axes::Unreal));
    let object = world.create(&skeleton(), WorldTransform::IDENTITY).unwrap();
    world.play(object, &library().get::<Clip>("north").unwrap(), &Play::default()).unwrap();
    world.begin_frame(0.5).and(world.run_phase(Phase::Animate, &Inline)).unwrap();
    let offer = world.root_motion(object).unwrap();
    assert!(offer.translation.abs_diff_eq(Vec3::X * 50.0, 0.01), "{offer:?}");
    let blocked = RootMotion { translation: Vec3::new(20.0, 5.0, 0.0), ..offer };
    let broken = RootMotion { translation: Vec3::NAN, ..offer };
    world.correct_root_motions([(object, blocked)]).unwrap();
    assert!(world.correct_root_motions([(object, offer), (object, broken)]).is_err());
    world.run_phase(Phase::Pose, &Inline).unwrap();
    assert!(world.base(object).unwrap().position.as_vec3().abs_diff_eq(blocked.translation, 1e-3));
    assert_eq!(world.correct_root_motions([(object, offer)]).unwrap_err().kind(), ErrorKind::WrongPhase);

    world.set_root_motion_applied(object, false).and(world.step(0.5)).unwrap();
    near(world.root_motion(object).unwrap().translation.x, 50.0, 0.01);
    near(world.base(object).unwrap().position.x as f32, 20.0, 1e-3);
}

#[test]
fn a_cycle_in_place_is_played_at_the_games_speed() {
    let points = json!([{"at": 0, "clip": "a"}, {"at": 1, "clip": "walk"}, {"at": 3, "clip": "run"}]);
    for speed in [0.5, 1.0, 1.8, 3.0, 4.5] {
        let root = json!({"match_speed": "speed", "blend": {"by": "speed", "points": points}});
        let mut actor = Actor::new(json!({"parameters": {"speed": "float"}, "root": root}));
        let (mut planted, mut before) = (0, 0.0);
        for _ in 0..240 {
            let foot = actor.set("speed", speed).step(1.0 / 120.0).local(FOOT_L).translation;
            if foot.y < -0.9999 && foot.z.abs() < 0.08 {
                near((before - foot.z) * 120.0, speed, 0.02 * speed);
                planted += 1;
            }
            before = foot.z;
        }
        assert!(planted > 5 && actor.place() == Vec3::ZERO);
    }
}

#[test]
fn stride_gives_a_cycle_in_place_root_motion_scaled_with_its_character() {
    let mut actor = Actor::new(json!({"root_motion": "stride", "root": "run"}));
    actor.world.set_base(actor.object, WorldTransform { scale: 2.0, ..WorldTransform::IDENTITY }).unwrap();
    near(actor.step(2.0).place().z, 12.0, 0.02);
}

#[test]
fn a_one_shot_strides_if_it_says_so_itself_and_otherwise_warns() {
    let mut own = Actor::new(json!({"clips": {"run": {"play": "hold", "root_motion": "stride"}}, "root": "run"}));
    near(own.step(2.0).place().z, 3.0 * 0.7, 0.05);
    assert!(own.world.warnings().is_empty());
    for (clip, warnings) in [("run", 1), ("ramp", 0)] {
        let mut actor = Actor::new(json!({"root_motion": "stride", "clips": {clip: {"play": "hold"}}, "root": clip}));
        assert_eq!(actor.step(2.0).place(), Vec3::ZERO);
        assert_eq!(actor.world.warnings().iter().filter(|it| it.message.contains("on the spot")).count(), warnings);
    }
}

#[test]
fn only_a_layer_that_reaches_the_hips_takes_over_root_motion() {
    for (mask, distance) in [(json!({"spine": 1}), 1.0), (json!({"hips": 1}), 0.0), (json!({"hips": 0.25}), 0.75)] {
        let mut actor =
            Actor::new(json!({"masks": {"m": mask}, "root": {"layers": ["north", {"clip": "a", "mask": "m"}]}}));
        near(actor.step(1.0).place().z, distance, 1e-3);
    }
}

use sinew::glam::{Quat, Vec3};
use sinew::{Clip, ClipSettings, GaitStyle, Inline, Joint, Library, Phase, Skeleton, Transform, WorldSettings};

use crate::walker::{ANKLES, Manner, PLAIN, TOES, library, skeleton, take};
use crate::{DT, Stage, graph, refused, space};

const MEAN: &str = r#"{"gait": {"space": "walkers"}}"#;
const PACED: &str = r#"{"match_speed": "speed", "gait": {"space": "walkers", "turn_rate_deg": "x"}}"#;

/// The fastest that a toe within 2 cm of the floor slides, and that any joint accelerates.
fn watch(stage: &mut Stage, frames: usize) -> (f32, f32) {
    let joints = |stage: &mut Stage| (stage.step(DT), (0..19).map(|joint| stage.joint(joint)).collect::<Vec<_>>()).1;
    let history: Vec<Vec<Vec3>> = (0..frames).map(|_| joints(stage)).collect();
    let (mut slide, mut jolt) = (0.0_f32, 0.0_f32);
    for [a, b, c] in history.array_windows() {
        jolt = (0..19).map(|at| (a[at] - 2.0 * b[at] + c[at]).length() / (DT * DT)).fold(jolt, f32::max);
        let low = TOES.into_iter().filter(|&toe| b[toe].y.max(c[toe].y) < 0.02);
        slide = low.map(|toe| (c[toe] - b[toe]).with_y(0.0).length() / DT).fold(slide, f32::max);
        assert!(TOES.iter().all(|&toe| c[toe].y > 0.005), "a toe is in the floor");
    }
    (slide, jolt)
}

#[test]
fn it_walks_at_its_walkers_speed_with_planted_feet_and_whole_bones() {
    let mut stage = Stage::new(MEAN);
    let (slide, jolt) = watch(&mut stage, 180);
    assert!(slide < 0.1 && jolt < 150.0, "{slide} {jolt}");
    let speed = space().walk(&GaitStyle::default()).unwrap().speed();
    assert!((stage.place().z / 3.0 / speed - 1.0).abs() < 0.01 && stage.place().x == 0.0);
    let rest = stage.world.skeleton(stage.hero).unwrap();
    assert!(
        stage.pose().iter().zip(rest.joints()).skip(1).all(|(now, joint)| now.translation == joint.rest.translation)
    );
}

#[test]
fn it_matches_any_speed_down_to_a_stand_and_keeps_its_feet_on_a_curve() {
    for (speed, turn) in [(0.3, 0.0), (0.9, 0.0), (1.4, 0.0), (2.0, 0.0), (1.2, 40.0)] {
        let mut stage = Stage::new(PACED);
        stage.set("speed", speed);
        stage.set("x", turn);
        let (slide, half_turn) = (watch(&mut stage, 120).0, turn.to_radians());
        let chord = if turn == 0.0 { 2.0 * speed } else { 2.0 * speed * half_turn.sin() / half_turn };
        let expected = Quat::from_rotation_y(half_turn) * Vec3::Z * chord;
        assert!(slide < 0.15 && stage.place().distance(expected) < 1e-3, "{speed}: {slide} {}", stage.place());
    }
    let mut stage = Stage::new(PACED);
    assert_eq!((stage.run(90), stage.place()), (vec![], Vec3::ZERO));
    assert!(watch(&mut stage, 60).1 < 0.1 && stage.world.foot_contact(stage.hero, TOES[0]) == Ok(1.0));
}

#[test]
fn footsteps_alternate_as_the_feet_land_and_contacts_agree() {
    for mirror in [false, true] {
        let (mut stage, mut feet) =
            (Stage::new(&format!(r#"{{"mirror": {mirror}, "gait": {{"space": "walkers"}}}}"#)), vec![]);
        for _ in 0..180 {
            for foot in stage.step(DT).into_iter().map(|foot| foot as usize) {
                assert!(stage.joint(ANKLES[foot]).z > stage.joint(ANKLES[1 - foot]).z + 0.3);
                feet.push(foot);
            }
            for (ankle, toe) in ANKLES.into_iter().zip(TOES) {
                let contact = stage.world.foot_contact(stage.hero, ankle).unwrap();
                assert!(contact == 1.0 || stage.joint(toe).y > 0.03);
            }
        }
        assert!(feet.len() >= 5 && feet.array_windows().all(|[a, b]| a != b) && feet[0] == usize::from(mirror));
    }
}

#[test]
fn root_motion_and_footsteps_need_neither_small_steps_nor_the_pose_phase() {
    let [mut fine, mut coarse] = [(); 2].map(|()| Stage::new(MEAN));
    let feet = fine.run(240);
    coarse.world.begin_frame(4.0).and_then(|()| coarse.world.run_phase(Phase::Animate, &Inline)).unwrap();
    assert_eq!(coarse.world.events().iter().map(|event| event.index).collect::<Vec<_>>(), feet);
    assert!(coarse.world.root_motion(coarse.hero).unwrap().translation.distance(fine.place()) < 1e-4);
    assert_eq!(coarse.world.event_name(&coarse.world.events()[0]).unwrap(), "left");
}

#[test]
fn a_sudden_change_of_mood_shows_without_a_pop() {
    let mut stage = Stage::new(r#"{"gait": {"space": "walkers", "axes": {"mood.sad": "x"}}}"#);
    let head = |stage: &Stage| stage.joint(4).z - stage.joint(0).z;
    stage.run(30);
    let before = head(&stage);
    stage.set("x", 1.0);
    stage.step(DT);
    assert!((head(&stage) - before).abs() < 0.02);
    stage.run(30);
    assert!(head(&stage) > before + 0.1);
}

#[test]
fn it_keeps_in_step_with_a_clip_that_it_is_blended_with() {
    let library = library(19);
    let skeleton = library.get::<Skeleton>("walker").unwrap();
    let mut cycle = take(&skeleton, "brisk", Manner { period: 0.7, seconds: 0.7, phase: 0.3, ..PLAIN });
    cycle.looping = true;
    library.insert(Clip::new(&skeleton, &cycle, &ClipSettings::default()).unwrap());
    let root =
        r#"{"blend": {"by": "x", "points": [{"at": 0, "gait": {"space": "walkers"}}, {"at": 1, "clip": "brisk"}]}}"#;
    for first in [0.0, 1.0] {
        let (mut stage, mut feet) = (Stage::of(&library, root, WorldSettings::default()), Vec::new());
        stage.set("x", first);
        stage.run(25);
        stage.set("x", 0.45);
        for _ in 0..300 {
            for foot in stage.step(DT).into_iter().map(|foot| foot as usize) {
                // Out of step, the two strides would cancel.
                assert!(stage.joint(ANKLES[foot]).z > stage.joint(ANKLES[1 - foot]).z + 0.45);
                feet.push(foot);
            }
        }
        assert!((11..=12).contains(&feet.len()) && feet.array_windows().all(|[a, b]| a != b), "{feet:?}");
    }
}

#[test]
fn a_rig_with_other_bone_axes_and_another_size_walks_alike() {
    let small = skeleton("walker", 0.25, 19);
    let twist = |joint: usize| Quat::from_scaled_axis(Vec3::new(0.7, -0.4, 0.3) * joint as f32);
    let twisted = |(at, joint): (usize, &Joint)| {
        let above = small.parent(at).map_or(Quat::IDENTITY, twist).conjugate();
        Joint::new(
            &joint.name,
            small.parent(at).map(|it| it as u16),
            Transform::new(above * joint.rest.translation, above * twist(at)),
        )
    };
    let rig = Skeleton::new("walker", small.joints().iter().enumerate().map(twisted).collect(), Some(0));
    let library = Library::from_iter([rig.unwrap()]);
    library.insert(space());
    let (mut plain, mut other) = (Stage::new(MEAN), Stage::of(&library, MEAN, WorldSettings::default()));
    for _ in 0..12 {
        // A quarter of the size swings twice as fast.
        assert_eq!(plain.step(0.1), other.step(0.05));
        assert!((0..19).all(|joint| plain.joint(joint).distance(4.0 * other.joint(joint)) < 1e-3));
    }
}

#[test]
fn absurd_parameters_give_finite_poses_and_mistakes_name_their_place() {
    let keys = r#""variety": "x", "seed": "x", "exaggerate": "x * x", "turn_rate_deg": "x", "axes": {"speed": "x"}, "walkers": {"w1": "x"}"#;
    let mut stage = Stage::new(&format!(r#"{{"match_speed": "speed", "gait": {{"space": "walkers", {keys}}}}}"#));
    for (x, speed) in [(1e9, 1e9), (-1e9, 0.0), (3.0, 1.0), (-7.0, 1e-9), (0.0, -2.0)] {
        stage.set("x", x);
        stage.set("speed", speed);
        stage.run(20);
        assert!(
            stage.place().is_finite()
                && stage.pose().iter().all(|it| it.translation.is_finite() && it.rotation.is_normalized())
        );
    }
    let node = |keys: &str| graph(&library(19), &format!(r#"{{"gait": {{{keys}}}}}"#));
    refused(node(r#""space": "walker""#), "root.gait.space: there is no gait_space \"walker\"");
    refused(node(r#""space": "walkers", "axes": {"mood.sat": 1}"#), "did you mean \"mood.sad\"");
    refused(node(r#""space": "walkers", "walkers": {"w1": "y"}"#), "root.gait.walkers.w1");
    refused(node(r#""space": "walkers", "arm_spread_deg": 90"#), "must be from -45 to 45");
}

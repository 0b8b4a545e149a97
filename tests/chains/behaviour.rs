//! What each setting of a chain does.

use serde_json::{Value, json};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::rigs::*;

/// A strand that sticks out sideways, once it has come to rest.
fn settled(bones: Value) -> Rigged {
    let mut arm =
        Rigged::new(&strand(Vec3::ZERO, Vec3::X * 0.1, 4), json!({"roots": ["s0"], "bones": bones}), json!([]));
    arm.run(300);
    arm
}

fn bends(points: &[Vec3]) -> Vec<f32> {
    let bones: Vec<Vec3> = [Vec3::X].into_iter().chain(points[1..].windows(2).map(|pair| pair[1] - pair[0])).collect();
    bones.windows(2).map(|pair| pair[0].angle_between(pair[1]).to_degrees()).collect()
}

#[test]
fn stiffness_holds_a_strand_up_and_gravity_pulls_it_down() {
    let droop = |bones: Value| 2.0 - settled(bones).tip().y;
    assert!((droop(json!({"stiffness": 0})) - 0.4).abs() < 0.002);
    // A spring of f swings a second sags by g / (2 pi f)^2.
    assert!((droop(json!({"stiffness": 4})) - 0.0155).abs() < 0.002);
    assert!(droop(json!({"stiffness": 0, "gravity_scale": 0})).abs() < 1e-4);
    assert!(droop(json!({"stiffness": 4, "gravity_scale": -1})) < -0.01);
}

#[test]
fn limits_and_curves_act_bone_by_bone() {
    let bends = bends(&settled(json!({"stiffness": 0, "max_deg": [5, 20]})).points());
    assert!(bends.iter().zip([5.0, 10.0, 15.0, 20.0]).all(|(bend, limit)| (bend - limit).abs() < 1.0), "{bends:?}");
}

#[test]
fn limits_hold_while_it_is_shaken() {
    for (bones, limit) in [(4, 25.0), (16, 10.0)] {
        let set = json!({"roots": ["s0"], "bones": {"stiffness": 0, "max_deg": limit}});
        let (mut arm, mut widest) = (Rigged::new(&strand(Vec3::ZERO, Vec3::X * 0.1, bones), set, json!([])), 0.0_f32);
        for _ in 0..240 {
            arm.shake(1, DVec3::ZERO);
            widest = bends(&arm.points()).into_iter().fold(widest, f32::max);
        }
        arm.run(600);
        assert!(
            widest < limit + 5.0 && arm.explanation().contains("asleep"),
            "{widest} degrees; {}",
            arm.explanation()
        );
    }
}

#[test]
fn inertia_scales_and_speed_caps_lessen_the_swing() {
    let swing = |motion: Value| {
        let (mut rope, mut widest) =
            (Rigged::new(&rope(), json!({"roots": ["s0"], "motion": motion}), json!([])), 0.0_f32);
        for _ in 0..60 {
            rope.shake(1, DVec3::ZERO);
            widest = widest.max(rope.tip().with_y(0.0).length());
        }
        widest
    };
    let (full, half) = (swing(json!({})), swing(json!({"linear_inertia": 0.3})));
    assert!(half > 0.02 && half < 0.6 * full, "{half} of {full}");
    assert!(swing(json!({"max_speed": 0.2})) < 0.4 * full);
    assert!(swing(json!({"linear_inertia": 0})) < 1e-3);
}

#[test]
fn it_sleeps_until_wind_or_a_shape_stirs_it() {
    let mut rope = Rigged::new(&rope(), json!({"roots": ["s0"]}), json!([]));
    rope.run(60);
    assert!(rope.explanation().contains("asleep"));
    rope.world.set_wind(Wind::new(Vec3::X * 10.0)).unwrap();
    rope.run(120);
    assert!(rope.tip().x > 0.03, "{}", rope.tip());
    rope.world.set_wind(Wind::new(Vec3::ZERO)).unwrap();
    rope.run(240);
    assert!(rope.explanation().contains("asleep") && rope.tip().x.abs() < 0.002);
    let shapes = json!({"shapes": [{"sphere": {"center": [0.05, 1.5, 0], "radius": 0.1}}]});
    rope.world.add_component(rope.object, load(&rope.library, "colliders", "ball", shapes)).unwrap();
    rope.run(30);
    assert!(rope.tip().x < -0.05 && rope.depth() < 0.0);
}

#[test]
fn it_rests_on_every_kind_of_shape() {
    for shape in [
        json!({"sphere": {"center": [0.2, 1.8, 0], "radius": 0.15}}),
        json!({"capsule": {"from": [0.25, 1.9, -0.3], "to": [0.25, 1.9, 0.3], "radius": 0.02}}),
        json!({"capsule": {"from": [0.1, 1.85, 0], "to": [0.5, 1.85, 0], "radius": 0.05, "to_radius": 0.1}}),
        json!({"box": {"center": [0.15, 1.8, 0], "size": [0.2, 0.2, 0.4]}}),
        json!({"plane": {"point": [0, 1.85, 0]}}),
    ] {
        let set = json!({"roots": ["s0"], "bones": {"stiffness": 0}, "friction": 1});
        let mut arm = Rigged::new(&strand(Vec3::ZERO, Vec3::X * 0.1, 4), set, json!([shape]));
        for _ in 0..90 {
            arm.run(1);
            assert!(arm.depth() < 0.0, "{shape}: {}", arm.depth());
        }
        assert!(arm.depth() > -0.025 && arm.tip().x > 0.2, "{shape}: {}", arm.tip());
    }
}

#[test]
fn branches_swing_and_joints_of_no_length_ride_along() {
    let mut joints = vec![Joint::new("root", None, Transform::from_translation(Vec3::Y))];
    let stem = add_joint(&mut joints, "stem", 0, Vec3::X * 0.2);
    let twin = add_joint(&mut joints, "twin", stem, Vec3::ZERO);
    for (name, side) in [("left", 0.1), ("right", -0.1)] {
        let branch = add_joint(&mut joints, name, twin, Vec3::new(0.1, 0.0, side));
        add_joint(&mut joints, format!("{name}_end"), branch, Vec3::X * 0.1);
    }
    add_joint(&mut joints, "rigid", 0, Vec3::Z);
    let set = json!({"roots": ["root"], "exclude": ["rigid"], "tip": 0.05, "bones": {"stiffness": 0, "damping": 6}});
    let mut plant = Rigged::new(&Skeleton::new("plant", joints, None).unwrap(), set, json!([]));
    plant.run(300);
    let points = plant.points();
    assert!(
        farthest(&[points[4], points[6]], &[Vec3::new(0.0, 0.6, 0.1), Vec3::new(0.0, 0.6, -0.1)]) < 0.01,
        "{points:?}"
    );
    assert!(plant.edges().iter().filter(|edge| (edge[1].y - 0.55).abs() < 0.01).count() == 2, "the tips hang too");
}

#[test]
fn turned_mirrored_and_centimetre_rigs_swing_alike() {
    let swing = |rest: Transform| {
        let mut joints = vec![Joint::new("head", None, Transform { translation: Vec3::Y * 2.0, ..rest })];
        let bone = rest.to_matrix().inverse().transform_vector3(Vec3::new(0.06, -0.08, 0.0));
        (0..5).fold(0, |parent, at| add_joint(&mut joints, format!("s{at}"), parent, bone));
        let ball = json!([{"joint": "head", "sphere": {"radius": 0.07}}]);
        let mut rope = Rigged::new(&Skeleton::new("rope", joints, None).unwrap(), json!({"roots": ["s0"]}), ball);
        rope.shake(30, DVec3::ZERO);
        rope.points()
    };
    let (plain, rotation) = (swing(Transform::IDENTITY), Quat::from_scaled_axis(Vec3::new(1.0, 2.0, -0.5)));
    for scale in [Vec3::splat(0.01), Vec3::new(-1.0, 1.0, 1.0)] {
        assert!(farthest(&swing(Transform { rotation, scale, ..Transform::IDENTITY }), &plain) < 1e-3, "{scale}");
    }
}

#[test]
fn a_later_set_hangs_from_an_earlier_one_and_so_do_attachments() {
    let (skeleton, library, mut world) = (strand(Vec3::ZERO, Vec3::X * 0.1, 4), Library::new(), World::default());
    let limp = json!({"stiffness": 0, "damping": 8});
    let sets = json!([{"strands": [{"joints": ["s0", "s2"], "bones": limp}]}, {"roots": ["s3"], "bones": limp}]);
    let [arm, charm] = [(); 2].map(|()| world.create(&skeleton, WorldTransform::IDENTITY).unwrap());
    let offset = WorldTransform::new(DVec3::Y * -2.0, Quat::IDENTITY);
    world.attach(charm, arm, Attachment::Joint { joint: 5, offset }).unwrap();
    let chains = load(&library, "chains", "nested", json!({"sets": sets}));
    world.add_component(arm, &chains).and(world.add_component(charm, &chains)).unwrap();
    (0..400).for_each(|_| world.step(FRAME).unwrap());
    for (object, height) in [(arm, 1.6), (charm, 1.2)] {
        let tip = world.joint_in_world(object, 5).unwrap().position;
        assert!(tip.distance(DVec3::Y * height) < 0.01, "{tip}");
    }
}

#[test]
fn a_strand_ignores_the_shapes_on_its_own_joints() {
    let tip_with = |shapes| {
        let mut rope = Rigged::new(&rope(), json!({"roots": ["s0"]}), shapes);
        rope.run(30);
        rope.tip()
    };
    let ball = |joint: &str, y: f32| json!([{"joint": joint, "sphere": {"center": [0.02, y, 0], "radius": 0.08}}]);
    let free = tip_with(json!([]));
    assert_eq!([tip_with(ball("s0", -0.4)), tip_with(ball("s4", 0.0))], [free; 2]);
    assert!(tip_with(ball("head", -0.4)).distance(free) > 0.02);
}

//! Cases that break the chains of other animation systems.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use serde_json::json;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::rigs::*;

#[test]
fn tips_agree_at_any_frame_rate() {
    let tips = |steps: &[f32]| {
        let mut rope = Rigged::new(&rope(), json!({"roots": ["s0"]}), json!([]));
        rope.world.step(0.0).unwrap();
        let (mut time, mut tips) = (0.0_f64, Vec::new());
        // Each list of steps adds up to a sixth of a second, or to a part of that.
        for &dt in steps.iter().cycle() {
            time += f64::from(dt);
            rope.move_to(Vec3::X * 0.2 * libm::sinf(TAU * time as f32));
            rope.world.step(dt).unwrap();
            if ((time * 6.0).round() - time * 6.0).abs() < 1e-3 {
                tips.push(rope.tip());
            }
            if tips.len() == 24 {
                break;
            }
        }
        // The start from rest is left out: its first frame is the carrier's speed from then on.
        tips.split_off(12)
    };
    let reference = tips(&[1.0 / 240.0]);
    assert!(reference.iter().any(|tip| tip.x.abs() > 0.1), "it swings");
    let uneven = [0.004, 0.031, 0.0165, 0.009, 0.025, 0.0, 0.033, 0.012, 0.02, 1.0 / 6.0 - 0.1505];
    for steps in [&[1.0 / 30.0][..], &[1.0 / 60.0], &[1.0 / 144.0], &uneven] {
        let gap = farthest(&tips(steps), &reference) / 0.5;
        println!("{steps:?}: {:.2}% of its length", 100.0 * gap);
        assert!(gap < 0.02);
    }
}

#[test]
fn a_steadily_carried_tip_holds_still_between_steps() {
    for (rate, fps) in [(60, 144.0), (60, 50.0), (600, 144.0), (600, 50.0)] {
        let set = json!({"roots": ["s0"], "motion": {"rate": rate, "drag": 2, "sleep_speed": 0}});
        let (mut rope, mut tips) = (Rigged::new(&rope(), set, json!([])), Vec::new());
        for frame in 0..(5.0 * fps) as usize {
            rope.move_to(Vec3::Z * 5.0 * frame as f32 / fps);
            rope.world.step(1.0 / fps).unwrap();
            tips.extend((frame as f32 > 4.0 * fps).then(|| rope.tip()));
        }
        let spread = tips.iter().map(|tip| farthest(&tips, &vec![*tip; tips.len()])).fold(0.0, f32::max);
        println!("{rate} Hz shown at {fps}: {spread} m");
        assert!(tips[0].z < -0.05, "it trails");
        assert!(spread < 1e-3);
    }
}

#[test]
fn a_jump_of_100_m_is_kept_or_reset() {
    let jump = WorldTransform::new(DVec3::X * 100.0, Quat::from_rotation_y(PI));
    for (mode, announced) in [("keep", true), ("keep", false), ("reset", true), ("reset", false)] {
        let [mut jumper, mut twin] = [(); 2].map(|()| {
            let mut rope = Rigged::new(&rope(), json!({"roots": ["s0"], "motion": {"on_teleport": mode}}), json!([]));
            rope.shake(40, DVec3::ZERO);
            rope.run(2);
            rope
        });
        let rest: Vec<Vec3> = twin.skeleton.rest_matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect();
        assert!(farthest(&twin.points(), &rest) > 0.03, "it is in mid-swing");
        if announced { jumper.world.teleport(jumper.object, jump) } else { jumper.world.set_base(jumper.object, jump) }
            .unwrap();
        for _ in 0..30 {
            [&mut jumper, &mut twin].into_iter().for_each(|rope| rope.run(1));
            assert!(
                farthest(&jumper.points(), &if mode == "keep" { twin.points() } else { rest.clone() }) < 1e-4,
                "{mode}"
            );
            assert!(jumper.edges().iter().all(|[a, b]| (a.distance(*b) - 0.1).abs() < 1e-3));
        }
    }
}

#[test]
fn radii_and_lengths_follow_the_scale() {
    let skeleton = strand(Vec3::new(0.0, 0.14, 0.02), Vec3::Z * 0.06, 6);
    let set = json!({"roots": ["s0"], "bones": {"stiffness": 0, "damping": 10, "radius": 0.02}});
    for (scale, by_joint) in [(0.2, false), (1.0, false), (10.0, false), (0.2, true), (10.0, true)] {
        let mut hair = Rigged::new(&skeleton, set.clone(), json!([{"joint": "head", "sphere": {"radius": 0.12}}]));
        if by_joint {
            let head = Transform { scale: Vec3::splat(scale), ..skeleton.joints()[0].rest };
            hair.world.write_pose(hair.object, 0, &[head]).unwrap();
        } else {
            hair.world.set_base(hair.object, WorldTransform { scale, ..WorldTransform::IDENTITY }).unwrap();
        }
        hair.run(400);
        let place = |joint: usize| hair.world.joint_in_world(hair.object, joint).unwrap().position.as_vec3() / scale;
        let nearest = (2..8).map(|joint| place(joint).distance(place(0))).fold(f32::MAX, f32::min);
        assert!((nearest - 0.14).abs() < 0.002, "at {scale}, the nearest joint is {nearest} from the head");
        assert!((1..7).all(|joint| (place(joint).distance(place(joint + 1)) - 0.06).abs() < 1e-4));
        assert!(place(7).y < place(0).y - 0.1, "it hangs over the sphere");
    }
}

#[test]
fn a_thigh_cannot_pass_between_linked_chains() {
    let kick = |linked: bool, rate: u32| {
        let mut set = skirt_set();
        set["motion"] = json!({"rate": rate});
        set["links"] = if linked { set["links"].take() } else { json!(null) };
        let (mut skirt, mut deepest) = (Rigged::new(&skirted(5), set, thighs()), f32::MIN);
        skirt.run(60);
        for frame in 1..=45 {
            skirt.turn(1, Quat::from_rotation_x(-FRAC_PI_2 * (frame as f32 / 30.0 / 0.15).min(1.0)));
            skirt.world.step(1.0 / 30.0).unwrap();
            deepest = deepest.max(skirt.depth());
        }
        // The thigh now points along +Z. Whatever crosses its plane in front must do so above it.
        let crossings = skirt.edges().into_iter().filter(|[a, b]| (a.x < 0.09) != (b.x < 0.09));
        let crossings = crossings.map(|[a, b]| a.lerp(b, (0.09 - a.x) / (b.x - a.x))).filter(|point| point.z > 0.1);
        (deepest, crossings.map(|point| point.y - 0.92).collect::<Vec<_>>(), skirt.points())
    };
    let (.., unlinked) = kick(false, 600);
    for rate in [600, 240] {
        let (deepest, heights, points) = kick(true, rate);
        println!("at {rate} steps a second: depth {deepest} m, heights over the thigh {heights:?}");
        assert!(deepest < 0.005);
        assert!(heights.len() >= 5 && heights.iter().all(|&height| height > 0.0));
        assert!(points[8].y > 0.75 && unlinked[8].y < 0.7, "it is the links that lift the front");
    }
}

#[test]
fn a_collider_wins_over_an_angle_limit_and_the_chain_settles() {
    let skeleton = strand(Vec3::ZERO, Vec3::Y * -0.2, 1);
    let set = json!({"roots": ["s0"], "bones": {"max_deg": 20, "radius": 0.0}});
    // It rolls in from the side, until its surface is 45 degrees from the vertical as the root sees it.
    let shapes = json!([{"joint": "s0", "capsule": {"from": [0, -0.2, -1], "to": [0, -0.2, 1], "radius": 0.2 * 0.5_f32.sqrt()}}]);
    let mut bone = Rigged::new(&skeleton, set, json!([]));
    let post = bone.world.create(&skeleton, WorldTransform::new(DVec3::X * -0.3, Quat::IDENTITY)).unwrap();
    bone.world.add_component(post, load(&bone.library, "colliders", "post", json!({"shapes": shapes}))).unwrap();
    bone.world.borrow_colliders(bone.object, Some(post)).unwrap();
    for frame in 0..=30 {
        bone.world
            .set_base(post, WorldTransform::new(DVec3::X * 0.01 * f64::from(frame - 30), Quat::IDENTITY))
            .unwrap();
        bone.run(1);
    }
    bone.run(90);
    let (settled, angle) =
        (bone.tip(), |bone: &Rigged| (bone.tip() - Vec3::Y * 2.0).angle_between(Vec3::NEG_Y).to_degrees());
    assert!(
        (angle(&bone) - 45.0).abs() < 1.0 && bone.depth() < 0.002,
        "{} degrees, {} deep",
        angle(&bone),
        bone.depth()
    );
    for _ in 0..60 {
        bone.run(1);
        assert!(bone.tip().distance(settled) < 1e-4);
    }
    assert!(bone.explanation().contains("asleep"), "{}", bone.explanation());
    bone.world.destroy(post).unwrap();
    bone.run(15);
    assert!(angle(&bone) < 20.5, "the limit holds again");
}

#[test]
fn an_hour_of_violent_motion_stays_finite_and_bounded() {
    let mut set = skirt_set();
    (set["bones"], set["friction"]) = (json!({"max_deg": 70, "stiffness": [3, 0]}), json!(0.5));
    let mut shapes = thighs();
    let others =
        [json!({"joint": "thigh_l", "box": {"size": [0.1, 0.6, 0.2]}}), json!({"plane": {"point": [0, 0.6, 0]}})];
    shapes.as_array_mut().unwrap().extend(others);
    let (mut skirt, mut random) = (Rigged::new(&skirted(2), set, shapes), Random::new(7));
    skirt.world.set_wind(Wind::new(Vec3::X * 30.0).with_gusts(1.0)).unwrap();
    let (rest, mut position) = (skirt.edges(), Vec3::ZERO);
    while skirt.world.frame().time < 3600.0 {
        let mut vector = |size: f32| Vec3::from([(); 3].map(|()| random.between(-size, size)));
        position += vector(2.0);
        (0..3).for_each(|joint| skirt.turn(joint, Quat::from_scaled_axis(vector(2.0))));
        let mut base = WorldTransform::new(position.as_dvec3(), Quat::from_scaled_axis(vector(1.0)));
        base.scale = [1.0, 1.0, 1.0, 0.1, 20.0][random.below(5)];
        skirt.world.set_base(skirt.object, base).unwrap();
        let longest = [0.0, 1e-5, 0.02, 1.0, 1.0, 1.0, 1.0, 1.0][random.below(8)];
        skirt.world.step(random.between(0.0, longest)).unwrap();
        assert!(skirt.world.warnings().is_empty());
        assert!(skirt.points().iter().all(|point| point.distance(Vec3::Y) < 0.75));
    }
    // It may have wound itself round a leg. Freed of that, it settles as a skirt.
    skirt.world.add_component(skirt.object, Colliders::empty().unwrap()).unwrap();
    (0..3).for_each(|joint| skirt.turn(joint, Quat::IDENTITY));
    skirt
        .world
        .set_base(skirt.object, WorldTransform::IDENTITY)
        .and(skirt.world.set_wind(Wind::new(Vec3::ZERO)))
        .unwrap();
    skirt.run(300);
    assert!(
        skirt.edges().iter().zip(&rest).all(|(now, rest)| now[0].distance(now[1]) < 1.05 * rest[0].distance(rest[1]))
    );
}

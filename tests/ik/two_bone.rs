use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::body::{self, joint, position};
use crate::synthetic;

/// Where the three joints end up.
fn solved(limb: &TwoBone) -> [Vec3; 3] {
    let mut turns = [TwoBoneTurns::default()];
    TwoBone::solve_batch(SimdLevel::Best, &[*limb], &mut turns).unwrap();
    moved(limb, &turns[0])
}

fn moved(limb: &TwoBone, turns: &TwoBoneTurns) -> [Vec3; 3] {
    let ([root, middle, end], [first, second]) = (limb.joints, limb.rotations);
    let (swing, bend) = (first * turns.root * first.conjugate(), second * turns.middle * second.conjugate());
    [root, root + swing * (middle - root), root + swing * (middle - root + bend * (end - middle))]
}

/// Bones of 0.5 m along +Z, with the elbow up.
fn arm(target: Vec3) -> TwoBone {
    TwoBone::new([Vec3::ZERO, Vec3::new(0.0, 0.3, 0.4), Vec3::Z * 0.8], [Quat::IDENTITY; 2], Vec3::X, target)
}

fn random_limb(random: &mut Random) -> TwoBone {
    let (frame, root) = (synthetic::rotation(random), synthetic::vector(random, 1.0));
    let upper = frame * Vec3::Z * random.between(0.3, 0.5);
    let lower = frame * Quat::from_rotation_x(random.between(-0.1, 2.5)) * Vec3::Z * random.between(0.3, 0.5);
    let target = root + synthetic::rotation(random) * Vec3::Z * random.between(0.21, 0.59);
    let rotations = [synthetic::rotation(random), synthetic::rotation(random)];
    let mut limb = TwoBone::new([root, root + upper, root + upper + lower], rotations, frame * Vec3::X, target);
    limb.pole = synthetic::vector(random, 1.0) * random.below(2) as f32;
    limb
}

#[test]
fn batches_reach_their_targets_and_match_the_scalar_solver_at_every_simd_level() {
    let mut random = Random::new(1);
    let mut limbs: Vec<TwoBone> = (0..2003).map(|_| random_limb(&mut random)).collect();
    for limb in &mut limbs[1000..] {
        (limb.softness, limb.weight, limb.target) = (0.2, random.between(0.0, 1.0), limb.target * 1.5);
    }
    let [mut best, mut baseline] = [(); 2].map(|()| vec![TwoBoneTurns::default(); limbs.len()]);
    TwoBone::solve_batch(SimdLevel::Best, &limbs, &mut best).unwrap();
    TwoBone::solve_batch(SimdLevel::Baseline, &limbs[3..], &mut baseline[3..]).unwrap();
    assert_eq!(best[3..], baseline[3..]);
    for (index, (limb, turns)) in limbs.iter().zip(&best).enumerate() {
        let (wide, plain) = (moved(limb, turns), moved(limb, &limb.solve()));
        assert!(wide[1].distance(plain[1]) + wide[2].distance(plain[2]) < 5e-4, "limb {index}");
        assert!(index >= 1000 || wide[2].distance(limb.target) < 1e-4, "limb {index}");
    }
    assert!(TwoBone::solve_batch(SimdLevel::Best, &limbs, &mut best[1..]).is_err());
}

#[test]
fn a_soft_knee_opens_steadily() {
    let knee = |millimetres: u16| {
        let mut limb = arm(Vec3::Z * f32::from(millimetres) / 1000.0);
        limb.softness = 0.05;
        let [root, middle, end] = solved(&limb).map(|point| point.as_dvec3());
        (root - middle).angle_between(end - middle).to_degrees()
    };
    for millimetres in 900..1100 {
        let opened = knee(millimetres + 1) - knee(millimetres);
        assert!(opened > 0.0 && opened < 0.5, "{opened}° at {millimetres} mm");
    }
    assert!(knee(1100) > 165.0);
}

#[test]
fn the_elbow_does_not_flip_as_the_target_sweeps_through_the_pole() {
    for aside in [0.0, 1e-4, 0.01, -0.05, 0.2] {
        let elbow = |step: u16| {
            let mut limb = arm(Quat::from_rotation_x(-0.1 * f32::from(step).to_radians()) * Vec3::new(aside, 0.0, 0.7));
            limb.pole = Vec3::Y;
            solved(&limb)[1]
        };
        for step in 0..1500 {
            let jump = elbow(step).distance(elbow(step + 1));
            assert!(jump < if aside.abs() < 1e-3 { 0.002 } else { 0.02 }, "{jump} m at step {step}, {aside} aside");
        }
    }
}

#[test]
fn a_target_on_the_shoulder_keeps_the_elbow_on_its_side() {
    let mut random = Random::new(2);
    for noise in [0.0, 1e-7, 1e-4, 2e-3] {
        for _ in 0..50 {
            let mut limb = arm(synthetic::vector(&mut random, noise));
            limb.pole = Vec3::Y;
            let [_, elbow, hand] = solved(&limb);
            assert!(elbow.y > 0.45 && hand.length() < 0.03, "{elbow} {hand}");
        }
    }
    let collapsed = TwoBone::new([Vec3::ZERO; 3], [Quat::IDENTITY; 2], Vec3::X, Vec3::ZERO);
    for limb in [collapsed, arm(Vec3::Z * -0.8), arm(Vec3::X * 1e9)] {
        assert!(solved(&limb).iter().all(|point| point.is_finite()));
    }
    assert!(solved(&arm(Vec3::Z * -0.8))[2].distance(Vec3::Z * -0.8) < 1e-4);
}

#[test]
fn the_elbow_points_at_the_pole() {
    for pole in [Vec3::X, Vec3::NEG_Y, Vec3::new(-1.0, 1.0, 0.5)] {
        let mut limb = arm(Vec3::new(0.2, 0.1, 0.6));
        limb.pole = pole;
        let across = |vector: Vec3| vector.reject_from(limb.target).normalize();
        assert!(across(solved(&limb)[1]).distance(across(pole)) < 1e-3, "{pole}");
    }
}

const ARM: &str = r#""chains": [{"solver": "two_bone", "root": "upper_arm_l",
    "targets": [{"joint": "hand_l", "name": "palm", "offset": [0.08, 0, 0]}]}]"#;

#[test]
fn a_rig_reaches_across_twist_joints_at_any_scale_place_and_axes() {
    let rotation = Quat::from_rotation_y(-1.0) * Quat::from_rotation_x(0.4);
    for (unit, scale, axes) in [(1.0, 1.0, Axes::Gltf), (0.01, 2.0, Axes::Unity), (0.01, 0.5, Axes::Unreal)] {
        let base = WorldTransform { position: DVec3::new(1e5, 3.0, -1e5), rotation: Quat::from_rotation_y(2.0), scale };
        let (out, mut world) = (axes.outward(), World::new(WorldSettings::default().with_axes(axes)));
        let object = world.create(&body::skeleton(unit), out.world_transform(base)).unwrap();
        world.add_component(object, body::authored("ik_rig", ARM).unwrap()).unwrap();
        let place = base.transform_point(Vec3::new(0.25, 1.2, 0.4));
        let free = IkTarget::new(object, "palm", out.position(place));
        for target in [free, free.with_rotation(out.rotation(base.rotation * rotation))] {
            world.set_ik_targets([target]).unwrap();
            world.step(0.1).unwrap();
            let hand = axes.inward().world_transform(joint(&world, object, "hand_l"));
            assert!(hand.transform_point(Vec3::X * 0.08).distance(place) < 1e-4, "{axes:?}");
            assert!(target == free || hand.rotation.dot(base.rotation * rotation).abs() > 0.999_999);
        }
    }
}

#[test]
fn weights_fade_and_never_pile_up_on_a_pose_that_nothing_animates() {
    let (mut world, object) = body::rigged(ARM);
    let (rest, mut target) = (body::pose(&world, object), IkTarget::new(object, "palm", DVec3::new(0.3, 1.2, 0.3)));
    target.fade = 0.5;
    world.set_ik_targets([target.with_weight(0.5)]).unwrap();
    let hands: Vec<DVec3> =
        (0..8).map(|_| world.step(0.125).map(|()| position(&world, object, "hand_l")).unwrap()).collect();
    assert!(hands[0].distance(target.position) > hands[1].distance(target.position) + 0.05);
    assert!(hands[1..].iter().all(|&hand| hand == hands[1]));
    world.set_ik_targets([target.with_weight(0.0)]).unwrap();
    world.step(1.0).unwrap();
    assert_eq!(body::pose(&world, object), rest);
}

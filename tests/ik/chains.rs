use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::body::{self, RANGES, Range, joint, limited_rig, position};

fn assert_within_limits(world: &World, object: Object) {
    let (pose, skeleton) = (body::pose(world, object), world.skeleton(object).unwrap());
    for Range(name, axis, swing, [low, high]) in RANGES {
        let (local, axis) =
            (pose[skeleton.joint_index(name).unwrap()].rotation.as_dquat().normalize(), axis.as_dvec3());
        let twist = (2.0 * (local.xyz().dot(axis) / local.w).atan()).to_degrees() as f32;
        let swung = (local * axis).angle_between(axis).to_degrees() as f32;
        assert!(swung < swing + 0.05 && (low - 0.05..high + 0.05).contains(&twist), "{name}: {swung}° and {twist}°");
    }
}

/// The share of targets that are met, when each is where a random pose within the limits has its joint.
fn share_reached(solver: &str, root: &str, ends: &[&str], with_rotation: bool) -> f32 {
    const TRIES: usize = 1000;
    let (mut world, object) = body::rigged(&limited_rig(solver, root, ends));
    let skeleton = world.skeleton(object).unwrap();
    let model = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
    let (mut random, mut reached, top) = (Random::new(3), 0, skeleton.joint_index(root).unwrap());
    for _ in 0..TRIES {
        for Range(name, axis, swing, [low, high]) in RANGES {
            let index = skeleton.joint_index(name).unwrap();
            let toward = Quat::from_axis_angle(axis, random.between(-3.2, 3.2)) * axis.any_orthonormal_vector();
            let rotation = Quat::from_axis_angle(toward, swing.to_radians() * random.between(0.0, 1.0).sqrt())
                * Quat::from_axis_angle(axis, random.between(low, high).to_radians());
            if skeleton.chain_to_top(index).any(|above| above == top) {
                world.write_pose(model, index, &[Transform { rotation, ..skeleton.joints()[index].rest }]).unwrap();
            }
        }
        let target = |end: &&str| {
            let wanted = joint(&world, model, end);
            let target = IkTarget::new(object, *end, wanted.position);
            if with_rotation { target.with_rotation(wanted.rotation) } else { target }
        };
        world.set_ik_targets(ends.iter().map(target)).unwrap();
        // So long a step leaves no memory of the last solution.
        world.step(10.0).unwrap();
        assert_within_limits(&world, object);
        reached += usize::from(ends.iter().all(|end| {
            let (got, wanted) = (joint(&world, object, end), joint(&world, model, end));
            got.position.distance(wanted.position) < 1e-3
                && (!with_rotation || (got.rotation * wanted.rotation.conjugate()).xyz().length() < 0.004)
        }));
    }
    println!("{solver} from {root} to {ends:?}, rotation {with_rotation}: {reached} of {TRIES}");
    reached as f32 / TRIES as f32
}

#[test]
fn ccd_reaches_random_targets_within_its_limits() {
    let shares = ["upper_arm_l", "spine"].map(|root| share_reached("ccd", root, &["hand_l"], false));
    assert!(shares.iter().all(|&share| share >= 0.99), "{shares:?}");
}

#[test]
fn the_jacobian_solver_reaches_random_targets_within_its_limits() {
    for with_rotation in [false, true] {
        let cases = [("upper_arm_l", &["hand_l"][..]), ("spine", &["hand_l"]), ("spine", &["hand_l", "hand_r"])];
        let shares = cases.map(|(root, ends)| share_reached("jacobian", root, ends, with_rotation));
        assert!(shares.iter().all(|&share| share >= 0.99), "{shares:?}");
    }
}

#[test]
fn chains_steer_around_obstacles_smoothly() {
    for solver in ["ccd", "jacobian"] {
        let path =
            |frame: u16| DVec3::new(0.6, 1.3, 0.15).lerp(DVec3::new(0.2, 1.35, 0.42), f64::from(frame.min(60)) / 60.0);
        let run = |obstacles: &[Obstacle]| {
            let (mut world, object) = body::rigged(&limited_rig(solver, "upper_arm_l", &["hand_l"]));
            world.set_ik_obstacles(object, obstacles.iter().copied()).unwrap();
            let frames = (0..90).map(|frame| {
                world.set_ik_targets([IkTarget::new(object, "hand_l", path(frame))]).unwrap();
                world.step(1.0 / 60.0).unwrap();
                assert_within_limits(&world, object);
                ["upper_arm_l", "forearm_l", "hand_l"].map(|name| position(&world, object, name))
            });
            frames.collect::<Vec<_>>()
        };
        let center = run(&[])[89][1] + DVec3::new(0.03, 0.07, 0.0);
        let clearance = |[shoulder, elbow, hand]: &[DVec3; 3]| {
            let along =
                (0..=100).flat_map(|step| [shoulder, hand].map(|end| elbow.lerp(*end, f64::from(step) / 100.0)));
            along.map(|point| point.distance(center) - 0.04 - 0.07).fold(f64::MAX, f64::min)
        };
        assert!(clearance(&run(&[])[89]) < -0.02);
        let frames = run(&[Obstacle::sphere(center, 0.07)]);
        for (frame, pair) in frames.windows(2).enumerate() {
            assert!(clearance(&pair[1]) > -1e-3, "{solver} is inside at frame {frame}");
            assert!(pair[0][1].distance(pair[1][1]) < 0.04, "{solver} jumps at frame {frame}");
        }
        assert!(frames[89][2].distance(path(89)) < 1e-3, "{solver}");
    }
}

#[test]
fn a_target_out_of_reach_leaves_the_chain_stretched_and_still() {
    for solver in ["ccd", "jacobian"] {
        let (mut world, object) = body::rigged(&limited_rig(solver, "upper_arm_l", &["hand_l"]));
        let (shoulder, way) = (position(&world, object, "upper_arm_l"), DVec3::new(0.6, 0.0, 0.8));
        world.set_ik_targets([IkTarget::new(object, "hand_l", shoulder + way)]).unwrap();
        let hands: Vec<DVec3> =
            (0..60).map(|_| world.step(0.02).map(|()| position(&world, object, "hand_l")).unwrap()).collect();
        assert!(hands[59].distance(shoulder + way * 0.56) < 0.01, "{solver}: {}", hands[59]);
        assert!(hands[30..].windows(2).all(|pair| pair[0].distance(pair[1]) < 5e-4), "{solver}");
    }
}

#[test]
fn comfort_spares_a_joint() {
    for solver in ["ccd", "jacobian", "aim"] {
        let turn_of_spine = |comfort: f32| {
            let (mut world, object) = body::rigged(&format!(
                r#""joints": {{"spine": {{"comfort": {comfort}}}}},
                "chains": [{{"solver": "{solver}", "root": "spine", "targets": [{{"joint": "hand_l"}}]}}]"#
            ));
            world.set_ik_targets([IkTarget::new(object, "hand_l", DVec3::new(0.3, 1.2, 0.5))]).unwrap();
            world.step(0.1).unwrap();
            joint(&world, object, "spine").rotation.xyz().length()
        };
        assert!(turn_of_spine(10.0) < 0.4 * turn_of_spine(1.0), "{solver}");
    }
}

#[test]
fn aiming_shares_the_turn_and_lets_go_behind() {
    let rig = |more: &str| {
        body::rigged(&format!(
            r#""joints": {{"neck": {{"cone": {{"swing_deg": 10, "twist_deg": [-10, 10]}}}}}},
            "chains": [{{"solver": "aim", "root": "spine", "targets": [{{"joint": "head", "offset": [0, 0.1, 0.1]}}]{more}}}]"#
        ))
    };
    let (mut world, object) = rig("");
    for target in [DVec3::new(2.0, 1.0, 1.0), DVec3::new(-0.3, 1.9, 0.4), DVec3::new(0.0, 0.0, 30.0)] {
        world.set_ik_targets([IkTarget::new(object, "head", target)]).unwrap();
        world.step(0.1).unwrap();
        let head = joint(&world, object, "head");
        let way = (target - head.transform_point(Vec3::new(0.0, 0.1, 0.1))).normalize().as_vec3();
        assert!((head.rotation * Vec3::Z).distance(way) < 1e-3, "{target}");
        let share = joint(&world, object, "spine").rotation.xyz().length() / head.rotation.xyz().length();
        assert!((0.15..0.5).contains(&share), "{share}");
    }
    let ((mut world, object), mut last) = (rig(r#", "max_deg": 70"#), Vec3::Z);
    for degrees in 0..360 {
        let target = Quat::from_rotation_y((degrees as f32).to_radians()) * Vec3::new(0.0, 1.67, 5.0);
        world.set_ik_targets([IkTarget::new(object, "head", target.as_dvec3())]).unwrap();
        world.step(0.01).unwrap();
        let sight = joint(&world, object, "head").rotation * Vec3::Z;
        assert!(sight.distance(last) < 0.07 && sight.angle_between(Vec3::Z).to_degrees() < 72.0, "{degrees}°");
        last = sight;
    }
}

//! The host's physics, played by bodies that the tests move themselves.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::counting::measure;
use crate::figure::*;

fn hosted(axes: Axes, behavior: RagdollBehavior) -> Stage {
    let mut stage = Stage::bare(WorldSettings::default().with_axes(axes), WorldTransform::IDENTITY);
    stage.world.set_ragdoll_physics(stage.hero, RagdollPhysics::Host).unwrap();
    stage.behave(behavior);
    assert_eq!(frame(&mut stage, |_| ())[0].mode, BodyMode::Off);
    stage
}

/// Runs a frame, in which `physics` changes the bodies.
fn frame(stage: &mut Stage, physics: impl FnOnce(&mut [BodyState])) -> [BodyDrive; BODIES] {
    let (world, mut drives) = (&mut stage.world, [BodyDrive::default(); BODIES]);
    world.begin_frame(DT).unwrap();
    Phase::ALL[..5].iter().for_each(|&phase| world.run_phase(phase, &Inline).unwrap());
    world.drive_ragdoll(stage.hero, DT, &mut drives).unwrap();
    let mut bodies = drives.map(|drive| drive.state);
    physics(&mut bodies);
    world.set_ragdoll_bodies(stage.hero, &bodies).unwrap();
    Phase::ALL[5..].iter().for_each(|&phase| world.run_phase(phase, &Inline).unwrap());
    drives
}

#[test]
fn the_description_fits_the_bodies_and_the_pose_follows_them_in_any_axes() {
    for axes in [Axes::Gltf, Axes::Unity, Axes::Unreal] {
        let (mut stage, map) = (hosted(axes, RagdollBehavior::Powered), axes.outward());
        let (bodies, drives) = (stage.world.ragdoll_description(stage.hero).unwrap(), frame(&mut stage, |_| ()));
        assert!(drives.iter().all(|drive| drive.reset && drive.mode == BodyMode::Dynamic));
        let at = |body: usize, frame: Transform| {
            drives[body].state.position.as_vec3() + drives[body].state.rotation * frame.translation
        };
        for (index, body) in bodies.iter().enumerate().skip(1) {
            let joint = stage.world.joint_in_world(stage.hero, body.joint).unwrap();
            let gaps = [
                at(index, body.anchor).distance(at(body.parent.unwrap(), body.anchor_in_parent)),
                joint.transform_point(body.in_joint.translation).distance(drives[index].state.position) as f32,
            ];
            assert!(gaps.iter().all(|&gap| gap < map.length(1e-3)), "{axes:?} {index} {gaps:?}");
            assert!(drives[index].motor.error.length() < 1e-3 && body.lowest.cmple(body.highest).all());
        }
        let (before, shift) = (stage.joints(), DVec3::new(1.0, 0.0, 2.0));
        assert!(
            !frame(&mut stage, |bodies| bodies.iter_mut().for_each(|it| it.position += map.position(shift)))[0].reset
        );
        (0..8).for_each(|_| _ = frame(&mut stage, |_| ()));
        assert!(farthest(&stage.joints(), &Vec::from_iter(before.iter().map(|&it| it + shift))) < 1e-3, "{axes:?}");
    }
}

#[test]
fn motors_pull_back_the_same_way_in_any_axes() {
    const SHIN: usize = 9;
    for axes in [Axes::Gltf, Axes::Unity, Axes::Unreal] {
        let (mut stage, map) = (hosted(axes, RagdollBehavior::Powered), axes.outward());
        frame(&mut stage, |bodies| {
            bodies[SHIN].rotation = map.rotation(Quat::from_rotation_x(0.5)) * bodies[SHIN].rotation
        });
        let motor = frame(&mut stage, |_| ())[SHIN].motor;
        assert!(axes.inward().spin(motor.axes * motor.error).abs_diff_eq(Vec3::X * -0.5, 1e-3), "{axes:?}");
        let room = [motor.to_lowest, motor.to_highest].map(|it| axes.inward().spin(motor.axes * it).x);
        assert!((room[0].min(room[1]) + 0.62).abs() < 0.03 && room[0].max(room[1]) > 1.5, "{axes:?} {room:?}");
        assert!((100.0..240.0).contains(&(motor.max_torque.max_element() / map.length(map.length(1.0)))));
    }
}

#[test]
fn a_muscle_is_weaker_when_short_or_fast_and_stronger_when_stretched() {
    const SHIN: usize = 9;
    let torque = |bend: f32, speed: f32| {
        let mut stage = hosted(Axes::Gltf, RagdollBehavior::Powered);
        frame(&mut stage, |bodies| {
            (bodies[SHIN].rotation, bodies[SHIN].spin) =
                (Quat::from_rotation_x(bend) * bodies[SHIN].rotation, Vec3::X * speed);
        });
        frame(&mut stage, |_| ())[SHIN].motor.max_torque.x
    };
    let best = torque(1.4, 0.0);
    assert!(torque(0.1, 0.0) < 0.6 * best && torque(1.4, -8.0) < 0.5 * best && torque(1.4, 8.0) > 1.2 * best);
    assert!(torque(1.4, 40.0) < 1.6 * best);
}

#[test]
fn bad_bodies_and_calls_are_refused_and_change_nothing() {
    let mut stage = hosted(Axes::Gltf, RagdollBehavior::Limp);
    let good = frame(&mut stage, |_| ()).map(|drive| drive.state);
    let (world, hero, hash) = (&stage.world, stage.hero, stage.world.state_hash().unwrap());
    type Spoiler = fn(&mut BodyState);
    let spoilers: [(Spoiler, &str); 5] = [
        (|it| it.position.y = f64::NAN, "position"),
        (|it| it.position.x = 1e12, "too far"),
        (|it| it.rotation = Quat::from_array([0.0; 4]), "rotation"),
        (|it| it.velocity.z = f32::INFINITY, "velocity"),
        (|it| it.spin.x = f32::NAN, "spin"),
    ];
    for (spoil, word) in spoilers {
        let mut bodies = good.map(|body| BodyState::new(body.position, body.rotation, Vec3::ONE, body.spin));
        spoil(&mut bodies[3]);
        refused(world.set_ragdoll_bodies(hero, &bodies), &["\"head\"", "\"human\"", word]);
    }
    refused(world.set_ragdoll_bodies(hero, &good[1..]), &["13", "14"]);
    refused(world.drive_ragdoll(hero, 0.0, &mut [BodyDrive::default(); BODIES]), &["step"]);
    refused(world.push_ragdoll(hero, CHEST, Vec3::NAN, None), &["impulse"]);
    refused(world.push_ragdoll(hero, 99, Vec3::X, None), &["99"]);
    refused(world.set_ragdoll_part(hero, HIPS, RagdollPart::new(2.0, 1.0)), &["physics"]);
    refused(world.set_ragdoll_part(hero, LEFT_HAND, RagdollPart::default()), &["\"hand_l\""]);
    assert_eq!(world.state_hash().unwrap(), hash);
}

#[test]
fn frames_allocate_nothing() {
    use RagdollBehavior::*;
    let mut stage = hosted(Axes::Unreal, GetUp);
    (0..3).for_each(|_| _ = frame(&mut stage, |_| ()));
    let (count, _) = measure(|| {
        for behavior in [Stagger, Brace, ProtectHead, Limp, GetUp, Powered, Animated] {
            stage.shove(behavior, [0.0, 0.0, 1.0]);
            (0..10).for_each(|_| _ = frame(&mut stage, |_| ()));
        }
    });
    assert_eq!(count, 0);
}

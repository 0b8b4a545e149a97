//! Retargeting, on made-up rigs and on the public data.

#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "import")]
mod real;
#[path = "../synthetic/mod.rs"]
mod synthetic;

use std::sync::Arc;

use sinew::glam::{Mat4, Quat, Vec3};
use sinew::*;

/// How a made-up human differs from a T-posed one with world-aligned joints.
#[derive(Clone, Copy)]
struct Build {
    arms_down: f32,
    spines: usize,
    thigh: f32,
    shin: f32,
    /// Seeds random bone axes.
    axes: Option<u64>,
    /// Whether its names say nothing.
    nameless: bool,
}

const PLAIN: Build = Build { arms_down: 0.0, spines: 3, thigh: 0.45, shin: 0.45, axes: None, nameless: false };
const OTHER: Build = Build { arms_down: 45.0, spines: 5, thigh: 0.34, shin: 0.24, axes: Some(7), nameless: false };

fn human(build: Build) -> Arc<Skeleton> {
    let hips = Vec3::Y * (0.08 + build.thigh + build.shin);
    let mut parts: Vec<(String, Option<usize>, Vec3)> = vec![("Hips".into(), None, hips)];
    let mut grow = |from: usize, names: &[String], steps: &[Vec3]| {
        names.iter().zip(steps).fold(from, |parent, (name, &step)| {
            parts.push((name.clone(), Some(parent), parts[parent].2 + step));
            parts.len() - 1
        })
    };
    let spines: Vec<String> = (0..build.spines).map(|index| format!("Spine{index}")).collect();
    let chest = grow(0, &spines, &vec![Vec3::Y * 0.4 / build.spines as f32; build.spines]);
    grow(chest, &["Neck".into(), "Head".into()], &[Vec3::Y * 0.1; 2]);
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let out = Vec3::new(x * build.arms_down.to_radians().cos(), -build.arms_down.to_radians().sin(), 0.0);
        let names = |parts: [&str; 4]| parts.map(|part| format!("{side}{part}"));
        grow(
            chest,
            &names(["Shoulder", "Arm", "ForeArm", "Hand"]),
            &[Vec3::X * x * 0.05, Vec3::X * x * 0.12, out * 0.3, out * 0.27],
        );
        let toe = Vec3::new(0.0, -0.07, 0.14);
        grow(
            0,
            &names(["UpLeg", "Leg", "Foot", "Toe"]),
            &[Vec3::X * x * 0.1, -Vec3::Y * build.thigh, -Vec3::Y * build.shin, toe],
        );
    }
    let mut random = build.axes.map(Random::new);
    let frames: Vec<Mat4> = (parts.iter())
        .map(|part| {
            Mat4::from_rotation_translation(random.as_mut().map_or(Quat::IDENTITY, synthetic::rotation), part.2)
        })
        .collect();
    let joint = |(index, (name, parent, _)): (usize, (String, Option<usize>, Vec3))| {
        let rest = Transform::from_matrix(&(parent.map_or(Mat4::IDENTITY, |it| frames[it].inverse()) * frames[index]));
        Joint::new(if build.nameless { format!("n{index}") } else { name }, parent.map(|it| it as u16), rest)
    };
    Skeleton::new(format!("human{}", build.spines), parts.into_iter().enumerate().map(joint).collect(), Some(0))
        .unwrap()
}

fn in_base_space(skeleton: &Skeleton, pose: &[Transform]) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::ZERO; pose.len()];
    synthetic::scalar::model_matrices(skeleton, pose, &mut matrices);
    matrices
}

/// The worst angle between the source's and the target's upper arms, forearms, thighs and shins.
fn limb_error_deg(retargeter: &Retargeter, poses: [&[Transform]; 2]) -> f32 {
    let [theirs, ours] = [0, 1].map(|rig| {
        let (body, matrices) = (
            &retargeter.bodies().unwrap()[rig],
            in_base_space([retargeter.source(), retargeter.target()][rig], poses[rig]),
        );
        let bones =
            body.arms.iter().chain(&body.legs).flat_map(|limb| [(limb.upper, limb.lower), (limb.lower, limb.end)]);
        bones.map(|(from, to)| (matrices[to].w_axis - matrices[from].w_axis).truncate()).collect::<Vec<_>>()
    });
    theirs.iter().zip(ours).map(|(theirs, ours)| theirs.angle_between(ours).to_degrees()).fold(0.0, f32::max)
}

fn retargeter(source: Build, target: Build) -> Arc<Retargeter> {
    Retargeter::new("map", &human(source), &human(target), &RetargetSettings::default()).unwrap()
}

#[test]
fn a_t_pose_source_drives_a_rig_with_lowered_arms_and_other_axes() {
    for target in [OTHER, Build { nameless: true, ..OTHER }, Build { spines: 1, ..OTHER }] {
        let retargeter = retargeter(PLAIN, target);
        let clip = synthetic::clip(retargeter.source(), 1);
        let moved = retargeter.retarget_clip(&clip, &ClipSettings::default()).unwrap();
        assert_eq!((moved.name(), moved.duration(), moved.is_looping()), (clip.name(), clip.duration(), true));
        for time in [0.0, 0.31, 1.7] {
            let (theirs, ours) = (clip.local_pose(time), moved.local_pose(time));
            assert!(limb_error_deg(&retargeter, [&theirs, &ours]) < 0.1);
            // The head turns as far from its rest as the source's does, however many spine joints lead to it.
            let turn = |rig: usize, skeleton: &Skeleton, pose| {
                let head = retargeter.bodies().unwrap()[rig].head().unwrap();
                Transform::from_matrix(
                    &(in_base_space(skeleton, pose)[head] * skeleton.rest_matrices()[head].inverse()),
                )
                .rotation
            };
            assert!(turn(0, retargeter.source(), &theirs).angle_between(turn(1, retargeter.target(), &ours)) < 0.005);
        }
    }
}

#[test]
fn a_planted_foot_stays_planted_on_other_legs() {
    let retargeter = retargeter(PLAIN, OTHER);
    let (source, times) = (retargeter.source(), (0..=30).map(|key| key as f32 / 30.0).collect::<Vec<_>>());
    let mut squat = ClipSource::new("squat");
    let heights = times.iter().map(|bend| Vec3::new(0.0, 0.08 + 0.9 * bend.cos(), 2.0)).collect();
    squat.joints.push(JointTrack { translation: Some(Keys::linear(times.clone(), heights)), ..Default::default() });
    for (side, (part, bend)) in ["Left", "Right"]
        .into_iter()
        .flat_map(|side| [("UpLeg", -1.0), ("Leg", 2.0), ("Foot", -1.0)].map(|it| (side, it)))
    {
        let rotation =
            Some(RotationKeys::linear(times.clone(), times.iter().map(|time| Quat::from_rotation_x(bend * time))));
        squat.joints.push(JointTrack {
            joint: source.joint_index(&format!("{side}{part}")).unwrap(),
            rotation,
            ..Default::default()
        });
    }
    let moved = synthetic::encode(retargeter.target(), &retargeter.retarget_source(&squat).unwrap());
    let foot = retargeter.target().joint_index("LeftFoot").unwrap();
    for time in [0.0, 0.5, 1.0] {
        let ankle = in_base_space(retargeter.target(), &moved.local_pose(time))[foot].w_axis.truncate();
        assert!(ankle.abs_diff_eq(Vec3::new(0.1, 0.08, 2.0 * retargeter.scale()), 1e-3), "{ankle} at {time}");
    }
}

#[test]
fn a_component_retargets_its_parent_live_and_survives_a_restore() {
    let retargeter = retargeter(PLAIN, OTHER);
    let (clip, mut world) = (synthetic::clip(retargeter.source(), 1), World::default());
    let [actor, double] =
        [retargeter.source(), retargeter.target()].map(|it| world.create(it, WorldTransform::IDENTITY).unwrap());
    assert_eq!(world.add_component(actor, &retargeter).unwrap_err().kind(), ErrorKind::Mismatch);
    world
        .set_layers(actor, &[Layer::new(&clip)])
        .and(world.add_component(double, &retargeter))
        .and(world.step(0.1))
        .unwrap();
    assert!(world.warnings()[0].message.contains("no parent"));
    world.attach(double, actor, Attachment::Base { offset: WorldTransform::IDENTITY }).unwrap();
    let (snapshot, mut pose) =
        (world.snapshot().unwrap(), vec![Transform::IDENTITY; retargeter.target().joint_count()]);
    world.step(0.4).and(world.read_pose(double, &mut pose)).unwrap();
    assert!(limb_error_deg(&retargeter, [&clip.local_pose(0.5), &pose]) < 0.1);
    let hash = world.state_hash();
    world.restore(&snapshot, &Library::new()).and(world.step(0.4)).unwrap();
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn overrides_win_and_mistakes_in_them_are_named() {
    let library = Library::from_iter([human(PLAIN), human(OTHER), synthetic::skeleton(30, 1)]);
    let load = |target: &str, joints: &str| {
        let text = format!(
            r#"{{"kind": "retargeter", "version": 1, "source": "human3", "target": "{target}", "joints": {{{joints}}}}}"#
        );
        library.load_json("map.json", text.as_bytes()).and_then(|asset| asset.downcast::<Retargeter>())
    };
    let map = load("human5", r#""Head": "Neck", "LeftToe": null"#).unwrap();
    let follows = |name| {
        map.source_joint(map.target().joint_index(name).unwrap()).map(|it| map.source().joints()[it].name.as_str())
    };
    assert_eq!(["Head", "LeftToe", "RightToe"].map(follows), [Some("Neck"), None, Some("RightToe")]);
    assert!(load("human5", r#""Haed": "Neck""#).unwrap_err().message().contains("did you mean \"Head\""));
    assert!(load("rig1", "").unwrap_err().message().contains("no left hand was found"));
}

#[test]
fn other_creatures_map_by_name() {
    let small = synthetic::skeleton(12, 1);
    let mut joints = small.joints().to_vec();
    joints.iter_mut().for_each(|joint| {
        (joint.rest.translation, joint.name) = (joint.rest.translation * 3.0, format!("rig:{}", joint.name))
    });
    let large = Skeleton::new("large", joints, Some(0)).unwrap();
    let retargeter = Retargeter::new("map", &small, &large, &RetargetSettings::default()).unwrap();
    let clip = synthetic::clip(&small, 1);
    let moved = retargeter.retarget_clip(&clip, &ClipSettings::default()).unwrap();
    let (theirs, ours) = (in_base_space(&small, &clip.local_pose(0.4)), in_base_space(&large, &moved.local_pose(0.4)));
    assert!(
        theirs
            .iter()
            .zip(ours)
            .all(|(theirs, ours)| (theirs.w_axis.truncate() * 3.0).abs_diff_eq(ours.w_axis.truncate(), 1e-3))
    );
}

//! A stick figure whose feet step along any path.

use std::f32::consts::TAU;
use std::sync::Arc;

use sinew::glam::{Quat, Vec3};
use sinew::{
    Clip, ClipSettings, ClipSource, CurveTrack, Joint, JointTrack, Keys, Library, RotationKeys, Skeleton, Transform,
};

/// Hips, two thighs, two feet, and 27 joints of a tail that sways with the steps.
pub fn skeleton() -> Arc<Skeleton> {
    let joint = |name: &str, parent, x, y| Joint::new(name, parent, Transform::from_translation(Vec3::new(x, y, 0.0)));
    let mut joints =
        vec![joint("hips", None, 0.0, 1.0), joint("thigh_l", Some(0), 0.1, 0.0), joint("thigh_r", Some(0), -0.1, 0.0)];
    joints.extend([joint("foot_l", Some(1), 0.0, -1.0), joint("foot_r", Some(2), 0.0, -1.0)]);
    joints.extend(
        (0..27).map(|link| joint(&format!("tail{link}"), Some(if link == 0 { 0 } else { 4 + link }), 0.0, 0.02)),
    );
    Skeleton::new("walker", joints, None).unwrap()
}

/// A clip that takes two steps a second, at a speed and a rate of turning given for each time.
pub fn clip(
    skeleton: &Arc<Skeleton>,
    name: &str,
    seconds: f32,
    looping: bool,
    gait: impl Fn(f32) -> (f32, f32),
) -> Arc<Clip> {
    let times: Vec<f32> = (0..=(seconds * 30.0) as u32).map(|frame| frame as f32 / 30.0).collect();
    let (mut place, mut yaw) = (Vec3::Y, 0.0);
    let step = |&time: &f32| {
        let (before, (speed, spin)) = ((place, yaw), gait(time));
        place += Quat::from_rotation_y(yaw + spin / 60.0) * Vec3::Z * speed / 30.0;
        yaw += spin / 30.0;
        before
    };
    let path: Vec<(Vec3, f32)> = times.iter().map(step).collect();
    let foot = |time: f32, phase: f32| {
        let (phase, speed) = ((time + phase).fract(), gait(time).0);
        let lift = if phase > 0.5 { -(TAU * phase).sin() * 0.1 * speed.min(1.0) } else { 0.0 };
        Vec3::new(0.0, lift - 1.0, speed * ((phase - 0.5).abs() - 0.25))
    };
    let shifts = |joint, value: &dyn Fn(usize) -> Vec3| JointTrack {
        joint,
        translation: Some(Keys::linear(times.clone(), (0..times.len()).map(value).collect())),
        ..JointTrack::default()
    };
    let turns = |value: &dyn Fn(usize) -> Quat| {
        Some(RotationKeys::Quaternion(Keys::linear(
            times.clone(),
            (0..times.len()).map(|at| value(at).into()).collect(),
        )))
    };
    let sway = |at: usize| Quat::from_rotation_x(0.05 * gait(times[at]).0 * (2.0 * TAU * times[at]).sin());
    let mut source = ClipSource::new(name);
    source.looping = looping;
    source.joints = vec![
        JointTrack { rotation: turns(&|at| Quat::from_rotation_y(path[at].1)), ..shifts(0, &|at| path[at].0) },
        shifts(3, &|at| foot(times[at], 0.0)),
        shifts(4, &|at| foot(times[at], 0.5)),
        JointTrack { joint: 5, rotation: turns(&sway), ..JointTrack::default() },
    ];
    let effort = Keys::linear(times.clone(), times.iter().map(|&time| gait(time).0).collect());
    source.curves = vec![CurveTrack { name: "effort".into(), keys: effort }];
    Clip::new(skeleton, &source, &ClipSettings::default()).unwrap()
}

/// Loops `idle`, `walk` (1.5 m/s), `run` (4 m/s) and `circle` (to the left), and one-shots `start` and `stop`.
pub fn library() -> Library {
    let skeleton = skeleton();
    let library = Library::from_iter([
        clip(&skeleton, "idle", 2.0, true, |_| (0.0, 0.0)),
        clip(&skeleton, "walk", 2.0, true, |_| (1.5, 0.0)),
        clip(&skeleton, "run", 2.0, true, |_| (4.0, 0.0)),
        clip(&skeleton, "circle", 2.0, true, |_| (1.5, 1.0)),
        clip(&skeleton, "start", 3.0, false, |time| ((4.0 * (time - 0.5)).clamp(0.0, 4.0), 0.0)),
        clip(&skeleton, "stop", 3.0, false, |time| ((1.5 * (2.0 - time)).clamp(0.0, 1.5), 0.0)),
    ]);
    library.insert(skeleton);
    library
}

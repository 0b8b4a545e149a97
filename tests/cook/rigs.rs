//! Small rigs and clips, and a measure of error that shares no code with the encoders'.

use std::sync::Arc;

use sinew::glam::{DAffine3, DVec3, Quat, Vec3};
use sinew::*;

pub const HIPS: usize = 0;
pub const LEFT_KNEE: usize = 2;
pub const LEFT_TOE: usize = 3;

/// Hips with two legs and a spine.
pub fn body() -> Arc<Skeleton> {
    let joint = |name: &str, parent, offset| Joint::new(name, parent, Transform::from_translation(offset));
    let mut joints = vec![joint("hips", None, Vec3::Y)];
    for (side, x) in [("l", 0.1), ("r", -0.1)] {
        let thigh = joints.len() as u16;
        joints.push(joint(&format!("thigh_{side}"), Some(0), Vec3::X * x));
        joints.push(joint(&format!("knee_{side}"), Some(thigh), Vec3::Y * -0.5));
        joints.push(joint(&format!("toe_{side}"), Some(thigh + 1), Vec3::new(0.0, -0.45, 0.1)));
    }
    joints.extend(
        ["spine", "chest", "head"].into_iter().zip([0, 7, 8]).map(|(name, up)| joint(name, Some(up), Vec3::Y * 0.2)),
    );
    Skeleton::new("body", joints, None).unwrap()
}

pub fn frames(count: usize, fps: f32) -> Vec<f32> {
    (0..count).map(|frame| frame as f32 / fps).collect()
}

pub fn turning(joint: usize, times: &[f32], rotation: impl Fn(f32) -> Quat) -> JointTrack {
    let rotation = Some(RotationKeys::linear(times.to_vec(), times.iter().map(|&time| rotation(time))));
    JointTrack { joint, rotation, ..JointTrack::default() }
}

pub fn clip_of(tracks: impl IntoIterator<Item = JointTrack>) -> ClipSource {
    let mut source = ClipSource::new("clip");
    source.joints.extend(tracks);
    source
}

/// Every joint of [`body`] sways at its own pace, while the hips travel along Z.
pub fn sway(count: usize, fps: f32) -> ClipSource {
    let times = frames(count, fps);
    let wave = |time: f32, pace: usize| 0.3 * (time * (2.0 + 0.37 * pace as f32)).sin();
    let mut source = clip_of((0..10).map(|joint| {
        turning(joint, &times, |time| {
            Quat::from_scaled_axis(Vec3::from([0, 3, 7].map(|axis| wave(time, joint + axis))))
        })
    }));
    let path = times.iter().map(|&time| Vec3::new(0.0, 1.0 + 0.1 * wave(time, 1), 1.5 * time)).collect();
    source.joints[HIPS].translation = Some(Keys::linear(times, path));
    source
}

pub fn settings(encoding: Encoding, max_error: f32) -> ClipSettings {
    let mut settings = ClipSettings::default();
    (settings.encoding, settings.max_error) = (encoding, max_error);
    settings
}

pub fn exact(source: &ClipSource, skeleton: &Skeleton, time: f32) -> Vec<Transform> {
    let mut locals = Vec::new();
    source.sampler(skeleton).unwrap().sample(time, &mut locals);
    locals
}

pub fn in_base(skeleton: &Skeleton, locals: &[Transform]) -> Vec<DAffine3> {
    let mut model = vec![DAffine3::IDENTITY; locals.len()];
    for joint in skeleton.parents_first() {
        let Transform { translation, rotation, scale } = locals[joint];
        let local = DAffine3::from_scale_rotation_translation(
            scale.into(),
            rotation.as_dquat().normalize(),
            translation.into(),
        );
        model[joint] = skeleton.parent(joint).map_or(local, |parent| model[parent] * local);
    }
    model
}

/// How far apart two poses are at the worst of the points 3 cm from a joint along its axes.
pub fn distance(skeleton: &Skeleton, a: &[Transform], b: &[Transform]) -> f32 {
    let points = DVec3::AXES.map(|axis| [0.03 * axis, -0.03 * axis]);
    let joints = in_base(skeleton, a).into_iter().zip(in_base(skeleton, b));
    let apart = |(a, b): (DAffine3, DAffine3)| {
        points.as_flattened().iter().map(move |&point| a.transform_point3(point).distance(b.transform_point3(point)))
    };
    joints.flat_map(apart).fold(0.0, |worst, it| if it.is_nan() { f64::INFINITY } else { it.max(worst) }) as f32
}

/// The clip's worst error at these times on its own clock.
pub fn worst_error(clip: &Clip, source: &ClipSource, times: impl IntoIterator<Item = f32>) -> f32 {
    let (skeleton, mut locals) = (clip.skeleton(), Vec::new());
    let sampler = source.sampler(skeleton).unwrap();
    let error = |time: f32| {
        let on_clock = clip.source_start() + time;
        sampler.sample(on_clock, &mut locals);
        distance(skeleton, &locals, &clip.local_pose(on_clock - clip.source_start()))
    };
    times.into_iter().map(error).fold(0.0, f32::max)
}

/// `count` times from 0 to the clip's end.
pub fn throughout(clip: &Clip, count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| clip.duration() * index as f32 / (count - 1) as f32)
}

pub fn package_of(assets: impl IntoIterator<Item = impl Into<Asset>>) -> Vec<u8> {
    let mut package = cook::Package::default();
    assets.into_iter().for_each(|asset| package.add(asset));
    package.to_bytes().unwrap()
}

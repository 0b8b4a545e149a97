//! Turns sampled poses into clips.

use sinew::{ClipSource, JointTrack, Keys, RotationKeys, Skeleton, Transform};

/// A clip through one pose (each joint's local transform) at each of `times`. What stays at rest gets no keys, and
/// what stays still gets one.
pub(super) fn clip_from_poses(name: &str, skeleton: &Skeleton, times: &[f32], poses: &[Vec<Transform>]) -> ClipSource {
    let mut clip = ClipSource::new(name);
    clip.range = Some((0.0, times[times.len() - 1]));
    for (joint, rest) in skeleton.joints().iter().map(|joint| joint.rest).enumerate() {
        let translation = keys(times, poses.iter().map(|pose| pose[joint].translation).collect(), rest.translation);
        let rotation = keys(times, poses.iter().map(|pose| pose[joint].rotation).collect(), rest.rotation);
        let rotation = rotation.map(|keys| RotationKeys::linear(keys.times, keys.values));
        if translation.is_some() || rotation.is_some() {
            clip.joints.push(JointTrack { joint, translation, rotation, scale: None });
        }
    }
    clip
}

fn keys<T: Copy + PartialEq>(times: &[f32], values: Vec<T>, rest: T) -> Option<Keys<T>> {
    if values.iter().any(|value| *value != values[0]) {
        return Some(Keys::linear(times.to_vec(), values));
    }
    (values[0] != rest).then(|| Keys::linear(vec![0.0], vec![values[0]]))
}

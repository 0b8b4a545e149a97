//! Frames that are no part of the motion.

use glam::{Vec3, Vec4};

use super::{angle_between, key_times};
use crate::base::error::Result;
use crate::base::simd::FloatMode;
use crate::rig::Skeleton;
use crate::rig::clip::keys::{Interpolation, Keys, RotationKeys, slerp};
use crate::rig::clip::source::ClipSource;

/// Keys that lie farther apart than this, in seconds, are an animator's poses and not captured frames.
const LONGEST_FRAME: f32 = 0.1;
/// A lone first pose differs from the next by this many radians a joint, on average...
const POSE_JUMP: f32 = 0.05;
/// ...and by this many times as much as the frames after it differ from each other.
const POSE_CONTRAST: f32 = 4.0;
/// A spike is off its neighbours' path by this many radians or metres...
const SPIKE_ANGLE: f32 = 0.09;
const SPIKE_DISTANCE: f32 = 0.02;
/// ...and by this many times as much as the track moves in a frame on either side of it.
const SPIKE_CONTRAST: f32 = 3.0;

/// Drops the first frame if it is a T-pose, or any other pose that the motion jumps away from. Returns whether it was.
pub fn drop_t_pose(clip: &mut ClipSource, skeleton: &Skeleton) -> Result<bool> {
    let _mode = FloatMode::standard();
    let (sampler, times) = (clip.sampler(skeleton)?, key_times(clip));
    if times.len() < 3 || times[1] - times[0] > LONGEST_FRAME {
        return Ok(false);
    }
    let pose = |&time: &f32| {
        let mut locals = Vec::new();
        sampler.sample(time, &mut locals);
        locals
    };
    let poses: Vec<_> = times.iter().take(7).map(pose).collect();
    let change = |key: usize| {
        let joints = poses[key].iter().zip(&poses[key + 1]);
        joints.map(|(a, b)| angle_between(a.rotation.into(), b.rotation.into())).sum::<f32>() / poses[key].len() as f32
    };
    let mut later: Vec<f32> = (1..poses.len() - 1).map(change).collect();
    later.sort_by(f32::total_cmp);
    // Where the frames after it are noisy, a made-up pose still shows by how many joints lie exactly at rest.
    let at_rest = |key: usize| {
        poses[key].iter().zip(skeleton.joints()).filter(|(it, joint)| it.rotation == joint.rest.rotation).count()
    };
    let is_made_up = 4 * at_rest(0).saturating_sub(at_rest(1)) >= skeleton.joint_count() && change(0) > 1.5 * change(1);
    let is_lone = change(0) > POSE_JUMP && (is_made_up || change(0) > POSE_CONTRAST * later[later.len() / 2]);
    if is_lone {
        clip.range = Some((times[1], clip.span().1));
    }
    Ok(is_lone)
}

/// A key that [`mend_spikes`] replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spike {
    /// The joint's index.
    pub joint: usize,
    /// The key's time.
    pub time: f32,
}

/// Puts back on its path every frame at which a joint leaps away and returns at once. Returns those, earliest first.
///
/// It looks at linear translations and quaternions, as capture gives them. A jump that stays is motion, and is kept.
pub fn mend_spikes(clip: &mut ClipSource, skeleton: &Skeleton) -> Result<Vec<Spike>> {
    let _mode = FloatMode::standard();
    clip.sampler(skeleton)?;
    let (span, mut spikes) = (clip.span(), Vec::new());
    let mut scales: Vec<f32> = skeleton.joints().iter().map(|joint| joint.rest.scale.abs().max_element()).collect();
    skeleton.accumulate(&mut scales);
    for track in &mut clip.joints {
        let mut times = Vec::new();
        if let Some(keys) = &mut track.translation {
            let scale = skeleton.parent(track.joint).map_or(1.0, |parent| scales[parent]);
            times.extend(mend(keys, span, SPIKE_DISTANCE / scale, Vec3::distance, Vec3::lerp));
        }
        if let Some(RotationKeys::Quaternion(keys)) = &mut track.rotation {
            times.extend(mend(keys, span, SPIKE_ANGLE, angle_between, |a, b, t| slerp(a, b, t).normalize_or(Vec4::W)));
        }
        spikes.extend(times.into_iter().map(|time| Spike { joint: track.joint, time }));
    }
    spikes.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.joint.cmp(&b.joint)));
    spikes.dedup();
    Ok(spikes)
}

fn mend<T: Copy>(
    keys: &mut Keys<T>,
    (start, end): (f32, f32),
    least: f32,
    distance: impl Fn(T, T) -> f32,
    between: impl Fn(T, T, f32) -> T,
) -> Vec<f32> {
    let (Keys { times, values, interpolation: Interpolation::Linear }, mut mended) = (keys, Vec::new()) else {
        return Vec::new();
    };
    let last = times.len() - 1;
    for key in (1..last).filter(|&key| (start..=end).contains(&times[key])) {
        let gaps = [times[key] - times[key - 1], times[key + 1] - times[key]];
        if gaps.iter().any(|&gap| gap == 0.0 || gap > LONGEST_FRAME) {
            continue;
        }
        let (before, after) = (values[key - 1], values[key + 1]);
        let on_path = between(before, after, gaps[0] / (gaps[0] + gaps[1]));
        let pace = (0.5 * distance(before, after))
            .max(distance(values[key.saturating_sub(2)], before))
            .max(distance(after, values[last.min(key + 2)]));
        if distance(values[key], on_path) > least.max(SPIKE_CONTRAST * pace) {
            values[key] = on_path;
            mended.push(times[key]);
        }
    }
    mended
}

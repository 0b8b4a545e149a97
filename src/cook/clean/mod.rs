//! Clean-up steps for raw takes.
//!
//! Each works on a [`ClipSource`] before it is encoded, and returns what it did. Times are on the author's clock. A step
//! that fails leaves the clip as it was.

mod floor;
mod glitches;
mod mirror;
mod rekey;
mod seam;
mod timing;

pub use floor::{raise, set_floor, toe_height};
pub use glitches::{Spike, drop_t_pose, mend_spikes};
pub use mirror::{mirror, symmetric_pose};
pub use rekey::rekey;
pub use seam::close_loop;
pub use timing::{set_speed, start_at_zero, trim};

use glam::{Quat, Vec3, Vec4};

use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::rig::Skeleton;
use crate::rig::clip::keys::{Keys, RotationKeys};
use crate::rig::clip::source::ClipSource;

/// Every time at which a track has a key within the clip's span, and the span's ends.
fn key_times(clip: &ClipSource) -> Vec<f32> {
    let (start, end) = clip.span();
    let (mut times, mut previous) = (vec![start, end], &[][..]);
    for timeline in clip.timelines().filter(|timeline| timeline.len() > 1) {
        if timeline != std::mem::replace(&mut previous, timeline) {
            times.extend(timeline.iter().filter(|time| (start..=end).contains(time)));
        }
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// Every joint's transform in base space.
fn base_pose(clip: &ClipSource, skeleton: &Skeleton, time: f32) -> Result<Vec<Transform>> {
    let mut pose = Vec::new();
    clip.sampler(skeleton)?.sample(time, &mut pose);
    skeleton.accumulate(&mut pose);
    Ok(pose)
}

/// The axis and angle of the shorter turn, accurate for small ones.
fn turn_vector(turn: Quat) -> Vec3 {
    let (axis, sin) = turn.xyz().normalize_and_length();
    axis * (2.0 * libm::atan2f(sin, turn.w.abs())).copysign(turn.w)
}

/// The angle between two quaternions of any length and sign.
fn angle_between(a: Vec4, b: Vec4) -> f32 {
    turn_vector(Quat::from_vec4(a).conjugate() * Quat::from_vec4(b)).length()
}

/// One track's keys, whatever they mean.
enum AnyKeys<'a> {
    Curve(&'a mut Keys<f32>),
    /// A translation, a scale or Euler angles.
    Vector(&'a mut Keys<Vec3>),
    AxisAngle(&'a mut Keys<Vec4>),
    Quaternion(&'a mut Keys<Vec4>),
}

fn all_keys(clip: &mut ClipSource) -> impl Iterator<Item = AnyKeys<'_>> {
    let joints = clip.joints.iter_mut().flat_map(|track| {
        let rotation = track.rotation.as_mut().map(|rotation| match rotation {
            RotationKeys::Quaternion(keys) => AnyKeys::Quaternion(keys),
            RotationKeys::AxisAngle(keys) => AnyKeys::AxisAngle(keys),
            RotationKeys::Euler(_, keys) => AnyKeys::Vector(keys),
        });
        [rotation, track.translation.as_mut().map(AnyKeys::Vector), track.scale.as_mut().map(AnyKeys::Vector)]
    });
    joints.flatten().chain(clip.curves.iter_mut().map(|curve| AnyKeys::Curve(&mut curve.keys)))
}

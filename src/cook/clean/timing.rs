//! Which part of a take is kept, and how fast it plays.

use std::ops::Mul;

use super::{AnyKeys, all_keys, key_times};
use crate::base::error::{Result, ensure};
use crate::rig::clip::keys::{Interpolation, Keys};
use crate::rig::clip::source::ClipSource;

/// Keeps only the seconds from `start` to `end`, which must lie within the clip.
pub fn trim(clip: &mut ClipSource, start: f32, end: f32) -> Result<()> {
    let (first, last) = clip.span();
    // A time that was worked out from a frame number can miss its key by a rounding step.
    let slack = 1e-5 + 4.0 * f32::EPSILON * first.abs().max(last.abs());
    ensure!(start <= end, InvalidArgument, "the range from {start} s to {end} s runs backwards");
    ensure!(
        first <= last && start >= first - slack && end <= last + slack,
        InvalidArgument,
        "the range from {start} s to {end} s reaches outside \"{}\", which runs from {first} s to {last} s",
        clip.name
    );
    let keys = key_times(clip);
    let snap = |time: f32| keys.iter().copied().find(|key| (key - time).abs() <= slack).unwrap_or(time);
    clip.range = Some((snap(start), snap(end)));
    Ok(())
}

/// Shifts every time, so that the clip starts at 0 on the author's clock.
pub fn start_at_zero(clip: &mut ClipSource) {
    let (start, end) = clip.span();
    (clip.range, clip.cut) = (Some((0.0, end - start)), clip.cut.map(|cut| cut - start));
    for keys in all_keys(clip) {
        let times = match keys {
            AnyKeys::Curve(keys) => &mut keys.times,
            AnyKeys::Vector(keys) => &mut keys.times,
            AnyKeys::AxisAngle(keys) | AnyKeys::Quaternion(keys) => &mut keys.times,
        };
        times.iter_mut().for_each(|time| *time -= start);
    }
}

/// Makes the clip play `speed` times as fast, by dividing every time by it.
pub fn set_speed(clip: &mut ClipSource, speed: f32) -> Result<()> {
    ensure!((1e-3..=1e3).contains(&speed), InvalidArgument, "the speed is {speed}, but must be 0.001 to 1000");
    clip.range = clip.range.map(|(start, end)| (start / speed, end / speed));
    clip.cut = clip.cut.map(|cut| cut / speed);
    for keys in all_keys(clip) {
        match keys {
            AnyKeys::Curve(keys) => hasten(keys, speed),
            AnyKeys::Vector(keys) => hasten(keys, speed),
            AnyKeys::AxisAngle(keys) | AnyKeys::Quaternion(keys) => hasten(keys, speed),
        }
    }
    Ok(())
}

fn hasten<T: Copy + Mul<f32, Output = T>>(keys: &mut Keys<T>, speed: f32) {
    keys.times.iter_mut().for_each(|time| *time /= speed);
    if let Interpolation::Cubic { incoming, outgoing } = &mut keys.interpolation {
        incoming.iter_mut().chain(outgoing).for_each(|slope| *slope = *slope * speed);
    }
}

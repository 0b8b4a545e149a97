//! Keys at another rate.

use std::ops::{Add, Mul, Sub};

use glam::{Vec3, Vec4};

use super::{AnyKeys, all_keys, angle_between};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_KEYS;
use crate::base::simd::FloatMode;
use crate::rig::Skeleton;
use crate::rig::clip::keys::{Interpolation, Keys, Side, slerp};
use crate::rig::clip::source::ClipSource;

/// A pop moves this many times as fast as the intervals on either side of it...
const POP_CONTRAST: f32 = 8.0;
/// ...and by at least this many metres, radians or units of a curve.
const POP_SIZE: f32 = 0.1;

trait Value: bytemuck::Pod + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}
impl<T: bytemuck::Pod + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Value for T {}

/// Gives every moving track a key each `1 / fps` seconds from the clip's start, and one at its end. Returns how many
/// pops it kept off that grid.
///
/// A cubic track stays cubic, with the slopes of its eases. Step tracks are left alone. A jump, a corner of a cubic,
/// or a pop from one frame to the next keeps its own keys, so that it is neither moved nor smeared.
pub fn rekey(clip: &mut ClipSource, skeleton: &Skeleton, fps: f32) -> Result<usize> {
    let _mode = FloatMode::standard();
    ensure!((1e-3..=1e6).contains(&fps), InvalidArgument, "the frame rate is {fps}, but must be 0.001 to 1e6");
    clip.sampler(skeleton)?;
    let (start, end) = clip.span();
    let frames = f64::from(end - start) * f64::from(fps);
    let all = frames * clip.timelines().count() as f64;
    let fits = frames < MAX_KEYS as f64 && all < 16.0 * MAX_KEYS as f64;
    ensure!(fits, LimitExceeded, "at {fps} fps, \"{}\" would have too many keys", clip.name);
    let time = |frame: usize| (f64::from(start) + frame as f64 / f64::from(fps)) as f32;
    let grid: Vec<f32> = (0..((frames - 0.01).ceil() as usize).max(1)).map(time).chain([end]).collect();
    clip.range = Some((start, end));
    let rekey = |keys| match keys {
        AnyKeys::Curve(keys) => resample(keys, &grid, |a, b| (a - b).abs(), Keys::at),
        AnyKeys::Vector(keys) => resample(keys, &grid, Vec3::distance, Keys::at),
        AnyKeys::AxisAngle(keys) => resample(keys, &grid, Vec4::distance, Keys::at),
        AnyKeys::Quaternion(keys) => resample(keys, &grid, angle_between, |keys, time, side| {
            let value = keys.evaluate(time, side, |from, to, share| slerp(from, to, share).normalize());
            if value.length_squared() < 1e-10 { Vec4::W } else { value }
        }),
    };
    Ok(all_keys(clip).map(rekey).sum())
}

fn resample<T: Value>(
    keys: &mut Keys<T>,
    grid: &[f32],
    distance: impl Fn(T, T) -> f32,
    value: impl Fn(&Keys<T>, f32, Side) -> T,
) -> usize {
    if keys.times.len() < 2 || keys.interpolation == Interpolation::Step {
        return 0;
    }
    let (own, span) = (&keys.times, grid[0]..=grid[grid.len() - 1]);
    let (is_cubic, last) = (keys.interpolation != Interpolation::Linear, own.len() - 1);
    let size = |key: usize| distance(keys.values[key], keys.values[key + 1]);
    let pace =
        |key: usize| if key < last && own[key + 1] > own[key] { size(key) / (own[key + 1] - own[key]) } else { 0.0 };
    let is_pop = |&key: &usize| {
        let stands_out = pace(key) > POP_CONTRAST * pace(key.wrapping_sub(1)).max(pace(key + 1));
        let is_quick = !is_cubic && own[key + 1] - own[key] < 2.0 * (grid[1] - grid[0]);
        let is_inside = own[key + 1] > grid[0] && span.contains(&own[key]);
        is_inside && (own[key] == own[key + 1] || is_quick && size(key) > POP_SIZE && stands_out)
    };
    let pops: Vec<usize> = (0..last).filter(is_pop).collect();
    let is_corner = |&&time: &&f32| is_cubic && slope(keys, time, Side::Before) != slope(keys, time, Side::After);
    let kept = pops.iter().flat_map(|&key| &own[key..key + 2]).chain(own.iter().filter(is_corner));
    let mut times: Vec<f32> = kept.filter(|time| span.contains(time)).chain(grid).copied().collect();
    times.sort_by(f32::total_cmp);
    times.dedup();

    let jumps = |time: f32| own.partition_point(|&key| key <= time) - own.partition_point(|&key| key < time) > 1;
    let sides = |&time: &f32| jumps(time).then_some((time, Side::Before)).into_iter().chain([(time, Side::After)]);
    let moments: Vec<(f32, Side)> = times.iter().flat_map(sides).collect();
    let slopes = |side| moments.iter().map(|&(time, _)| slope(keys, time, side)).collect();
    *keys = Keys {
        times: moments.iter().map(|moment| moment.0).collect(),
        values: moments.iter().map(|&(time, side)| value(keys, time, side)).collect(),
        interpolation: match is_cubic {
            true => Interpolation::Cubic { incoming: slopes(Side::Before), outgoing: slopes(Side::After) },
            false => Interpolation::Linear,
        },
    };
    pops.len()
}

/// A cubic track's change in a second, on one side of a time.
fn slope<T: Value>(keys: &Keys<T>, time: f32, side: Side) -> T {
    let next = keys.times.partition_point(|&key| if side == Side::After { key <= time } else { key < time });
    match &keys.interpolation {
        Interpolation::Cubic { incoming, outgoing } if next > 0 && next < keys.times.len() => {
            let span = keys.times[next] - keys.times[next - 1];
            let t = (time - keys.times[next - 1]) / span;
            (keys.values[next] - keys.values[next - 1]) * (6.0 * t * (1.0 - t) / span)
                + outgoing[next - 1] * ((1.0 - t) * (1.0 - 3.0 * t))
                + incoming[next] * (t * (3.0 * t - 2.0))
        }
        _ => T::zeroed(),
    }
}

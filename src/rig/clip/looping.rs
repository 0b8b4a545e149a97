//! Closing a loop whose last key stops one interval short of its first.

use glam::{Quat, Vec4};

use super::accuracy::ErrorMetric;
use super::channel::{Channel, Channels, Moment};
use crate::rig::Skeleton;
use crate::rig::pose::Part;

/// A seam is open if it is at least this share of how far the pose moves in an interval next to it.
const OPEN_SEAM: f32 = 0.25;
/// The root has travelled if its ends lie this many times farther apart than it moves in any one interval.
const TRAVEL: f32 = 2.0;

/// Adds one closing interval if the clip ends in another pose than it starts in.
///
/// The travel of the root, as in a walk that covers ground or turns, is no such difference, and carries on.
pub(super) fn close(channels: &mut Channels, skeleton: &Skeleton, metric: &ErrorMetric) {
    let end = channels.end;
    let Some(interval) = key_interval(channels).filter(|interval| end + interval > end) else { return };
    let (mut gap, mut stride) = (0.0_f32, 0.0_f32);
    let mut targets = Vec::new();
    for (joint, part, channel) in channels.iter() {
        let at = |time: f32| channel.value(Moment::at(time));
        let (first, last, previous) = (at(0.0), at(end), at(end - interval));
        let carries = skeleton.is_within(skeleton.root(), joint);
        let target = if carries { onward(channel, part, end, interval) } else { first };
        targets.push(target);

        // A carrier speaks only when one more step would bring it to its start, as in a spin.
        let ahead = last + (last - channel.aligned(previous, last));
        if !carries || channel.distance(ahead, first) < 0.5 * channel.distance(last, first) {
            let leverage = metric.leverage(joint, part);
            gap = gap.max(leverage * channel.distance(last, first));
            stride = stride.max(leverage * channel.distance(last, previous).max(channel.distance(first, at(interval))));
        }
    }
    let curve_is_open = |channel: &Channel| {
        let at = |time: f32| channel.value(Moment::at(time)).x;
        let (gap, step) = (at(0.0) - at(end), at(end) - at(end - interval));
        gap.abs() > 1e-3 && (gap - step).abs() < 0.5 * gap.abs()
    };
    // A ramp, such as a phase or a distance, never meets its start: it neither opens the seam nor runs back.
    if gap > (2.0 * metric.bound).max(OPEN_SEAM * stride)
        || (stride == 0.0 && channels.curves.iter().any(curve_is_open))
    {
        let curve_targets: Vec<Vec4> =
            channels.curves.iter().map(|it| onward(it, Part::Translation, end, interval)).collect();
        let all = channels.joints.iter_mut().flatten().chain(&mut channels.curves);
        for (channel, target) in all.zip(targets.into_iter().chain(curve_targets)) {
            channel.closing = Some((end + interval, target));
        }
        channels.closing_interval = interval;
    }
}

/// The median spacing of the most densely keyed channel.
fn key_interval(channels: &Channels) -> Option<f32> {
    let densest = channels.joints.iter().flatten().chain(&channels.curves).max_by_key(|it| it.key_times().count())?;
    let times: Vec<f32> = densest.key_times().collect();
    let mut spacings: Vec<f32> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
    spacings.sort_by(f32::total_cmp);
    spacings.get(spacings.len() / 2).copied()
}

/// The value one interval past the end: the first value, plus whatever the channel has travelled.
fn onward(channel: &Channel, part: Part, end: f32, interval: f32) -> Vec4 {
    let at = |time: f32| channel.value(Moment::at(time));
    let (first, last, previous) = (at(0.0), at(end), at(end - interval));
    let steps = || channel.key_times().map(|time| (at(time - interval), at(time)));
    if part == Part::Rotation {
        let largest = steps().map(|(from, to)| channel.distance(from, to)).fold(0.0, f32::max);
        let [last_turn, previous] = [last, previous].map(Quat::from_vec4);
        let ahead = (last_turn * previous.conjugate() * last_turn).normalize();
        return if channel.distance(first, last) > TRAVEL * largest { ahead.into() } else { first };
    }
    let largest = steps().map(|(from, to)| (to - from).abs()).fold(Vec4::ZERO, Vec4::max);
    Vec4::select((last - first).abs().cmpgt(largest * TRAVEL), last + (last - previous), first)
}

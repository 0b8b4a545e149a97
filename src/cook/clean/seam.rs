//! Makes a clip's end lead into its start.

use glam::{Quat, Vec3, Vec4};

use super::{base_pose, key_times, turn_vector};
use crate::base::error::{Result, ensure};
use crate::base::limits::in_range;
use crate::base::simd::FloatMode;
use crate::base::transform::Transform;
use crate::rig::Skeleton;
use crate::rig::clip::keys::{Keys, RotationKeys, Side};
use crate::rig::clip::source::ClipSource;

/// A root that ends within this many metres and radians of its start has drifted. Beyond them it has travelled.
const DRIFT_DISTANCE: f32 = 0.1;
const DRIFT_ANGLE: f32 = 0.26;
/// A sparsely keyed clip gets at least this many keys in the blend.
const BLEND_KEYS: usize = 8;

/// Bends the last `blend` seconds so that the clip ends in its first pose and at its first speed, and marks it as a
/// loop. Returns how far apart the two poses were at the worst joint, in metres.
///
/// The root keeps the ground that it covers and the turn that it makes, unless they are mere drift (10 cm, 15°).
/// Curves are left as they are.
pub fn close_loop(clip: &mut ClipSource, skeleton: &Skeleton, blend: f32) -> Result<f32> {
    let _mode = FloatMode::standard();
    ensure!(blend > 0.0 && in_range(blend), InvalidArgument, "the blend is {blend} s, but must be above 0");
    let (start, end) = clip.span();
    let (first, last) = (base_pose(clip, skeleton, start)?, base_pose(clip, skeleton, end)?);
    if start == end {
        clip.looping = true;
        return Ok(0.0);
    }
    let curves = clip.curves.clone();
    clip.make_linear(skeleton)?;
    (clip.curves, clip.looping, clip.range) = (curves, true, Some((start, end)));
    let seam = Seam::new(clip, blend);

    let root = skeleton.root();
    let heading = about(Vec3::Y, last[root].rotation * first[root].rotation.conjugate());
    let turns = turn_vector(heading).length() > DRIFT_ANGLE;
    let travels = (last[root].translation - first[root].translation).with_y(0.0).length() > DRIFT_DISTANCE;
    for track in &mut clip.joints {
        let parent = skeleton.parent(track.joint).map_or(Transform::IDENTITY, |parent| first[parent]);
        let up = skeleton.is_within(root, track.joint).then(|| parent.rotation.conjugate() * Vec3::Y);
        let mut kept_turn = Quat::IDENTITY;
        if let Some(rotation) = &mut track.rotation {
            let at = |time| rotation.at(time, Side::After);
            kept_turn = up.filter(|_| turns).map_or(kept_turn, |up| about(up, at(end) * at(start).conjugate()));
            seam.close_rotation(rotation, kept_turn);
        }
        if let Some(keys) = &mut track.translation {
            seam.close_vector(keys, up.filter(|_| travels), kept_turn);
        }
        if let Some(keys) = &mut track.scale {
            seam.close_vector(keys, None, Quat::IDENTITY);
        }
    }
    let closed = base_pose(clip, skeleton, end)?;
    Ok(last.iter().zip(&closed).map(|(was, is)| was.translation.distance(is.translation)).fold(0.0, f32::max))
}

/// The part of a rotation that turns about an axis.
fn about(axis: Vec3, rotation: Quat) -> Quat {
    Quat::from_vec4((axis * axis.dot(rotation.xyz())).extend(rotation.w).normalize_or(Vec4::W))
}

struct Seam {
    start: f32,
    end: f32,
    /// Where the blend begins.
    from: f32,
    /// The time over which speeds are measured.
    frame: f32,
    /// The times in the blend at which every track gets a key.
    times: Vec<f32>,
}

impl Seam {
    fn new(clip: &ClipSource, blend: f32) -> Self {
        let ((start, end), mut times) = (clip.span(), key_times(clip));
        let frame = ((end - start) / (times.len() - 1) as f32).min(0.25 * blend.min(end - start)).min(1.0 / 24.0);
        // Starting on a key leaves evenly spaced keys even.
        let near = times.iter().copied().rfind(|&time| time <= end - blend).filter(|&time| time > end - 1.5 * blend);
        let from = near.filter(|&time| time < end).unwrap_or((end - blend).min(end.next_down()).max(start));
        times.retain(|&time| time >= from);
        if times.len() < BLEND_KEYS {
            times.extend((0..BLEND_KEYS).map(|key| from + (end - from) * key as f32 / BLEND_KEYS as f32));
        }
        Self { start, end, from, frame, times }
    }

    /// Grows smoothly from nothing to `gap` at the end, by `pace` of it in the last frame.
    fn offset(&self, time: f32, gap: Vec3, pace: Vec3) -> Vec3 {
        let along = |time: f32| ((time - self.from) / (self.end - self.from)).clamp(0.0, 1.0);
        let (rise, swerve) = (|t: f32| t * t * (3.0 - 2.0 * t), |t: f32| t * t * (1.0 - t));
        let (t, before) = (along(time), along(self.end - self.frame));
        gap * rise(t) + (gap * (1.0 - rise(before)) - pace) * (swerve(t) / swerve(before).max(1e-6))
    }

    /// With `up`, only the height is closed. `turn` is what the clip turns the direction of travel by.
    fn close_vector(&self, keys: &mut Keys<Vec3>, up: Option<Vec3>, turn: Quat) {
        let at = |time| keys.at(time, Side::After);
        let (first, last) = (at(self.start), at(self.end));
        let gap = up.map_or(first - last, |up| up * up.dot(first - last));
        let pace = turn * (at(self.start + self.frame) - first) - (last - at(self.end - self.frame));
        if gap != Vec3::ZERO || pace != Vec3::ZERO {
            *keys = self.bent(keys, |time, side| keys.at(time, side), |time, it| it + self.offset(time, gap, pace));
        }
    }

    fn close_rotation(&self, rotation: &mut RotationKeys, kept_turn: Quat) {
        let RotationKeys::Quaternion(keys) = &*rotation else { return };
        let at = |time| rotation.at(time, Side::After);
        let between = |from: Quat, to: Quat| turn_vector(from.conjugate() * to);
        let (first, last) = (at(self.start), at(self.end));
        let gap = between(last, kept_turn * first);
        let step_back = at(self.start + self.frame).conjugate() * first;
        let pace = gap - between(at(self.end - self.frame), kept_turn * first * step_back);
        if gap.length().max(pace.length()) > 1e-6 {
            let bend = |time, it| (Quat::from_vec4(it) * Quat::from_scaled_axis(self.offset(time, gap, pace))).into();
            *rotation = RotationKeys::Quaternion(self.bent(keys, |time, side| rotation.at(time, side).into(), bend));
        }
    }

    /// The keys, with more in the blend where they lack any, each passed through `bend`.
    fn bent<T: Copy>(&self, keys: &Keys<T>, at: impl Fn(f32, Side) -> T, bend: impl Fn(f32, T) -> T) -> Keys<T> {
        let lacking = self.times.iter().filter(|time| keys.times.binary_search_by(|key| key.total_cmp(time)).is_err());
        let mut all: Vec<(f32, T)> = keys.times.iter().copied().zip(keys.values.iter().copied()).collect();
        all.extend(lacking.map(|&time| (time, at(time, Side::After))));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (times, values) = all.into_iter().map(|(time, value)| (time, bend(time, value))).unzip();
        Keys::linear(times, values)
    }
}

//! Retargeting whole clips.

use std::sync::Arc;

use super::{RetargetScratch, Retargeter};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_KEYS;
use crate::base::simd::FloatMode;
use crate::base::transform::Transform;
use crate::rig::Clip;
use crate::rig::clip::ClipSettings;
use crate::rig::clip::keys::{Keys, RotationKeys};
use crate::rig::clip::source::{ClipSource, JointTrack};

/// Retargeting does not commute with interpolation, so sparse keys are filled in to about this rate...
const LEAST_RATE: f32 = 29.0;
/// ...unless they are so far apart that the motion between them is slow.
const MOST_FILLED: f32 = 64.0;

impl Retargeter {
    /// The same motion for the target, with the same name, curves and clock.
    pub fn retarget_source(&self, source: &ClipSource) -> Result<ClipSource> {
        let _mode = FloatMode::standard();
        let (sampler, times) = (source.sampler(&self.source)?, key_times(source));
        let (name, keys) = (&source.name, times.len().saturating_mul(self.target.joint_count()));
        ensure!(keys <= 8 * MAX_KEYS, LimitExceeded, "clip \"{name}\" would have {keys} keys, over {}", 8 * MAX_KEYS);
        let root = self.mapping.travel.roots[1];
        let moved: Vec<usize> =
            (0..self.target.joint_count()).filter(|&it| it == root || self.mapping.rules[it].is_some()).collect();
        let (mut scratch, mut pose, mut before) = (RetargetScratch::default(), Vec::new(), Vec::new());
        let (mut kept, mut rotations, mut travel) = (Vec::new(), vec![Vec::new(); moved.len()], Vec::new());
        for (index, &time) in times.iter().enumerate() {
            sampler.sample(time, &mut pose);
            sampler.sample(time.next_down(), &mut before);
            let jumps = index > 0 && pose.iter().zip(&before).any(|(now, before)| is_jump(before, now));
            for pose in [&before, &pose].into_iter().skip(usize::from(!jumps)) {
                self.map_pose(pose.iter().copied(), &mut scratch);
                kept.push(time);
                travel.push(scratch.locals[root].translation);
                rotations.iter_mut().zip(&moved).for_each(|(keys, &joint)| keys.push(scratch.locals[joint].rotation));
            }
        }
        let track = |(&joint, rotations)| JointTrack {
            joint,
            rotation: Some(RotationKeys::linear(kept.clone(), rotations)),
            translation: (joint == root).then(|| Keys::linear(kept.clone(), travel.clone())),
            scale: None,
        };
        Ok(ClipSource { joints: moved.iter().zip(rotations).map(track).collect(), ..source.clone() })
    }

    /// The same motion for the target, from a clip that is encoded already, as one from a package is.
    pub fn retarget_clip(&self, clip: &Clip, settings: &ClipSettings) -> Result<Arc<Clip>> {
        self.source.check_layout(clip.skeleton(), format_args!("clip \"{}\"", clip.name()))?;
        Clip::new(&self.target, &self.retarget_source(&clip.to_source())?, settings)
    }
}

fn is_jump(before: &Transform, after: &Transform) -> bool {
    before.rotation.dot(after.rotation).abs() < 1.0 - 1e-5 || before.translation.distance(after.translation) > 5e-3
}

fn key_times(source: &ClipSource) -> Vec<f32> {
    let (start, end) = source.span();
    let mut keys: Vec<f32> = source.timelines().flatten().copied().filter(|time| (start..end).contains(time)).collect();
    keys.extend([start, end]);
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    let filled = keys.windows(2).flat_map(|pair| {
        let pieces = ((pair[1] - pair[0]) * LEAST_RATE).ceil().clamp(1.0, MOST_FILLED);
        (0..pieces as usize).map(move |piece| pair[0] + (pair[1] - pair[0]) * piece as f32 / pieces)
    });
    filled.chain([end]).collect()
}

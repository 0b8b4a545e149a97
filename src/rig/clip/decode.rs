//! From an encoded clip back to keys.

use super::Clip;
use super::keys::{Keys, RotationKeys};
use super::source::{ClipSource, CurveTrack, JointTrack};
use crate::base::transform::Transform;

/// Encoded clips are read back at a rate that the usual capture rates divide.
const DECODE_RATE: f32 = 120.0;
/// A very long clip, or one of very many joints, is read back at a lower rate.
const MAX_STEPS: usize = 1 << 16;
const MAX_SAMPLES: usize = 1 << 22;

impl Clip {
    /// Its motion as keys again, at about 120 Hz, for tools that have only a package to work from.
    pub fn to_source(&self) -> ClipSource {
        let most = MAX_STEPS.min(MAX_SAMPLES / (self.skeleton().joint_count() + self.curve_names().len() / 4));
        let steps = (self.duration() * DECODE_RATE).round().clamp(1.0, most as f32);
        let times: Vec<f32> = (0..=steps as usize).map(|step| self.duration() * step as f32 / steps).collect();
        let poses: Vec<Vec<Transform>> = times.iter().map(|&time| self.local_pose(time)).collect();
        let on_source_clock = || times.iter().map(|time| self.source_start() + time).collect();
        let track = |joint: usize| JointTrack {
            joint,
            translation: Some(Keys::linear(
                on_source_clock(),
                poses.iter().map(|pose| pose[joint].translation).collect(),
            )),
            rotation: Some(RotationKeys::linear(on_source_clock(), poses.iter().map(|pose| pose[joint].rotation))),
            scale: Some(Keys::linear(on_source_clock(), poses.iter().map(|pose| pose[joint].scale).collect())),
        };
        let curve = |name: &str| {
            let values = times.iter().filter_map(|&time| self.curve(name, time)).collect();
            CurveTrack { name: name.into(), keys: Keys::linear(on_source_clock(), values) }
        };
        ClipSource {
            joints: (0..self.skeleton().joint_count()).map(track).collect(),
            curves: self.curve_names().map(curve).collect(),
            looping: self.is_looping(),
            cut: self.cut_time().map(|time| self.source_start() + time),
            tags: self.tags().to_vec(),
            ..ClipSource::new(self.name())
        }
    }
}

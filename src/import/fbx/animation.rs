//! Takes. ufbx flattens their layers, Euler curves and pivots into linear keys.

use glam::Vec4;

use super::blend::Channels;
use super::{allocator, failure, quaternion, vector};
use crate::base::error::Result;
use crate::import::draft::Warnings;
use crate::{ClipSource, CurveTrack, JointTrack, Keys, RotationKeys};

/// Curved stretches get at least this many keys a second, and always one on each frame.
const LEAST_SAMPLE_RATE: f64 = 120.0;
const MOST_SAMPLES_PER_KEY: usize = 4096;

pub(super) struct Baker<'a> {
    pub scene: &'a ufbx::Scene,
    pub channels: &'a Channels<'a>,
    /// The frame rate that the file states.
    pub file_rate: f64,
    /// The one at which it is to play.
    pub frame_rate: f64,
    pub memory_limit: usize,
}

impl Baker<'_> {
    pub fn clips(&self, warnings: &mut Warnings) -> Result<Vec<ClipSource>> {
        let mut clips = Vec::new();
        for stack in &self.scene.anim_stacks {
            let name = &stack.element.name;
            let clip = self.clip(stack).map_err(|error| error.within(format_args!("take \"{name}\"")))?;
            if clip.timelines().next().is_some() {
                clips.push(clip);
            } else {
                warnings.push(format!("take \"{name}\" animates nothing, and is left out"));
            }
        }
        Ok(clips)
    }

    fn seconds(&self, file_time: f64) -> f64 {
        file_time * (self.file_rate / self.frame_rate)
    }

    fn clip(&self, stack: &ufbx::AnimStack) -> Result<ClipSource> {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(self.memory_limit),
            result_allocator: allocator(self.memory_limit),
            resample_rate: self.file_rate * (LEAST_SAMPLE_RATE / self.file_rate).ceil(),
            max_keyframe_segments: MOST_SAMPLES_PER_KEY,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(self.scene, &stack.anim, options).map_err(|cause| failure(&cause))?;
        let mut clip = ClipSource::new(&*stack.element.name);
        let span = [stack.time_begin, stack.time_end].map(|time| self.seconds(time) as f32);
        clip.range = (span[0] < span[1]).then_some(span.into());
        for node in &baked.nodes {
            let vectors = |keys: &[ufbx::BakedVec3]| self.keys(keys.iter().map(|key| (key.time, vector(key.value))));
            let rotations = node.rotation_keys.iter().map(|key| (key.time, Vec4::from(quaternion(key.value))));
            clip.joints.push(JointTrack {
                joint: node.typed_id as usize,
                translation: vectors(&node.translation_keys),
                rotation: self.keys(rotations).map(RotationKeys::Quaternion),
                scale: vectors(&node.scale_keys),
            });
        }
        for target in self.channels.0.iter().flatten() {
            let element = baked.elements.iter().find(|element| element.element_id == target.channel.element.element_id);
            let percent = element.and_then(|element| element.props.iter().find(|prop| prop.name == "DeformPercent"));
            if let Some(percent) = percent.filter(|percent| !percent.keys.is_empty()) {
                let weights: Vec<_> =
                    percent.keys.iter().map(|key| (self.seconds(key.time), 0.01 * key.value.x)).collect();
                clip.curves.push(CurveTrack { name: target.name.clone(), keys: target.curve(&weights) });
            }
        }
        Ok(clip)
    }

    /// A value that never changes keeps only its first and last key.
    fn keys<T: Copy + PartialEq>(&self, keys: impl Iterator<Item = (f64, T)>) -> Option<Keys<T>> {
        let mut keys: Vec<(f32, T)> = keys.map(|(time, value)| (self.seconds(time) as f32, value)).collect();
        let first = keys.first()?.1;
        if keys.len() > 2 && keys.iter().all(|key| key.1 == first) {
            keys.drain(1..keys.len() - 1);
        }
        let (times, values) = keys.into_iter().unzip();
        Some(Keys::linear(times, values))
    }
}

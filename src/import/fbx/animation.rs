//! Takes. ufbx flattens their layers, Euler curves and pivots into linear keys.

use glam::Vec4;

use super::blend::Channels;
use super::{allocator, failure, quaternion, vector};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::import::context::{KEY_BYTES, PART_BYTES};
use crate::import::draft::Warnings;
use crate::import::names;
use crate::{ClipSource, CurveTrack, JointTrack, Keys, RotationKeys};

/// Curved stretches get at least this many keys a second, and always one on each frame.
const LEAST_SAMPLE_RATE: f64 = 120.0;
const MOST_SAMPLES_PER_KEY: usize = 4096;
/// What evaluating one curve at one time costs, as if it were memory.
const SAMPLE_BYTES: usize = 16;

pub(super) struct Baker<'a> {
    pub scene: &'a ufbx::Scene,
    pub channels: &'a Channels<'a>,
    /// The frame rate that the file states.
    pub file_rate: f64,
    /// The one at which it is to play.
    pub frame_rate: f64,
    pub budget: &'a Budget,
}

impl Baker<'_> {
    pub fn clips(&self, warnings: &mut Warnings) -> Result<Vec<ClipSource>> {
        let mut clips = Vec::new();
        for stack in &self.scene.anim_stacks {
            let name = names::checked(&stack.element.name)?;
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

    /// Two keys that are far apart become thousands, any number of nodes can share a curve, and each sample looks at
    /// every layer. ufbx cannot be stopped once it has begun.
    fn pay_for_baking(&self, stack: &ufbx::AnimStack, rate: f64) -> Result<()> {
        let cost = SAMPLE_BYTES * stack.anim.layers.len();
        for property in stack.anim.layers.iter().flat_map(|layer| &layer.anim_props) {
            self.budget.spend(1, PART_BYTES, "tracks")?;
            for curve in property.anim_value.curves.iter().flatten() {
                let between = |[a, b]: &[ufbx::Keyframe; 2]| {
                    let is_flat = a.value == b.value && a.right.dy == 0.0 && b.left.dy == 0.0;
                    if is_flat { 1 } else { (((b.time - a.time) * rate) as usize).clamp(1, MOST_SAMPLES_PER_KEY) }
                };
                let samples = curve.keyframes.array_windows().map(between).fold(1, usize::saturating_add);
                self.budget.spend(samples, cost, "samples of curves")?;
            }
        }
        Ok(())
    }

    fn clip(&self, stack: &ufbx::AnimStack) -> Result<ClipSource> {
        let resample_rate = self.file_rate * (LEAST_SAMPLE_RATE / self.file_rate).ceil();
        self.pay_for_baking(stack, resample_rate)?;
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(self.budget.left()),
            result_allocator: allocator(self.budget.left()),
            resample_rate,
            max_keyframe_segments: MOST_SAMPLES_PER_KEY,
            step_handling: ufbx::BakeStepHandling::IdenticalTime,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(self.scene, &stack.anim, options).map_err(|cause| failure(&cause))?;
        let mut clip = ClipSource::new(&*stack.element.name);
        let span = [stack.time_begin, stack.time_end].map(|time| self.seconds(time) as f32);
        clip.range = (span[0] < span[1]).then_some(span.into());
        for node in &baked.nodes {
            let keys = node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len();
            self.budget.spend(keys, KEY_BYTES, "keys")?;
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
            let place = baked.elements.binary_search_by_key(&target.channel.element.element_id, |it| it.element_id);
            let element = place.ok().map(|place| &baked.elements[place]);
            let percent = element.and_then(|element| element.props.iter().find(|prop| prop.name == "DeformPercent"));
            if let Some(percent) = percent.filter(|percent| !percent.keys.is_empty()) {
                // A key is added wherever the weight passes an in-between.
                self.budget.spend(percent.keys.len(), KEY_BYTES * target.channel.keyframes.len(), "keys")?;
                self.budget.spend(1, PART_BYTES + target.name.len(), "tracks")?;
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

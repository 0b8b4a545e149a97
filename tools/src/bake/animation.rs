//! The one animation: a channel for whatever changes, and a node's own property for whatever does not.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::buffer::{Buffer, Usage};
use crate::recording::{Continuing, Transform};

/// Weight tracks with more numbers than this are stored sparsely, which fewer readers support.
const LARGEST_DENSE_WEIGHTS: usize = 1 << 18;

/// The morph targets that are not zero at one key, in ascending order, with their weights.
pub(super) type Weights = Vec<(usize, f32)>;

pub(super) struct Animation {
    fps: f32,
    frames: usize,
    /// The accessor of key times for each stride.
    times: BTreeMap<usize, usize>,
    samplers: Vec<Value>,
    /// Each node's animated properties and their samplers.
    channels: BTreeMap<usize, Vec<(&'static str, usize)>>,
}

impl Animation {
    pub fn new(fps: f32, frames: usize) -> Self {
        Self { fps, frames, times: BTreeMap::new(), samplers: Vec::new(), channels: BTreeMap::new() }
    }

    /// Every `stride`th frame, and the last.
    pub fn keyed_frames(&self, stride: usize) -> Vec<usize> {
        (0..self.frames - 1).step_by(stride).chain([self.frames - 1]).collect()
    }

    pub fn transform(
        &mut self,
        buffer: &mut Buffer,
        node: usize,
        target: &mut Value,
        keys: &[Transform],
        stride: usize,
    ) {
        let (mut translations, mut rotations, mut scales) = (Vec::new(), Vec::new(), Vec::new());
        let mut previous = Quat::IDENTITY;
        for key in keys {
            previous = key.continuing(previous).rotation;
            translations.extend(key.translation.to_array());
            rotations.extend(previous.to_array());
            scales.extend(key.scale.to_array());
        }
        // A scale that only switches between nothing and one size hides and shows, and must not grow in between.
        let mut sizes = keys.iter().map(|key| key.scale).filter(|&scale| scale != Vec3::ZERO);
        let first_size = sizes.next();
        let scale_interpolation = if sizes.all(|scale| Some(scale) == first_size) { "STEP" } else { "LINEAR" };
        let tracks: [(_, _, &[f32], _); 3] = [
            ("translation", translations, &[0.0; 3], "LINEAR"),
            ("rotation", rotations, &[0.0, 0.0, 0.0, 1.0], "LINEAR"),
            ("scale", scales, &[1.0; 3], scale_interpolation),
        ];
        for (path, values, default, interpolation) in tracks {
            let first = &values[..default.len()];
            if first != default {
                target[path] = first.into();
            }
            if values.chunks_exact(first.len()).any(|key| key != first) {
                let output = buffer.floats(&values, first.len(), Usage::Other);
                self.channel(buffer, node, path, output, stride, interpolation);
            }
        }
    }

    /// Animates the morph weights of a node, and returns those of the first key.
    pub fn weights(
        &mut self,
        buffer: &mut Buffer,
        node: usize,
        targets: usize,
        keys: &[Weights],
        stride: usize,
    ) -> Vec<f32> {
        let dense = |key: &Weights| {
            let mut weights = vec![0.0; targets];
            key.iter().for_each(|&(target, weight)| weights[target] = weight);
            weights
        };
        if keys.iter().any(|key| key != &keys[0]) {
            let count = targets * keys.len();
            let output = if count <= LARGEST_DENSE_WEIGHTS {
                buffer.floats(&keys.iter().flat_map(dense).collect::<Vec<_>>(), 1, Usage::Other)
            } else {
                let (mut indices, mut values) = (Vec::new(), Vec::new());
                for (index, key) in keys.iter().enumerate() {
                    indices.extend(key.iter().map(|&(target, _)| (index * targets + target) as u32));
                    values.extend(key.iter().map(|&(_, weight)| weight));
                }
                buffer.sparse(count, &indices, &values, 1, Usage::Other)
            };
            self.channel(buffer, node, "weights", output, stride, "LINEAR");
        }
        dense(&keys[0])
    }

    /// Makes `copy` move as `original` does, with the same samplers.
    pub fn share(&mut self, original: usize, copy: usize) {
        if let Some(channels) = self.channels.get(&original).cloned() {
            self.channels.insert(copy, channels);
        }
    }

    /// An animation needs a channel, so if nothing moves, this holds a node still for the length of the run.
    pub fn keep_duration(&mut self, buffer: &mut Buffer, node: usize, translation: [f32; 3]) {
        if self.channels.is_empty() {
            let values = translation.repeat(self.keyed_frames(self.frames).len());
            let output = buffer.floats(&values, 3, Usage::Other);
            self.channel(buffer, node, "translation", output, self.frames, "LINEAR");
        }
    }

    fn channel(
        &mut self,
        buffer: &mut Buffer,
        node: usize,
        path: &'static str,
        output: usize,
        stride: usize,
        interpolation: &str,
    ) {
        let input = self.times.get(&stride).copied().unwrap_or_else(|| {
            let times: Vec<f32> = self.keyed_frames(stride).iter().map(|&frame| frame as f32 / self.fps).collect();
            buffer.floats(&times, 1, Usage::Times)
        });
        self.times.insert(stride, input);
        self.channels.entry(node).or_default().push((path, self.samplers.len()));
        self.samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }

    pub fn finish(self, name: &str) -> Value {
        let channels = self.channels.into_iter().flat_map(|(node, channels)| {
            channels
                .into_iter()
                .map(move |(path, sampler)| json!({ "sampler": sampler, "target": { "node": node, "path": path } }))
        });
        let mut animation = json!({ "name": name });
        animation["channels"] = channels.collect();
        animation["samplers"] = Value::Array(self.samplers);
        animation
    }
}

//! Animations, as clip sources on the file's own clock.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use gltf::json::animation::{Interpolation as Mode, Sampler};
use serde::Deserialize;
use serde_json::Value;

use super::accessor::valid;
use super::document::{Document, elements, index};
use crate::base::error::{Result, ensure, error};
use crate::import::context::{KEY_BYTES, PART_BYTES};
use crate::import::draft::Warnings;
use crate::import::names;
use crate::{ClipSource, CurveTrack, Interpolation, JointTrack, Keys, RotationKeys};

/// Every animation, in order. `curves` names each node's morph targets.
pub(super) fn read_all(
    document: &Document,
    curves: &[Vec<String>],
    warnings: &mut Warnings,
) -> Result<Vec<ClipSource>> {
    let mut clips = Vec::new();
    for (number, animation) in elements(&document.json["animations"], "animations")?.iter().enumerate() {
        let mut reader = Reader { document, curves, joints: BTreeMap::new(), weights: BTreeMap::new() };
        for (place, channel) in elements(&animation["channels"], "channels")?.iter().enumerate() {
            let oddity = (reader.channel(channel, &animation["samplers"]))
                .map_err(|error| error.within(format_args!("animation {number}, channel {place}")))?;
            if let Some(oddity) = oddity {
                warnings.push(format!("animation {number}: {oddity}"));
            }
        }
        let mut clip = ClipSource::new(names::checked(animation["name"].as_str().unwrap_or_default())?);
        clip.joints = reader.joints.into_values().collect();
        clip.curves = reader.weights.into_values().flatten().collect();
        clips.push(clip);
    }
    Ok(clips)
}

/// Collects one animation's channels by node.
struct Reader<'a> {
    document: &'a Document<'a>,
    curves: &'a [Vec<String>],
    joints: BTreeMap<usize, JointTrack>,
    weights: BTreeMap<usize, Vec<CurveTrack>>,
}

impl Reader<'_> {
    /// Reads a channel, and returns a warning if it deserves one.
    fn channel(&mut self, channel: &Value, samplers: &Value) -> Result<Option<&'static str>> {
        let (target, document) = (&channel["target"], self.document);
        let path = target["path"].as_str().unwrap_or_default();
        if target["node"].is_null() || !["translation", "rotation", "scale", "weights"].contains(&path) {
            return Ok(Some("a channel that moves no node is left out"));
        }
        let node = (index(&target["node"]).filter(|&node| node < self.curves.len()))
            .ok_or_else(|| error!(InvalidData, "there is no node {}", target["node"]))?;
        let sampler = (index(&channel["sampler"]).and_then(|sampler| samplers.get(sampler)))
            .ok_or_else(|| error!(InvalidData, "there is no sampler {}", channel["sampler"]))?;
        let sampler = Sampler::deserialize(sampler).map_err(|cause| error!(InvalidData, "its sampler: {cause}"))?;
        let mode = valid(&sampler.interpolation, "interpolation")?;
        let times = document.floats(sampler.input, |[time]| time)?;
        let pay = |name: &str| {
            document.spend(times.len(), KEY_BYTES, "keys").and(document.spend(1, PART_BYTES + name.len(), "tracks"))
        };

        let repeated = if path == "weights" {
            let names = &self.curves[node];
            if names.is_empty() {
                return Ok(Some("weights for a node without morph targets are left out"));
            }
            let values = document.floats(sampler.output, |[weight]| weight)?;
            let curve = |(lane, name): (usize, &String)| {
                pay(name)?;
                Ok(CurveTrack { name: name.clone(), keys: keys(mode, &times, &values, lane, names.len())? })
            };
            self.weights.insert(node, names.iter().enumerate().map(curve).collect::<Result<_>>()?).is_some()
        } else {
            pay("")?;
            let track = self.joints.entry(node).or_insert_with(|| JointTrack { joint: node, ..JointTrack::default() });
            if path == "rotation" {
                let values = document.floats(sampler.output, Vec4::from_array)?;
                track.rotation.replace(RotationKeys::Quaternion(keys(mode, &times, &values, 0, 1)?)).is_some()
            } else {
                let values = document.floats(sampler.output, Vec3::from_array)?;
                let part = if path == "scale" { &mut track.scale } else { &mut track.translation };
                part.replace(keys(mode, &times, &values, 0, 1)?).is_some()
            }
        };
        Ok(repeated.then_some("two channels have the same target, and the later one is used"))
    }
}

/// One of `lanes` interleaved tracks. A cubic key is its incoming slopes, then its values, then its outgoing slopes.
fn keys<T: Copy>(mode: Mode, times: &[f32], output: &[T], lane: usize, lanes: usize) -> Result<Keys<T>> {
    let stride = lanes * if mode == Mode::CubicSpline { 3 } else { 1 };
    let (count, found) = (times.len(), output.len());
    ensure!(
        Some(found) == count.checked_mul(stride),
        InvalidData,
        "it has {found} values for {count} keys of {stride} each"
    );
    let part = |part: usize| output.chunks_exact(stride).map(|key| key[part * lanes + lane]).collect();
    let (values, interpolation) = match mode {
        Mode::Step => (part(0), Interpolation::Step),
        Mode::Linear => (part(0), Interpolation::Linear),
        Mode::CubicSpline => (part(1), Interpolation::Cubic { incoming: part(0), outgoing: part(2) }),
    };
    Ok(Keys { times: times.to_vec(), values, interpolation })
}

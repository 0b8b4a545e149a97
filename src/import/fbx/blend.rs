//! Blend channels. Each shape of a channel, in-betweens included, becomes a morph target with a curve of its own.

use crate::Keys;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_CURVES;
use crate::import::names::{self, name_morph_targets};

/// One shape of one channel, on one node's mesh.
pub(super) struct Target<'a> {
    pub name: String,
    pub channel: &'a ufbx::BlendChannel,
    /// Its place among the channel's shapes.
    pub shape: usize,
}

/// The morph targets of each node.
pub(super) struct Channels<'a>(pub Vec<Vec<Target<'a>>>);

impl<'a> Channels<'a> {
    pub fn new(scene: &'a ufbx::Scene, node_names: &[String]) -> Result<Self> {
        let (mut nodes, mut total) = (Vec::new(), 0);
        for node in &scene.nodes {
            let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
            let channels = deformers.flat_map(|deformer| &deformer.channels);
            let shapes =
                channels.flat_map(|channel| (0..channel.keyframes.len()).map(move |shape| Target::new(channel, shape)));
            let targets: Vec<Target> = shapes.take(MAX_CURVES + 1).collect::<Result<_>>()?;
            total += targets.len();
            ensure!(total <= MAX_CURVES, LimitExceeded, "it has more blend shapes than the limit of {MAX_CURVES}");
            nodes.push(targets);
        }
        let given: Vec<Vec<String>> =
            nodes.iter().map(|targets| targets.iter().map(|target| target.name.clone()).collect()).collect();
        let unique = name_morph_targets(node_names, &given);
        nodes.iter_mut().flatten().zip(unique.into_iter().flatten()).for_each(|(target, name)| target.name = name);
        Ok(Self(nodes))
    }
}

impl<'a> Target<'a> {
    fn new(channel: &'a ufbx::BlendChannel, shape: usize) -> Result<Self> {
        let name = names::checked(&channel.element.name)?;
        let name = match &channel.keyframes.as_ref()[shape..] {
            [in_between, _, ..] => format!("{name}@{:.0}", 100.0 * in_between.target_weight),
            _ => name,
        };
        Ok(Self { name, channel, shape })
    }

    /// The channel weights at which a shape is whole, ascending, with the base mesh (`None`) at 0.
    fn stops(&self) -> Vec<(f64, Option<usize>)> {
        let shapes = self.channel.keyframes.iter().enumerate().map(|(shape, key)| (key.target_weight, Some(shape)));
        let mut stops: Vec<_> = std::iter::once((0.0, None)).chain(shapes).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops
    }

    /// This shape's share at a channel weight. Beyond the outer stops, the last stretch carries on.
    fn share(&self, stops: &[(f64, Option<usize>)], weight: f64) -> f32 {
        let next = stops.partition_point(|stop| stop.0 <= weight).clamp(1, stops.len() - 1);
        let [(from, from_shape), (to, to_shape)] = [stops[next - 1], stops[next]];
        let along = if to > from { (weight - from) / (to - from) } else { 0.0 };
        match Some(self.shape) {
            shape if shape == to_shape => along as f32,
            shape if shape == from_shape => (1.0 - along) as f32,
            _ => 0.0,
        }
    }

    pub fn default_weight(&self) -> f32 {
        self.share(&self.stops(), self.channel.weight)
    }

    /// Its curve, from the channel's (time, weight) keys. It gains a key wherever the weight passes a stop.
    pub fn curve(&self, weights: &[(f64, f64)]) -> Keys<f32> {
        let stops = self.stops();
        let corners = &stops[1..stops.len() - 1];
        let mut keys = Vec::from_iter(weights.first().copied());
        for &[(start, from), (end, to)] in weights.array_windows() {
            let first_added = keys.len();
            let passed =
                corners.iter().map(|stop| stop.0).filter(|&stop| start < end && (stop - from) * (stop - to) < 0.0);
            keys.extend(passed.map(|stop| (start + (end - start) * (stop - from) / (to - from), stop)));
            if to < from {
                keys[first_added..].reverse();
            }
            keys.push((end, to));
        }
        let (times, values) = keys.into_iter().map(|(time, weight)| (time as f32, self.share(&stops, weight))).unzip();
        Keys::linear(times, values)
    }
}

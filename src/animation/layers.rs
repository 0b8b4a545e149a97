//! Clips that the host stacks on an object directly.

use std::sync::Arc;

use smallvec::SmallVec;

use super::tasks::{PoseStack, PoseTask};
use crate::base::debug::Decision;
use crate::base::error::{Result, ensure};
use crate::base::event::{Event, EventKind, Reports};
use crate::base::handle::Object;
use crate::base::limits::{MAX_LAYERS, in_range};
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::simd::Simd;
use crate::object::{Posture, Store};
use crate::rig::{Clip, JointMask, Skeleton};

/// How a layer combines with the pose below it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum LayerMode {
    /// The pose moves towards the layer's by the weight.
    #[default]
    Override,
    /// The layer's difference from a reference pose is added, in each joint's own frame.
    Additive {
        /// The clip that holds the reference pose, often the layer's own.
        reference: Arc<Clip>,
        /// When, in seconds.
        time: f32,
    },
}

persist_enum!(LayerMode { 0 => Override, 1 => Additive { reference, time } });

/// One clip in an object's stack. The lowest layer lies on the rest pose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// It must have been made for a skeleton of the object's layout.
    pub clip: Arc<Clip>,
    /// Seconds into the clip. Each frame advances it.
    pub time: f32,
    /// Negative plays backwards. With 0, the host owns the time.
    pub speed: f32,
    /// From 0 to 1. An additive layer may exaggerate, up to 4. A layer of weight 0 costs nothing.
    pub weight: f32,
    /// Whether time wraps at the clip's ends, or holds there.
    pub looping: bool,
    /// How it combines.
    pub mode: LayerMode,
    /// Scales the weight joint by joint. With a mask, curves that the clip lacks are left as they are.
    pub mask: Option<Arc<JointMask>>,
}

persist_struct!(Layer { clip, time, speed, weight, looping, mode, mask });

/// A new time or weight for one layer of one object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerUpdate {
    /// Whose layer.
    pub object: Object,
    /// Which layer, from the bottom.
    pub layer: usize,
    /// Seconds into the clip, or `None` to leave it running.
    pub time: Option<f32>,
    /// The weight, or `None` to leave it.
    pub weight: Option<f32>,
}

impl LayerUpdate {
    /// An update of one layer that changes nothing yet.
    pub const fn new(object: Object, layer: usize) -> Self {
        Self { object, layer, time: None, weight: None }
    }

    /// The same, with a time in seconds, if there is one.
    pub fn at(self, time: impl Into<Option<f32>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// The same, with a weight, if there is one.
    pub fn with_weight(self, weight: impl Into<Option<f32>>) -> Self {
        Self { weight: weight.into(), ..self }
    }
}

const MAX_ADDITIVE_WEIGHT: f32 = 4.0;

impl Layer {
    /// Plays a clip from its start at full weight, looping if it was made to.
    pub fn new(clip: &Arc<Clip>) -> Self {
        let looping = clip.is_looping();
        Self { clip: clip.clone(), time: 0.0, speed: 1.0, weight: 1.0, looping, mode: LayerMode::Override, mask: None }
    }

    /// The same layer at another time.
    #[must_use]
    pub fn at(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// The same layer at another speed.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same layer at another weight.
    #[must_use]
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// The same layer, looping or holding.
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// The same layer through a mask.
    #[must_use]
    pub fn with_mask(self, mask: &Arc<JointMask>) -> Self {
        Self { mask: Some(mask.clone()), ..self }
    }

    /// The same layer, added as its difference from `reference` at `time`.
    #[must_use]
    pub fn additive(self, reference: &Arc<Clip>, time: f32) -> Self {
        Self { mode: LayerMode::Additive { reference: reference.clone(), time }, ..self }
    }

    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        let check_clip = |clip: &Clip| skeleton.check_layout(clip.skeleton(), format_args!("clip \"{}\"", clip.name()));
        check_clip(&self.clip)?;
        self.mask.iter().try_for_each(|mask| skeleton.check_layout(mask.skeleton(), "its mask"))?;
        if let LayerMode::Additive { reference, time } = &self.mode {
            check_clip(reference)?;
            ensure!(in_range(*time), InvalidArgument, "the reference time {time} is not finite or is too large");
        }
        ensure!(in_range(self.speed), InvalidArgument, "the speed {} is not finite or is too large", self.speed);
        self.check_values(Some(self.time), Some(self.weight))
    }

    #[inline]
    fn check_values(&self, time: Option<f32>, weight: Option<f32>) -> Result<()> {
        let (time, weight) = (time.unwrap_or(0.0), weight.unwrap_or(0.0));
        let most = if matches!(self.mode, LayerMode::Override) { 1.0 } else { MAX_ADDITIVE_WEIGHT };
        ensure!(in_range(time), InvalidArgument, "the time {time} is not finite or is too large");
        ensure!((0.0..=most).contains(&weight), InvalidArgument, "the weight {weight} is outside 0 to {most}");
        Ok(())
    }

    /// Moves to a time, and returns how often that wrapped.
    #[inline]
    fn seek(&mut self, time: f32) -> f32 {
        let laps;
        (self.time, laps) = self.within_clip(time);
        laps
    }

    /// A time as it lies within the clip, and the laps that were taken off it.
    #[inline]
    fn within_clip(&self, time: f32) -> (f32, f32) {
        let duration = self.clip.duration();
        let wraps = self.looping && duration > 0.0 && !(0.0..duration).contains(&time);
        let laps = if wraps { (time / duration).floor() } else { 0.0 };
        ((time - laps * duration).max(0.0).min(duration), laps)
    }

    #[inline]
    fn hides_what_is_below(&self) -> bool {
        self.weight == 1.0 && self.mask.is_none() && matches!(self.mode, LayerMode::Override)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Layers {
    layers: SmallVec<[Layer; 2]>,
}

persist_struct!(Layers { layers });

impl Layers {
    pub fn as_slice(&self) -> &[Layer] {
        &self.layers
    }

    /// The top layer whose clip has this name, for a system that drives it.
    pub fn playing(&mut self, clip: &str) -> Option<&mut Layer> {
        self.layers.iter_mut().rfind(|layer| layer.clip.name() == clip)
    }

    pub fn set(&mut self, layers: &[Layer], posture: &mut Posture) -> Result<()> {
        check_all(layers, &posture.skeleton)?;
        self.layers.clear();
        self.layers.extend(layers.iter().cloned());
        self.settle_times();
        posture.pose.curves.reserve(layers.iter().map(|layer| layer.clip.curve_names().len()).sum());
        Ok(())
    }

    fn settle_times(&mut self) {
        for layer in &mut self.layers {
            layer.seek(layer.time);
        }
    }

    #[inline]
    pub fn check_update(&self, update: &LayerUpdate) -> Result<()> {
        let (index, count) = (update.layer, self.layers.len());
        ensure!(index < count, InvalidArgument, "there is no layer {index}: the object has {count}");
        self.layers[index].check_values(update.time, update.weight)
    }

    /// Applies an update that has passed [`check_update`](Self::check_update).
    #[inline]
    pub fn update(&mut self, update: &LayerUpdate) {
        if let Some(layer) = self.layers.get_mut(update.layer) {
            layer.seek(update.time.unwrap_or(layer.time));
            layer.weight = update.weight.unwrap_or(layer.weight);
        }
    }

    #[inline]
    pub fn advance(&mut self, object: Object, dt: f32, reports: &mut Reports) {
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let (before, step) = (layer.time, layer.speed * dt);
            if step == 0.0 {
                continue;
            }
            let laps = layer.seek(before + step);
            let end = if step > 0.0 { layer.clip.duration() } else { 0.0 };
            if laps != 0.0 || (!layer.looping && layer.time == end && before != end) {
                let kind = if layer.looping { EventKind::LayerLooped } else { EventKind::LayerFinished };
                let event = Event::new(kind, object, NameId::of(layer.clip.name()));
                reports.events.push(Event { index: index as u32, value: laps.abs(), ..event });
            }
        }
    }

    /// Whether a layer replaces everything below it, so that nothing there needs computing.
    #[inline]
    pub fn lowest_visible(&self) -> Option<usize> {
        self.layers.iter().rposition(Layer::hides_what_is_below)
    }

    /// Runs the layers' tasks, as of some seconds from now, on the pose that the stack holds or else on the rest pose.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, skeleton: &Skeleton, ahead: f32, stack: &mut PoseStack) {
        let lowest = self.lowest_visible();
        if lowest.is_none() && stack.is_empty() && !self.layers.is_empty() {
            stack.run(simd, PoseTask::Push(skeleton.rest_pose()));
        }
        for layer in self.layers[lowest.unwrap_or(0)..].iter().filter(|layer| layer.weight > 0.0) {
            let first = stack.is_empty();
            let time = if ahead == 0.0 { layer.time } else { layer.within_clip(layer.time + layer.speed * ahead).0 };
            stack.run(simd, PoseTask::Sample(&layer.clip, time));
            match &layer.mode {
                LayerMode::Override if first => {}
                LayerMode::Override => stack.run(simd, PoseTask::Blend(layer.weight, layer.mask.as_deref())),
                LayerMode::Additive { reference, time } => {
                    stack.run(simd, PoseTask::Sample(reference, *time));
                    stack.run(simd, PoseTask::Subtract);
                    stack.run(simd, PoseTask::Add(layer.weight, layer.mask.as_deref()));
                }
            }
        }
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        decisions.extend(self.layers.iter().enumerate().map(|(index, layer)| {
            let mode = if matches!(layer.mode, LayerMode::Override) { "override" } else { "additive" };
            let masked = if layer.mask.is_some() { ", masked" } else { "" };
            Decision {
                source: format!("layer {index}"),
                choice: layer.clip.name().into(),
                weight: layer.weight.min(1.0),
                detail: format!("{:.2} of {:.2} s, {mode}{masked}", layer.time, layer.clip.duration()),
            }
        }));
    }
}

fn check_all(layers: &[Layer], skeleton: &Skeleton) -> Result<()> {
    ensure!(layers.len() <= MAX_LAYERS, LimitExceeded, "an object holds at most {MAX_LAYERS} layers");
    let mut indexed = layers.iter().enumerate();
    indexed.try_for_each(|(index, layer)| {
        layer.check(skeleton).map_err(|error| error.within(format_args!("layer {index}")))
    })
}

impl Store for Layers {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        check_all(&self.layers, &posture.skeleton)?;
        // A reloaded clip may be shorter.
        self.layers.iter_mut().for_each(|layer| layer.time = layer.time.min(layer.clip.duration()).max(0.0));
        Ok(())
    }
}

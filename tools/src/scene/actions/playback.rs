//! A character's layers and curves.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Clip, Error, LayerUpdate, Mesh, NameId, Result};

use super::{Action, Driver};
use crate::scene::check::{in_range, invalid};
use crate::scene::layers::{self, LayerSpec};
use crate::scene::select::Names;
use crate::scene::{MAX_SECONDS, Stage};

/// Replaces its layers, and ends their fades.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct SetLayers(Vec<LayerSpec>);

impl Action for SetLayers {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        (0..sinew::limits::MAX_LAYERS).for_each(|layer| stage.stop_driving(actor, &Target::Layer(layer).channel()));
        stage.world.set_layers(stage.object(actor), &layers::build(&self.0, stage, actor)?)
    }
}

/// Eases one layer's weight to a new value.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FadeLayer {
    /// Counted from the bottom, from 0.
    layer: usize,
    /// Its weight at the end.
    weight: f32,
    /// How long it takes.
    #[serde(default)]
    seconds: f32,
    /// Seconds into its clip to jump to first.
    time: Option<f32>,
}

impl Action for FadeLayer {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let (object, layer) = (stage.object(actor), self.layer);
        let from = stage.world.layer(object, layer)?.ok_or_else(|| invalid(format!("it has no layer {layer}")))?.weight;
        // The world judges the final weight now, rather than when the fade gets there.
        stage.world.update_layers([LayerUpdate::new(object, layer).at(self.time).with_weight(self.weight)])?;
        Fade::start(stage, actor, Target::Layer(layer), [from, self.weight], self.seconds)
    }
}

/// Eases curves, such as morph weights, to values that hold over the clips' until they are cleared.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetCurves {
    /// By the name of a morph target, a fur's emotion or a clip's curve.
    values: BTreeMap<String, f32>,
    /// How long it takes.
    #[serde(default)]
    seconds: f32,
}

impl Action for SetCurves {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let known = curve_names(stage);
        for (name, &to) in &self.values {
            if !known.contains(name) {
                return Err(Error::unknown_name("curve", name, known.iter().map(String::as_str)));
            }
            let (id, to) = (NameId::of(name), in_range(name, to, -1e6..=1e6)?);
            let from = stage.world.curve(stage.object(actor), id)?;
            Fade::start(stage, actor, Target::Curve(id), [from, to], self.seconds)?;
        }
        Ok(())
    }
}

/// Hands curves back to the clips.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct ClearCurves(Names);

impl Action for ClearCurves {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let known = curve_names(stage);
        self.0.check("curve", known.iter().map(String::as_str))?;
        for id in known.iter().filter(|name| self.0.matches(name)).map(|name| NameId::of(name)) {
            stage.stop_driving(actor, &Target::Curve(id).channel());
            stage.world.clear_curve(stage.object(actor), id)?;
        }
        Ok(())
    }
}

/// The curves that any loaded clip gives, or any mesh or fur takes.
fn curve_names(stage: &Stage) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for asset in stage.assets.library.assets() {
        names.extend(asset.get::<Clip>().into_iter().flat_map(Clip::curve_names).map(String::from));
        names.extend(asset.get::<sinew::Fur>().into_iter().flat_map(sinew::Fur::emotions).map(String::from));
        if let Some(source) = asset.get::<Mesh>().map(Mesh::source) {
            names.extend(source.morph_targets.iter().map(|target| target.name.clone()));
            names.extend(source.frames.first().map(|_| source.frame_curve.clone()));
        }
    }
    names
}

#[derive(Clone, Copy)]
enum Target {
    Layer(usize),
    Curve(NameId),
}

impl Target {
    fn channel(self) -> String {
        match self {
            Self::Layer(layer) => format!("layer {layer}"),
            Self::Curve(id) => format!("curve {}", id.0),
        }
    }
}

#[derive(Clone)]
struct Fade {
    target: Target,
    ends: [f32; 2],
    seconds: f32,
    elapsed: f32,
}

impl Fade {
    fn start(stage: &mut Stage, actor: usize, target: Target, ends: [f32; 2], seconds: f32) -> Result<()> {
        let fade =
            Self { target, ends, seconds: in_range("seconds", seconds, 0.0..=MAX_SECONDS as f32)?, elapsed: 0.0 };
        fade.write(stage, actor)?;
        stage.drive(actor, &target.channel(), fade);
        Ok(())
    }

    fn write(&self, stage: &Stage, actor: usize) -> Result<()> {
        let ([from, to], object) = (self.ends, stage.object(actor));
        let progress = if self.elapsed < self.seconds { self.elapsed / self.seconds } else { 1.0 };
        let eased = progress * progress * (3.0 - 2.0 * progress);
        let value = (from * (1.0 - eased) + to * eased).clamp(from.min(to), from.max(to));
        match self.target {
            Target::Layer(layer) => stage.world.update_layers([LayerUpdate::new(object, layer).with_weight(value)]),
            Target::Curve(id) => stage.world.set_curves(object, [(id, value)]),
        }
    }
}

impl Driver for Fade {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        self.elapsed += stage.own_dt(actor)?;
        self.write(stage, actor).map(|()| self.elapsed < self.seconds)
    }
}

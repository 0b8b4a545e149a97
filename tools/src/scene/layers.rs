//! Clips stacked on a character.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Layer, Result};

use super::check::{At, each, one};
use super::stage::Stage;

/// One clip in a character's stack.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LayerSpec {
    /// A clip of the character's model, or else of any.
    clip: String,
    /// Seconds into the clip.
    #[serde(default)]
    time: f32,
    /// Negative plays backwards.
    #[serde(default = "one")]
    speed: f32,
    /// From 0 to 1, or to 4 if it is additive.
    #[serde(default = "one")]
    weight: f32,
    /// Whether it repeats. The default is whether the clip was loaded as a loop.
    #[serde(rename = "loop")]
    looping: Option<bool>,
    /// The name of a mask.
    mask: Option<String>,
    /// Adds its difference from this pose, rather than replacing what is below.
    additive: Option<Reference>,
}

/// A pose in a clip.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reference {
    /// The default is the layer's own.
    clip: Option<String>,
    /// Seconds into it.
    #[serde(default)]
    time: f32,
}

/// The layers that a list describes, for one actor.
pub(crate) fn build(specs: &[LayerSpec], stage: &Stage, actor: usize) -> Result<Vec<Layer>> {
    let clip = |name: &str| stage.assets.clip(stage.actors[actor].model.as_deref(), name);
    each("layers", specs, |spec| {
        let mut layer = Layer::new(&clip(&spec.clip)?).at(spec.time).with_speed(spec.speed).with_weight(spec.weight);
        layer.looping = spec.looping.unwrap_or(layer.looping);
        if let Some(mask) = &spec.mask {
            layer = layer.with_mask(&stage.assets.library.get(mask)?);
        }
        if let Some(reference) = &spec.additive {
            layer =
                layer.additive(&clip(reference.clip.as_ref().unwrap_or(&spec.clip)).at("additive")?, reference.time);
        }
        Ok(layer)
    })
}

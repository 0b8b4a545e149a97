//! The JSON form of a gait node.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Formula;

/// Synthesises a walk from a space of walkers. With no other key than `space` it is the mean walker.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GaitFormat {
    /// A gait space.
    pub space: String,
    /// Walkers to morph between, with their weights. What is missing from 1 goes to the mean walker.
    #[serde(default)]
    pub walkers: BTreeMap<String, Formula>,
    /// How much of a random walker is added. At 1, characters differ as much as the space's own walkers do.
    pub variety: Option<Formula>,
    /// Which random walker. By default each object has its own.
    pub seed: Option<Formula>,
    /// Multiplies the difference from the mean walker that `walkers` and `variety` make. The default is 1.
    pub exaggerate: Option<Formula>,
    /// Steps along axes: standard deviations of an attribute, or differences between groups.
    #[serde(default)]
    pub axes: BTreeMap<String, Formula>,
    /// Degrees a second by which it turns to the left.
    pub turn_rate_deg: Option<Formula>,
    /// Degrees by which the arms are held farther out, for a broad body.
    #[serde(default)]
    pub arm_spread_deg: f32,
    /// Clips that show how the rig stands and bends. Needed if its rest pose is no standing pose.
    #[serde(default)]
    pub learn_from: Vec<String>,
    /// Skinned meshes of the rig. Their bind pose stands in for a rest pose that does not stand.
    #[serde(default)]
    pub meshes: Vec<String>,
}

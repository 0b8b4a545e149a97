//! The creature rig as people write it.

use serde::{Deserialize, Serialize};

use super::head::HeadFormat;

/// Names an animal's parts, and sets the modules that fit its playing clip to the world. It faces +Z.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct RigFormat {
    /// A loaded skeleton to check against at once. The rig fits any skeleton that has the joints.
    #[serde(default)]
    pub skeleton: Option<String>,
    /// The trunk's joints from the hips to the chest, each below the last. The first carries every leg.
    pub spine: Vec<String>,
    /// The tail's joints from its root, which trail along the path.
    #[serde(default)]
    pub tail: Vec<String>,
    /// Any number of legs.
    #[serde(default)]
    pub legs: Vec<LegFormat>,
    /// The neck and head, and what they do.
    #[serde(default)]
    pub head: Option<HeadFormat>,
    /// How the spine follows the path.
    #[serde(default)]
    pub bend: BendFormat,
    /// How feet are placed.
    #[serde(default)]
    pub footing: FootingFormat,
    /// How the trunk follows the feet.
    #[serde(default)]
    pub posture: PostureFormat,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LegFormat {
    /// From the hip or shoulder to the foot, each below the last: three to six joints. The last is the foot, which
    /// turns to fit the ground.
    pub joints: Vec<String>,
    /// The joints below the foot, in order. The last one, or else the foot, is what is pinned.
    #[serde(default)]
    pub toes: Vec<String>,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct BendFormat {
    /// From 0 to 1. The curve `creature_bend` multiplies it.
    pub weight: f32,
    /// The most that the chest turns against the hips.
    pub max_degrees: f32,
}

impl Default for BendFormat {
    fn default() -> Self {
        Self { weight: 1.0, max_degrees: 40.0 }
    }
}

/// Lengths are shares of the legs' mean length.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct FootingFormat {
    /// From 0 to 1. The curve `creature_legs` multiplies it.
    pub weight: f32,
    /// The layers that can be stood on, as a bit mask.
    pub layers: u32,
}

impl Default for FootingFormat {
    fn default() -> Self {
        Self { weight: 1.0, layers: u32::MAX }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct PostureFormat {
    /// From 0 to 1. The curve `creature_posture` multiplies it.
    pub weight: f32,
    /// The share of the feet's slope from back to front that the trunk takes.
    pub pitch: f32,
    /// The share of their slope from side to side that it takes.
    pub roll: f32,
}

impl Default for PostureFormat {
    fn default() -> Self {
        Self { weight: 1.0, pitch: 0.85, roll: 0.3 }
    }
}

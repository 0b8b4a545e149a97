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
    /// How many metres that joint is above the ground while it stands. By default it is its height at rest.
    #[serde(default)]
    pub tip_height: Option<f32>,
    /// A curve that is 1 while the foot is down. Where a clip lacks it, the foot's motion decides.
    #[serde(default)]
    pub contact_curve: Option<String>,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct BendFormat {
    /// From 0 to 1. The curve `creature_bend` multiplies it.
    pub weight: f32,
    /// The most that the chest turns against the hips.
    pub max_deg: f32,
}

impl Default for BendFormat {
    fn default() -> Self {
        Self { weight: 1.0, max_deg: 40.0 }
    }
}

/// Lengths are shares of the legs' mean length from hip to tip, at rest.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct FootingFormat {
    /// From 0 to 1. The curve `creature_legs` multiplies it.
    pub weight: f32,
    /// The layers that can be stood on, as a bit mask.
    pub layers: u32,
    /// The layers that feet keep away from and lift over, besides those.
    pub obstacle_layers: u32,
    /// No foot is put on steeper ground if it can be helped.
    pub max_slope_deg: f32,
    /// The highest step that a foot takes, up or down.
    pub max_step: f32,
    /// The gap between a foot and a wall or an object.
    pub wall_margin: f32,
    /// A foot that the clip has higher than this is not down.
    pub contact_height: f32,
    /// A foot that moves along the ground is at least this high.
    pub clearance: f32,
    /// A foot that is held this far from the clip's takes a step of its own.
    pub max_drift: f32,
    /// From 0 to 1: the share of the direct way in a swing that goes up or down a step, or to a moved foothold.
    pub directness: f32,
}

impl Default for FootingFormat {
    fn default() -> Self {
        Self {
            weight: 1.0,
            layers: u32::MAX,
            obstacle_layers: u32::MAX,
            max_slope_deg: 35.0,
            max_step: 0.35,
            wall_margin: 0.09,
            contact_height: 0.025,
            clearance: 0.013,
            max_drift: 0.35,
            directness: 0.8,
        }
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
    /// At 0 the trunk stays straight above its feet on a slope. At 1 it leans with the slope as if that were level.
    pub lean: f32,
}

impl Default for PostureFormat {
    fn default() -> Self {
        Self { weight: 1.0, pitch: 0.9, roll: 0.3, lean: 0.4 }
    }
}

//! The JSON form of a motion-matching node.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Formula;
use crate::animation::matching::Movement;

/// Plays whichever frames of a motion database best follow the object's goal.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchFormat {
    /// A motion database.
    pub database: String,
    /// What moves the character. The default is `animation`.
    #[serde(default)]
    pub movement: Movement,
    /// Seconds between searches. The default is 0.15.
    pub interval: Option<f32>,
    /// Seconds over which a jump is inertialized. The default is 0.4.
    pub jump_seconds: Option<f32>,
    /// How much less than playing on a frame must cost to be jumped to. The default is 0.15.
    pub continue_bias: Option<f32>,
    /// Seconds in which the wanted path gets halfway to a new velocity. The default is 0.25.
    pub velocity_half_life: Option<f32>,
    /// Seconds in which it gets halfway to a new facing. The default is 0.25.
    pub facing_half_life: Option<f32>,
    /// The slowest and fastest playback, which makes up for speeds that the data lacks. The default is 0.8 to 1.2.
    pub speed_range: Option<[f32; 2]>,
    /// Degrees a second that may be added to a turn, which makes up for turns that the data lacks. The default is 90.
    pub max_steering_rate_deg: Option<f32>,
    /// Metres that a clamped character may be from the game's. The default is 0.15.
    pub max_distance: Option<f32>,
    /// Degrees that it may face away from the game's. The default is 90.
    pub max_angle_deg: Option<f32>,
    /// A factor on the cooked weight of some channels.
    #[serde(default)]
    pub weights: BTreeMap<String, Formula>,
    /// Tags that a frame must have, each while its condition holds.
    #[serde(default)]
    pub require: BTreeMap<String, Formula>,
    /// Tags that a frame must not have, each while its condition holds.
    #[serde(default)]
    pub forbid: BTreeMap<String, Formula>,
    /// While this holds, it jumps on every frame. Its triggers are used up.
    pub interrupt: Option<Formula>,
}

//! How a node plays its database.

use std::sync::Arc;

use serde::Deserialize;

use super::MotionDatabase;
use crate::base::persist::{persist_enum, persist_struct};
use crate::space::trajectory::Springs;

/// What moves the character.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Movement {
    /// The animation's root motion, steered towards the goal.
    #[default]
    Animation,
    /// The wanted path, exactly.
    Game,
    /// The root motion, pulled towards the wanted path and never far from it.
    Clamped,
}

persist_enum!(Movement { 0 => Animation, 1 => Game, 2 => Clamped });

/// The part of a node's settings that the character's movement depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handling {
    pub springs: Springs,
    pub movement: Movement,
    /// Metres and radians that a clamped character may be from the game's.
    pub max_distance: f32,
    pub max_angle: f32,
}

persist_struct!(Handling { springs, movement, max_distance, max_angle });

#[derive(Debug)]
pub(crate) struct MatchSettings {
    pub database: Arc<MotionDatabase>,
    pub handling: Handling,
    /// Seconds between searches.
    pub interval: f32,
    /// Seconds that a jump is inertialized over.
    pub blend: f32,
    /// How much better than playing on a frame must be.
    pub continue_bias: f32,
    /// The slowest and fastest playback.
    pub speed_range: [f32; 2],
    /// Radians a second that steering may add.
    pub max_steering: f32,
}

/// What the graph's parameters make of a node's weights and tags just now.
#[derive(Clone, Copy)]
pub(crate) struct Wishes<'a> {
    pub weights: &'a [f32],
    pub required: u64,
    pub forbidden: u64,
    /// Whether to search at once, and to leave the current frame.
    pub interrupt: bool,
}

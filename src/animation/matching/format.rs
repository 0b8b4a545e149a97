//! The JSON form of a motion database.

use serde::Deserialize;

use crate::base::error::{Error, error};

/// Clips to match against, and the features by which their frames are compared.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct DatabaseFormat {
    /// Names of clips, in which `*` stands for any text. By default, every clip.
    pub clips: Vec<String>,
    /// A `*` passes over clips that do not fit this skeleton. By default it is that of the first clip.
    pub skeleton: Option<String>,
    /// Frames a second.
    pub fps: f32,
    /// Whether each clip has a mirrored copy. By default it has, if the skeleton has left and right joints.
    pub mirror: Option<bool>,
    /// What is compared. By default: the feet's positions, the feet's and hips' velocities, and the path ahead.
    pub channels: Option<Vec<ChannelFormat>>,
    /// Tags, biases and exclusions for some clips, or for parts of them.
    pub rules: Vec<Rule>,
    /// Seconds before the end of a clip, or before an excluded part, that no search returns.
    pub end_margin: f32,
    /// The cost of a frame that has nothing left to play. It falls as more is left.
    pub end_cost: f32,
    /// The cost of a posture unlike that of other frames of the same speed and tags, such as crawling or carrying.
    pub odd_posture_cost: f32,
    /// Frames in which a joint accelerates faster than this relative to the hips, in m/s² for a leg of 1 m, are
    /// excluded as capture errors. 0 keeps them.
    pub max_acceleration: f32,
    /// Metres by which frames are raised or lowered at most, so that the feet meet one floor all through. 0 keeps them.
    pub max_floor_drift: f32,
    /// How high the lowest joint of a foot is on that floor, in metres. By default, as in most of the frames.
    pub toe_height: Option<f32>,
}

impl Default for DatabaseFormat {
    fn default() -> Self {
        Self {
            clips: vec!["*".into()],
            skeleton: None,
            fps: 30.0,
            mirror: None,
            channels: None,
            rules: Vec::new(),
            end_margin: 0.2,
            end_cost: 0.1,
            odd_posture_cost: 1.0,
            max_acceleration: 400.0,
            max_floor_drift: 0.1,
            toe_height: None,
        }
    }
}

/// What a channel measures, always in the character's own frame.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChannelKind {
    /// X, Y and Z of each joint, in metres.
    Position,
    /// X, Y and Z of each joint's velocity over the ground, in metres a second.
    Velocity,
    /// X and Z of where the character is at each time, in metres.
    Path,
    /// X and Z of the direction that it faces at each time.
    Facing,
    /// The value of each curve.
    Curve,
}

/// A group of features that is normalised and weighted as one.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ChannelFormat {
    /// What it measures.
    #[serde(rename = "type")]
    pub kind: ChannelKind,
    /// What weights and explanations call it. By default, its type.
    pub name: Option<String>,
    /// For `position` and `velocity`. By default the feet, and for `velocity` the hips too.
    pub joints: Option<Vec<String>>,
    /// For `path` and `facing`: seconds from now, negative for the past.
    pub times: Option<Vec<f32>>,
    /// For `curve`. A clip that lacks one counts as 0.
    pub curves: Option<Vec<String>>,
    /// Its importance, whatever its size and units.
    pub weight: Option<f32>,
}

/// Applies to the frames of some clips. Tags and biases add up over rules.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    /// Names, in which `*` stands for any text.
    pub clips: Vec<String>,
    /// The first and last second. By default, the whole clip.
    pub range: Option<[f32; 2]>,
    /// Words that searches can require or forbid.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Added to the cost. Below 0 it favours these frames.
    #[serde(default)]
    pub bias: f32,
    /// Whether these frames are never chosen or played.
    #[serde(default)]
    pub exclude: bool,
    /// Whether these clips have mirrored copies, whatever the database says.
    pub mirror: Option<bool>,
}

/// Whether a name fits a pattern in which `*` stands for any text.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = tail.rsplit_once('*').unwrap_or(("", tail));
    let inner = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    inner.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

/// Says that no clip fits a pattern.
pub(crate) fn no_clip<'a>(pattern: &str, known: impl Iterator<Item = &'a str>) -> Error {
    match pattern.contains('*') {
        true => error!(NotFound, "there is no clip that fits \"{pattern}\""),
        false => Error::unknown_name("clip", pattern, known),
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn stars_stand_for_any_text() {
        assert!(fits("*", "") && fits("a*c*e", "abcde") && fits("*Run*", "C03_Run") && fits("é*", "été"));
        assert!(!fits("a*a", "a") && !fits("walk", "walk_left") && !fits("*b*b*", "abc"));
    }
}

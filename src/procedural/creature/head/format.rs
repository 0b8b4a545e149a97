//! The `head` section of a creature rig.

use serde::{Deserialize, Serialize};

use crate::base::checks::Checks;
use crate::base::error::Result;

/// Lengths are metres at a base scale of 1. Points are offsets from the head joint as the creature stands in its rest
/// pose: +X is its left, +Y up and +Z forward. What is left out is measured on the skeleton.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct HeadFormat {
    /// The neck's joints from the chest up. Those between them, and up to the head, count too.
    pub neck: Vec<String>,
    /// The head.
    pub joint: String,
    /// The point near the front of the face about which the head is placed.
    #[serde(default)]
    pub pivot: Option<[f32; 3]>,
    /// The thickness of the head about the line from its joint to the pivot.
    #[serde(default)]
    pub radius: Option<f32>,
    /// The share by which the neck may grow longer or shorter.
    #[serde(default = "default_stretch")]
    pub stretch: f32,
    /// The gap that it keeps to walls and ceilings.
    #[serde(default)]
    pub margin: Option<f32>,
    /// The layers that count as walls and ceilings, as a bit mask.
    #[serde(default = "every_layer")]
    pub layers: u32,
    /// How it ducks.
    #[serde(default)]
    pub ceiling: CeilingFormat,
    /// How it looks at things.
    #[serde(default)]
    pub look: LookFormat,
    /// How it catches. Without this it never does.
    #[serde(default)]
    pub catch: Option<CatchFormat>,
}

fn default_stretch() -> f32 {
    0.1
}

fn every_layer() -> u32 {
    u32::MAX
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct CeilingFormat {
    /// From 0 to 1. The curve `creature_ceiling` multiplies it.
    pub weight: f32,
    /// The most that the trunk is lowered, as a share of the hips' height.
    pub crouch: f32,
    /// How many seconds of travel it senses ahead of its nose.
    pub seconds: f32,
    /// How far the top of the back is above the spine.
    pub back: Option<f32>,
    /// How far the top of the head, with ears or horns, is above its joint.
    pub crown: Option<f32>,
}

impl Default for CeilingFormat {
    fn default() -> Self {
        Self { weight: 1.0, crouch: 0.3, seconds: 0.6, back: None, crown: None }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct LookFormat {
    /// From 0 to 1. The curve `creature_look` multiplies it. It also weighs keeping clear of walls.
    pub weight: f32,
    /// The line of sight in the rest pose.
    pub forward: [f32; 3],
    /// The most that the head turns to either side of the chest.
    pub yaw_deg: f32,
    /// The lowest and the highest line of sight.
    pub pitch_deg: [f32; 2],
    /// The time in which the head all but reaches a new target.
    pub seconds: f32,
    /// At 0 the pivot stays where the clip has it. At 1 it swings about the neck's root as far as the head turns.
    pub follow: f32,
    /// Joints below the head that look along `forward` at rest.
    pub eyes: Vec<String>,
    /// The most that an eye turns in the head.
    pub eye_deg: f32,
    /// The time in which the eyes all but reach a new target.
    pub eye_seconds: f32,
}

impl Default for LookFormat {
    fn default() -> Self {
        Self {
            weight: 1.0,
            forward: [0.0, 0.0, 1.0],
            yaw_deg: 80.0,
            pitch_deg: [-50.0, 45.0],
            seconds: 0.6,
            follow: 0.7,
            eyes: Vec::new(),
            eye_deg: 30.0,
            eye_seconds: 0.12,
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct CatchFormat {
    /// From 0 to 1. The curve `creature_catch` multiplies it. At a half or less it lets go and catches nothing.
    pub weight: f32,
    /// The lower jaw, which opens about the rest pose's X axis. It must be given.
    pub jaw: String,
    /// The collider on the upper jaw.
    pub upper: Option<JawFormat>,
    /// The collider on the lower jaw, which turns with it.
    pub lower: Option<JawFormat>,
    /// How far the jaw opens from its rest pose. What does not fit in then is not caught.
    pub open_deg: f32,
    /// Seconds from the start of the motion until the jaws close.
    pub lead: f32,
    /// A trigger of its graph that is set at the start, to play a catch clip.
    pub trigger: Option<String>,
    /// The least and the greatest distance of the reachable region from the neck's root.
    pub distance: Option<[f32; 2]>,
    /// How far the region goes to either side.
    pub yaw_deg: f32,
    /// Its lowest and highest direction from the neck's root.
    pub pitch_deg: Option<[f32; 2]>,
    /// How fast thrown things fall, in metres a second squared.
    pub gravity: f32,
    /// Seconds in which a catch is drawn to the back of the mouth, and the head returns.
    pub draw_seconds: f32,
    /// Seconds after which it lets go. Without them it waits for the host.
    pub hold_seconds: Option<f32>,
    /// An axis of a caught object, such as a barrel's, that is turned to lie across the mouth.
    pub across: Option<[f32; 3]>,
}

impl Default for CatchFormat {
    fn default() -> Self {
        Self {
            weight: 1.0,
            jaw: String::new(),
            upper: None,
            lower: None,
            open_deg: 50.0,
            lead: 0.4,
            trigger: None,
            distance: None,
            yaw_deg: 50.0,
            pitch_deg: None,
            gravity: 9.81,
            draw_seconds: 0.5,
            hold_seconds: None,
            across: None,
        }
    }
}

/// A capsule along a jaw.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct JawFormat {
    /// At the back of the mouth.
    pub from: [f32; 3],
    /// At its front.
    pub to: [f32; 3],
    /// Its thickness.
    #[serde(default)]
    pub radius: f32,
}

const LONGEST: f32 = 1000.0;

impl HeadFormat {
    pub(in super::super) fn check(&self, checks: Checks) -> Result<()> {
        let Self { ceiling, look, .. } = self;
        checks.that("head.neck", !self.neck.is_empty(), "it needs at least one joint")?;
        checks.direction("head.pivot", self.pivot)?;
        checks.direction("head.look.forward", Some(look.forward))?;
        let [x, y, z] = look.forward;
        checks.that("head.look.forward", z > 0.0 && x.abs() + y.abs() < 6.0 * z, "it must point ahead, along +Z")?;
        ordered(checks, "head.look.pitch_deg", look.pitch_deg, [-85.0, 85.0])?;
        let values = [
            ("radius", self.radius, 1e-4..=LONGEST),
            ("stretch", Some(self.stretch), 0.0..=0.5),
            ("margin", self.margin, 0.0..=LONGEST),
            ("ceiling.weight", Some(ceiling.weight), 0.0..=1.0),
            ("ceiling.crouch", Some(ceiling.crouch), 0.0..=0.8),
            ("ceiling.seconds", Some(ceiling.seconds), 0.05..=5.0),
            ("ceiling.back", ceiling.back, 1e-4..=LONGEST),
            ("ceiling.crown", ceiling.crown, 0.0..=LONGEST),
            ("look.weight", Some(look.weight), 0.0..=1.0),
            ("look.yaw_deg", Some(look.yaw_deg), 0.0..=130.0),
            ("look.seconds", Some(look.seconds), 0.01..=60.0),
            ("look.follow", Some(look.follow), 0.0..=1.0),
            ("look.eye_deg", Some(look.eye_deg), 0.0..=90.0),
            ("look.eye_seconds", Some(look.eye_seconds), 0.01..=60.0),
        ];
        for (key, value, range) in values {
            value.map_or(Ok(()), |value| checks.within(format_args!("head.{key}"), value, range))?;
        }
        self.catch.iter().try_for_each(|catch| catch.check(checks))
    }

    /// The authored weights of the ceiling, look and catch modules.
    pub(in super::super) fn weights(&self) -> [f32; 3] {
        [self.ceiling.weight, self.look.weight, self.catch.as_ref().map_or(0.0, |catch| catch.weight)]
    }
}

impl CatchFormat {
    fn check(&self, checks: Checks) -> Result<()> {
        checks.that("head.catch", !self.jaw.is_empty(), "it needs `jaw`, the joint of the lower jaw")?;
        checks.direction("head.catch.across", self.across)?;
        self.distance.map_or(Ok(()), |range| ordered(checks, "head.catch.distance", range, [0.0, LONGEST]))?;
        self.pitch_deg.map_or(Ok(()), |range| ordered(checks, "head.catch.pitch_deg", range, [-85.0, 85.0]))?;
        for (key, jaw) in [("upper", self.upper), ("lower", self.lower)] {
            let Some(JawFormat { from, to, radius }) = jaw else { continue };
            checks.vector(format_args!("head.catch.{key}.from"), from)?;
            checks.vector(format_args!("head.catch.{key}.to"), to)?;
            checks.within(format_args!("head.catch.{key}.radius"), radius, 0.0..=LONGEST)?;
        }
        let values = [
            ("weight", Some(self.weight), 0.0..=1.0),
            ("open_deg", Some(self.open_deg), 1.0..=120.0),
            ("lead", Some(self.lead), 0.05..=5.0),
            ("yaw_deg", Some(self.yaw_deg), 1.0..=120.0),
            ("gravity", Some(self.gravity), 0.0..=1000.0),
            ("draw_seconds", Some(self.draw_seconds), 0.05..=10.0),
            ("hold_seconds", self.hold_seconds, 0.0..=1e6),
        ];
        values.into_iter().try_for_each(|(key, value, range)| {
            value.map_or(Ok(()), |value| checks.within(format_args!("head.catch.{key}"), value, range))
        })
    }
}

fn ordered(checks: Checks, path: &str, [low, high]: [f32; 2], [least, most]: [f32; 2]) -> Result<()> {
    checks.within(format_args!("{path}[0]"), low, least..=most)?;
    checks.within(format_args!("{path}[1]"), high, least..=most)?;
    checks.that(path, low < high, "the first must be less than the second")
}

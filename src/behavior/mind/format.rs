//! The mind asset, and its JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::{Error, Result};
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_ACTIONS, MAX_STEP};
use crate::base::name::NameId;
use crate::object::intent::Build;
use crate::rig::Skeleton;

/// Joints whose motion one action's space check follows.
pub(super) const MAX_SWEPT_JOINTS: usize = 4;

/// What a character attends to, how it gets there, and what it does on arrival. Lengths are metres and times are
/// seconds. Speeds, gaps and the body's sizes grow with the character's scale.
#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct MindFormat {
    /// A loaded skeleton to check joint names against at once.
    skeleton: Option<String>,
    /// How it chooses a target.
    attention: Focus,
    /// How it gets there.
    movement: Movement,
    /// Sizes that replace those of its creature rig.
    body: Sizes,
    /// For each kind of lure, how it matters. Other kinds are only walked around.
    interests: BTreeMap<String, Interest>,
    /// What it can do at a target.
    actions: BTreeMap<String, Action>,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(super) struct Focus {
    /// The level at which something is worth going to.
    pub threshold: f32,
    /// A rival's level must be this many times the target's.
    pub margin: f32,
    /// And it must stay so for this long.
    pub dwell: f32,
    /// How long it ignores a target that it has given up.
    pub shun: f32,
}

impl Default for Focus {
    fn default() -> Self {
        Self { threshold: 0.3, margin: 1.5, dwell: 1.5, shun: 20.0 }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(super) struct Movement {
    /// Metres a second.
    pub speed: f32,
    /// Metres a second that it gains or loses in a second.
    pub acceleration: f32,
    /// The most that it turns in a second. It slows down for curves that would need more.
    pub turn_rate_deg: f32,
    /// Whether it waits for the host to give it each path.
    pub host_paths: bool,
    /// How long it waits for a path, or for its way to clear, before it gives up.
    pub patience: f32,
    /// How long it follows one target before it gives up.
    pub pursuit: f32,
    /// The clip of the layer that it walks with. Without one, it sets a parameter of its graph.
    pub clip: Option<String>,
    /// The speed at which that clip's feet do not slide. The default is `speed`.
    pub clip_speed: Option<f32>,
    /// The graph's parameter that takes the speed.
    pub parameter: String,
    /// The layers of the scene that count as ground and surroundings, as a bit mask.
    pub layers: u32,
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            speed: 1.2,
            acceleration: 1.5,
            turn_rate_deg: 60.0,
            host_paths: false,
            patience: 4.0,
            pursuit: 90.0,
            clip: None,
            clip_speed: None,
            parameter: "speed".into(),
            layers: u32::MAX,
        }
    }
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
struct Sizes {
    /// From side to side.
    width: Option<f32>,
    /// From the ground to its top.
    standing_height: Option<f32>,
    /// The same, under a ceiling.
    crouching_height: Option<f32>,
    /// From its base to its nose.
    front: Option<f32>,
    /// From its base to its rump.
    back: Option<f32>,
    /// The radius of the tightest curve that it walks by choice.
    turn_radius: Option<f32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(super) struct Interest {
    /// The time in which the urge for one of these grows by 1.
    pub rise: f32,
    /// The urge for one that it has just noticed.
    pub start_urge: f32,
    /// The urge grows no further than this.
    pub max_urge: f32,
    /// Up to this distance the level is the whole urge.
    pub near: f32,
    /// At this distance the level is 0, and beyond it nothing is noticed.
    pub far: f32,
    /// How far from one its nose stops.
    pub gap: f32,
    /// Its speed on the way to one. The default is that of `movement`.
    pub speed: Option<f32>,
    /// Whether it stops for one that flies at it, and tries to catch it.
    pub catch: bool,
    /// The candidate actions, each with its score.
    pub actions: BTreeMap<String, f32>,
}

impl Default for Interest {
    fn default() -> Self {
        let actions = BTreeMap::new();
        Self {
            rise: 20.0,
            start_urge: 0.0,
            max_urge: 10.0,
            near: 3.0,
            far: 40.0,
            gap: 0.2,
            speed: None,
            catch: false,
            actions,
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(super) struct Action {
    /// The clip of one of its layers, or one of its graph's clips, which plays in the first slot. Without one it
    /// only stands and looks.
    pub clip: Option<String>,
    /// How long it takes. The default is the clip's length, or 2.
    pub seconds: Option<f32>,
    /// The time after which its score is whole again, once it has been done.
    pub recovery: f32,
    /// Whether the head keeps looking at the target meanwhile.
    pub look: bool,
    /// Up to four joints, each with the radius of the space that it needs as the clip moves it.
    pub space: BTreeMap<String, f32>,
}

impl Default for Action {
    fn default() -> Self {
        Self { clip: None, seconds: None, recovery: 0.0, look: true, space: BTreeMap::new() }
    }
}

/// What a character attends to, how it gets there, and what it does on arrival. It is a component, authored as JSON of
/// the kind `mind`.
#[derive(Debug)]
pub struct Mind {
    name: String,
    pub(super) focus: Focus,
    pub(super) movement: Movement,
    sizes: Sizes,
    interests: Vec<(NameId, String, Interest)>,
    pub(super) actions: Vec<(NameId, String, Action)>,
    /// The distance beyond which it notices nothing.
    pub(super) range: f32,
    /// Joint names are checked for each object, and errors then still give their place in the file.
    document: JsonDocument,
    content_hash: u64,
}

fn named<T>(entries: BTreeMap<String, T>) -> Vec<(NameId, String, T)> {
    entries.into_iter().map(|(name, entry)| (NameId::of(&name), name, entry)).collect()
}

impl Mind {
    /// The text of the name of one of its interests or actions.
    pub fn name_of(&self, name: NameId) -> Option<&str> {
        let interest = self.interests.iter().find(|it| it.0 == name).map(|it| &*it.1);
        interest.or_else(|| self.actions.iter().find(|it| it.0 == name).map(|it| &*it.1))
    }

    pub(super) fn interest(&self, kind: NameId) -> Option<&Interest> {
        self.interests.iter().find(|it| it.0 == kind).map(|it| &it.2)
    }

    pub(super) fn action(&self, name: NameId) -> Option<&Action> {
        self.actions.iter().find(|it| it.0 == name).map(|it| &it.2)
    }

    /// The room that a character needs: as authored here, or else as its body says, or else a large dog's.
    pub(super) fn body(&self, built: Option<Build>, scale: f32) -> Build {
        let size = |own: Option<f32>, of_body: fn(Build) -> f32, default: f32| {
            own.map(|size| size * scale).or(built.map(of_body)).unwrap_or(default * scale).clamp(0.01, 1e4)
        };
        let (sizes, width) = (&self.sizes, size(self.sizes.width, |it| it.width, 0.4));
        Build {
            width,
            standing_height: size(sizes.standing_height, |it| it.standing_height, 0.9),
            crouching_height: size(sizes.crouching_height, |it| it.crouching_height, 0.6),
            front: size(sizes.front, |it| it.front, 0.7),
            back: size(sizes.back, |it| it.back, 0.4),
            turn_radius: size(sizes.turn_radius, |it| it.turn_radius, 0.8).clamp(0.5 * width, 8.0 * width),
        }
    }

    pub(super) fn check_joints(&self, skeleton: &Skeleton) -> Result<()> {
        for (_, name, action) in &self.actions {
            for joint in action.space.keys() {
                Checks(&self.document).joint(format_args!("actions.{name}.space.{joint}"), skeleton, joint)?;
            }
        }
        Ok(())
    }
}

impl MindFormat {
    fn check(&self, checks: Checks) -> Result<()> {
        let Self { attention, movement, body, .. } = self;
        let all = |path: &str, limits: &[(&str, Option<f32>, f32, f32)]| {
            limits.iter().try_for_each(|&(key, value, low, high)| {
                checks.within(format_args!("{path}.{key}"), value.unwrap_or(low), low..=high)
            })
        };
        let time = |key, seconds: f32| (key, Some(seconds), 0.0, MAX_STEP);
        let size = |key, metres| (key, metres, 0.01, 1e3);
        all("attention", &[time("dwell", attention.dwell), time("shun", attention.shun)])?;
        checks.within("attention.threshold", attention.threshold, 0.001..=1e3)?;
        checks.within("attention.margin", attention.margin, 1.0..=1e3)?;
        all("movement", &[time("patience", movement.patience), time("pursuit", movement.pursuit)])?;
        all("movement", &[size("speed", Some(movement.speed)), size("clip_speed", movement.clip_speed)])?;
        checks.within("movement.acceleration", movement.acceleration, 0.01..=1e3)?;
        checks.within("movement.turn_rate_deg", movement.turn_rate_deg, 1.0..=3600.0)?;
        all("body", &[size("width", body.width), size("front", body.front), size("back", body.back)])?;
        all("body", &[size("standing_height", body.standing_height), size("turn_radius", body.turn_radius)])?;
        all("body", &[size("crouching_height", body.crouching_height)])?;
        for (name, it) in &self.interests {
            let path = format!("interests.{name}");
            all(&path, &[("rise", Some(it.rise), 0.001, 1e9), ("max_urge", Some(it.max_urge), 0.0, 1e3)])?;
            all(&path, &[("start_urge", Some(it.start_urge), 0.0, it.max_urge), ("gap", Some(it.gap), 0.0, 1e3)])?;
            all(&path, &[size("far", Some(it.far)), ("near", Some(it.near), 0.0, it.far), size("speed", it.speed)])?;
            for (action, &score) in &it.actions {
                let (path, known) = (format!("{path}.actions.{action}"), self.actions.keys().map(String::as_str));
                if !self.actions.contains_key(action) {
                    return checks.at(path, Err(Error::unknown_name("action", action, known)));
                }
                checks.within(path, score, 0.001..=1e6)?;
            }
        }
        let few = self.actions.len() <= MAX_ACTIONS;
        checks.that("actions", few, format_args!("a mind has at most {MAX_ACTIONS} actions"))?;
        for (name, it) in &self.actions {
            all(&format!("actions.{name}"), &[("seconds", it.seconds, 0.0, MAX_STEP), time("recovery", it.recovery)])?;
            let (path, few) = (format!("actions.{name}.space"), it.space.len() <= MAX_SWEPT_JOINTS);
            checks.that(&path, few, format_args!("it follows at most {MAX_SWEPT_JOINTS} joints"))?;
            checks.that(&path, it.space.is_empty() || it.clip.is_some(), "it needs a clip that moves these joints")?;
            it.space.iter().try_for_each(|(joint, &radius)| all(&path, &[(joint, Some(radius), 0.001, 1e3)]))?;
        }
        Ok(())
    }
}

impl AssetType for Mind {
    const KIND: &'static str = "mind";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Mind {
    const VERSION: u32 = 1;
    type Format = MindFormat;

    fn build(name: &str, format: MindFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        format.check(Checks(document))?;
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
        let mind = Self {
            name: name.into(),
            focus: format.attention,
            movement: format.movement,
            sizes: format.body,
            range: format.interests.values().map(|it| it.far).fold(0.0, f32::max),
            interests: named(format.interests),
            actions: named(format.actions),
            document: document.clone(),
            content_hash,
        };
        if let Some(skeleton) = &format.skeleton {
            mind.check_joints(&*Checks(document).at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(mind)
    }
}

//! The flock asset, and its JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::name::NameId;

pub(super) const MAX_NEAREST: usize = 32;
pub(super) const MAX_PROBES: u32 = 1 << 15;
const FAR: f32 = 1e5;

/// How the agents of a flock move. Lengths are metres, and times are seconds.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct FlockFormat {
    /// Whether they stay on the ground or fly.
    pub medium: Medium,
    /// An agent's own size: how far its centre stays from obstacles.
    pub radius: f32,
    /// The distance that agents like to keep between their centres.
    pub spacing: f32,
    /// How far an agent sees its neighbours.
    pub sight: f32,
    /// Heed only this many of the nearest in sight. By default all count.
    pub max_neighbors: Option<usize>,
    pub speed: SpeedFormat,
    /// The most that the velocity changes in a second.
    pub acceleration: f32,
    /// The most degrees that an agent turns in a second.
    pub turn_rate_deg: f32,
    /// Seconds ahead that it looks for obstacles.
    pub look_ahead: f32,
    pub weights: WeightsFormat,
    /// Agents turn back beyond this distance from the flock's object. By default they roam.
    pub max_distance: Option<f32>,
    /// The lowest and the highest that they like to fly, above the probed ground or else the flock's object.
    pub altitude: Option<[f32; 2]>,
    /// The steepest that they climb and dive.
    pub max_climb_deg: f32,
    /// How much of a coordinated turn's lean they show in the air.
    pub bank: f32,
    /// The names of other flocks' rules, each with the distance within which these agents flee from theirs.
    pub flee: BTreeMap<String, f32>,
    /// The same for flocks that they only keep a distance from.
    pub keep_from: BTreeMap<String, f32>,
    /// How many agents ask the scene for the ground and for walls in a frame. They take turns.
    pub probes: u32,
    /// The layers that those queries see, as a bit mask.
    pub layers: u32,
    /// Whether an agent only turns its character and sets its parameters, and leaves the way to its root motion.
    pub root_motion: bool,
    pub parameters: ParametersFormat,
}

impl Default for FlockFormat {
    fn default() -> Self {
        Self {
            medium: Medium::Ground,
            radius: 0.3,
            spacing: 1.2,
            sight: 4.0,
            max_neighbors: None,
            speed: SpeedFormat::default(),
            acceleration: 4.0,
            turn_rate_deg: 150.0,
            look_ahead: 2.0,
            weights: WeightsFormat::default(),
            max_distance: None,
            altitude: None,
            max_climb_deg: 35.0,
            bank: 1.0,
            flee: BTreeMap::new(),
            keep_from: BTreeMap::new(),
            probes: 0,
            layers: u32::MAX,
            root_motion: false,
            parameters: ParametersFormat::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Medium {
    Ground,
    Air,
}

/// Metres a second.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct SpeedFormat {
    /// The slowest.
    pub min: f32,
    /// What they return to.
    pub cruise: f32,
    /// The fastest, at which they flee.
    pub max: f32,
}

impl Default for SpeedFormat {
    fn default() -> Self {
        Self { min: 0.0, cruise: 1.3, max: 3.0 }
    }
}

/// Each urge's share of the acceleration at its strongest. They are served in this order until it is used up.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct WeightsFormat {
    /// Away from obstacles, walls and the limits of altitude.
    pub avoidance: f32,
    /// Away from threats.
    pub flee: f32,
    /// Away from those that are too close.
    pub separation: f32,
    /// The way that the neighbours go.
    pub alignment: f32,
    /// Towards the neighbours' middle.
    pub cohesion: f32,
    /// The general direction, and back from beyond `max_distance`.
    pub direction: f32,
}

impl Default for WeightsFormat {
    fn default() -> Self {
        Self { avoidance: 1.5, flee: 1.0, separation: 1.5, alignment: 1.0, cohesion: 0.4, direction: 0.25 }
    }
}

/// The float parameters of a character's graph that its agent sets.
#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct ParametersFormat {
    /// Metres a second.
    speed: Option<String>,
    /// Radians a second, to the left.
    turn: Option<String>,
    /// Metres a second upwards.
    climb: Option<String>,
}

/// How the agents of a flock move. It is authored as JSON of the kind `flock`, and is a component: the object that has
/// it holds the agents.
#[derive(Debug)]
pub struct Flock {
    name: String,
    pub(super) format: FlockFormat,
    /// Speed, turn and climb.
    pub(crate) parameters: [Option<NameId>; 3],
    content_hash: u64,
}

impl Flock {
    pub(super) fn flies(&self) -> bool {
        self.format.medium == Medium::Air
    }

    pub(crate) fn moves_bases(&self) -> bool {
        !self.format.root_motion
    }
}

impl AssetType for Flock {
    const KIND: &'static str = "flock";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Flock {
    const VERSION: u32 = 1;
    type Format = FlockFormat;

    fn build(name: &str, format: FlockFormat, document: &JsonDocument, _: &Library) -> Result<Self> {
        check(&format, Checks(document))?;
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
        let ParametersFormat { speed, turn, climb } = &format.parameters;
        let parameters = [speed, turn, climb].map(|name| name.as_deref().map(NameId::of));
        Ok(Self { name: name.to_owned(), format, parameters, content_hash })
    }
}

fn check(format: &FlockFormat, checks: Checks) -> Result<()> {
    let (SpeedFormat { min, cruise, max }, weights) = (&format.speed, &format.weights);
    for (key, value, range) in [
        ("radius", format.radius, 0.0..=FAR),
        ("spacing", format.spacing, 0.001..=FAR),
        ("sight", format.sight, format.spacing..=FAR),
        ("speed.max", *max, 0.001..=1e4),
        ("speed.cruise", *cruise, 0.0..=*max),
        ("speed.min", *min, 0.0..=*cruise),
        ("acceleration", format.acceleration, 0.0..=1e4),
        ("turn_rate_deg", format.turn_rate_deg, 0.0..=1e4),
        ("look_ahead", format.look_ahead, 0.0..=60.0),
        ("max_distance", format.max_distance.unwrap_or(1.0), 0.001..=FAR),
        ("max_climb_deg", format.max_climb_deg, 0.0..=85.0),
        ("bank", format.bank, 0.0..=10.0),
        ("probes", format.probes as f32, 0.0..=MAX_PROBES as f32),
        ("max_neighbors", format.max_neighbors.unwrap_or(1) as f32, 1.0..=MAX_NEAREST as f32),
        ("weights.avoidance", weights.avoidance, 0.0..=100.0),
        ("weights.flee", weights.flee, 0.0..=100.0),
        ("weights.separation", weights.separation, 0.0..=100.0),
        ("weights.alignment", weights.alignment, 0.0..=100.0),
        ("weights.cohesion", weights.cohesion, 0.0..=100.0),
        ("weights.direction", weights.direction, 0.0..=100.0),
    ] {
        checks.within(key, value, range)?;
    }
    if let Some([low, high]) = format.altitude {
        checks.that("altitude", format.medium == Medium::Air, "only a flock in the air has an altitude")?;
        checks.within("altitude[0]", low, -FAR..=FAR).and(checks.within("altitude[1]", high, low..=FAR))?;
    }
    for (key, others) in [("flee", &format.flee), ("keep_from", &format.keep_from)] {
        others.iter().try_for_each(|(name, &far)| checks.within(format_args!("{key}.{name}"), far, 0.001..=FAR))?;
    }
    Ok(())
}

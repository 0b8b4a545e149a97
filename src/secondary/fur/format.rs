//! The JSON of a fur.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::limits::MAX_FEATHERS;
use crate::secondary::channel::Channel;

const MAX_REGIONS: usize = 64;
const MAX_EMOTIONS: usize = 16;

/// Feathers and shell fur on a mesh. Lengths are metres, and directions are in base space with the skeleton at rest.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct FurFormat {
    /// The mesh that it grows on.
    pub mesh: String,
    /// The skeleton that the mesh is groomed on. The fur fits any skeleton with the joints that it uses.
    pub skeleton: String,
    /// The way that it lies. The default is from front to back, and a little down.
    #[serde(default = "backward")]
    pub comb: [f32; 3],
    /// Cards that are hinged at the skin.
    pub feathers: Option<FeathersFormat>,
    /// Hair, drawn as stacked copies of the mesh.
    pub shells: Option<ShellsFormat>,
    /// How both answer the wind.
    #[serde(default)]
    pub response: ResponseFormat,
    /// Parts of the skin that differ. A later one overrides an earlier one.
    #[serde(default)]
    pub regions: Vec<RegionFormat>,
}

fn backward() -> [f32; 3] {
    [0.0, -0.25, -1.0]
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct FeathersFormat {
    /// How many are scattered.
    pub count: u32,
    /// From hinge to tip.
    pub length: f32,
    /// As a share of the length.
    pub width: f32,
    /// The share by which lengths differ either way.
    pub variation: f32,
    /// The least, the resting and the greatest angle from the skin.
    pub lift_deg: [f32; 3],
    /// Whether they rest on and lift each other.
    pub stacking: bool,
    /// Starts the scattering.
    pub seed: u32,
}

impl Default for FeathersFormat {
    fn default() -> Self {
        Self {
            count: 2000,
            length: 0.1,
            width: 0.4,
            variation: 0.15,
            lift_deg: [4.0, 14.0, 80.0],
            stacking: true,
            seed: 0,
        }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct ShellsFormat {
    /// How many copies of the mesh a renderer should stack.
    pub count: u32,
    /// From the skin to a hair's tip.
    pub length: f32,
    /// The least, the resting and the greatest angle from the skin. Past 90 the hair leans against the comb.
    pub lift_deg: [f32; 3],
}

impl Default for ShellsFormat {
    fn default() -> Self {
        Self { count: 12, length: 0.03, lift_deg: [15.0, 50.0, 140.0] }
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct ResponseFormat {
    /// How often a feather springs to and fro in a second.
    pub frequency: f32,
    /// From 0.05, which rings, to 1, which does not overshoot.
    pub damping_ratio: f32,
    /// The speed of air, in metres a second, at which ripples have half their height.
    pub weak_wind: f32,
    /// The speed at which the air has half its full force: it flattens, raises and sways, and ripples give way to flutter.
    pub strong_wind: f32,
    /// The height of ripples.
    pub ripple_deg: f32,
    /// The distance from one ripple to the next.
    pub ripple_length: f32,
    /// How far each feather shakes by itself in a gale.
    pub flutter_deg: f32,
    /// How far a gale from the side turns it.
    pub sway_deg: f32,
}

impl Default for ResponseFormat {
    fn default() -> Self {
        Self {
            frequency: 5.0,
            damping_ratio: 0.5,
            weak_wind: 1.5,
            strong_wind: 10.0,
            ripple_deg: 14.0,
            ripple_length: 0.9,
            flutter_deg: 9.0,
            sway_deg: 30.0,
        }
    }
}

/// The skin that meets all of its conditions, with soft edges. With no condition it is the whole mesh.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct RegionFormat {
    /// The skin that these joints move.
    pub joints: Vec<String>,
    /// And the skin that these joints, and all below them, move.
    pub branches: Vec<String>,
    /// The skin that faces this way, such as [0, 1, 0] for the back.
    pub facing: Option<[f32; 3]>,
    /// The skin that is painted in this channel of the vertex colours.
    pub painted: Option<Channel>,
    /// A factor on the length. With 0 it is bare.
    pub length: Option<f32>,
    /// A factor on how thickly feathers cover it.
    pub density: Option<f32>,
    /// The way that it lies here.
    pub comb: Option<[f32; 3]>,
    /// Curves, each with the degrees that it raises the fur here at a value of 1. Below 0 it flattens it.
    pub emotions: BTreeMap<String, f32>,
}

impl FurFormat {
    /// The curves that any region names, in order.
    pub fn emotions(&self) -> Vec<&str> {
        let names: BTreeSet<_> = self.regions.iter().flat_map(|region| region.emotions.keys()).collect();
        names.into_iter().map(String::as_str).collect()
    }

    pub fn check(&self, checks: Checks) -> Result<()> {
        let lift = |path: &str, [least, rest, most]: [f32; 3], limit: f32| {
            let sound = 0.0 <= least && least <= rest && rest <= most && most <= limit;
            checks.that(path, sound, format_args!("the three angles must ascend, from 0 to at most {limit}"))
        };
        checks.direction("comb", Some(self.comb))?;
        checks.that("", self.feathers.is_some() || self.shells.is_some(), "a fur needs \"feathers\" or \"shells\"")?;
        if let Some(feathers) = &self.feathers {
            checks.within("feathers.count", feathers.count as f32, 1.0..=MAX_FEATHERS as f32)?;
            checks.within("feathers.length", feathers.length, 1e-4..=100.0)?;
            checks.within("feathers.width", feathers.width, 0.01..=2.0)?;
            checks.within("feathers.variation", feathers.variation, 0.0..=0.9)?;
            lift("feathers.lift_deg", feathers.lift_deg, 100.0)?;
        }
        if let Some(shells) = &self.shells {
            checks.within("shells.count", shells.count as f32, 1.0..=128.0)?;
            checks.within("shells.length", shells.length, 1e-4..=100.0)?;
            lift("shells.lift_deg", shells.lift_deg, 180.0)?;
        }
        let response = &self.response;
        checks.within("response.frequency", response.frequency, 0.1..=30.0)?;
        checks.within("response.damping_ratio", response.damping_ratio, 0.05..=1.0)?;
        checks.within("response.weak_wind", response.weak_wind, 0.01..=1000.0)?;
        checks.within("response.strong_wind", response.strong_wind, response.weak_wind..=1000.0)?;
        checks.within("response.ripple_deg", response.ripple_deg, 0.0..=90.0)?;
        checks.within("response.ripple_length", response.ripple_length, 0.01..=1000.0)?;
        checks.within("response.flutter_deg", response.flutter_deg, 0.0..=90.0)?;
        checks.within("response.sway_deg", response.sway_deg, 0.0..=60.0)?;
        checks.that(
            "regions",
            self.regions.len() <= MAX_REGIONS,
            format_args!("there may be {MAX_REGIONS} at most"),
        )?;
        let few = self.emotions().len() <= MAX_EMOTIONS;
        checks.that("regions", few, format_args!("they may name {MAX_EMOTIONS} emotions at most"))?;
        for (index, region) in self.regions.iter().enumerate() {
            checks.direction(format_args!("regions[{index}].facing"), region.facing)?;
            checks.direction(format_args!("regions[{index}].comb"), region.comb)?;
            checks.within(format_args!("regions[{index}].length"), region.length.unwrap_or(1.0), 0.0..=100.0)?;
            checks.within(format_args!("regions[{index}].density"), region.density.unwrap_or(1.0), 0.0..=100.0)?;
            for (name, &degrees) in &region.emotions {
                checks.within(format_args!("regions[{index}].emotions.{name}"), degrees, -180.0..=180.0)?;
            }
        }
        Ok(())
    }
}

//! A cloth's JSON.

use serde::{Deserialize, Serialize};

use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::secondary::channel::Channel;
use crate::secondary::colliders::FilterFormat;
use crate::secondary::solver::MotionFormat;

/// Simulates a triangle mesh as cloth. Lengths are metres, and follow the object's scale.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ClothFormat {
    /// The loaded mesh to simulate.
    pub mesh: String,
    /// A loaded skeleton, in whose rest pose the mesh is measured. Without one it is measured in its own space.
    pub skeleton: Option<String>,
    /// The joint that carries the cloth. By default it is the one with the most weight on the pins.
    pub anchor: Option<String>,
    /// Triangles are split until no edge is longer than this.
    pub max_edge: Option<f32>,
    /// Vertices this near each other become one particle, which closes seams.
    #[serde(default = "default_weld")]
    pub weld: f32,
    /// A finer mesh to show in place of the simulated one.
    pub render: Option<RenderFormat>,
    /// The vertices that follow the animation exactly: those that any of these rules chooses.
    #[serde(default)]
    pub pins: Vec<PinRule>,
    /// How far each vertex may stray from its skinned position. 0 pins it. By default there is no limit.
    pub max_distance: Option<Paint>,
    /// How far each vertex may sink behind its skinned position, against its normal. By default there is no limit.
    pub backstop: Option<Paint>,
    /// What it is made of.
    #[serde(default)]
    pub fabric: Fabric,
    /// Which of the shared shapes it collides with. The default is all.
    pub collide: Option<FilterFormat>,
    /// How it is stepped, and how much of its carrier's motion it feels.
    #[serde(default)]
    pub motion: MotionFormat,
}

fn default_weld() -> f32 {
    1e-4
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct RenderFormat {
    /// A loaded mesh. Each of its vertices follows the nearest point of the simulated sheet.
    pub mesh: String,
    /// A vertex that is farther than this from the sheet is only skinned.
    #[serde(default = "default_reach")]
    pub reach: f32,
}

fn default_reach() -> f32 {
    0.1
}

/// Chooses vertices.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(crate) enum PinRule {
    /// Those at this height or above.
    Above(f32),
    /// Those inside a box.
    Box {
        /// Its middle.
        center: [f32; 3],
        /// Its whole length along each axis.
        size: [f32; 3],
    },
    /// Those inside a sphere.
    Sphere {
        /// Its middle.
        center: [f32; 3],
        /// Its radius.
        radius: f32,
    },
    /// Those with more than half their skin weight on this joint.
    Joint(String),
    /// Those whose colour is over one half in this channel.
    Painted(Channel),
    /// Those with these indices in the mesh.
    Vertices(Vec<u32>),
}

/// A length for each vertex.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(crate) enum Paint {
    /// The same for all.
    Everywhere(f32),
    /// From the vertex colours.
    Painted {
        /// The channel that holds it.
        channel: Channel,
        /// The length where the channel is 0, and where it is 1.
        range: [f32; 2],
    },
    /// The length at the pins and at the vertex that is farthest from them along the cloth. It grows evenly between.
    FromPins([f32; 2]),
    /// One for each vertex of the mesh.
    Values(Vec<f32>),
}

/// A stiffness runs from 0 (none) to 1 (as rigid as the step rate allows).
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Fabric {
    /// The stiffness of edges.
    pub stretch: f32,
    /// The stiffness of both diagonals, where two triangles make a quad.
    pub shear: f32,
    /// The stiffness against folding.
    pub bend: f32,
    /// The share by which edges shorten freely. It stands for wrinkles that are finer than the mesh.
    pub compression: f32,
    /// From how many pins, up to 4, each particle is kept within its distance along the cloth.
    pub tethers: u32,
    /// The share by which tethers are longer than that.
    pub tether_slack: f32,
    /// How far particles keep from shapes. Edges keep half as far.
    pub thickness: f32,
    /// The coefficient of friction against shapes.
    pub friction: f32,
    /// How hard air pushes on its face: the acceleration at 1 m/s. It is about 2 for silk and 0.3 for leather.
    pub air_pressure: f32,
    /// A backstop is a sphere of this radius.
    pub backstop_radius: f32,
}

impl Default for Fabric {
    fn default() -> Self {
        Self {
            stretch: 1.0,
            shear: 0.9,
            bend: 0.5,
            compression: 0.05,
            tethers: 3,
            tether_slack: 0.0,
            thickness: 0.01,
            friction: 0.3,
            air_pressure: 0.6,
            backstop_radius: 0.5,
        }
    }
}

impl ClothFormat {
    /// Checks the numbers that need no mesh.
    pub fn check(&self, document: &JsonDocument) -> Result<()> {
        let (checks, fabric) = (Checks(document), &self.fabric);
        self.max_edge.iter().try_for_each(|&length| checks.within("max_edge", length, 0.001..=1000.0))?;
        self.render.iter().try_for_each(|render| checks.within("render.reach", render.reach, 0.0..=1000.0))?;
        checks.within("weld", self.weld, 1e-6..=1.0)?;
        checks.within("fabric.stretch", fabric.stretch, 0.01..=1.0)?;
        checks.within("fabric.shear", fabric.shear, 0.0..=1.0)?;
        checks.within("fabric.bend", fabric.bend, 0.0..=1.0)?;
        checks.within("fabric.compression", fabric.compression, 0.0..=0.9)?;
        checks.within("fabric.tethers", fabric.tethers as f32, 0.0..=4.0)?;
        checks.within("fabric.tether_slack", fabric.tether_slack, 0.0..=10.0)?;
        checks.within("fabric.thickness", fabric.thickness, 0.0..=1.0)?;
        checks.within("fabric.friction", fabric.friction, 0.0..=10.0)?;
        checks.within("fabric.air_pressure", fabric.air_pressure, 0.0..=100.0)?;
        checks.within("fabric.backstop_radius", fabric.backstop_radius, 0.001..=100.0)?;
        self.motion.check(document, "motion")
    }
}

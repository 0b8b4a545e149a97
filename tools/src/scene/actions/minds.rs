//! What a host does for a mind: it marks lures, bakes a navmesh and gives orders.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::glam::{DVec3, Quat};
use sinew::{Navmesh, NavmeshSettings, Result, WorldTransform};

use super::Action;
use crate::scene::Stage;
use crate::scene::check::{self, At, each, invalid, one};
use crate::scene::limits::{MAX_BAKED_NAVMESHES, at_most};

/// Makes it something that minds notice and walk around.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lure {
    /// Its key in a mind's `interests`.
    kind: String,
    /// Metres about the point that is looked at.
    #[serde(default)]
    radius: f32,
    /// The joint that is looked at, or else the base.
    joint: Option<String>,
    /// Metres from there, in the base's frame.
    #[serde(default)]
    offset: [f32; 3],
    /// Multiplies the interest in it.
    #[serde(default = "one")]
    weight: f32,
}

impl Action for Lure {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let (object, mut lure) = (stage.object(actor), sinew::Lure::new(&*self.kind, self.radius));
        let skeleton = stage.world.skeleton(object)?;
        lure.joint = self.joint.as_ref().map(|name| skeleton.joint_index(name)).transpose().at("joint")?;
        (lure.offset, lure.weight) = (self.offset.into(), self.weight);
        stage.world.set_lure(object, Some(lure))
    }
}

/// Gives its mind a navmesh: a loaded one, or one that is baked from the level for a body of this size, in metres.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Navigate {
    /// A loaded navmesh.
    navmesh: Option<String>,
    /// Gaps that are narrower are closed.
    width: Option<f32>,
    /// Passages that are lower are closed.
    height: Option<f32>,
    /// The highest step. The default is a quarter of the height.
    max_step: Option<f32>,
    /// The steepest ground. The default is 40.
    max_slope_deg: Option<f32>,
    /// The side of a voxel. The default is a sixth of the width.
    cell: Option<f32>,
}

impl Navigate {
    /// It is kept in the library, so that every copy and every run of the scene shares one.
    fn baked(&self, stage: &Stage, mut settings: NavmeshSettings) -> Result<Arc<Navmesh>> {
        settings.step = self.max_step.unwrap_or(settings.step);
        settings.slope = self.max_slope_deg.map_or(settings.slope, f32::to_radians);
        settings.cell = self.cell.unwrap_or(settings.cell);
        let library = &stage.assets.library;
        let baked = library.assets().into_iter().filter(|asset| asset.name() == "level");
        let baked: Vec<Arc<Navmesh>> = baked.filter_map(|asset| asset.downcast().ok()).collect();
        if let Some(navmesh) = baked.iter().find(|it| it.settings() == settings) {
            return Ok(navmesh.clone());
        }
        at_most("sizes of body to bake a navmesh for", baked.len() + 1, MAX_BAKED_NAVMESHES)?;
        let (mut positions, mut indices) = (Vec::new(), Vec::new());
        for piece in stage.level.iter().filter(|piece| piece.copy == 0) {
            let source = piece.mesh.source();
            indices.extend(source.indices.iter().map(|index| index + positions.len() as u32));
            positions.extend(source.positions.iter().map(|&point| piece.place.transform_point(point).as_vec3()));
        }
        if indices.is_empty() {
            return Err(invalid("the scene has no level to bake a navmesh from"));
        }
        Navmesh::bake("level", &positions, &indices, &settings).inspect(|navmesh| library.insert(navmesh))
    }
}

impl Action for Navigate {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let navmesh = match (&self.navmesh, self.width, self.height) {
            (Some(name), None, None) if self.max_step.or(self.max_slope_deg).or(self.cell).is_none() => {
                stage.assets.library.get(name)?
            }
            (None, Some(width), Some(height)) => self.baked(stage, NavmeshSettings::new(width, height))?,
            _ => return Err(invalid("navigate takes either a navmesh alone, or a width and a height to bake one for")),
        };
        let place = WorldTransform::new(stage.actors[actor].origin, Quat::IDENTITY);
        stage.world.set_navmesh(stage.object(actor), &navmesh, place)
    }
}

/// Overrules one step of its mind.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Order {
    /// Sets the urge for a character with a lure.
    Urge { target: String, urge: f32 },
    /// Makes a character with a lure its target.
    Attend(String),
    /// Sends it to a place.
    GoTo([f64; 3]),
    /// Gives it its path.
    Follow(Vec<[f64; 3]>),
    /// Gives it its action.
    Act(String),
    /// Makes it give up.
    GiveUp,
    /// Makes it stand.
    Wait,
    /// Withdraws every order.
    Release,
}

impl Action for Order {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let named = |name: &str| stage.find(name, actor).map(|found| stage.object(found));
        let place = |point: &[f64; 3]| Ok(stage.actors[actor].origin + check::position("a coordinate", *point)?);
        let path: Vec<DVec3>;
        let order = match self {
            Self::Urge { target, urge } => sinew::Order::Urge { target: named(target)?, urge: *urge },
            Self::Attend(target) => sinew::Order::Attend(named(target)?),
            Self::GoTo(point) => sinew::Order::GoTo(place(point)?),
            Self::Follow(points) => {
                path = each("follow", points, place)?;
                sinew::Order::Follow(&path)
            }
            Self::Act(action) => sinew::Order::Act(action.as_str().into()),
            Self::GiveUp => sinew::Order::GiveUp,
            Self::Wait => sinew::Order::Wait,
            Self::Release => sinew::Order::Release,
        };
        stage.world.order(stage.object(actor), order)
    }
}

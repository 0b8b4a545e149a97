//! A character's place and clock.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::Action;
use crate::scene::{Stage, check};

/// Puts it somewhere else, with no motion in between. What is left out stays.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Teleport {
    /// Where to, in metres.
    position: Option<[f64; 3]>,
    /// Metres to add, which keeps a crowd's formation.
    #[serde(default)]
    by: [f64; 3],
    /// Its new facing.
    yaw_deg: Option<f32>,
    /// Its new scale.
    scale: Option<f32>,
}

impl Action for Teleport {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let mut base = stage.world.base(stage.object(actor))?;
        if let Some(position) = self.position {
            base.position = stage.actors[actor].origin + check::position("position", position)?;
        }
        base.position += check::position("by", self.by)?;
        base.rotation = self.yaw_deg.map_or(Ok(base.rotation), check::yaw)?;
        base.scale = self.scale.unwrap_or(base.scale);
        stage.actors[actor].jumped_in = stage.frame + 1;
        stage.world.teleport(stage.object(actor), base)
    }
}

/// Stops its clock, or with `false` restarts it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Pause(bool);

impl Action for Pause {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.world.set_paused(stage.object(actor), self.0)
    }
}

/// Sets how fast its clock runs: 1 is normal.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct TimeScale(f32);

impl Action for TimeScale {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.world.set_time_scale(stage.object(actor), self.0)
    }
}

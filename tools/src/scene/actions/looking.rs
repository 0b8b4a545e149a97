//! Telling a creature what to look at.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, At};

/// Makes a creature look at a point. With neither key it looks at nothing.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LookAt {
    /// In the scene, or in the base space of `on`.
    #[serde(default)]
    position: Option<[f64; 3]>,
    /// A character that the point goes with.
    #[serde(default)]
    on: Option<String>,
}

impl Action for LookAt {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        self.on.iter().try_for_each(|name| stage.find(name, actor).map(drop)).at("on")?;
        stage.stop_driving(actor, "look");
        if self.clone().drive(stage, actor)? {
            stage.drive(actor, "look", self.clone());
        }
        Ok(())
    }
}

impl Driver for LookAt {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let point = self.position.map(|point| check::position("position", point)).transpose()?;
        let carrier = self.on.as_ref().and_then(|name| stage.find(name, actor).ok());
        let target = match carrier {
            Some(on) => Some(stage.world.base(stage.object(on))?.transform_point(point.unwrap_or_default().as_vec3())),
            None => point.filter(|_| self.on.is_none()).map(|point| point + stage.actors[actor].origin),
        };
        stage.world.set_look_targets([(stage.object(actor), target)])?;
        Ok(carrier.is_some())
    }
}

//! A character that takes another's pose, live.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Attachment, Result, Retargeter, WorldTransform};

use super::Action;
use crate::scene::Stage;
use crate::scene::assets::retargeter_name;

/// Makes it take this character's pose every frame, through the retargeter between their models, and keep its place
/// beside it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Mimic(String);

impl Action for Mimic {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let leader = stage.find(&self.0, actor)?;
        let model = |actor: usize| stage.actors[actor].model.as_ref().map_or("", |model| model.name.as_str());
        let retargeter = stage.assets.library.get::<Retargeter>(&retargeter_name(model(leader), model(actor)))?;
        let (own, leader) = (stage.object(actor), stage.object(leader));
        let (ours, theirs) = (stage.world.base(own)?, stage.world.base(leader)?);
        let offset = WorldTransform {
            position: theirs.inverse_transform_point(ours.position).as_dvec3(),
            rotation: theirs.rotation.conjugate() * ours.rotation,
            scale: ours.scale / theirs.scale,
        };
        stage.world.add_component(own, retargeter)?;
        stage.world.attach(own, leader, Attachment::Base { offset })
    }
}

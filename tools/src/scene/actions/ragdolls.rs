//! Pushing ragdolls, and telling them what to do.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{RagdollBehavior, RagdollPart, Result};

use super::Action;
use crate::scene::Stage;
use crate::scene::check::{At, one};

/// Gives the ragdoll's body that carries a joint an impulse.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Push {
    /// The joint.
    joint: String,
    /// Newton seconds, along the scene's axes.
    impulse: [f32; 3],
}

impl Action for Push {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let object = stage.object(actor);
        let joint = stage.world.skeleton(object)?.joint_index(&self.joint).at("joint")?;
        stage.world.push_ragdoll(object, joint, Vec3::from(self.impulse), None)
    }
}

/// Sets the ragdoll's behaviour.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Behave(RagdollBehavior);

impl Action for Behave {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.world.set_ragdoll_behavior(stage.object(actor), self.0)
    }
}

/// Sets the ragdoll's bodies at and below a joint.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetPart {
    /// The joint.
    joint: String,
    /// How much of physics shows while the rest is animated. The default is 0.
    #[serde(default)]
    physics: f32,
    /// A factor on the muscles' strength. The default is 1.
    #[serde(default = "one")]
    strength: f32,
}

impl Action for SetPart {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let object = stage.object(actor);
        let joint = stage.world.skeleton(object)?.joint_index(&self.joint).at("joint")?;
        stage.world.set_ragdoll_part(object, joint, RagdollPart::new(self.physics, self.strength))
    }
}

//! Swapping what a character carries and wears.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Error, Result, Skeleton};

use super::Action;
use crate::scene::cast::Item;
use crate::scene::limits::object_bytes;
use crate::scene::{Actor, Assets, Stage};

/// Gives it an attachment, in place of any of that name.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Equip(Item);

impl Action for Equip {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        take_off(stage, actor, &self.0.name)?;
        self.0.spawn(stage, actor)
    }

    fn bytes(&self, assets: &Assets, _: Option<&Arc<Skeleton>>) -> usize {
        self.0.bytes(assets)
    }
}

/// Destroys its attachment of this name, if it has it on.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Unequip(String);

impl Action for Unequip {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        take_off(stage, actor, &self.0)
    }

    fn rehearse(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let slots = || carried(stage, actor).map(|item| slot(stage, actor, item));
        if slots().any(|slot| slot == self.0) {
            Ok(())
        } else {
            Err(Error::unknown_name("attachment", &self.0, slots()))
        }
    }
}

fn carried(stage: &Stage, carrier: usize) -> impl Iterator<Item = usize> {
    let Actor { name, copy, .. } = &stage.actors[carrier];
    stage.named_from(format!("{name}."), *copy).filter(move |&item| stage.actors[item].carrier == Some(carrier))
}

fn slot(stage: &Stage, carrier: usize, item: usize) -> &str {
    &stage.actors[item].name[stage.actors[carrier].name.len() + 1..]
}

fn take_off(stage: &mut Stage, carrier: usize, name: &str) -> Result<()> {
    let mut doomed: Vec<_> = carried(stage, carrier).filter(|&item| slot(stage, carrier, item) == name).collect();
    while let Some(item) = doomed.pop() {
        if stage.is_present(item) {
            doomed.extend(carried(stage, item));
            stage.world.destroy(stage.object(item))?;
        }
    }
    Ok(())
}

/// Adds a component, such as a mesh, as `NAME` or `KIND:NAME`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct AddComponent(String);

impl Action for AddComponent {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.world.add_component(stage.object(actor), stage.assets.component(&self.0)?)
    }

    fn bytes(&self, assets: &Assets, skeleton: Option<&Arc<Skeleton>>) -> usize {
        object_bytes(assets, skeleton, std::slice::from_ref(&self.0)) - object_bytes(assets, skeleton, &[])
    }
}

/// Takes a component away.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct RemoveComponent(String);

impl Action for RemoveComponent {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.world.remove_component(stage.object(actor), stage.assets.component(&self.0)?)
    }
}

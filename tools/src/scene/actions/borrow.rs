//! Shapes that come from another character.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::Action;
use crate::scene::Stage;
use crate::scene::check::At;

/// Lets its cloth and chains collide with another character's shapes. Both need colliders.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BorrowColliders {
    /// The lender. Without one, the loan ends.
    from: Option<String>,
}

impl Action for BorrowColliders {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let lender = self.from.as_ref().map(|name| stage.find(name, actor)).transpose().at("from")?;
        stage.world.borrow_colliders(stage.object(actor), lender.map(|lender| stage.object(lender)))
    }
}

//! Joint masks for layers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{JointMask, Result};

use super::{AssetStep, Assets};

/// How much of a layer reaches each joint.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mask {
    /// What layers call it.
    name: String,
    /// Whose skeleton it is for.
    model: String,
    /// Each of these joints gives its weight to everything below it, down to the next. The rest get 0.
    branches: BTreeMap<String, f32>,
}

impl AssetStep for Mask {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        let branches: Vec<_> = self.branches.iter().map(|(joint, &weight)| (joint.as_str(), weight)).collect();
        assets.library.insert(JointMask::from_branches(&self.name, &assets.model(&self.model)?.skeleton, &branches)?);
        Ok(())
    }
}

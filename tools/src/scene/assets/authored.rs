//! Authored JSON assets, such as graphs.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use sinew::{JsonDocument, Result};

use super::{AssetStep, Assets};

/// The path of an authored asset's JSON file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct File(String);

impl AssetStep for File {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        assets.add_document(assets.document(&self.0)?)
    }
}

/// An authored asset, as its own file would hold it. It needs a `name`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Inline(Map<String, Value>);

impl AssetStep for Inline {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        assets.add_document(JsonDocument::parse("inline", Value::Object(self.0.clone()).to_string().as_bytes())?)
    }
}

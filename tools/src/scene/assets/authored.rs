//! Authored JSON assets, such as graphs.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use sinew::{Error, JsonDocument, Result};

use super::{AssetStep, Assets};
use crate::scene::check::invalid;

/// The path of an authored asset's JSON file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct File(String);

impl AssetStep for File {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        let bytes = assets.files.read(&self.0)?;
        if !JsonDocument::recognizes(&bytes) {
            let advice = "load a model, a take or a package with an `import` step";
            return Err(invalid(format!("{} is no authored JSON asset; {advice}", self.0)));
        }
        assets.inputs.extend(assets.files.resolve(&self.0));
        assets.add_document(JsonDocument::parse(&self.0, &bytes)?)
    }
}

/// An authored asset, as its own file would hold it. It needs a `name`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Inline(Map<String, Value>);

impl AssetStep for Inline {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        let name = self.0.get("name").and_then(Value::as_str).ok_or_else(|| invalid("inline: it needs a name"))?;
        let (file, text) = (format!("{name}.json"), Value::Object(self.0.clone()).to_string());
        let added = JsonDocument::parse(&file, text.as_bytes()).and_then(|document| assets.add_document(document));
        added.map_err(|error| in_scene(&error, &file))
    }
}

/// Trades an error's line and column in the made-up `file` for its path, which the scene can then find in its own text.
fn in_scene(error: &Error, file: &str) -> Error {
    let placed = error.message().strip_prefix(file).and_then(|rest| rest.split_once(": "));
    let cause = placed.map_or(error.message(), |(_, cause)| cause);
    let has_path = cause.split_once(": ").is_some_and(|(path, _)| !path.contains(' '));
    Error::new(error.kind(), format!("inline{}{cause}", if has_path { "." } else { ": " }))
}

//! What every kind of authored asset has in common.

use serde::de::DeserializeOwned;

use super::asset::{AssetType, Library};
use super::error::Result;
use super::json::JsonDocument;
use super::persist::{Writer, content_hash};

/// Has a JSON Schema, when the `schema` feature is on.
#[cfg(feature = "schema")]
pub(crate) trait Described: schemars::JsonSchema {}
#[cfg(feature = "schema")]
impl<T: schemars::JsonSchema> Described for T {}
/// Has a JSON Schema, when the `schema` feature is on.
#[cfg(not(feature = "schema"))]
pub(crate) trait Described {}
#[cfg(not(feature = "schema"))]
impl<T> Described for T {}

/// An asset that people write as JSON, in a file whose `kind` is the asset's [`AssetType::KIND`].
pub(crate) trait Authored: AssetType + Sized {
    /// The newest `version` of the format.
    const VERSION: u32;

    /// The file's keys, other than `kind`, `version`, `name` and `$schema`.
    type Format: DeserializeOwned + Described;

    /// Resolves names and checks values. Errors are given their place with [`JsonDocument::at`].
    fn build(name: &str, format: Self::Format, document: &JsonDocument, library: &Library) -> Result<Self>;
}

/// The JSON of an authored asset that a tool has made.
pub(crate) fn authored_text<T: Authored<Format: serde::Serialize>>(name: &str, format: &T::Format) -> String {
    #[derive(serde::Serialize)]
    struct File<'a, F> {
        kind: &'a str,
        version: u32,
        name: &'a str,
        #[serde(flatten)]
        format: F,
    }
    serde_json::to_string_pretty(&File { kind: T::KIND, version: T::VERSION, name, format }).unwrap_or_default()
}

/// The content hash of an authored asset: its kind, its name, its keys however they were typed, and whatever `inputs`
/// writes of the assets that it was built from.
pub(crate) fn authored_hash<T: Authored<Format: serde::Serialize>>(
    name: &str,
    format: &T::Format,
    inputs: impl FnOnce(&mut Writer),
) -> u64 {
    content_hash(|writer| {
        writer.put_slice(T::KIND.as_bytes());
        writer.put_slice(name.as_bytes());
        writer.put_slice(&serde_json::to_vec(format).unwrap_or_default());
        inputs(writer);
    })
}

/// Gives each type what every part of a format needs.
macro_rules! formats {
    ($($item:item)*) => {$(
        #[derive(Debug, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )*};
}

pub(crate) use formats;

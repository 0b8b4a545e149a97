//! Where cloth and fur find what an artist has painted.

use serde::{Deserialize, Serialize};

/// A channel of the vertex colours.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

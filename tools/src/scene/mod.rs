//! Scenes: a JSON description of assets, characters and host actions, and the runner that plays and measures it.
//!
//! A [`Scene`] is [prepared](Scene::prepare) once, which loads its assets. [`run`] then plays it to the end, with
//! metrics and a recording; a [`Player`] steps it frame by frame, for tests and benchmarks.

/// Declares an enum whose variants are written `{"snake_case_name": {...}}` and all implement one trait.
macro_rules! kinds {
    ($(#[$doc:meta])* $name:ident: $behavior:ident { $($variant:ident($spec:ty),)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "a scene holds a handful")]
        pub(crate) enum $name {
            $($variant($spec),)+
        }

        impl std::ops::Deref for $name {
            type Target = dyn $behavior;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$variant(spec) => spec,)+
                }
            }
        }
    };
}

pub(crate) mod actions;
pub(crate) mod assets;
mod cast;
pub(crate) mod check;
mod expect;
mod format;
mod jobs;
mod layers;
mod layout;
mod level;
pub(crate) mod limits;
pub mod metrics;
mod player;
pub(crate) mod record;
mod run;
mod select;
mod stage;
mod timeline;

pub use assets::{Assets, Files, Model};
pub use format::Scene;
pub use limits::{MAX_FPS, MAX_OBJECTS, MAX_SECONDS, MAX_THREADS};
pub use player::{Player, Prepared, RunOptions, Snapshot};
pub use run::{Outcome, Report, run};
pub use stage::{Actor, Scenery, Stage};

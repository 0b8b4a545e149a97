//! The JSON form of a space of walkers.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::GaitSpace;
use crate::base::asset::Library;
use crate::base::authored::Authored;
use crate::base::error::{Result, error};
use crate::base::json::JsonDocument;

/// A space of walkers, fitted to clips of any humanoid skeletons.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "gait-fitting"), expect(dead_code, reason = "the file is still checked"))]
#[serde(deny_unknown_fields)]
pub(crate) struct Format {
    /// The takes, one for each walker. `*` stands for any text.
    clips: Vec<String>,
    /// For each label, its value for some clips: numbers, or names of groups. `*` stands for any text.
    #[serde(default)]
    labels: BTreeMap<String, BTreeMap<String, serde_json::Value>>,
    /// Whether takes that are too short or no walk are left out. By default they are an error.
    #[serde(default)]
    skip_unfit: bool,
}

impl Authored for GaitSpace {
    const VERSION: u32 = 1;
    type Format = Format;

    #[cfg(not(feature = "gait-fitting"))]
    fn build(_: &str, _: Format, document: &JsonDocument, _: &Library) -> Result<Self> {
        let error = error!(Unsupported, "this build lacks the feature \"gait-fitting\": load the space from a package");
        Err(document.at("kind", error))
    }

    #[cfg(feature = "gait-fitting")]
    fn build(name: &str, format: Format, document: &JsonDocument, library: &Library) -> Result<Self> {
        use super::{GaitLabel, WalkFit, Walker};
        use crate::animation::matching::{fits, no_clip};

        let loaded = library.assets();
        let known: BTreeMap<&str, &crate::rig::Clip> =
            loaded.iter().filter_map(|asset| Some((asset.name(), asset.get()?))).collect();
        let mut fitted = BTreeMap::new();
        for (index, pattern) in format.clips.iter().enumerate() {
            let at = |error| document.at(format_args!("clips[{index}]"), error);
            let chosen: Vec<_> = known.iter().filter(|(name, _)| fits(pattern, name)).collect();
            if chosen.is_empty() {
                return Err(at(no_clip(pattern, known.keys().copied())));
            }
            for (&name, clip) in chosen {
                if fitted.contains_key(name) {
                    continue;
                }

                match WalkFit::new(clip.skeleton(), &clip.to_source()) {
                    Err(refusal) if !format.skip_unfit => return Err(at(refusal)),
                    fit => fitted.insert(name, fit.ok().map(|fit| Walker::new(name, fit.walk))),
                };
            }
        }
        for (label, values) in &format.labels {
            for (pattern, value) in values {
                let at = |error| document.at(format_args!("labels.{label}.{pattern}"), error);
                let number = value.as_f64().map(|number| GaitLabel::Number(number as f32));
                let value = number.or(value.as_str().map(|group| GaitLabel::Group(group.into())));
                let value = value.ok_or_else(|| at(error!(InvalidData, "it must be a number or a group's name")))?;
                if !fitted.keys().any(|name| fits(pattern, name)) {
                    return Err(at(no_clip(pattern, fitted.keys().copied())));
                }
                for walker in fitted.values_mut().flatten().filter(|walker| fits(pattern, &walker.name)) {
                    if walker.labels.insert(label.clone(), value.clone()).is_some_and(|other| other != value) {
                        return Err(at(error!(InvalidData, "clip \"{}\" has another value already", walker.name)));
                    }
                }
            }
        }
        let walkers: Vec<Walker> = fitted.into_values().flatten().collect();
        Self::learn(name.into(), &walkers).map_err(|error| document.at("clips", error))
    }
}

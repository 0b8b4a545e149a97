//! The JSON form of a retargeter.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{RetargetSettings, Retargeter};
use crate::base::asset::Library;
use crate::base::authored::Authored;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::rig::{Clip, Skeleton};

/// A map from one skeleton's poses to another's.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Format {
    /// The skeleton whose motion is taken.
    source: String,
    /// The skeleton that is animated.
    target: String,
    /// Clips of the source that show how it stands and bends. Needed if its rest pose is no standing pose.
    #[serde(default)]
    learn_from: Vec<String>,
    /// Skinned meshes of either rig. Their bind pose stands in for a rest pose that does not stand.
    #[serde(default)]
    meshes: Vec<String>,
    /// Overrides: for a target joint, the source joint that it follows, or null to leave it at rest.
    #[serde(default)]
    joints: BTreeMap<String, Option<String>>,
}

impl Authored for Retargeter {
    const VERSION: u32 = 1;
    type Format = Format;

    fn build(name: &str, format: Format, document: &JsonDocument, library: &Library) -> Result<Self> {
        let source = library.get::<Skeleton>(&format.source).map_err(|error| document.at("source", error))?;
        let target = library.get::<Skeleton>(&format.target).map_err(|error| document.at("target", error))?;
        let mut settings = RetargetSettings::default();
        for (index, clip) in format.learn_from.iter().enumerate() {
            let fitting =
                library.get::<Clip>(clip).and_then(|it| source.check_layout(it.skeleton(), "the clip").map(|()| it));
            settings.learn_from(&*fitting.map_err(|error| document.at(format!("learn_from[{index}]"), error))?);
        }
        for (index, mesh) in format.meshes.iter().enumerate() {
            settings.meshes.push(library.get(mesh).map_err(|error| document.at(format!("meshes[{index}]"), error))?);
        }
        for (to, from) in &format.joints {
            let known = target.joint_index(to).and(from.iter().try_for_each(|from| source.joint_index(from).map(drop)));
            known.map_err(|error| document.at("joints", error))?;
        }
        settings.joints = format.joints.into_iter().collect();
        Self::build(name.into(), &source, &target, &settings).map_err(|error| document.at("source", error))
    }
}

//! Retargeting one model's motion onto another.

use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Result, RetargetSettings, Retargeter};

use super::{AssetStep, Assets, Model};
use crate::loader::Take;
use crate::scene::check::{At, invalid};

/// A retargeter learns from this many of the source's clips at most.
const LESSONS: usize = 16;

/// Makes the retargeter `SOURCE>TARGET` between two models, for the `mimic` action.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retarget {
    /// The model whose motion is taken.
    source: String,
    /// The model that is animated.
    target: String,
    /// Overrides: for a joint of `target`, the joint of `source` that it follows, or null to leave it at rest.
    #[serde(default)]
    joints: BTreeMap<String, Option<String>>,
    /// Also gives `target` every clip of `source`, with this put before its name.
    bake: Option<String>,
}

/// What the retargeter between two models is called.
pub(crate) fn retargeter_name(source: &str, target: &str) -> String {
    format!("{source}>{target}")
}

impl AssetStep for Retarget {
    fn generates(&self) -> bool {
        true
    }

    fn load(&self, assets: &mut Assets) -> Result<()> {
        let (source, target) =
            (assets.model(&self.source).at("source")?.clone(), assets.model(&self.target).at("target")?.clone());
        let mut settings = RetargetSettings::default();
        settings.joints = self.joints.clone().into_iter().collect();
        settings.meshes = [&source.meshes[..], &target.meshes[..]].concat();
        for take in source.takes.iter().step_by(source.takes.len().div_ceil(LESSONS).max(1)) {
            settings.learn_from(&*take.clip()?);
        }
        let retargeter = Retargeter::new(
            retargeter_name(&self.source, &self.target),
            &source.skeleton,
            &target.skeleton,
            &settings,
        )?;
        assets.library.insert(&retargeter);
        let Some(prefix) = &self.bake else { return Ok(()) };
        // Baking to and fro would double the clips each time.
        if assets.baked.contains(&self.source) {
            return Err(invalid(format!(
                "bake: \"{}\" has baked clips itself; bake from their own model",
                self.source
            )));
        }
        assets.baked.insert(self.target.clone());
        let bake = |take: &Take| {
            let mut keys = retargeter
                .retarget_source(&take.source().cloned().map_or_else(|| take.clip().map(|it| it.to_source()), Ok)?)?;
            keys.name.insert_str(0, prefix);
            Ok(Take::new(&target.skeleton, keys))
        };
        let baked: Vec<Take> = source.takes.par_iter().map(bake).collect::<Result<_>>()?;
        assets.add_model(Model { takes: [target.takes.clone(), baked].concat(), ..Model::clone(&target) })
    }
}

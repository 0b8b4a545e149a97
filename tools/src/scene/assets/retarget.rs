//! Retargeting one model's motion onto another.

use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Result, RetargetSettings, Retargeter};

use super::{AssetStep, Assets, Model};
use crate::loader::Take;
use crate::scene::check::At;

/// A retargeter learns from this many of the source's clips at most.
const LESSONS: usize = 16;

/// Makes the retargeter `FROM>ONTO` between two models, for the `mimic` action.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retarget {
    /// The model whose motion is taken.
    from: String,
    /// The model that is animated.
    onto: String,
    /// Overrides: for a joint of `onto`, the joint of `from` that it follows, or null to leave it at rest.
    #[serde(default)]
    joints: BTreeMap<String, Option<String>>,
    /// Also gives `onto` every clip of `from`, with this put before its name.
    bake: Option<String>,
}

/// What the retargeter between two models is called.
pub(crate) fn retargeter_name(from: &str, onto: &str) -> String {
    format!("{from}>{onto}")
}

impl AssetStep for Retarget {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        let (from, onto) = (assets.model(&self.from).at("from")?.clone(), assets.model(&self.onto).at("onto")?.clone());
        let mut settings = RetargetSettings::default();
        settings.joints = self.joints.clone().into_iter().collect();
        settings.meshes = [&from.meshes[..], &onto.meshes[..]].concat();
        for take in from.takes.iter().step_by(from.takes.len().div_ceil(LESSONS).max(1)) {
            settings.learn_from(&*take.clip()?);
        }
        let retargeter =
            Retargeter::new(retargeter_name(&self.from, &self.onto), &from.skeleton, &onto.skeleton, &settings)?;
        assets.library.insert(&retargeter);
        let Some(prefix) = &self.bake else { return Ok(()) };
        let bake = |take: &Take| {
            let mut source = retargeter
                .retarget_source(&take.source().cloned().map_or_else(|| take.clip().map(|it| it.to_source()), Ok)?)?;
            source.name.insert_str(0, prefix);
            Ok(Take::new(&onto.skeleton, source))
        };
        let baked: Vec<Take> = from.takes.par_iter().map(bake).collect::<Result<_>>()?;
        assets.add_model(Model { takes: [onto.takes.clone(), baked].concat(), ..Model::clone(&onto) })
    }
}

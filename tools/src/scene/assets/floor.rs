//! Putting takes from different sessions on one floor.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;
use sinew::cook::clean::set_floor;

use super::{AssetStep, Assets, Model};
use crate::loader::Take;
use crate::scene::check::{At, in_range, invalid};

/// Raises or lowers each of a model's clips, so that the 5th percentile of its lower toe's height is at the floor.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetFloor {
    /// Whose clips.
    model: String,
    /// The floor's height in metres.
    #[serde(default)]
    height: f32,
}

impl AssetStep for SetFloor {
    fn generates(&self) -> bool {
        true
    }

    fn load(&self, assets: &mut Assets) -> Result<()> {
        let (model, height) =
            (assets.model(&self.model).at("model")?.clone(), in_range("height", self.height, -10.0..=10.0)?);
        let level = |take: &Take| {
            let cooked = || invalid(format!("clip \"{}\" is cooked, so level it when cooking", take.name()));
            let mut source = take.source().cloned().ok_or_else(cooked)?;
            set_floor(&mut source, &take.skeleton, height).map(|_| Take::new(&take.skeleton, source))
        };
        let takes = model.takes.par_iter().map(level).collect::<Result<_>>()?;
        assets.add_model(Model { takes, ..Model::clone(&model) })
    }
}

//! Cooking a package's clips again.

use sinew::cook::Recipe;
use sinew::{AssetType, MotionDatabase, Result};

use super::Settings;
use crate::loader::{Contents, Take};
use crate::scene::check::invalid;

/// Turns a package's clips back into keys if the settings would change them, and says whether it did.
pub(super) fn reopen(contents: &mut Contents, is_target: bool, settings: &Settings) -> Result<bool> {
    let retargets = settings.retarget.is_some() && !is_target;
    let changes = retargets || settings.encode_again || settings.recipe != Recipe::default();
    if !changes || contents.package.is_none() || contents.takes().next().is_none() {
        return Ok(false);
    }
    if settings.recipe.drop_t_pose || settings.recipe.mend_spikes {
        let flag = if settings.recipe.drop_t_pose { "--drop-t-pose" } else { "--mend-spikes" };
        return Err(invalid(format!(
            "{flag} needs a take's own frames, which a package does not keep; cook the takes, and merge packages afterwards"
        )));
    }
    if let Some(asset) = contents.others.iter().find(|asset| retargets || asset.kind() == MotionDatabase::KIND) {
        return Err(invalid(format!(
            "its clips cannot be cooked again, since {asset} would no longer fit them; cook it from its sources"
        )));
    }
    for take in contents.rigs.iter_mut().flat_map(|rig| &mut rig.takes) {
        *take = Take::new(&take.skeleton, take.clip()?.to_source());
    }
    Ok(true)
}

//! What a cook's flags mean for each file that it reads.

use std::path::Path;

use sinew::cook::Recipe;
use sinew::import::{Format, Options};
use sinew::{AssetType, MotionDatabase, Result};

use super::Settings;
use crate::loader::{self, Contents, Take};
use crate::scene::check::invalid;

/// What was guessed about a file, and where the import flags overrule it or cannot apply.
pub(super) fn import_notes(path: &Path, contents: &Contents, options: &Options) -> Vec<String> {
    let mut notes: Vec<String> = contents.guesses().iter().map(|it| format!("{it} (see --unit and --up)")).collect();
    let has_axes = options.unit.is_some() || options.up.is_some();
    if contents.package.is_some() {
        if has_axes || options.source_fps.is_some() {
            notes.push("--unit, --up and --source-fps do not apply to a package".into());
        }
    } else if has_axes && contents.format != Format::Bvh.to_string() {
        // Only a reading without the flags shows what the file states. BVH states nothing.
        let mut plain = options.clone();
        (plain.unit, plain.up) = (None, None);
        let Ok(own) = loader::load(path, &plain) else { return notes };
        if !own.unit_guessed && (own.unit / contents.unit - 1.0).abs() > 1e-4 {
            notes.push(format!("--unit {} resizes it, since it states a unit of {} m", contents.unit, own.unit));
        }
        if !own.up_guessed && own.up != contents.up {
            notes.push(format!("--up {} turns it, since it states {} up", contents.up, own.up));
        }
    }
    notes
}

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

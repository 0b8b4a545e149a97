//! `sinew inspect --creature-rig`.

use std::sync::Arc;

use sinew::{CreatureRig, Library, Result};

use super::output::printable;
use crate::loader::Contents;
use crate::scene::check::invalid;

/// A rig for the file's first skeleton that has legs, with the speed of each clip that walks in a comment.
pub(super) fn annotated(contents: &Contents) -> Result<String> {
    let mut proposals = contents.rigs.iter().map(|rig| CreatureRig::propose(&rig.skeleton).map(|text| (rig, text)));
    let first = proposals.next().unwrap_or_else(|| Err(invalid("it has no skeleton")));
    let (source, mut text) = first.or_else(|error| proposals.find_map(Result::ok).ok_or(error))?;
    let rig: Arc<CreatureRig> = Library::new().load_json("proposed", text.as_bytes())?.downcast()?;
    let mut speeds = String::new();
    for (_, take) in contents.takes().filter(|(_, take)| take.skeleton.has_layout_of(&source.skeleton)) {
        let speed = rig.clip_velocity(&*take.clip()?)?.length();
        if speed >= 0.05 {
            speeds += &format!("\n//   {:<24} {speed:.2}", printable(take.name()));
        }
    }
    if !speeds.is_empty() {
        text += &format!("\n// The metres a second at which each clip's feet slide least:{speeds}");
    }
    Ok(text)
}

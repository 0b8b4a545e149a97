//! What each asset becomes in a hot reload.

use crate::animation::graph::{origin_of, rebuilt};
use crate::base::asset::Asset;
use crate::base::error::Result;
use crate::interaction::InteractionSet;

impl Asset {
    /// A graph, move, motion database, cloth or interaction set built again, if
    /// [`World::replace_assets`](crate::World::replace_assets) with these pairs replaces something that it was built
    /// from. Put it in your library, for new objects and for snapshots.
    pub fn rebuilt_with(&self, replacements: &[(Asset, Asset)]) -> Result<Option<Asset>> {
        let is_replaced = replacements.iter().any(|(old, _)| old.content_hash() == self.content_hash());
        if is_replaced { Ok(None) } else { remade(self, replacements) }
    }
}

/// An asset's replacement, or else the asset built again from any replaced inputs, if it changes at all.
pub(super) fn remade(asset: &Asset, replacements: &[(Asset, Asset)]) -> Result<Option<Asset>> {
    let set = asset.get::<InteractionSet>();
    let cloth = asset.get::<crate::Cloth>();
    let fur = asset.get::<crate::Fur>();
    let origin = origin_of(asset)
        .or(fur.map(|fur| fur.origin))
        .or(set.map(|set| set.origin))
        .or(cloth.map(|cloth| cloth.origin));
    let hashes = [asset.content_hash(), origin.unwrap_or(asset.content_hash())];
    if let Some((_, new)) = replacements.iter().rfind(|(old, _)| hashes.contains(&old.content_hash())) {
        return Ok(Some(new.clone()));
    }
    if let Some(cloth) = cloth {
        return cloth.remade(|input| remade(input, replacements));
    }
    if let Some(fur) = fur {
        return fur.remade(|input| remade(input, replacements));
    }
    match set {
        Some(set) => set.remade(|clip| remade(clip, replacements)),
        None => rebuilt(asset, &|input| remade(input, replacements)),
    }
}

//! One object's colliders, chains, cloth and fur.

use super::chains::ChainStore;
use super::cloth::Drape;
use super::colliders::{Collection, Colliders, Holder};
use crate::base::asset::{Asset, AssetType};
use crate::base::debug::{DebugDraw, Decision};
use crate::base::error::{Result, error};
use crate::base::features::SecondaryBox;
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::object::fades::Fades;
use crate::object::{Families, Posture, Store};

/// What an object has, once it uses the phase at all.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub holder: Option<Holder>,
    pub chains: ChainStore,
    pub drapes: Vec<Drape>,
    pub coats: super::fur::Coats,
}

persist_struct!(Parts { holder, chains, drapes, coats });

impl Parts {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.holder.iter_mut().try_for_each(|holder| holder.relink(&posture.skeleton))?;
        self.chains.relink(&posture.skeleton)?;
        self.drapes.iter_mut().try_for_each(|drape| drape.relink(&posture.skeleton))?;
        self.coats.relink(&posture.skeleton)?;
        Ok(())
    }

    /// Whether the phase has anything to do for it.
    #[inline]
    fn is_active(&self, fades: &Fades) -> bool {
        self.chains.is_active(fades.chains)
            || self.drapes.iter().any(|drape| drape.is_active(fades.cloth))
            || self.coats.is_active(fades)
    }

    fn components(&self) -> Vec<Asset> {
        let mut assets = Vec::new();
        assets.extend(self.holder.iter().map(|holder| Asset::from(&holder.asset)));
        assets.extend(self.chains.components());
        assets.extend(self.drapes.iter().map(|drape| Asset::from(&drape.cloth)));
        assets.extend(self.coats.components());
        assets
    }
}

#[derive(Debug, Default)]
pub(crate) struct Secondary {
    pub parts: Option<SecondaryBox<Parts>>,
    /// Derived.
    pub collection: Collection,
    /// On the top of a family, whether its shapes must be collected again. Derived.
    pub stale: bool,
}

persist_struct!(Secondary { parts } derived { collection, stale });

impl Store for Secondary {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.parts.iter_mut().try_for_each(|parts| parts.relink(posture))
    }
}

impl Secondary {
    /// The weights of its systems, from its level of detail and its curves, if the phase has anything to do for it.
    #[inline]
    pub fn weights(&self, families: Families, row: usize) -> Option<Fades> {
        let mut fades = families.placements[row].fades;
        let parts = self.parts.as_ref().filter(|parts| parts.is_active(&fades))?;
        let curve = |name: NameId| families.curve(row, name, 1.0).clamp(0.0, 1.0);
        fades.chains *= curve(const { NameId::of("chains_weight") });
        fades.cloth *= curve(const { NameId::of("cloth_weight") });
        fades.fur *= curve(const { NameId::of("fur_weight") });
        parts.is_active(&fades).then_some(fades)
    }

    /// Takes back what chains did to the last frame's pose.
    #[inline]
    pub fn undo(&mut self, posture: &mut Posture) {
        self.parts.iter_mut().for_each(|parts| parts.chains.undo(&mut posture.pose));
    }

    pub fn draw(&self, object: Object, families: Families, row: usize, draw: &mut DebugDraw) {
        self.collection.draw(object, families, row, draw);
        self.parts.iter().for_each(|parts| parts.chains.draw(families, row, draw));
    }

    pub fn explain(&self, families: Families, row: usize, decisions: &mut Vec<Decision>) {
        let Some(parts) = &self.parts else { return };
        let weight = self.weights(families, row).map_or(0.0, |fades| fades.chains);
        parts.chains.explain(families, row, weight, parts.holder.is_some(), decisions);
    }

    pub fn holder(&self) -> Option<&Holder> {
        self.parts.as_ref()?.holder.as_ref()
    }

    pub fn components(&self) -> Vec<Asset> {
        self.parts.as_ref().map_or(Vec::new(), |parts| parts.components())
    }

    /// Changes its parts. `change` must check everything first.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Parts) -> Result<T>) -> Result<T> {
        let result = change(self.parts.get_or_insert_default());
        self.parts.take_if(|parts| parts.components().is_empty());
        result
    }

    pub fn remove_colliders(&mut self, asset: &Colliders) -> Result<()> {
        self.edit(|parts| {
            let taken = parts.holder.take_if(|holder| holder.asset.content_hash() == asset.content_hash());
            taken.map(drop).ok_or_else(|| error!(NotFound, "the object does not have colliders \"{}\"", asset.name()))
        })?;
        self.collection.replace(Collection::default());
        Ok(())
    }
}

//! What a graph or a move was built from, so that it can be built again when one of its clips is reloaded.

use std::sync::Arc;

use super::{Graph, Move};
use crate::animation::matching::MotionDatabase;
use crate::base::asset::{Asset, AssetType, Library};
use crate::base::error::{Error, Result};
use crate::base::json::JsonDocument;
use crate::base::persist::content_hash;
use crate::rig::{Clip, Skeleton};

#[derive(Debug)]
pub(super) struct Recipe {
    pub document: JsonDocument,
    /// Each asset that the document named, under that name.
    inputs: Vec<(String, Asset)>,
    pub hash: u64,
    /// The hash of the version that the host loaded, which is the one that it will name in a later reload.
    origin: u64,
}

impl Recipe {
    /// Whether this is the other, or was made from it by reloading its inputs.
    pub fn is_version_of(&self, other: &Self) -> bool {
        other.hash == self.hash || other.hash == self.origin
    }

    pub fn sources(&self) -> Sources<'static> {
        Sources { library: None, inputs: self.inputs.clone() }
    }
}

/// Finds assets by name, and remembers which.
pub(super) struct Sources<'a> {
    library: Option<&'a Library>,
    inputs: Vec<(String, Asset)>,
}

impl<'a> Sources<'a> {
    pub fn of(library: &'a Library) -> Self {
        Self { library: Some(library), inputs: Vec::new() }
    }

    pub fn get<T: AssetType>(&mut self, name: &str) -> Result<Arc<T>> {
        if let Some((_, asset)) = self.inputs.iter().find(|(known, asset)| known == name && asset.kind() == T::KIND) {
            return asset.downcast();
        }
        let asset: Arc<T> = self.library.ok_or_else(|| Error::unknown_name(T::KIND, name, []))?.get(name)?;
        self.inputs.push((name.into(), (&asset).into()));
        Ok(asset)
    }

    /// The newest clip of this name that fits the skeleton, since two models often both have an `Idle`.
    pub fn clip_for(&mut self, name: &str, skeleton: Option<&Skeleton>) -> Result<Arc<Clip>> {
        let fits = |asset: &Asset| {
            asset.name() == name
                && asset.get::<Clip>().zip(skeleton).is_some_and(|(it, rig)| rig.has_layout_of(it.skeleton()))
        };
        if !self.inputs.iter().any(|(known, asset)| known == name && asset.kind() == Clip::KIND) {
            let fitting = self.library.and_then(|library| library.assets().into_iter().rfind(fits));
            self.inputs.extend(fitting.map(|clip| (name.into(), clip)));
        }
        self.get(name)
    }

    /// The names of every asset of these kinds, for suggestions.
    pub fn names(&self, kinds: &[&str]) -> Vec<String> {
        let assets = self.library.map(Library::assets).unwrap_or_default();
        assets.iter().filter(|asset| kinds.contains(&asset.kind())).map(|asset| asset.name().to_owned()).collect()
    }

    pub fn into_recipe(self, name: &str, document: &JsonDocument) -> Recipe {
        let hash = content_hash(|writer| {
            writer.put_slice(name.as_bytes());
            writer.put_slice(document.text().as_bytes());
            self.inputs.iter().for_each(|(_, asset)| writer.put(&asset.content_hash()));
        });
        Recipe { document: document.clone(), inputs: self.inputs, hash, origin: hash }
    }
}

fn recipe_of(asset: &Asset) -> Option<&Recipe> {
    asset.get::<Graph>().map(|graph| &graph.recipe).or_else(|| asset.get::<Move>()?.recipe.as_ref())
}

/// For a graph, a move or a motion database, the hash of the version that the host loaded.
pub(crate) fn origin_of(asset: &Asset) -> Option<u64> {
    recipe_of(asset).map(|recipe| recipe.origin).or(asset.get::<MotionDatabase>().map(|database| database.origin))
}

/// A graph, a move or a motion database built again, if `remake` changes any of its inputs.
pub(crate) fn rebuilt(asset: &Asset, remake: &dyn Fn(&Asset) -> Result<Option<Asset>>) -> Result<Option<Asset>> {
    if let Some(database) = asset.get::<MotionDatabase>() {
        return database.remade(remake);
    }
    let Some(recipe) = recipe_of(asset) else { return Ok(None) };
    let (mut sources, mut changed) = (recipe.sources(), false);
    for (_, input) in &mut sources.inputs {
        if let Some(new) = remake(input)? {
            (*input, changed) = (new, true);
        }
    }
    let (name, document) = (asset.name(), &recipe.document);
    Ok(match asset.kind() {
        _ if !changed => None,
        Graph::KIND => {
            let mut graph = Graph::new(name, document, &document.read()?, sources)?;
            graph.recipe.origin = recipe.origin;
            Some(Arc::new(graph).into())
        }
        _ => {
            let mut remade = Move::from_document(name, document, &document.read()?, sources)?;
            remade.recipe.iter_mut().for_each(|new| new.origin = recipe.origin);
            Some(Arc::new(remade).into())
        }
    })
}

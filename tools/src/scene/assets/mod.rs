//! The steps that load and make a scene's assets.

mod authored;
mod builtin;
mod files;
mod fit;
mod floor;
mod import;
mod mask;
mod model;
mod package;
mod retarget;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

pub use files::Files;
pub use model::Model;
pub(crate) use retarget::retargeter_name;
use sinew::{Asset, AssetType, Clip, Error, JointMask, JsonDocument, Library, Result, Skeleton};

use crate::loader::Take;

/// One step of a scene's `assets`.
pub(crate) trait AssetStep {
    /// Adds to, or changes, what the earlier steps have loaded.
    fn load(&self, assets: &mut Assets) -> Result<()>;

    /// Whether it makes meshes or clips out of a few words, of which a scene may ask only so often.
    fn generates(&self) -> bool {
        false
    }
}

kinds! {
    /// A step that loads or makes assets.
    AssetKind: AssetStep {
        File(authored::File),
        Inline(authored::Inline),
        Builtin(builtin::Builtin),
        FitColliders(fit::FitColliders),
        Import(import::Import),
        SetFloor(floor::SetFloor),
        Mask(mask::Mask),
        Retarget(retarget::Retarget),
        Sheet(sheet::Sheet),
    }
}

/// What a scene has loaded.
#[derive(Debug, Default)]
pub struct Assets {
    /// Every asset. Whatever a world uses must be in here, or its snapshot cannot be restored.
    pub library: Library,
    /// Where the scene's paths lead.
    pub files: Files,
    /// The files that were read, so that no output replaces one.
    pub inputs: Vec<PathBuf>,
    /// What was guessed or mended on the way, as lines for standard error.
    pub remarks: Vec<String>,
    models: BTreeMap<String, Arc<Model>>,
    /// The models that have been given clips by retargeting.
    baked: BTreeSet<String>,
    /// Authored assets, with what they were built from.
    documents: Vec<(Asset, JsonDocument)>,
}

impl Assets {
    /// Nothing loaded yet.
    pub fn new(files: Files) -> Self {
        Self { files, ..Self::default() }
    }

    /// Encodes a model's clips and puts its assets in the library. It replaces an earlier model of its name.
    pub fn add_model(&mut self, model: Model) -> Result<()> {
        let clips = crate::parallel::try_map(&model.takes, |_, take| take.clip())?;
        self.library.insert(&model.skeleton);
        model.meshes.iter().for_each(|mesh| self.library.insert(mesh));
        clips.into_iter().for_each(|clip| self.library.insert(clip));
        self.models.insert(model.name.clone(), model.into());
        Ok(())
    }

    /// The skeleton of the model of this name, if there is one.
    pub(super) fn skeleton(&self, model: Option<&str>) -> Option<&Arc<Skeleton>> {
        Some(&self.models.get(model?)?.skeleton)
    }

    /// The model of this name.
    pub fn model(&self, name: &str) -> Result<&Arc<Model>> {
        self.models.get(name).ok_or_else(|| Error::unknown_name("model", name, self.models.keys().map(String::as_str)))
    }

    /// A model's clip of this name, or else the newest of any model.
    pub fn clip(&self, model: Option<&Model>, name: &str) -> Result<Arc<Clip>> {
        model.and_then(|model| model.take(name)).map_or_else(|| self.library.get(name), Take::clip)
    }

    /// The newest asset called `NAME` or `KIND:NAME` that could be a component.
    pub fn component(&self, name: &str) -> Result<Asset> {
        let mut assets = self.library.assets();
        assets.retain(|asset| ![Skeleton::KIND, Clip::KIND, JointMask::KIND].contains(&asset.kind()));
        let is_it = |asset: &&Asset| asset.name() == name || name.split_once(':') == Some((asset.kind(), asset.name()));
        (assets.iter().rfind(is_it).cloned())
            .ok_or_else(|| Error::unknown_name("component", name, assets.iter().map(Asset::name)))
    }
}

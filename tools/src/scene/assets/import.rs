//! Models and takes from files.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::import::Options;
use sinew::{Result, Skeleton};

use super::{AssetStep, Assets, Model};
use crate::loader::{self, Contents, Up, Wording};
use crate::scene::check::{At, invalid};
use crate::scene::select::Names;

/// One model from one or more files: the skeleton and meshes of the first, and the clips of all.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Import {
    /// Files, folders, or patterns of file names such as `takes/walk_*.bvh`.
    path: Names,
    /// The model's name. The default is the first file's, without its extension.
    name: Option<String>,
    /// Put before its assets' names in the library, so that authored assets can tell two models' `Walk` apart.
    #[serde(default)]
    prefix: String,
    /// Metres in one of the file's units.
    unit: Option<f32>,
    /// The file's up axis.
    up: Option<Up>,
    /// The true frame rate of a file that states a wrong one.
    source_fps: Option<f32>,
    /// Lets the models name buffers and images outside their own folders.
    #[serde(default)]
    allow_outside_files: bool,
    /// The clips to load. The default is all.
    clips: Option<Names>,
    /// The clips that repeat.
    #[serde(rename = "loop")]
    looping: Option<Names>,
}

impl AssetStep for Import {
    fn load(&self, assets: &mut Assets) -> Result<()> {
        let found: Result<Vec<_>> = self.path.patterns().iter().map(|path| assets.files.find(path)).collect();
        let paths = found.at("path")?.concat();
        let mut options = Options::default();
        // Takes that come together keep their files' names.
        options.name = self.name.clone().filter(|_| paths.len() == 1);
        options.prefix.clone_from(&self.prefix);
        options.up = self.up.map(Into::into);
        (options.unit, options.source_fps) = (self.unit, self.source_fps);
        options.allow_outside_files = self.allow_outside_files;
        let files = loader::load_all(&paths, &options)?;
        assets.remarks.extend(loader::remarks(paths.iter().map(AsRef::as_ref).zip(&files), &options, Wording::KEYS));
        assets.inputs.extend(paths);

        let first = files.iter().find_map(|file| Some((file, file.rigs.first()?)));
        if let Some((file, rig)) = first {
            let name = self.name.clone().unwrap_or_else(|| file.name.clone());
            if assets.model(&name).is_ok() {
                return Err(invalid(format!("there is a model \"{name}\" already; give this one another name")));
            }
            let mut skeleton = rig.skeleton.clone();
            if name != file.name {
                let (joints, root) = (skeleton.joints().to_vec(), Some(skeleton.root()));
                skeleton = Skeleton::new(format!("{}{name}", self.prefix), joints, root)?;
            }
            let meshes = rig.parts.iter().map(|part| part.mesh.clone()).collect();
            let takes = files.iter().flat_map(Contents::takes).map(|(_, take)| take.clone()).collect();
            let mut model = Model { name, skeleton, meshes, takes, prefix: self.prefix.clone() };
            model.choose_clips(self.clips.as_ref(), self.looping.as_ref())?;
            assets.add_model(model)?;
        } else if files.is_empty() {
            return Err(invalid("path: the list is empty"));
        }
        files.iter().flat_map(|file| &file.others).for_each(|asset| assets.library.insert(asset));
        for package in files.iter().filter_map(|file| file.package.as_ref()) {
            let authored = assets.library.build_package(package)?.split_off(package.assets().len());
            authored.into_iter().for_each(|asset| assets.library.insert(asset));
        }
        Ok(())
    }
}

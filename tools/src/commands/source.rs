//! Where the commands that work on built assets find them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use sinew::cook::Package;
use sinew::{AssetType, Error, ErrorKind, JsonDocument, Library, Ragdoll, Result};

use crate::demos;
use crate::scene::check::{At, invalid};
use crate::scene::{Files, Scene};

#[derive(Args)]
pub(super) struct Source {
    /// A package, a scene, or the name of a demo
    #[arg(value_name = "SOURCE")]
    pub path: PathBuf,
    /// The folder that a scene's paths start from [default: the scene's own]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Source {
    /// Its assets, built.
    pub fn load(&self) -> Result<Library> {
        let (path, name) = (&self.path, self.path.to_string_lossy());
        if !path.exists() && path.extension().is_none() {
            return Ok(demos::find(&name)?.prepare()?.assets.library.assets().into_iter().collect());
        }
        let refusal = || {
            let advice = "cook your models and takes with their JSON, and give the package";
            Err(invalid(format!("{name}: it is neither a package nor a scene; {advice}")))
        };
        if path.is_dir() {
            return refusal();
        }
        let bytes = sinew::read_file(path).at(&name)?;
        if Package::recognizes(&bytes) {
            let library = Library::new();
            return library.load_package(&bytes).at(&name).map(|_| library);
        }
        if !JsonDocument::recognizes(&bytes) {
            return refusal();
        }
        let document = JsonDocument::parse(&name, &bytes)?;
        if !Scene::recognizes(&document)? {
            return refusal();
        }
        let prepared = Scene::read(document)?.prepare(scene_files(path, self.data.as_deref()))?;
        Ok(prepared.assets.library.assets().into_iter().collect())
    }
}

/// Where a scene's paths lead: into `--data`, or else beside the scene.
pub(super) fn scene_files(scene: &Path, data: Option<&Path>) -> Files {
    Files::Folder(data.or(scene.parent()).unwrap_or(Path::new("")).into())
}

/// The ragdoll of this name, or else the only one.
pub(super) fn choose_ragdoll(library: &Library, name: Option<&str>) -> Result<Arc<Ragdoll>> {
    let all: Vec<Arc<Ragdoll>> = library.assets().iter().filter_map(|asset| asset.downcast().ok()).collect();
    match (name, &all[..]) {
        (Some(name), _) => library.get(name),
        (None, [only]) => Ok(only.clone()),
        (None, []) => Err(Error::new(ErrorKind::NotFound, "the source holds no ragdoll")),
        (None, _) => {
            let names = all.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
            Err(Error::new(ErrorKind::InvalidArgument, format!("choose one of the ragdolls with --ragdoll: {names}")))
        }
    }
}

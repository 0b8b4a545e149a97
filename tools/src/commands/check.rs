//! `sinew check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use sinew::{
    Asset, AssetType, Chains, Clip, ClipSettings, Colliders, CreatureRig, DetailLevels, Error, FootPlacement, IkRig,
    JsonDocument, Library, Mesh, Result, World, WorldTransform,
};

use super::import_flags::ImportFlags;
use super::output::{Outputs, print, printable, tell};
use super::source::scene_files;
use crate::folders::{JSON_ENDINGS, has_ending};
use crate::loader::Contents;
use crate::scene::Scene;
use crate::{content, schemas};

/// Validates graphs, scenes and other authored files without running them
#[derive(Args)]
pub(super) struct Check {
    /// JSON files, in any order, and the models, takes and packages whose names they use
    #[arg(required_unless_present = "write_schemas")]
    files: Vec<PathBuf>,
    /// A built-in model whose names they use, such as mannequin
    #[arg(long, value_name = "NAME")]
    builtin: Vec<String>,
    /// The folder that a scene's paths start from [default: the scene's own]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Writes the JSON Schema of every authored format into this folder
    #[arg(long, value_name = "DIR")]
    write_schemas: Option<PathBuf>,
    #[command(flatten)]
    import: ImportFlags,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        self.write_schemas.iter().try_for_each(|folder| write_schemas(folder))?;
        let (library, mut waiting, mut failures) = (Library::new(), Vec::new(), Vec::new());
        self.builtin.iter().try_for_each(|name| add_builtin(name, &library))?;
        for path in &self.files {
            let read = match has_ending(path, &JSON_ENDINGS) {
                true => self.read(path).map(Vec::from_iter),
                false => self.import.load(path).and_then(|contents| add_contents(&contents, &library)),
            };
            read.map_or_else(|error| failures.push(error), |documents| waiting.extend(documents));
        }
        let alone = library.assets().is_empty() && failures.is_empty();
        // A file may name another, so those that fail are tried again for as long as any succeeds.
        loop {
            let (count, mut errors) = (waiting.len(), Vec::new());
            for document in std::mem::take(&mut waiting) {
                match library.build(&document) {
                    Ok(asset) => {
                        print(printable(&format!("{}: {asset} is valid", document.file())))?;
                        if let Some(misfit) = misfit(&asset, &library) {
                            tell(format_args!(
                                "warning: {}: it fits none of these skeletons: {misfit}",
                                document.file()
                            ));
                        }
                        library.insert(asset);
                    }
                    Err(error) => {
                        errors.push(error);
                        waiting.push(document);
                    }
                }
            }
            if waiting.len() == count {
                failures.append(&mut errors);
                break;
            }
        }
        failures.iter().for_each(|error| tell(format_args!("error: {error}")));
        let lacks_model = |error: &sinew::Error| {
            error.kind() == sinew::ErrorKind::NotFound && !error.message().contains("kind of asset")
        };
        if alone && !waiting.is_empty() && failures.iter().any(lacks_model) {
            tell("note: no model was given, so no clip or joint can be found: list its file too");
        }
        Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Checks a scene at once, and hands back anything else.
    fn read(&self, path: &Path) -> Result<Option<JsonDocument>> {
        let document = JsonDocument::open(path)?;
        if !Scene::recognizes(&document)? {
            return Ok(Some(document));
        }
        Scene::read(document)?.prepare(scene_files(path, self.data.as_deref()))?;
        print(printable(&format!("{}: the scene is valid", path.display()))).map(|()| None)
    }
}

/// Why a component that serves any skeleton with its joints fits none of those that are loaded, if there are any.
fn misfit(asset: &Asset, library: &Library) -> Option<Error> {
    let kinds =
        [Chains::KIND, Colliders::KIND, CreatureRig::KIND, DetailLevels::KIND, FootPlacement::KIND, IkRig::KIND];
    let (mut world, mut first) = (World::default(), None);
    for skeleton in
        library.assets().iter().filter(|_| kinds.contains(&asset.kind())).filter_map(|it| it.downcast().ok())
    {
        let fitted = world.create(&skeleton, WorldTransform::IDENTITY).and_then(|it| world.add_component(it, asset));
        first.get_or_insert(fitted.err()?);
    }
    first
}

/// Adds what is built, and hands back a package's authored assets, which are not.
fn add_contents(contents: &Contents, library: &Library) -> Result<Vec<JsonDocument>> {
    for rig in &contents.rigs {
        library.insert(&rig.skeleton);
        rig.parts.iter().for_each(|part| library.insert(&part.mesh));
        rig.takes.iter().try_for_each(|take| take.clip().map(|clip| library.insert(clip)))?;
    }
    contents.others.iter().for_each(|asset| library.insert(asset));
    Ok(contents.package.iter().flat_map(|package| package.documents()).cloned().collect())
}

fn add_builtin(name: &str, library: &Library) -> Result<()> {
    let model = content::model(name).ok_or_else(|| {
        Error::unknown_name("built-in model", name, content::NAMES.iter().chain(content::STAGED_NAMES).copied())
    })?;
    library.insert(&model.skeleton);
    model.meshes.into_iter().try_for_each(|source| Mesh::new(source).map(|mesh| library.insert(mesh)))?;
    let encode = |source| Clip::new(&model.skeleton, source, &ClipSettings::default());
    model.clips.iter().try_for_each(|source| encode(source).map(|clip| library.insert(clip)))
}

fn write_schemas(folder: &Path) -> Result<()> {
    let mut outputs = Outputs::default();
    for (kind, schema) in schemas::all() {
        outputs.stage(folder.join(format!("{kind}.schema.json")), format!("{schema:#}\n").as_bytes())?;
    }
    outputs.publish()
}

//! `sinew check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde::Deserialize;
use sinew::{Clip, ClipSettings, Error, JsonDocument, Library, Result, import};

use super::output::{Outputs, print, printable, tell};
use crate::scene::{Files, Scene};
use crate::{content, loader};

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
}

/// Only a scene has no kind.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Kind {
    kind: Option<serde::de::IgnoredAny>,
    characters: Option<serde::de::IgnoredAny>,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        self.write_schemas.iter().try_for_each(|folder| write_schemas(folder))?;
        let (library, mut waiting, mut failures) = (Library::new(), Vec::new(), Vec::new());
        self.builtin.iter().try_for_each(|name| add_builtin(name, &library))?;
        for path in &self.files {
            let is_json =
                path.extension().is_some_and(|it| ["json", "jsonc"].iter().any(|json| it.eq_ignore_ascii_case(json)));
            let read = if is_json { self.read(path) } else { add_file(path, &library).map(|()| None) };
            read.map_or_else(|error| failures.push(error), |document| waiting.extend(document));
        }
        let alone = library.assets().is_empty();
        // A file may name another, so those that fail are tried again for as long as any succeeds.
        loop {
            let (count, mut errors) = (waiting.len(), Vec::new());
            for document in std::mem::take(&mut waiting) {
                match library.build(&document) {
                    Ok(asset) => {
                        print(printable(&format!("{}: {asset} is valid", document.file())))?;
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
        let Kind { kind: None, characters: Some(_) } = document.read()? else { return Ok(Some(document)) };
        let folder = self.data.as_deref().or(path.parent()).unwrap_or(Path::new(""));
        Scene::read(document)?.prepare(Files::Folder(folder.into()))?;
        print(printable(&format!("{}: the scene is valid", path.display()))).map(|()| None)
    }
}

fn add_file(path: &Path, library: &Library) -> Result<()> {
    let contents = loader::load(path, &import::Options::default())?;
    for rig in &contents.rigs {
        library.insert(&rig.skeleton);
        rig.parts.iter().for_each(|part| library.insert(&part.mesh));
        rig.takes.iter().try_for_each(|take| take.clip().map(|clip| library.insert(clip)))?;
    }
    contents.others.iter().for_each(|asset| library.insert(asset));
    Ok(())
}

fn add_builtin(name: &str, library: &Library) -> Result<()> {
    let model = content::model(name)
        .ok_or_else(|| Error::unknown_name("built-in model", name, content::NAMES.iter().copied()))?;
    library.insert(&model.skeleton);
    let encode = |source| Clip::new(&model.skeleton, source, &ClipSettings::default());
    model.clips.iter().try_for_each(|source| encode(source).map(|clip| library.insert(clip)))
}

fn write_schemas(folder: &Path) -> Result<()> {
    let mut outputs = Outputs::default();
    for (kind, schema) in Library::schemas().into_iter().chain([("scene", Scene::schema().to_value())]) {
        outputs.stage(folder.join(format!("{kind}.schema.json")), format!("{schema:#}\n").as_bytes())?;
    }
    outputs.commit()?.iter().try_for_each(|path| print(format_args!("wrote {}", path.display())))
}

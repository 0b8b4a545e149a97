//! Finding the files that a scene names.

use std::path::{Path, PathBuf};

use sinew::{Error, ErrorKind, Result};

use crate::scene::check::At;
use crate::scene::select::matches;

/// What counts as a model or a take in a folder.
const EXTENSIONS: [&str; 6] = ["bvh", "fbx", "glb", "gltf", "sinew", "vrm"];

/// Where a scene's paths lead.
#[derive(Clone, Debug)]
pub enum Files {
    /// They are relative to this folder.
    Folder(PathBuf),
    /// They are among these names and texts, which are built into the program.
    Embedded(&'static [(&'static str, &'static str)]),
}

impl Default for Files {
    fn default() -> Self {
        Self::Embedded(&[])
    }
}

impl Files {
    /// Where a path is on disk. Either kind of slash parts its folders.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        match self {
            Self::Folder(folder) => Ok(folder.join(path.replace('\\', "/"))),
            Self::Embedded(files) => Err(Error::unknown_name("built-in file", path, files.iter().map(|file| file.0))),
        }
    }

    /// A file's bytes.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        if let Self::Embedded(files) = self
            && let Some((_, text)) = files.iter().find(|file| file.0 == path)
        {
            return Ok(text.as_bytes().into());
        }
        let path = self.resolve(path)?;
        sinew::read_file(&path).at(path.display())
    }

    /// The file at a path, the models in a folder, or the files whose names fit a pattern. They are sorted by name.
    pub fn find(&self, path: &str) -> Result<Vec<PathBuf>> {
        let path = self.resolve(path)?;
        if path.is_dir() {
            let is_model = |name: &str| {
                name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end.to_ascii_lowercase().as_str()))
            };
            let found: Vec<_> = names_in(&path)?.iter().filter(|it| is_model(it)).map(|it| path.join(it)).collect();
            let empty = || Error::new(ErrorKind::NotFound, format!("{} holds no model or take", path.display()));
            return if found.is_empty() { Err(empty()) } else { Ok(found) };
        }
        if path.exists() {
            return Ok(vec![path]);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let pattern = path.file_name().unwrap_or_default().to_string_lossy();
        let names = names_in(folder).at(format_args!("looking for \"{pattern}\""))?;
        let found: Vec<_> = names.iter().filter(|name| matches(&pattern, name)).map(|name| folder.join(name)).collect();
        if found.is_empty() {
            return Err(
                Error::unknown_name("file", &pattern, names.iter().map(String::as_str)).within(folder.display())
            );
        }
        Ok(found)
    }
}

/// The sorted names of a folder's files, without hidden ones such as the `._` files that macOS leaves.
fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let entries = entries.map_err(unreadable).at(folder.display())?.into_iter();
    let files = entries.filter(|entry| !entry.path().is_dir()).filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = files.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    Ok(names)
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {cause}"))
}

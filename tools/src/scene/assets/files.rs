//! Finding the files that a scene names.

use std::path::{Path, PathBuf};

use sinew::{Error, ErrorKind, Result};

use crate::folders::{MODEL_ENDINGS, has_ending, list};
use crate::scene::check::At;
use crate::scene::select::matches;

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
            let mut found = files_in(&path)?;
            found.retain(|file| has_ending(file, &MODEL_ENDINGS) || has_ending(file, &["sinew"]));
            let empty = || Error::new(ErrorKind::NotFound, format!("{} holds no model or take", path.display()));
            return if found.is_empty() { Err(empty()) } else { Ok(found) };
        }
        if path.exists() {
            return Ok(vec![path]);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let pattern = path.file_name().unwrap_or_default().to_string_lossy();
        let files = files_in(folder).at(format_args!("looking for \"{pattern}\""))?;
        let names = || files.iter().filter_map(|file| file.file_name()?.to_str());
        let found: Vec<_> = names().filter(|name| matches(&pattern, name)).map(|name| folder.join(name)).collect();
        if found.is_empty() {
            return Err(Error::unknown_name("file", &pattern, names()).within(folder.display()));
        }
        Ok(found)
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(list(folder)?.into_iter().filter(|path| !path.is_dir()).collect())
}

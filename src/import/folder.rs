//! The files beside the one being imported.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{Result, ensure, error};

/// Reads files from one folder and below it, each once.
pub(super) struct Folder {
    path: Option<PathBuf>,
    read: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl Folder {
    /// The folder that holds this file.
    pub fn of(file: &Path) -> Self {
        let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
        Self { path: Some(parent.unwrap_or(Path::new(".")).to_owned()), read: BTreeMap::new() }
    }

    /// For a file in memory, which has no neighbours.
    pub fn none() -> Self {
        Self { path: None, read: BTreeMap::new() }
    }

    /// The size of all that has been read.
    pub fn bytes_read(&self) -> usize {
        self.read.values().map(|bytes| bytes.len()).sum()
    }

    /// Reads a file by its relative path. One that leads out of the folder, even through a link, is refused.
    pub fn read(&mut self, relative: &str) -> Result<Arc<[u8]>> {
        let relative = relative.replace('\\', "/");
        let outside = || error!(Unsupported, "{relative:?} is outside the file's folder, and is not read");
        if relative.starts_with('/') || relative.contains(':') || relative.split('/').any(|part| part == "..") {
            return Err(outside());
        }
        let folder = (self.path.as_ref()).ok_or_else(|| {
            error!(Unsupported, "{relative:?} is a separate file, which an import from memory cannot read")
        })?;
        let unreadable = |cause: std::io::Error| error!(Io, "cannot read {relative:?}: {cause}");
        let path = folder.join(&relative).canonicalize().map_err(unreadable)?;
        if !path.starts_with(folder.canonicalize().map_err(unreadable)?) {
            return Err(outside());
        }
        if let Some(bytes) = self.read.get(&path) {
            return Ok(bytes.clone());
        }
        ensure!(path.is_file(), Io, "{relative:?} is not a file");
        let bytes: Arc<[u8]> = std::fs::read(&path).map_err(unreadable)?.into();
        self.read.insert(path, bytes.clone());
        Ok(bytes)
    }
}

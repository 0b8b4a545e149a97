//! The files beside the one being imported. Nothing else turns a model's text into a path.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::text::quote;
use crate::base::budget::Budget;
use crate::base::error::{Result, ensure, error};
use crate::base::file::read_file;

/// No system has longer paths.
const LONGEST_PATH: usize = 1 << 15;

/// Reads the files that a model names, each once.
pub(super) struct Folder {
    path: Option<PathBuf>,
    allows_outside: bool,
    read: RefCell<BTreeMap<PathBuf, Arc<[u8]>>>,
}

impl Folder {
    /// The folder that holds this file.
    pub fn of(file: &Path, allows_outside: bool) -> Self {
        let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
        Self { path: Some(parent.unwrap_or(Path::new(".")).to_owned()), allows_outside, ..Self::none() }
    }

    /// For a file in memory, which has no neighbours.
    pub fn none() -> Self {
        Self { path: None, allows_outside: false, read: RefCell::default() }
    }

    /// Reads a file by a path whose escapes are decoded already, and counts it as input.
    pub fn read(&self, named: &str, budget: &Budget) -> Result<Arc<[u8]>> {
        ensure!(named.len() <= LONGEST_PATH, InvalidData, "{} is too long for a path", quote(named));
        let outside = || {
            error!(
                Unsupported,
                "{named:?} is outside the model's folder; to read it, set allow_outside_files (--allow-outside-files)"
            )
        };
        // The text alone decides first, so that no error tells whether a file outside exists.
        let local = local_path(named).ok_or_else(|| {
            error!(Unsupported, "{named:?} is a network address or other URL, which is never read; use a relative path")
        })?;
        let folder = (self.path.as_ref()).ok_or_else(|| {
            error!(Unsupported, "{named:?} is a separate file, which an import from memory cannot read")
        })?;
        let path = within_folder(&local).or(self.allows_outside.then_some(local)).ok_or_else(outside)?;

        let unreadable = |cause: std::io::Error| error!(Io, "cannot read {named:?}: {cause}");
        let path = folder.join(path).canonicalize().map_err(unreadable)?;
        if !self.allows_outside && !path.starts_with(folder.canonicalize().map_err(unreadable)?) {
            return Err(outside());
        }
        if let Some(bytes) = self.read.borrow().get(&path) {
            return Ok(bytes.clone());
        }
        let bytes: Arc<[u8]> = read_file(&path).map_err(|error| error.within(format_args!("{named:?}")))?.into();
        budget.add_input(bytes.len());
        self.read.borrow_mut().insert(path, bytes.clone());
        Ok(bytes)
    }
}

/// A path or a `file:` URL as a path with forward slashes, unless it names a host or has another scheme.
fn local_path(named: &str) -> Option<String> {
    let named = named.replace('\\', "/");
    let has_drive = |path: &str| matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let path = match named.split_once(':').filter(|(scheme, _)| !scheme.contains('/') && !has_drive(&named)) {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("file") => {
            let path = rest.strip_prefix("//").filter(|path| path.starts_with('/')).unwrap_or(rest);
            path.strip_prefix('/').filter(|path| has_drive(path)).unwrap_or(path)
        }
        Some(_) => return None,
        None => &named,
    };
    // Windows opens both of these over the network.
    (!path.starts_with("//") && !path.starts_with("/??/")).then(|| path.to_owned())
}

/// A path without its `.` and `..`, unless it is absolute, has a drive or climbs out of the folder on the way.
fn within_folder(path: &str) -> Option<String> {
    if path.starts_with('/') || path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

//! Finding models and takes among a folder's files.

use std::path::{Path, PathBuf};

use sinew::{Error, ErrorKind, Result};

/// What counts as a model or a take in a folder.
pub const MODEL_ENDINGS: [&str; 5] = ["bvh", "fbx", "glb", "gltf", "vrm"];
/// What counts as an authored asset or a scene.
pub const JSON_ENDINGS: [&str; 2] = ["json", "jsonc"];

/// Whether a file has one of these endings, in any letter case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

/// A folder's entries in order of name, without hidden ones such as the `._` files that macOS leaves.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |cause| Error::new(ErrorKind::Io, format!("{}: cannot read it: {cause}", folder.display()));
    let entries = std::fs::read_dir(Path::new(".").join(folder)).map_err(unreadable)?;
    let mut names: Vec<_> = entries.map(|entry| Ok(entry.map_err(unreadable)?.file_name())).collect::<Result<_>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

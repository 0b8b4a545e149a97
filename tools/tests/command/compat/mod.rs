//! What has been released still works: the files under `tests/compat/RELEASE/files`, the flags and the schemas.
//!
//! Those files are never rewritten to make a test pass. A release that adds something pins it in a folder of its own.

mod facts;
mod files;
mod flags;
mod pin;
mod schemas;

use std::path::{Path, PathBuf};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A file of the first release.
fn pinned(name: &str) -> PathBuf {
    repository().join("tests/compat/0.1/files").join(name)
}

/// A file or folder in every release that has it.
fn in_each_release(name: &str) -> Vec<PathBuf> {
    let mut found = entries(&repository().join("tests/compat"));
    found.iter_mut().for_each(|release| release.extend(["files", name]));
    found.retain(|path| path.exists());
    assert!(!found.is_empty(), "no release has pinned {name}");
    found
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.as_ref().display()))
}

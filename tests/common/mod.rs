//! Finds the public test data, which is not part of the repository.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::path::{Path, PathBuf};

/// The folder that `SINEW_DATA` names. Without one, it says that the test is skipped.
pub fn data_dir() -> Option<PathBuf> {
    let Some(dir) = std::env::var_os("SINEW_DATA").map(PathBuf::from) else {
        eprintln!("skipped: SINEW_DATA is not set");
        return None;
    };
    assert!(dir.is_dir(), "SINEW_DATA is {}, which is not a folder", dir.display());
    Some(dir)
}

/// Every file in or below a folder that has one of these extensions, sorted. There must be at least one.
pub fn data_files(dir: impl AsRef<Path>, extensions: &[&str]) -> Vec<PathBuf> {
    let (mut folders, mut files) = (vec![dir.as_ref().to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display())) {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|found| extensions.iter().any(|&wanted| found == wanted)) {
                files.push(path);
            }
        }
    }
    assert!(!files.is_empty(), "{} has no {extensions:?} files", dir.as_ref().display());
    files.sort();
    files
}

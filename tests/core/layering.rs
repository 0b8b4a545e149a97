//! A module of the library uses only modules of earlier rows.

use std::fs;
use std::path::{Path, PathBuf};

const ROWS: &[&[&str]] = &[
    &["base"],
    &["rig", "space"],
    &["object", "ik"],
    &["animation"],
    &["behavior", "interaction", "procedural", "ragdoll", "secondary"],
    &["import", "cook"],
    &["world"],
    &["recording"],
];

fn row(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The module that a name after `crate::` belongs to, seeing through the crate root's re-exports.
fn home(name: &str) -> Option<&str> {
    let exports = include_str!("../../src/lib.rs").split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
    let mut homes = exports.filter(|export| words(export).any(|word| word == name)).filter_map(|it| words(it).next());
    if row(name).is_some() { Some(name) } else { homes.next() }
}

fn breaches(path: &Path, module: &str, found: &mut Vec<String>) {
    if path.is_dir() {
        return entries(path).for_each(|entry| breaches(&entry, module, found));
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    for after in code.split("crate::").skip(1) {
        let names = if after.starts_with('{') { after.split(';').next() } else { words(after).next() };
        for used in words(names.unwrap_or_default()).filter_map(home) {
            if used != module && row(used) >= row(module) {
                found.push(format!("{} uses {used}", path.display()));
            }
        }
    }
}

#[test]
fn modules_use_only_earlier_rows() {
    let mut found = Vec::new();
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).filter(|path| path.is_dir()) {
        let module = folder.file_name().unwrap().to_str().unwrap();
        assert!(row(module).is_some(), "{module} has no row");
        breaches(&folder, module, &mut found);
    }
    assert!(found.is_empty(), "{found:#?}");
}

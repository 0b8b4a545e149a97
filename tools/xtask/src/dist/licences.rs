//! The licences of the libraries that are linked into an SDK.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use super::libraries::cargo;
use super::options::Options;
use super::system::{output_of, read};
use crate::Result;

const OPENING: &str = "Third-party software in Sinew's libraries and command

They also hold parts of the Rust standard library, which is under MIT OR Apache-2.0.
";

/// Each crate with its licence's name, and the texts that it comes with.
pub fn notice(root: &Path, options: &Options) -> Result<String> {
    let mut tree = cargo(root);
    tree.args(["tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none", "--target", &options.target]);
    if !options.has_command() {
        tree.args(["--package", "sinew-c"]).args(options.feature_flags());
    }
    let tree = output_of(&mut tree)?;
    let linked: BTreeSet<(&str, &str)> =
        tree.lines().filter_map(|line| line.split_whitespace().next().zip(line.split_whitespace().nth(1))).collect();

    let flags = ["metadata", "--locked", "--format-version", "1", "--filter-platform", &options.target];
    let metadata: serde_json::Value = serde_json::from_str(&output_of(cargo(root).args(flags))?)?;
    let mut notice = String::from(OPENING);
    for package in metadata["packages"].as_array().into_iter().flatten().filter(|it| !it["source"].is_null()) {
        let text = |key: &str| package[key].as_str().unwrap_or_default();
        let (name, version) = (text("name"), text("version"));
        if !linked.contains(&(name, &format!("v{version}"))) {
            continue;
        }
        writeln!(notice, "\n{}\n{name} {version}: {}\n{}", "=".repeat(100), text("license"), text("repository"))?;
        for author in package["authors"].as_array().into_iter().flatten().filter_map(|it| it.as_str()) {
            writeln!(notice, "By {author}")?;
        }
        for file in licence_files(Path::new(text("manifest_path")).parent().unwrap_or(root), 2)? {
            writeln!(notice, "\n{}", String::from_utf8_lossy(&read(&file)?).trim())?;
        }
    }
    Ok(notice)
}

/// Those of a crate, and of the code that it carries in folders of its own.
fn licence_files(folder: &Path, depth: usize) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_uppercase());
        if path.is_dir() && depth > 0 {
            files.append(&mut licence_files(&path, depth - 1)?);
        } else if path.is_file() && ["LICEN", "COPYING", "NOTICE", "UNLICENSE"].iter().any(|it| name.starts_with(it)) {
            files.insert(path);
        }
    }
    Ok(files)
}

//! Finds the C crate's topic files, and puts them in an order in which C can read them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

/// One `pub mod` of the C crate, which becomes one section of the header.
pub struct Topic {
    pub path: PathBuf,
    source: String,
}

impl Topic {
    /// The lines of the file's own `//!` comment.
    pub fn introduction(&self) -> impl Iterator<Item = &str> {
        self.source.lines().map_while(|line| line.strip_prefix("//!"))
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The C types that it declares.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.source.lines().filter_map(|line| {
            let rest = line.strip_prefix("pub struct ").or_else(|| line.strip_prefix("pub type "))?;
            words(rest).next()
        })
    }

    /// The constants, structs and functions that it exports.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        let lines = self.source.lines().filter(|line| line.starts_with("pub ") && !line.starts_with("pub type "));
        lines.filter_map(|line| words(line).find(|word| word.to_ascii_lowercase().starts_with("sinew")))
    }

    fn uses_types_of(&self, other: &Self) -> bool {
        other.types().any(|name| code_words(&self.source).any(|word| word == name))
    }
}

/// The words of Rust, C or C# source, outside comment lines.
pub fn code_words(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(words)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The topics in the order of `lib.rs`, except that each waits for those whose types it uses.
pub fn read(folder: &Path) -> Result<Vec<Topic>> {
    let read = |path: &Path| fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()));
    let mut waiting = Vec::new();
    for line in read(&folder.join("lib.rs"))?.lines() {
        if let Some(name) = line.strip_prefix("pub mod ").and_then(|rest| rest.strip_suffix(';')) {
            let path = folder.join(name).with_extension("rs");
            waiting.push(Topic { source: read(&path)?.replace("\r\n", "\n"), path });
        }
    }
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first() {
        let is_ready = |topic: &Topic| !waiting.iter().any(|it| it.path != topic.path && topic.uses_types_of(it));
        let ready = waiting.iter().position(is_ready);
        let ready =
            ready.ok_or_else(|| format!("{} waits on topics that use each other's types", first.path.display()))?;
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}

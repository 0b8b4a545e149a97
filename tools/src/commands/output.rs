//! Writing to the terminal and to files.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sinew::{Error, ErrorKind, Result};

/// Leaves room for endings within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 200;

/// Prints a line to standard output. A reader that has gone away, as `head` does, is no error.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line to standard error, if anybody is there to read it.
pub(super) fn tell(text: impl Display) {
    let lines: Vec<_> = text.to_string().lines().map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// Text from a file, with the control characters that a terminal would obey spelt out.
pub(super) fn printable(text: &str) -> String {
    let spell = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    text.chars().map(spell).collect()
}

/// A file's name without its extension, changed as needed to name a plain file on any system.
pub(super) fn safe_stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['.', ' ']);
    if name.is_empty() { "unnamed".into() } else { name.into() }
}

/// Refuses to write a package over a file that is none. `-o *.bvh` would otherwise eat the first take.
pub(super) fn check_replaceable(out: &Path) -> Result<()> {
    let is_foreign = out.extension().is_none_or(|ending| ending != "sinew")
        && out.is_file()
        && sinew::read_file(out).map_or(true, |bytes| !bytes.is_empty() && !sinew::cook::Package::recognizes(&bytes));
    if is_foreign { Err(unwritable(out, "a file is there that is no package")) } else { Ok(()) }
}

/// Files that are written beside their places, and then moved in together. Dropping it removes those not yet moved.
#[derive(Default)]
pub(super) struct Outputs {
    /// Each temporary file, and its place.
    staged: Vec<(PathBuf, PathBuf)>,
    inputs: Vec<PathBuf>,
}

impl Outputs {
    /// Refuses to replace any of these files.
    pub fn sparing(inputs: &[PathBuf]) -> Self {
        Self { staged: Vec::new(), inputs: inputs.iter().filter_map(|input| input.canonicalize().ok()).collect() }
    }

    /// Writes a file under a temporary name, and makes its folder if need be.
    pub fn stage(&mut self, path: PathBuf, bytes: &[u8]) -> Result<()> {
        if path.is_dir() {
            return Err(unwritable(&path, "it is a folder"));
        }
        if path.canonicalize().is_ok_and(|real| self.inputs.contains(&real)) {
            return Err(unwritable(&path, "it is one of the inputs"));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(|cause| unwritable(folder, cause))?;
        let temporary = folder.join(format!(".sinew-{}-{}.tmp", std::process::id(), self.staged.len()));
        let mut file = File::create_new(&temporary).map_err(|cause| unwritable(&path, cause))?;
        self.staged.push((temporary, path.clone()));
        file.write_all(bytes).and_then(|()| file.sync_data()).map_err(|cause| unwritable(&path, cause))
    }

    /// Moves every file into its place, and returns the places.
    pub fn commit(mut self) -> Result<Vec<PathBuf>> {
        for (temporary, path) in &self.staged {
            fs::rename(temporary, path).map_err(|cause| unwritable(path, cause))?;
        }
        Ok(self.staged.drain(..).map(|(_, path)| path).collect())
    }

    /// Commits, and prints a line for each file.
    pub fn publish(self) -> Result<()> {
        self.commit()?.iter().try_for_each(|path| print(format_args!("wrote {}", printable(&path.to_string_lossy()))))
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        for (temporary, _) in &self.staged {
            let _ = fs::remove_file(temporary);
        }
    }
}

fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()))
}

/// Any other library's error as Sinew's.
pub(super) fn failure(cause: impl Display) -> Error {
    Error::new(ErrorKind::InvalidData, cause.to_string())
}

//! The files that a cook was given, by what they are.

use std::path::{Path, PathBuf};

use sinew::{Error, Result};

use crate::folders::{JSON_ENDINGS, MODEL_ENDINGS, has_ending, list};
use crate::scene::check::invalid;

/// What to cook.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// Models, takes and packages, which go in whole.
    pub files: Vec<PathBuf>,
    /// Tables with a row for each clip.
    pub shot_lists: Vec<PathBuf>,
    /// Authored assets.
    pub documents: Vec<PathBuf>,
}

impl Inputs {
    /// Sorts paths by their endings. A folder stands for the models and takes in and below it, in order of name.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let mut inputs = Self::default();
        for path in paths {
            if path.is_dir() {
                let before = inputs.files.len();
                add_folder(path, &mut inputs.files)?;
                if inputs.files.len() == before {
                    return Err(invalid(format!("{}: it holds no BVH, FBX, glTF or VRM file", path.display())));
                }
            } else if has_ending(path, &["xlsx", "xls", "ods", "numbers"]) {
                return Err(invalid(format!("{}: save the shot list as CSV", path.display())));
            } else if has_ending(path, &JSON_ENDINGS) {
                inputs.documents.push(path.clone());
            } else if has_ending(path, &["csv", "tsv", "tab"]) || has_ending(path, &["txt"]) && !is_bvh(path)? {
                inputs.shot_lists.push(path.clone());
            } else {
                inputs.files.push(path.clone());
            }
        }
        Ok(inputs)
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    sinew::read_file(path).map_err(|error| error.within(path.display()))
}

fn is_bvh(path: &Path) -> Result<bool> {
    Ok(super::cells::decode(&read(path)?).trim_start().starts_with("HIERARCHY"))
}

fn add_folder(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for path in list(folder)? {
        // A link to a folder could lead in a circle.
        if path.is_dir() && !path.is_symlink() {
            add_folder(&path, files)?;
        } else if has_ending(&path, &MODEL_ENDINGS) {
            files.push(path);
        }
    }
    Ok(())
}

/// The file that a shot list means by `take`, which may lack its ending, use backslashes, or differ in letter case.
pub(super) fn find_take(folder: &Path, take: &str) -> Result<PathBuf> {
    let written = take.replace('\\', "/");
    if folder.join(&written).is_file() {
        return Ok(folder.join(written));
    }
    let (mut path, mut parts) = (folder.to_owned(), Path::new(&written).iter().peekable());
    while let Some(part) = parts.next() {
        let is_last = parts.peek().is_none();
        if !is_last && path.join(part).is_dir() {
            path.push(part);
            continue;
        }
        let (entries, wanted) = (list(&path).unwrap_or_default(), part.to_string_lossy().to_lowercase());
        let is =
            |name: Option<&std::ffi::OsStr>| name.is_some_and(|name| name.to_string_lossy().to_lowercase() == wanted);
        let fits = |entry: &&PathBuf| {
            entry.is_dir() != is_last
                && (is(entry.file_name()) || has_ending(entry, &MODEL_ENDINGS) && is(entry.file_stem()))
        };
        path = match entries.iter().filter(fits).collect::<Vec<_>>()[..] {
            [only] => only.clone(),
            [a, b, ..] => {
                return Err(invalid(format!("the take \"{take}\" could be {} or {}", a.display(), b.display())));
            }
            [] => {
                let likely = entries
                    .iter()
                    .filter(|entry| if is_last { has_ending(entry, &MODEL_ENDINGS) } else { entry.is_dir() });
                let (what, names) =
                    (if is_last { "take" } else { "folder" }, likely.filter_map(|it| it.file_name()?.to_str()));
                let place = if path.as_os_str().is_empty() { Path::new(".") } else { &path };
                return Err(Error::unknown_name(what, &part.to_string_lossy(), names)
                    .within(format_args!("in {}", place.display())));
            }
        };
    }
    Ok(path)
}

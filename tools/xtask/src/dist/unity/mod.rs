//! The package for Unity's package manager.

mod meta;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::meta::Platform;
use super::options::Options;
use super::system::{copy, copy_by_extension, output_of, read, read_text, write};
use super::{VERSION, libraries, licences, remove_folder};
use crate::Result;

const NAME: &str = "org.sinew.animation";

/// A folder with the library of one target.
pub(super) struct Plugin {
    platform: &'static Platform,
    options: Options,
    folder: PathBuf,
}

impl Plugin {
    /// Fails for a target that Unity does not run on.
    pub fn new(options: Options, folder: PathBuf) -> Result<Self> {
        Ok(Self { platform: Platform::of(&options.target)?, options, folder })
    }
}

/// Assembles the package as a folder, and as an archive beside it.
pub fn package(root: &Path, arguments: &[&str]) -> Result<()> {
    let (mut plugins, mut out) = (Vec::<Plugin>::new(), libraries::target_folder(root).join("unity"));
    let mut arguments = arguments.iter();
    while let Some(&flag) = arguments.next() {
        let mut value = || arguments.next().ok_or_else(|| format!("{flag} needs a value"));
        match flag {
            "--out" => out = std::path::absolute(value()?)?,
            "--libraries" => {
                let (target, folder) = value()?.split_once('=').ok_or("--libraries takes TARGET=DIR")?;
                let platform = Platform::of(target)?;
                if plugins.iter().any(|other| other.platform.clashes_with(platform)) {
                    return Err(format!("{target} is for a platform that has a library already").into());
                }
                // Both halves of a universal library hold the same crates.
                let options = Options::parse(&["--target", &target.replace("universal", "aarch64")])?;
                plugins.push(Plugin { platform, options, folder: folder.into() });
            }
            _ => return Err(format!("there is no option {flag}: `cargo xtask` lists them").into()),
        }
    }
    if plugins.is_empty() {
        let plugin = Plugin::new(Options::parse(&[])?, out.join("libraries"))?;
        libraries::build(root, &plugin.options, &plugin.folder)?;
        plugins.push(plugin);
    }

    // A failure leaves the last package as it was.
    let draft = out.join("draft");
    remove_folder(&draft)?;
    let archive = archive(root, &plugins, &draft)?;
    remove_folder(&out.join("package"))?;
    ["package", &archive].iter().try_for_each(|name| fs::rename(draft.join(name), out.join(name)))?;
    remove_folder(&draft)?;
    println!("wrote {}", out.join(archive).display());
    Ok(())
}

/// Writes the package and its archive into a folder, and returns the archive's name.
pub(super) fn archive(root: &Path, plugins: &[Plugin], folder: &Path) -> Result<String> {
    let name = format!("{NAME}-{VERSION}.tgz");
    // The archive's one folder must be called `package`.
    assemble(root, plugins, &folder.join("package"))?;
    output_of(Command::new("tar").current_dir(folder).env("COPYFILE_DISABLE", "1").args(["-czf", &name, "package"]))?;
    Ok(name)
}

fn assemble(root: &Path, plugins: &[Plugin], package: &Path) -> Result<()> {
    copy(&root.join("bindings/unity/package"), package)?;
    let manifest = read_text(&package.join("package.json"))?;
    write(&package.join("package.json"), manifest.replace("@VERSION@", VERSION).as_bytes())?;
    copy_by_extension(&root.join("bindings/csharp"), "cs", &package.join("Managed"))?;
    // Unity imports nothing from a folder whose name ends in a tilde.
    copy(&root.join("docs"), &package.join("Documentation~"))?;
    copy(&root.join("docs/unity.md"), &package.join("Documentation~/index.md"))?;
    copy(&root.join("schemas"), &package.join("Schemas~"))?;
    let licences = [read(&root.join("LICENSE-MIT"))?, read(&root.join("LICENSE-APACHE"))?];
    write(&package.join("LICENSE.md"), &licences.join(&b"\nOr, at your choice:\n\n"[..]))?;

    for Plugin { platform, options, folder } in plugins {
        let library = package.join(platform.path());
        copy(&folder.join(platform.file), &library)?;
        write(&library.with_file_name("THIRD-PARTY-LICENSES.txt"), licences::notice(root, options)?.as_bytes())?;
    }
    meta::write_all(package, "")
}

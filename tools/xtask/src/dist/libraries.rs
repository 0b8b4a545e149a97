//! Builds the libraries, and hides every symbol of theirs but the API's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::options::Options;
use super::system::{copy, output_of};
use crate::Result;

pub fn cargo(root: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root);
    command
}

pub fn target_folder(root: &Path) -> PathBuf {
    root.join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Returns the folder that cargo built in.
fn compile(root: &Path, options: &Options) -> Result<PathBuf> {
    let (mut command, mut built) = (cargo(root), target_folder(root));
    if options.has_command() {
        // The same as a plain build at the root, which it can therefore reuse.
        command.arg("build");
    } else {
        command.args(["rustc", "--package", "sinew-c"]).args(options.feature_flags());
        command.args(["--crate-type", "staticlib"].iter().filter(|_| options.is_for("ios")));
    }
    command.args(["--locked", "--profile", &options.profile]);
    if options.is_cross {
        command.args(["--target", &options.target]);
        built.push(&options.target);
    }
    if options.static_crt {
        let flags = format!("target.{}.rustflags = ['-Ctarget-feature=+crt-static']", options.target);
        command.args(["--config", &flags]);
    }
    output_of(&mut command)?;
    Ok(built.join(if options.profile == "dev" { "debug" } else { &options.profile }))
}

/// Puts the libraries in `out`, and returns the folder that cargo built in.
pub fn build(root: &Path, options: &Options, out: &Path) -> Result<PathBuf> {
    let built = options.built.clone().map_or_else(|| compile(root, options), Ok)?;
    let staged = built.join("staged");
    fs::create_dir_all(&staged)?;
    for name in options.library_names() {
        fs::copy(built.join(name), staged.join(name)).map_err(|error| format!("{name}: {error}"))?;
    }
    if options.is_for("linux") {
        seal_elf(options, &staged)?;
    } else if options.is_for("apple") && cfg!(target_os = "macos") {
        seal_mach_o(options, &staged)?;
    }
    options.library_names().iter().try_for_each(|name| copy(&staged.join(name), &out.join(name)))?;
    Ok(built)
}

/// One of the target's binary utilities: the one that the environment names, or else the GNU one.
fn utility(options: &Options, name: &str, folder: &Path) -> Command {
    let gnu = format!("{}-{name}", options.target.replace("-unknown", ""));
    let usual =
        if options.is_cross && Command::new(&gnu).arg("--version").output().is_ok() { gnu } else { name.into() };
    let mut command = Command::new(std::env::var(name.to_uppercase()).unwrap_or(usual));
    command.current_dir(folder);
    command
}

/// Links the archive into one object, in which only the API is global. Two Rust libraries would otherwise collide.
fn seal_elf(options: &Options, folder: &Path) -> Result<()> {
    let symbols = output_of(utility(options, "nm", folder).args(["--dynamic", "--defined-only", "libsinew.so"]))?;
    let exports = symbols.split_whitespace().filter(|word| word.starts_with("sinew_"));
    // Groups must be dissolved, or the final link would drop sections for another library's copies of them.
    let mut link = utility(options, "ld", folder);
    link.args(["-r", "--gc-sections", "--force-group-allocation", "-o", "sinew.o"]);
    output_of(link.args(exports.map(|name| format!("--undefined={name}"))).arg("libsinew.a"))?;
    let hide = ["--wildcard", "--keep-global-symbol=sinew_*", "--remove-section=.llvm*", "--strip-debug", "sinew.o"];
    output_of(utility(options, "objcopy", folder).args(hide))?;
    fs::remove_file(folder.join("libsinew.a"))?;
    output_of(utility(options, "ar", folder).args(["rcsD", "libsinew.a", "sinew.o"]))?;
    output_of(utility(options, "objcopy", folder).args(["--strip-all", "libsinew.so"])).map(drop)
}

fn seal_mach_o(options: &Options, folder: &Path) -> Result<()> {
    let architecture = if options.is_for("aarch64") { "arm64" } else { "x86_64" };
    let platform = match options.is_for("ios") {
        true if options.is_for("sim") || options.is_for("x86_64") => "ios-simulator",
        true => "ios",
        false => "macos",
    };
    let mut link = utility(options, "ld", folder);
    link.args(["-r", "-arch", architecture, "-platform_version", platform, "11.0", "11.0", "-o", "sinew.o"]);
    output_of(link.args(["-exported_symbol", "_sinew_*", "-force_load", "libsinew.a"]))?;
    fs::remove_file(folder.join("libsinew.a"))?;
    output_of(utility(options, "ar", folder).args(["rcs", "libsinew.a", "sinew.o"])).map(drop)
}

//! The SDK archive.

mod kits;
mod libraries;
mod licences;
mod options;
mod system;
pub mod unity;

use std::path::Path;
use std::process::Command;

use self::options::Options;
use self::system::{copy, copy_by_extension, output_of, read_text, write};
use crate::Result;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where each is in the repository, and in the SDK.
const COPIED: &[(&str, &str)] = &[
    ("include", "include"),
    ("schemas", "schemas"),
    ("samples", "samples"),
    ("docs", "docs"),
    ("README.md", "README.md"),
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("bindings/cmake/Sdk.cmake", "CMakeLists.txt"),
    ("bindings/cmake/SinewTargets.cmake", "lib/cmake/Sinew/SinewTargets.cmake"),
];

const FILLED_IN: &[(&str, &str)] = &[
    ("SinewConfig.cmake.in", "lib/cmake/Sinew/SinewConfig.cmake"),
    ("SinewConfigVersion.cmake.in", "lib/cmake/Sinew/SinewConfigVersion.cmake"),
    ("sinew.pc.in", "lib/pkgconfig/sinew.pc"),
];

/// Builds the libraries alone.
pub fn libraries(root: &Path, arguments: &[&str]) -> Result<()> {
    let options = Options::parse(arguments)?;
    libraries::build(root, &options, options.out.as_deref().ok_or("--out is needed")?).map(drop)
}

/// Builds the SDK as a folder, and as an archive beside it.
pub fn sdk(root: &Path, arguments: &[&str]) -> Result<()> {
    let options = Options::parse(arguments)?;
    let out = options.out.clone().unwrap_or_else(|| libraries::target_folder(root).join("sdk"));
    let plain_name = format!("sinew-{VERSION}-{}", options.target);
    let name = format!("{plain_name}{}", if options.static_crt { "-mt" } else { "" });
    // A build that fails leaves the last SDK as it was.
    let (sdk, scratch) = (out.join(&name), out.join(format!("{name}.draft")));
    // The NuGet project finds an SDK by its plain name.
    let draft = scratch.join(plain_name);
    remove_folder(&scratch)?;
    let built = libraries::build(root, &options, &draft.join("lib"))?;
    if options.has_command() {
        copy(&built.join(options.command_name()), &draft.join("bin").join(options.command_name()))?;
    }
    COPIED.iter().try_for_each(|(from, to)| copy(&root.join(from), &draft.join(to)))?;
    copy_by_extension(&root.join("tools/src/demos"), "json", &draft.join("demos"))?;
    for (from, to) in FILLED_IN {
        let template = read_text(&root.join("bindings/cmake").join(from))?;
        write(&draft.join(to), filled_in(template, &options).as_bytes())?;
    }
    write(&draft.join("THIRD-PARTY-LICENSES.txt"), licences::notice(root, &options)?.as_bytes())?;
    kits::add(root, &options, &draft, &scratch)?;
    remove_folder(&sdk)?;
    std::fs::rename(&draft, &sdk)?;
    remove_folder(&scratch)?;
    let archive = format!("{name}.tar.gz");
    output_of(Command::new("tar").current_dir(&out).args(["-czf", &archive, &name]))?;
    println!("wrote {}", out.join(archive).display());
    Ok(())
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    Ok(())
}

fn filled_in(template: String, options: &Options) -> String {
    let flags = [("CXX_RUNTIME", options.has_cpp()), ("STATIC_ONLY", options.library_names().len() == 1)];
    let flags: Vec<&str> = flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).collect();
    let values = [
        ("@VERSION@", VERSION),
        ("@TARGET@", &options.target),
        ("@OPTIONS@", &flags.join(" ")),
        ("@STATIC_CRT@", if options.static_crt { "TRUE" } else { "FALSE" }),
        ("@COMMAND@", options.command_name()),
        ("@SYSTEM_LIBRARIES@", &options.system_libraries()),
    ];
    values.into_iter().fold(template, |text, (key, value)| text.replace(key, value))
}

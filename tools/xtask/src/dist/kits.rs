//! The SDK's `kits` folder: the packages for .NET and Unity, and the sources for Godot and Rust.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::libraries::cargo;
use super::options::Options;
use super::system::{copy, output_of, read_text, write};
use super::{VERSION, unity};
use crate::Result;

const CONTENTS: &str = "# Engine kits

| Folder | Holds | Page |
|---|---|---|
| `dotnet` | The NuGet package, with this SDK's library | [csharp.md](../docs/csharp.md) |
| `unity` | The package for Unity's package manager, with this SDK's library | [unity.md](../docs/unity.md) |
| `godot` | The source of the Godot 4 extension, and its example project | [godot.md](../docs/godot.md) |
| `rust` | The source of the `sinew` crate, which the Godot extension builds with | [world.md](../docs/world.md) |
";

/// Adds the kits to an SDK that has its libraries and licences. `scratch` is the folder that holds it.
pub fn add(root: &Path, options: &Options, sdk: &Path, scratch: &Path) -> Result<()> {
    let (kits, mut contents) = (sdk.join("kits"), String::from(CONTENTS));
    let mut leave_out = |kit: &str, reason: &str| {
        eprintln!("note: the SDK has no {kit} package, since {reason}");
        contents += &format!("\nThis SDK has no {kit} package, since {reason}.\n");
    };
    if !read_text(&root.join("bindings/csharp/Sinew.csproj"))?.contains(&format!("\"{}\"", options.target)) {
        leave_out("NuGet", &format!("that has no place for {}", options.target));
    } else if !has_dotnet() {
        leave_out("NuGet", "`cargo xtask dist` found no .NET SDK (`dotnet` on the PATH)");
    } else {
        nuget(root, &kits.join("dotnet"), scratch)?;
    }
    match unity::Plugin::new(options.clone(), sdk.join("lib")) {
        Ok(plugin) => {
            let archive = unity::archive(root, &[plugin], &scratch.join("unity"))?;
            copy(&scratch.join("unity").join(&archive), &kits.join("unity").join(&archive))?;
        }
        Err(_) => leave_out("Unity", &format!("that has no place for {}", options.target)),
    }
    rust(root, &kits.join("rust"), scratch)?;
    godot(root, &kits.join("godot"))?;
    write(&kits.join("README.md"), contents.as_bytes())
}

/// A run time alone lists no SDK.
fn has_dotnet() -> bool {
    Command::new("dotnet").arg("--list-sdks").output().is_ok_and(|listed| !listed.stdout.is_empty())
}

fn nuget(root: &Path, to: &Path, scratch: &Path) -> Result<()> {
    let mut pack = Command::new("dotnet");
    pack.current_dir(root).args(["pack", "bindings/csharp", "-v:q", "--disable-build-servers"]);
    // MSBuild takes properties from the environment too, where commas and semicolons in a path need no escaping.
    pack.arg("--artifacts-path").arg(scratch.join("nuget")).env("SinewSdks", scratch);
    // `-o` would not do: the SDK garbles a folder that is called `dotnet`.
    pack.env("PackageOutputPath", to);
    // It prints its errors as output, which is therefore not captured.
    if pack.status()?.success() { Ok(()) } else { Err("dotnet pack failed".into()) }
}

/// The crate as it is published, since that manifest needs nothing else of the workspace.
fn rust(root: &Path, to: &Path, scratch: &Path) -> Result<()> {
    let flags = ["package", "--quiet", "--package", "sinew", "--no-verify", "--allow-dirty", "--exclude-lockfile"];
    output_of(cargo(root).args(flags).arg("--target-dir").arg(scratch))?;
    let (folder, name) = (scratch.join("package"), format!("sinew-{VERSION}"));
    output_of(Command::new("tar").current_dir(&folder).args(["-xzf", &format!("{name}.crate")]))?;
    fs::create_dir_all(to.parent().ok_or("the kits have no folder")?)?;
    fs::rename(folder.join(name), to)?;
    // The SDK has the pages that it links to two folders up.
    let readme = read_text(&to.join("README.md"))?;
    write(&to.join("README.md"), readme.replace("](docs/", "](../../docs/").as_bytes())
}

fn godot(root: &Path, to: &Path) -> Result<()> {
    const IN_THE_SOURCE: &str = r#"path = "../..""#;
    let from = root.join("bindings/godot");
    ["src", "example", "Cargo.lock"].iter().try_for_each(|name| copy(&from.join(name), &to.join(name)))?;
    let manifest = read_text(&from.join("Cargo.toml"))?;
    if !manifest.contains(IN_THE_SOURCE) {
        return Err(format!("bindings/godot/Cargo.toml should find Sinew by {IN_THE_SOURCE}").into());
    }
    write(&to.join("Cargo.toml"), manifest.replace(IN_THE_SOURCE, r#"path = "../rust""#).as_bytes())
}

//! Maintenance tasks, run as `cargo xtask TASK`.

mod calls;
mod cpp;
mod csharp;
mod declarations;
mod dist;
mod header;
mod topics;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask TASK

bindings [--check]  Generates the C, C++ and C# bindings from bindings/c/src.
                    With --check it writes nothing, and fails if one is out of date.
dist [OPTIONS]      Builds the SDK archive, in target/sdk.
libraries [OPTIONS] Builds its static and shared library alone.
unity [--libraries TARGET=DIR]... [--out DIR]
                    Assembles the Unity package, in target/unity. With no libraries it builds this machine's.

--target T    a Rust target other than this machine's
--features F  the library's, between commas; `none` gives the smallest run time
--profile P   `dist`, or `release` for a shorter build without link-time optimisation
--static-crt  for MSVC's /MT, in place of /MD
--built DIR   takes what cargo has built there, and builds nothing
--out DIR     where to put it";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bindings"] => bindings(false),
        ["bindings", "--check"] => bindings(true),
        ["dist", ref options @ ..] => root().and_then(|root| dist::sdk(&root, options)),
        ["libraries", ref options @ ..] => root().and_then(|root| dist::libraries(&root, options)),
        ["unity", ref options @ ..] => root().and_then(|root| dist::unity::package(&root, options)),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn root() -> Result<PathBuf> {
    // `cargo run` sets this afresh, so a target folder that was copied from another checkout still works on this one.
    let manifest = std::env::var("CARGO_MANIFEST_DIR").map_err(|_| "run it as `cargo xtask`")?;
    Ok(Path::new(&manifest).ancestors().nth(2).ok_or("xtask is not in its repository")?.into())
}

fn bindings(check: bool) -> Result<()> {
    let root = root()?;
    let topics = topics::read(&root.join("bindings/c/src"))?;
    let header = header::generate(&topics)?;
    check_complete(&header, &topics)?;
    update(&root, "include/sinew.h", &header, check)?;
    let source =
        |names: &[&str]| names.iter().map(|it| fs::read_to_string(root.join(it))).collect::<std::io::Result<String>>();
    let own = source(&["include/sinew.hpp", "include/sinew/support.hpp"])?;
    update(&root, "include/sinew/calls.hpp", &cpp::generate(&topics, &own)?, check)?;
    let own = source(&["bindings/csharp/Asset.cs", "bindings/csharp/Library.cs", "bindings/csharp/World.cs"])?;
    update(&root, "bindings/csharp/Sinew.g.cs", &csharp::generate(&topics, &own)?, check)
}

fn update(root: &Path, name: &str, text: &str, check: bool) -> Result<()> {
    let path = root.join(name);
    if fs::read_to_string(&path).is_ok_and(|old| old.replace("\r\n", "\n") == text) {
        println!("{name} is up to date");
    } else if check {
        return Err(format!("{name} is out of date: run `cargo xtask bindings`").into());
    } else {
        fs::write(&path, text).map_err(|error| format!("{name}: {error}"))?;
        println!("wrote {name}");
    }
    Ok(())
}

/// cbindgen skips what it does not understand without a word.
fn check_complete(text: &str, topics: &[topics::Topic]) -> Result<()> {
    let declared: BTreeSet<&str> = topics::code_words(text).collect();
    match topics.iter().flat_map(topics::Topic::exports).find(|name| !declared.contains(name)) {
        Some(name) => {
            Err(format!("{name} cannot be declared; a constant must be a plain literal, not negative").into())
        }
        None => Ok(()),
    }
}

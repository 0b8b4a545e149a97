//! Finds the C library. With the `jolt` feature, it also compiles the Jolt source inside the `joltc-sys` crate, and the shim that drives it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Those of Jolt's own release build for AVX2.
const FLAGS: &str = "-std=c++17 -O3 -DNDEBUG -fPIC -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfma -ffp-contract=fast";
const SHIM: &str = "src/bin/cloth/jolt.cpp";

fn main() {
    println!("cargo::rerun-if-changed={SHIM}");
    println!("cargo::rerun-if-env-changed=SINEW_LIB_DIR");
    let libraries =
        env::var("SINEW_LIB_DIR").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/release").into());
    println!("cargo::rustc-link-search={libraries}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{libraries}");
    if env::var_os("CARGO_FEATURE_JOLT").is_none() {
        return;
    }
    let (jolt, out) = (jolt_folder(), PathBuf::from(env::var_os("OUT_DIR").unwrap()));
    let compile = |source: &Path, object: &Path| {
        let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
        run(compiler.args(FLAGS.split(' ')).arg("-I").arg(&jolt).arg("-c").arg(source).arg("-o").arg(object));
    };
    // It lies in the profile's folder, so that nothing short of `cargo clean` compiles it again.
    let library = out.ancestors().nth(3).unwrap().join("jolt-5.0.0.o");
    if !library.exists() {
        fs::write(out.join("unity.cpp"), includes(&jolt.join("Jolt"))).unwrap();
        compile(&out.join("unity.cpp"), &library);
    }
    compile(Path::new(SHIM), &out.join("shim.o"));
    run(Command::new("ar").arg("rcs").arg(out.join("libjolt.a")).arg(out.join("shim.o")).arg(library));
    println!("cargo::rustc-link-search={}", out.display());
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn jolt_folder() -> PathBuf {
    let cargo = env::var_os("CARGO").unwrap();
    let metadata = run(Command::new(cargo).args(["metadata", "--locked", "--format-version", "1"]));
    let manifest = metadata.split('"').find(|text| text.contains("joltc-sys") && text.ends_with("Cargo.toml"));
    Path::new(manifest.expect("joltc-sys is a dependency")).with_file_name("JoltC/JoltPhysics")
}

/// Every source file as one unit. Characters are left out, since their private names clash with ragdolls'.
fn includes(path: &Path) -> String {
    if path.extension().is_some_and(|extension| extension == "cpp") {
        return format!("#include \"{}\"\n", path.display());
    }
    let mut entries: Vec<_> = fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.iter().filter(|entry| !entry.ends_with("Character")).map(|entry| includes(entry)).collect()
}

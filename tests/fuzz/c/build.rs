//! Switches on every feature that the real crate declares.

fn main() {
    let manifest = include_str!("../../../bindings/c/Cargo.toml");
    let features =
        manifest.lines().skip_while(|line| *line != "[features]").take_while(|line| *line != "[dependencies]");
    println!("cargo::rustc-check-cfg=cfg(fuzzing)\ncargo::rustc-check-cfg=cfg(feature, values(any()))");
    for (name, _) in features.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = ")) {
        println!("cargo::rustc-cfg=feature=\"{name}\"");
    }
}

//! Graphs in scenes, `sinew check`, and the committed schemas.

#[path = "../../tests/common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn sinew() -> Command {
    Command::new(env!("CARGO_BIN_EXE_sinew"))
}

#[test]
fn the_committed_schemas_are_current() {
    for (kind, schema) in sinew_tools::schemas::all() {
        let committed = std::fs::read(in_repository(&format!("schemas/{kind}.schema.json"))).unwrap_or_default();
        // Both go through text, since parsing may change a float's last digit.
        let parse = |text: &[u8]| serde_json::from_slice::<serde_json::Value>(text).ok();
        let is_current = parse(&committed) == parse(schema.to_string().as_bytes());
        assert!(is_current, "the {kind} schema is out of date: run `sinew check --write-schemas schemas`");
    }
}

#[test]
fn check_takes_files_in_any_order_and_names_the_mistake() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let check = |clip: &str| -> Output {
        let files = [("outer.json", r#"{"graph": "inner"}"#.to_owned()), ("inner.json", format!("\"{clip}\""))].map(
            |(name, root)| {
                std::fs::write(
                    folder.join(name),
                    format!("{{\"kind\": \"graph\", \"version\": 1,\n\"root\": {root}}}"),
                )
                .unwrap();
                folder.join(name)
            },
        );
        sinew().args(["check", "--builtin", "bird"]).args(files).output().unwrap()
    };
    assert_eq!(check("fly").status.code(), Some(0));
    let Output { status, stderr, .. } = check("fyl");
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!(status.code(), Some(1));
    assert!(message.contains("inner.json:2:1: root: there is no clip \"fyl\"; did you mean \"fly\"?"), "{message}");
}

#[test]
fn check_warns_of_a_component_that_fits_no_listed_skeleton() {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("feet.json");
    let warnings = |pelvis: &str| {
        std::fs::write(&file, format!(r#"{{"kind": "foot_placement", "version": 1, "pelvis": "{pelvis}"}}"#)).unwrap();
        let output = sinew().args(["check", "--builtin", "mannequin"]).arg(&file).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(warnings("hips"), "");
    assert!(warnings("hip").contains("did you mean \"hips\"?"));
}

#[test]
fn the_real_human_slides_no_more_than_its_scene_expects() {
    let Some(data) = common::data_dir() else { return };
    let mut run = sinew();
    run.arg("run").arg(in_repository("tests/scenes/real-graph.json")).arg("--data").arg(data);
    let output = run.args(["--report-only", "--out", env!("CARGO_TARGET_TMPDIR")]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

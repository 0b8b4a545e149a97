//! The scene library.

mod actions;
#[path = "../../../tests/common/mod.rs"]
mod common;
mod demos;
mod float_mode;
mod limits;
mod measuring;
mod reading;

use sinew_tools::scene::{Files, Prepared, Scene};

/// A scene of one second with a few built-in assets, and these further keys.
fn prepare(keys: &str) -> sinew::Result<Prepared> {
    let assets = r#"[{"builtin": {"name": "mannequin", "clips": ["walk", "idle"]}}, {"builtin": {"name": "sword"}}]"#;
    let text = format!("{{\"version\": 1, \"seconds\": 1, \"assets\": {assets},\n{keys}}}");
    Scene::parse("scene.json", text.as_bytes())?.prepare(Files::default())
}

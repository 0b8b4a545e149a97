//! The command's scenes: prepared, played for a moment, measured and recorded.

use std::sync::LazyLock;

use serde_json::Value;
use sinew::Random;
use sinew_tools::scene::{self, RunOptions, Scene};

use super::mutate::json;
use super::stages::{STAGES, files};
use crate::chance::Chance;

/// A scene may ask for a large crowd, and the time that it then takes is no fault.
const MOST_IN_A_CROWD: f64 = 100.0;

/// The first stages alone, since the others take long to generate their models.
pub fn seeds() -> Vec<Vec<u8>> {
    STAGES[..2]
        .iter()
        .map(|stage| stage.text.into())
        .chain([include_str!("../../stages/actions.json").into()])
        .collect()
}

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| Scene::schema().to_value());
    let Some(document) = json::parse(bytes) else { return bytes.into() };
    let names = STAGES[usize::from(random.one_in(2))].names();
    json::Mutator { schema: &SCHEMA, names, random }.mutate(&document).to_string().into()
}

pub fn run(bytes: &[u8]) -> bool {
    let Ok(scene) = Scene::parse("input", bytes) else { return false };
    let document = json::parse(bytes).unwrap_or_default();
    if document["characters"].as_array().into_iter().flatten().any(|it| it["count"].as_f64() > Some(MOST_IN_A_CROWD)) {
        return false;
    }
    let options =
        RunOptions { seconds: Some(scene.seconds.min(6.0 / scene.fps)), record: true, ..RunOptions::default() };
    scene.prepare(files()).and_then(|prepared| scene::run(&prepared, &options)).is_ok()
}

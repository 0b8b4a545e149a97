//! Authored JSON of every kind: built, attached, stepped and reloaded.

use std::sync::LazyLock;

use serde_json::Value;
use sinew::{Library, Ragdoll, Random};

use super::mutate::{json, text};
use super::stages::{STAGES, Stage};
use crate::chance::Chance;

static SCHEMAS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(Library::schemas);

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds: Vec<Value> = STAGES.iter().flat_map(Stage::documents).cloned().collect();
    for (kind, _) in SCHEMAS.iter() {
        assert!(seeds.iter().any(|seed| seed["kind"] == *kind), "no stage has a {kind}");
    }
    // A generated ragdoll says little, so it also goes in with its bodies written out.
    let assets = STAGES.iter().flat_map(|stage| stage.prepared().assets.library.assets());
    seeds.extend(assets.filter_map(|asset| json::parse(asset.get::<Ragdoll>()?.to_json().as_bytes())));
    seeds.iter().map(|seed| seed.to_string().into()).collect()
}

/// The stage that has a document's namesake, or else any of its kind.
fn stage_of(document: &Value) -> &'static Stage {
    let with = |keys: &[&str]| {
        STAGES.iter().find(|stage| stage.documents().iter().any(|it| keys.iter().all(|key| it[key] == document[key])))
    };
    with(&["kind", "name"]).or_else(|| with(&["kind"])).unwrap_or(&STAGES[0])
}

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let Some(document) = json::parse(bytes).filter(|_| !random.one_in(30)) else {
        return text::mutate(&String::from_utf8_lossy(bytes), random).into();
    };
    let schema = SCHEMAS.iter().find(|(kind, _)| document["kind"] == *kind).map_or(&Value::Null, |found| &found.1);
    json::Mutator { schema, names: stage_of(&document).names(), random }.mutate(&document).to_string().into()
}

pub fn run(bytes: &[u8]) -> bool {
    let stage = stage_of(&json::parse(bytes).unwrap_or_default());
    stage.build(bytes).map(|asset| _ = stage.play_with(&asset)).is_ok()
}

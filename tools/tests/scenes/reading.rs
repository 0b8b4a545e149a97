//! Reading scenes, and refusing wrong ones.

use std::path::Path;

use sinew_tools::scene::{Files, Scene};

use crate::prepare;

#[track_caller]
fn assert_refused(keys: &str, parts: &[&str]) {
    let message = prepare(keys).err().unwrap_or_else(|| panic!("{keys} is accepted")).to_string();
    assert!(message.starts_with("scene.json:2:") && parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_wrong_character_is_refused_with_the_place_and_a_suggestion() {
    for (keys, place, hint) in [
        (r#""model": "manequin""#, "characters[0]", "\"mannequin\""),
        (r#""modle": "mannequin""#, "modle", "\"model\""),
        (r#""layers": [{"clip": "wlak"}]"#, "characters[0].layers[0]", "\"walk\""),
        (r#""model": "mannequin", "attachments": [{"name": "b", "joint": "grip_R"}]"#, "attachments[0]", "\"grip_r\""),
        (r#""model": "sword", "meshes": "nothing""#, "characters[0].meshes", "the choices are"),
        (r#""start": [{"travle": {}}]"#, "travle", "\"travel\""),
        (r#""count": 0"#, "characters[0]", "count is 0"),
        (r#""count": 99999999999"#, "characters[0]", "200000"),
        (r#""scale": -1"#, "characters[0]", "scale"),
        (r#""layout": {"grid": {"spacing": 0}}"#, "characters[0].layout", "spacing"),
    ] {
        assert_refused(&format!(r#""characters": [{{"name": "a", {keys}}}]"#), &[place, hint]);
    }
    assert_refused(r#""characters": [{"name": "a"}, {"name": "a"}]"#, &["two are named"]);
}

#[test]
fn mistakes_that_a_short_run_would_not_reach_are_refused_at_once() {
    for (keys, place, hint) in [
        (r#""timeline": [{"at": 99, "who": "hreo", "do": {"pause": true}}]"#, "timeline[0].who", "\"hero\""),
        (r#""timeline": [{"at": 99, "do": {"set_layers": [{"clip": "idel"}]}}]"#, "timeline[0]", "\"idle\""),
        (r#""timeline": [{"at": 99, "do": {"set_curves": {"values": {"x": 1}}}}]"#, "timeline[0]", "no curve"),
        (r#""timeline": [{"at": 99, "do": {"unequip": "hat"}}]"#, "timeline[0]", "no attachment"),
        (r#""metrics": [{"measure": {"foot_skate": {"toes": ["toe_L"]}}}]"#, "metrics[0]", "\"toe_l\""),
        (r#""metrics": [{"measure": {"skin": {}}}, {"measure": {"skin": {}}}]"#, "metrics", "twice"),
        (r#""metrics": [{"measure": {"joint_accel": {}}}], "expect": {"accel": {"max": 1}}"#, "expect.accel", "_p99"),
        (r#""record": {"shots": [{"follow": "her", "distance": 2}]}"#, "record.shots[0].follow", "\"hero\""),
        (r#""record": {"shots": [{"at": 2, "distance": 2}, {"at": 1, "distance": 2}]}"#, "shots[1]", "from 2"),
        (r#""record": {"shots": [{"distance": 0}]}"#, "shots[0]", "distance is 0"),
        (r#""record": {"follow": "her"}"#, "record.follow", "\"hero\""),
    ] {
        assert_refused(&format!(r#""characters": [{{"name": "hero", "model": "mannequin"}}], {keys}"#), &[place, hint]);
    }
}

#[test]
fn a_mistake_in_an_inline_asset_is_placed_in_the_scene() {
    let text = "{\"version\": 1, \"assets\": [{\"inline\": {\"kind\": \"flock\", \"version\": 1, \"name\": \"a\",\n\"sihgt\": 3}}]}";
    let error = Scene::parse("scene.json", text.as_bytes()).unwrap().prepare(Files::default()).err().unwrap();
    assert!(error.message().starts_with("scene.json:2:1: assets[0].inline.sihgt: there is no key"), "{error}");
}

#[test]
fn a_newer_scene_is_refused_for_its_version() {
    let error = Scene::parse("scene.json", br#"{"novelty": 1, "version": 2}"#).unwrap_err();
    assert!(error.message().contains("version: it is 2"), "{error}");
}

#[test]
fn takes_come_from_folders_and_patterns_and_authored_assets_from_files_or_inline() {
    let Some(data) = crate::common::data_dir() else { return };
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("map.json");
    let map = r#""kind": "retargeter", "version": 1, "source": "pairs", "target": "walks""#;
    std::fs::write(&file, format!("{{{map}}}")).unwrap();
    let text = format!(
        r#"{{"version": 1, "characters": [{{"name": "a"}}], "assets": [
            {{"import": {{"path": "bvh\\cmu\\pairs/1?_01.bvh", "name": "pairs", "loop": "18*"}}}},
            {{"import": {{"path": "bvh/cmu/walks", "name": "walks", "clips": "02_*"}}}},
            {{"file": {file:?}}}, {{"inline": {{{map}, "name": "other"}}}}]}}"#
    );
    let assets = Scene::parse("scene.json", text.as_bytes()).unwrap().prepare(Files::Folder(data)).unwrap().assets;
    let clips = |model: &str| -> Vec<_> {
        let takes = assets.model(model).unwrap().takes.iter();
        takes.map(|take| (take.name(), take.clip().unwrap().is_looping())).collect()
    };
    assert_eq!(clips("pairs"), [("18_01", true), ("19_01", false)]);
    assert_eq!(clips("walks"), [("02_01", false), ("02_02", false)]);
    assert_eq!(["map", "other"].map(|name| assets.component(name).unwrap().kind()), ["retargeter"; 2]);
}

#[test]
fn the_schema_describes_the_keys() {
    let schema = Scene::schema().to_value();
    assert_eq!(schema["required"], serde_json::json!(["version"]));
    assert_eq!(schema["$defs"]["Character"]["additionalProperties"], false);
}

//! A few lines cannot claim gigabytes or hours.

use sinew::ErrorKind;
use sinew_tools::cooking::labels;
use sinew_tools::cooking::shots::ShotList;
use sinew_tools::scene::{Files, Player, Prepared, RunOptions, Scene};

const CLOTH: &str = r#"{"sheet": {"name": "sheet", "top": [0, 1, 0], "size": [1, 1], "cells": [30, 30], "color": [1, 1, 1]}},
    {"inline": {"kind": "cloth", "version": 1, "name": "flag", "mesh": "sheet"}},
    {"inline": {"kind": "flock", "version": 1, "name": "birds"}}, {"builtin": {"name": "robot", "clips": "wave"}}"#;

fn prepare(keys: &str) -> sinew::Result<Prepared> {
    let text = format!(r#"{{"version": 1, "assets": [{CLOTH}], {keys}}}"#);
    Scene::parse("scene.json", text.as_bytes())?.prepare(Files::default())
}

#[track_caller]
fn assert_over<T>(result: sinew::Result<T>, cause: &str) {
    let error = result.err().unwrap_or_else(|| panic!("there is no limit on {cause}"));
    assert!(error.kind() == ErrorKind::LimitExceeded && error.message().contains(cause), "{error}");
}

#[test]
fn a_heavy_cast_is_refused_before_it_is_made() {
    let (crowd, flag) = (r#""name": "a", "count": 50000"#, r#"{"name": "b", "components": ["flag"]}"#);
    let agents = r#"{"flock": {"agents": {"count": 1000000, "size": [1, 1, 1], "speed": 1}}}"#;
    for keys in [
        format!(r#""characters": [{{{crowd}, "components": ["flag"]}}]"#),
        format!(r#""characters": [{{{crowd}, "attachments": [{flag}]}}]"#),
        format!(r#""characters": [{{{crowd}, "start": [{{"add_component": "flag"}}]}}]"#),
        format!(r#""characters": [{{{crowd}, "components": ["birds"], "start": [{agents}]}}]"#),
        format!(
            r#""characters": [{{"name": "a", "count": 20000}}], "timeline": [{{"at": 9, "do": {{"equip": {flag}}}}}]"#
        ),
        format!(r#""characters": [{{"name": "{}", "count": 50000}}]"#, "a".repeat(10_000)),
    ] {
        assert_over(prepare(&keys), "megabytes");
    }
    let stops = [r#"{"stop": {}}"#; 50].join(",");
    assert_over(prepare(&format!(r#""characters": [{{{crowd}, "start": [{stops}]}}]"#)), "actions");
}

#[test]
fn generated_content_is_bounded() {
    let scene =
        |steps: &str| Scene::parse("scene.json", format!(r#"{{"version": 1, "assets": [{steps}]}}"#).as_bytes());
    assert_over(scene(&[r#"{"builtin": {"name": "actor"}}"#; 65].join(",")), "generate content");
    let hills = [r#"{"shape": {"terrain": {"size": 999, "height": 1}}}"#; 200].join(",");
    assert_over(prepare(&format!(r#""level": [{hills}]"#)), "triangles");
    let bake = r#"{"retarget": {"source": "robot", "target": "robot", "bake": "b"}}"#;
    let error = scene(&format!("{CLOTH}, {bake}, {bake}")).unwrap().prepare(Files::default()).err().unwrap();
    assert!(error.message().contains("baked clips itself"), "{error}");
}

#[test]
fn only_the_command_line_can_ask_for_a_long_run_of_a_large_scene() {
    let scene = r#""seconds": 3600, "fps": 1000, "characters": [{"name": "a", "count": 20, "components": ["flag"]}]"#;
    let (prepared, plain) = (prepare(scene).unwrap(), RunOptions::default());
    assert_over(Player::new(&prepared, &plain), "give --seconds");
    assert!(Player::new(&prepared, &RunOptions { seconds: Some(3600.0), ..plain }).is_ok());
    assert_over(Player::new(&prepared, &RunOptions { seconds: Some(1.0), copies: 10_000, ..plain }), "copies");
}

#[test]
fn tables_are_bounded() {
    let columns: String = (0..300).map(|column| format!(",label {column}")).collect();
    for (text, cause) in [
        (format!("take,speed\n{}", "a,1\n".repeat(20_001)), "20001 rows"),
        (format!("take{columns}\na"), "301 headings"),
        (format!("take,speed\n{}", " ".repeat(5 << 20)), "bytes"),
    ] {
        assert_over(ShotList::parse(text.as_bytes()), cause);
        assert_over(labels::parse(text.as_bytes()), cause);
    }
    assert_over(ShotList::parse(format!("take,tags\na,\"{columns}\"").as_bytes()), "tags");
}

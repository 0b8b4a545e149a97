//! Mistakes in chains, colliders and tag tables are refused by name.

use serde_json::{Value, json};
use sinew::glam::Vec3;
use sinew::*;

use crate::rigs::*;

fn refusal(kind: &str, mut json: Value) -> String {
    let library = Library::from_iter([
        rope(),
        Skeleton::new("flat", strand(Vec3::ZERO, Vec3::ZERO, 2).joints().to_vec(), None).unwrap(),
    ]);
    load(&library, "tag_table", "parts", json!({"tags": ["legs", "head"], "groups": {"lower": ["legs"]}}));
    if kind != "tag_table" && json["skeleton"].is_null() {
        json["skeleton"] = "strand".into();
    }
    try_load(&library, kind, "bad.json", json).unwrap_err().to_string()
}

#[test]
fn bad_chains_are_refused() {
    for (sets, words) in [
        (json!([]), "sets: the list is empty"),
        (json!(vec![json!({}); 1025]), "at most 1024"),
        (json!([{"roots": ["s0"], "collide": {"tag_table": "parts", "groups": vec!["legs"; 1025]}}]), "at most 1024"),
        (json!([{"roots": ["s0"], "motion": {"rate": 2000, "max_frame_time": 1}}]), "2000 steps"),
        (json!([{}]), "needs \"roots\""),
        (json!([{"roots": ["s00"]}]), "sets[0].roots[0]"),
        (json!([{"roots": ["s5"]}]), "\"s5\" has no bone"),
        (json!([{"roots": ["s0", "s0"]}]), "\"s0\" is in another strand"),
        (json!([{"roots": ["s3"]}, {"strands": [{"joints": ["s0", "s1"]}]}]), "\"s3\" hangs from \"s0\""),
        (json!([{"strands": [{"joints": ["s2", "s1"]}]}]), "\"s1\" is not below \"s2\""),
        (json!([{"roots": ["s0"], "links": {}}]), "two strands"),
        (json!([{"roots": ["s0"], "bones": {"radius": [0.1, -1]}}]), "bones.radius: it is -1"),
        (json!([{"roots": ["s0"], "bones": {"mass": []}}]), "bones.mass: the list is empty"),
        (json!([{"roots": ["s0"], "bones": {"damping": "high"}}]), "a list of numbers"),
        (json!([{"roots": ["s0"], "bones": {"stifness": 1}}]), "did you mean \"stiffness\""),
        (json!([{"roots": ["s0"], "motion": {"rate": 0}}]), "motion.rate"),
        (json!([{"roots": ["s0"], "collide": {"tag_table": "parts", "groups": ["lowr"]}}]), "did you mean \"lower\""),
        (json!([{"roots": ["s0"], "collide": {"groups": ["lower"]}}]), "need a \"tag_table\""),
    ] {
        let message = refusal("chains", json!({"sets": sets}));
        assert!(message.starts_with("bad.json:") && message.contains(words), "{message}");
    }
    assert!(refusal("chains", json!({"skeleton": "flat", "sets": [{"roots": ["s0"]}]})).contains("\"s0\" has no bone"));
}

#[test]
fn bad_colliders_and_tag_tables_are_refused() {
    let ball = json!({"radius": 1});
    for (shape, words) in [
        (json!({"tag": "leg", "sphere": ball}), "did you mean \"legs\""),
        (json!({"sphere": ball}), "needs a \"tag\""),
        (json!({"tag": "legs"}), "exactly one of"),
        (json!({"tag": "legs", "sphere": ball, "plane": {}}), "exactly one of"),
        (json!({"tag": "legs", "joint": "haed", "sphere": ball}), "did you mean \"head\""),
        (json!({"tag": "legs", "capsule": {"radius": 1, "to_joint": "x"}}), "capsule.to_joint"),
        (json!({"tag": "legs", "capsule": {"radius": 0}}), "capsule.radius: it is 0"),
        (json!({"tag": "legs", "box": {"size": [2, 2, 2], "rotation_deg": [0, 1e20, 0]}}), "box.rotation_deg"),
        (json!({"tag": "legs", "plane": {"normal": [0, 0, 0]}}), "plane.normal"),
    ] {
        let message = refusal("colliders", json!({"tag_table": "parts", "shapes": [shape]}));
        assert!(message.contains("shapes[0]") && message.contains(words), "{message}");
    }
    assert!(refusal("tag_table", json!({"tags": ["a", "a"]})).contains("\"a\" is listed twice"));
    assert!(refusal("tag_table", json!({"tags": ["arm"], "groups": {"g": ["arms"]}})).contains("groups.g[0]"));
    assert!(refusal("tag_table", json!({"tags": ["a"], "groups": {"a": []}})).contains("a tag has this name"));
}

#[test]
fn a_refused_component_changes_nothing() {
    let rope = Rigged::new(&rope(), json!({"roots": ["s0"]}), json!([]));
    let (world, hash) = (&rope.world, rope.world.state_hash());
    let other = load(&rope.library, "chains", "other", json!({"sets": [{"roots": ["s2"]}]}));
    assert!(world.add_component(rope.object, &other).unwrap_err().message().contains("turn \"s2\" already"));
    assert_eq!(world.remove_component(rope.object, &other).unwrap_err().kind(), ErrorKind::NotFound);
    let stray =
        load(&rope.library, "colliders", "stray", json!({"shapes": [{"joint": "tail", "sphere": {"radius": 1}}]}));
    assert!(world.add_component(rope.object, &stray).unwrap_err().message().contains("\"tail\""));
    assert!(world.borrow_colliders(rope.object, Some(rope.object)).is_err());
    assert_eq!((world.state_hash(), world.components(rope.object).unwrap().len()), (hash, 2));
}

//! A short, seeded run of random calls. `.ci/fuzz` runs them at length, on content that uses every system.

#[path = "../../../../tests/fuzz/src/calls/mod.rs"]
mod calls;
#[path = "../../../../tests/fuzz/src/chance.rs"]
mod chance;
#[path = "../../../../tests/fuzz/src/faults.rs"]
mod faults;
#[path = "../../../../tests/fuzz/src/seeded.rs"]
mod seeded;

use std::cell::RefCell;

use sinew::cook::Package;
use sinew::{JsonDocument, Library, World, WorldTransform};

use super::counting::is_alone;
use super::synthetic;
use crate as abi;

const DOCUMENTS: [&str; 5] = [
    r#""graph", "parameters": {"speed": "float"}, "root": {"layers": [{"clip": "swing1", "speed": "speed"}, {"slot": "top"}]}"#,
    r#""ik_rig", "chains": [{"solver": "ccd", "root": "joint1", "targets": [{"joint": "joint3"}]}]"#,
    r#""colliders", "shapes": [{"joint": "joint2", "sphere": {"radius": 0.1}}]"#,
    r#""chains", "sets": [{"roots": ["joint5"]}]"#,
    r#""flock""#,
];

/// Two characters that have every asset, and a prop.
fn content() -> calls::Content {
    let (skeleton, mut package) = (synthetic::skeleton(9, 1), Package::default());
    let mut mesh = synthetic::skinned(&skeleton, 12, 2, 1);
    synthetic::add_morphs(&mut mesh, 2, 2, 1);
    package.add(synthetic::clip(&skeleton, 1));
    package.add(sinew::Mesh::new(mesh).unwrap());
    for (index, body) in DOCUMENTS.iter().enumerate() {
        let text = format!(r#"{{"version": 1, "kind": {body}}}"#);
        package.add_document(JsonDocument::parse(&format!("asset{index}"), text.as_bytes()).unwrap());
    }
    let (package, mut world) = (package.to_bytes().unwrap(), World::default());
    let assets = Library::new().load_package(&package).unwrap();
    for _ in 0..2 {
        let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
        assets[2..].iter().for_each(|asset| world.add_component(object, asset.clone()).unwrap());
    }
    world.create_prop(WorldTransform::IDENTITY).unwrap();
    let names = ["speed", "top", "swing1", "joint1", "joint3", "shape0"];
    calls::Content::load(package, world.snapshot().unwrap(), names.map(String::from).into())
}

#[test]
fn no_sequence_of_calls_meets_a_bug() {
    if is_alone("tests::random_calls::no_sequence_of_calls_meets_a_bug") {
        let contents = RefCell::new([content()]);
        seeded::fuzz(|| calls::seeds(1), calls::mutate, |bytes| calls::run(&mut *contents.borrow_mut(), bytes), 100);
    }
}

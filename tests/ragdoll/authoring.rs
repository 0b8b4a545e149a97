//! Generating, editing and refusing ragdolls and controllers.

use std::sync::Arc;

use serde_json::{Value, json};
use sinew::glam::Vec3;
use sinew::*;

use crate::figure::*;

fn edited(library: &Library, edit: impl FnOnce(&mut Value)) -> Result<Arc<Ragdoll>> {
    let mut file: Value = serde_json::from_str(&library.get::<Ragdoll>("human")?.to_json()).unwrap();
    edit(&mut file);
    library.build(&JsonDocument::parse("edit.json", file.to_string().as_bytes())?)?.downcast()
}

fn controller(ragdoll: &Ragdoll) -> Arc<RagdollController> {
    RagdollController::new("keen", ragdoll, ControllerTask::Balance, ControllerTask::Balance.starting_weights())
        .unwrap()
}

#[test]
fn a_human_gets_mirrored_bodies_whose_file_reads_back_the_same() {
    let stage = Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY);
    let (ragdoll, bodies) =
        (stage.library.get::<Ragdoll>("human").unwrap(), stage.world.ragdoll_description(stage.hero).unwrap());
    assert_eq!(bodies.len(), BODIES);
    assert!((ragdoll.mass() - 75.0).abs() < 0.2);
    let named = |name: &str| bodies[ragdoll.body_names().iter().position(|it| it == name).unwrap()];
    for limb in ["upper_arm", "forearm", "thigh", "shin", "foot"] {
        let [left, right] = ["l", "r"].map(|side| named(&format!("{limb}_{side}")));
        assert_eq!((left.mass, left.shape, left.hinge), (right.mass, right.shape, ["forearm", "shin"].contains(&limb)));
        assert_eq!(left.highest - left.lowest, right.highest - right.lowest);
    }
    assert_eq!(edited(&stage.library, |_| ()).unwrap().content_hash(), ragdoll.content_hash());
    let rest: Vec<Transform> = ragdoll.skeleton().joints().iter().map(|joint| joint.rest).collect();
    assert!(ragdoll.strain(&rest).unwrap().iter().all(|&(gap, excess)| gap < 1e-5 && excess < 1e-5));
}

#[test]
fn strain_sees_a_stretched_bone_and_a_knee_bent_backwards() {
    let ragdoll = library().get::<Ragdoll>("human").unwrap();
    let mut pose: Vec<Transform> = ragdoll.skeleton().joints().iter().map(|joint| joint.rest).collect();
    pose[LEFT_FOOT - 1].rotation = glam::Quat::from_rotation_x(-0.6);
    pose[LEFT_HAND - 1].translation.x += 0.05;
    let worst =
        ragdoll.strain(&pose).unwrap().into_iter().fold((0.0_f32, 0.0_f32), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    assert!((worst.0 - 0.05).abs() < 1e-4 && (0.45..0.6).contains(&worst.1), "{worst:?}");
}

#[test]
fn bad_bodies_are_refused_by_name() {
    let library = library();
    for (pointer, value, words) in [
        ("/bodies/2/mass", json!(0), &["bodies[2].mass", "\"chest\""][..]),
        ("/bodies/9/limits/hinge/range_deg", json!([90, 10]), &["\"shin_l\"", "inverted"]),
        ("/bodies/3/limits/ball/swing_deg/1", json!([5, -5]), &["\"head\"", "swing_deg[1]", "inverted"]),
        ("/bodies/3/limits/ball/across", json!([0, 2, 0]), &["\"head\"", "along the axis"]),
        ("/bodies/3/limits", json!(null), &["\"head\"", "missing"]),
        ("/bodies/1/shape/capsule/radius", json!(-1), &["\"belly\"", "radius"]),
        ("/bodies/1/muscle/top_speed", json!(0), &["\"belly\"", "top_speed"]),
        ("/bodies/1/joint", json!("spin"), &["did you mean \"spine\""]),
        ("/bodies/2/joint", json!("spine"), &["\"chest\"", "earlier body"]),
        ("/bodies/2/name", json!("belly"), &["two bodies"]),
        ("/get_up", json!(vec![json!({"clip": "idle"}); 65]), &["get_up", "at most 64"]),
        ("/bodies", json!([]), &["must be 1 to 64"]),
        ("/get_up/0", json!({"clip": "idle", "start": 9}), &["get_up[0].start"]),
    ] {
        refused(edited(&library, |file| *file.pointer_mut(pointer).unwrap() = value), words);
    }
    refused(library.load_json("light.json", RAGDOLL.replace("75", "0").as_bytes()), &["mass"]);
}

#[test]
fn a_controller_fits_only_its_own_ragdoll() {
    let mut stage = Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY);
    let ragdoll = stage.library.get::<Ragdoll>("human").unwrap();
    let own = stage.library.load_json("keen.json", controller(&ragdoll).to_json().as_bytes()).unwrap();
    assert_eq!(own.content_hash(), controller(&ragdoll).content_hash());
    let other = edited(&stage.library, |file| file["name"] = json!("ogre")).unwrap();
    refused(stage.world.add_component(stage.hero, controller(&other)), &["\"keen\"", "\"ogre\"", "\"human\""]);
    stage.world.add_component(stage.hero, &own).unwrap();

    let heavier = |mass: f32| edited(&stage.library, |file| file["bodies"][0]["mass"] = json!(mass)).unwrap();
    refused(stage.world.replace_assets(&[((&ragdoll).into(), heavier(60.0).into())]), &["\"keen\"", "kg"]);
    stage.world.replace_assets(&[(ragdoll.into(), heavier(12.0).into())]).unwrap();
    stage.world.remove_component(stage.hero, &own).unwrap();
    assert_eq!(stage.world.components(stage.hero).unwrap().len(), 1);

    let text = controller(&other).to_json();
    refused(
        stage.library.load_json("c.json", text.replace("\"urge\"", "\"urg\"").as_bytes()),
        &["did you mean \"urge\""],
    );
    refused(
        stage.library.load_json("c.json", text.replace("\"urge\": [", "\"urge\": [1,").as_bytes()),
        &["outputs.urge"],
    );
}

#[test]
fn any_skeleton_gets_bodies_but_only_a_human_balances() {
    let bone = |index: u16| {
        Joint::new(format!("bone_{index}"), index.checked_sub(1), Transform::from_translation(Vec3::Z * 0.05))
    };
    let library: Library =
        [Skeleton::new("snake", (0..60).map(bone).collect(), Some(0)).unwrap()].into_iter().collect();
    let ragdoll =
        library.load_json("snake.json", br#"{"kind": "ragdoll", "version": 1, "skeleton": "snake"}"#).unwrap();
    let mut world = World::default();
    let snake = world.create(&library.get("snake").unwrap(), WorldTransform::IDENTITY).unwrap();
    world.add_component(snake, &ragdoll).unwrap();
    assert!((5..=10).contains(&world.ragdoll_description(snake).unwrap().len()));
    world.set_ragdoll_behavior(snake, RagdollBehavior::Limp).unwrap();
    refused(world.set_ragdoll_behavior(snake, RagdollBehavior::Stagger), &["\"snake\"", "no human"]);
    refused(world.set_ragdoll_behavior(snake, RagdollBehavior::GetUp), &["get_up"]);
    let graph = br#"{"kind": "graph", "version": 1, "skeleton": "snake", "root": {"empty": true, "ragdoll": "brace"}}"#;
    refused(world.add_component(snake, library.load_json("falls.json", graph).unwrap()), &["\"falls\"", "brace"]);
    let human = world.create(&skeleton(), WorldTransform::IDENTITY).unwrap();
    refused(world.add_component(human, &ragdoll), &["\"snake\""]);
}

#[test]
fn a_ragdoll_and_its_controller_are_cooked() {
    let library = library();
    let ragdoll = library.get::<Ragdoll>("human").unwrap();
    let mut package = cook::Package::default();
    library.assets().iter().filter(|it| it.kind() != "ragdoll").for_each(|asset| package.add(asset));
    for (file, text) in [("keen.json", controller(&ragdoll).to_json()), ("human.json", RAGDOLL.into())] {
        package.add_document(JsonDocument::parse(file, text.as_bytes()).unwrap());
    }
    let loaded = Library::new();
    loaded.load_package(&package.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.get::<Ragdoll>("human").unwrap().content_hash(), ragdoll.content_hash());
    assert_eq!(loaded.get::<RagdollController>("keen").unwrap().weights(), ControllerTask::Balance.starting_weights());
}

#[test]
fn a_mesh_that_is_listed_twice_is_refused() {
    let library = library();
    library.insert(Mesh::new(MeshSource::new("skin", Vec3::AXES.into(), vec![0, 1, 2])).unwrap());
    let text = RAGDOLL.replace("75", r#"75, "meshes": ["skin", "skin"]"#);
    refused(library.load_json("twice.json", text.as_bytes()), &["meshes[1]", "listed twice"]);
}

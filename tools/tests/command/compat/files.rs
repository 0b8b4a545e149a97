//! Each stored format opens whole, and holds what it held.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use serde_json::{Value, json};
use sinew::cook::Package;
use sinew::recording::Recording;
use sinew::{Clip, ColliderShape, GaitLabel, GaitSpace, JsonDocument, Library, Ragdoll, World, WorldTransform};
use sinew_tools::cooking::labels;
use sinew_tools::scene::Scene;

use super::facts::{self, assert_holds};
use super::{entries, in_each_release, pinned, read, repository};
use crate::{Folder, json};

fn package() -> Library {
    let library = Library::new();
    library.load_package(&read(pinned("assets.sinew"))).unwrap();
    library
}

/// The package's assets and then every authored one.
fn everything() -> Library {
    let (library, mut paths) = (package(), entries(&pinned("authored")));
    paths.sort_by_key(|path| !path.ends_with("tag_table.json"));
    for path in paths {
        library.insert(library.build(&JsonDocument::open(path).unwrap()).unwrap());
    }
    library
}

fn run(folder: &Folder, command: &str, file: &str, flags: &[&str]) {
    let output = folder.command([command]).arg(pinned(file)).args(flags).output().unwrap();
    assert!(output.status.success(), "sinew {command} {file}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_package_holds_what_it_held() {
    let (library, pinned) = (package(), json(read(pinned("assets.facts.json"))));
    assert_holds(&facts::of_assets(&library), &pinned, "assets.sinew");
    assert_eq!([&pinned["clip:walk"]["encoding"], &pinned["clip:idle"]["encoding"]], ["fast", "compact"]);
    assert_eq!(pinned["skeleton:mannequin"]["joints"], 67);
    assert!(library.find("move", "stroll").is_ok(), "its authored asset is built");
}

#[test]
fn every_kind_of_asset_has_a_pinned_file() {
    let documents = in_each_release("authored").into_iter().flat_map(|folder| entries(&folder));
    let kind = |path| JsonDocument::open(path).unwrap().read::<Value>().unwrap()["kind"].clone();
    let authored: Vec<Value> = documents.map(kind).collect();
    for (kind, _) in Library::schemas() {
        assert!(authored.contains(&kind.into()), "pin a {kind} under tests/compat/RELEASE/files/authored");
    }

    let mut packed = BTreeSet::new();
    for path in in_each_release("assets.sinew") {
        packed.extend(Package::entries(&read(path)).unwrap().into_iter().map(|entry| entry.kind));
    }
    assert!(packed.remove("json"));
    // The library keeps its table of bulk kinds private.
    let table = String::from_utf8(read(repository().join("src/cook/kinds.rs"))).unwrap();
    assert_eq!(packed.len(), table.matches("Kind::of::<").count(), "a bulk kind is in no pinned package: {packed:?}");
}

#[test]
fn authored_assets_mean_what_they_meant() {
    let library = everything();
    let ragdoll: Arc<Ragdoll> = library.get("mannequin").unwrap();
    assert!((ragdoll.mass() - 74.94).abs() < 0.01, "{}", ragdoll.mass());
    assert!(library.get::<GaitSpace>("fitted").unwrap().axes().iter().any(|axis| axis.name == "mood.sad"));
    assert_eq!(library.get::<sinew::Fur>("down").unwrap().feather_roots().len(), 40);

    let mut world = World::default();
    let mut dress = |skeleton: &str, components: &str| {
        let object = world.create(&library.get(skeleton).unwrap(), WorldTransform::IDENTITY).unwrap();
        for (kind, name) in components.split(' ').filter_map(|component| component.split_once(':')) {
            world.add_component(object, library.find(kind, name).unwrap()).unwrap();
        }
        object
    };
    let objects = [
        dress("mannequin", "colliders:shapes"),
        dress("mannequin", "graph:hero foot_placement:feet ik_rig:reach interactions:meetings detail_levels:distant"),
        dress("mannequin", "mesh:mannequin/cape fur:down cloth:cape colliders:shapes"),
        dress("mannequin", "ragdoll:mannequin ragdoll_controller:mannequin_brace"),
        dress("beast", "creature_rig:beast_rig chains:tail"),
    ];
    (0..10).for_each(|_| world.step(1.0 / 30.0).unwrap());
    for object in objects {
        let joints = sinew_tools::scene::metrics::joint_positions(&world, object).unwrap();
        assert!(joints.iter().all(|joint| joint.length() < 5.0), "{joints:?}");
    }

    let mut shapes = Vec::new();
    world.colliders(objects[0], &mut shapes).unwrap();
    let reach = shapes.iter().find_map(|it| match it.shape {
        ColliderShape::Box { rotation, half_size, .. } => Some((rotation * half_size).abs()),
        _ => None,
    });
    assert!(shapes.len() == 4 && reach.unwrap().abs_diff_eq(Vec3::new(0.08, 0.1, 0.15), 1e-4), "{reach:?}");
}

#[test]
fn the_scene_runs_within_its_bounds_and_reports_under_the_same_keys() {
    let folder = Folder::new("compat-scene");
    run(&folder, "run", "scene.json", &[]);
    assert_eq!(folder.list("out"), ["scene.glb", "scene.html", "scene.report.json"]);
    let report = json(folder.read("out/scene.report.json"));
    let counts = json!({"characters": 7, "objects": 8, "frames": 60, "fps": 30, "seed": 3, "copies": 1, "simd": "best",
        "misses": [], "recorded_characters": 5, "metrics": {"hero_walked_m": 2.6}});
    assert_holds(&report, &counts, "the report");
    assert!(report["state_hash"].is_string() && report["warnings"].is_object() && report["threads"].is_u64());
    assert!(report["step_us"].is_f64() && report["phase_us"]["pose"].is_f64());
}

#[test]
fn every_measure_has_the_figures_that_it_had() {
    // Reading refuses a bound on a figure that nothing measures.
    in_each_release("figures.json").iter().for_each(|path| _ = Scene::load(path).unwrap());
}

#[test]
fn the_shot_list_cuts_the_same_clips() {
    let (folder, library) = (Folder::new("compat-shots"), Library::new());
    run(&folder, "cook", "shots.csv", &["--out", "shots.sinew", "--unit", "0.01", "--up", "y", "--loop-blend", "0"]);
    library.load_package(&folder.read("shots.sinew")).unwrap();
    let facts = |name: &str| {
        let clip: Arc<Clip> = library.get(name).unwrap();
        let heights = [0.0, clip.duration()].map(|time| clip.local_pose(time.min(1.0))[0].translation.y);
        json!([clip.duration(), clip.cut_time(), clip.is_looping(), clip.tags(), heights])
    };
    assert_holds(&facts("rise"), &json!([0.3, 0.2, false, ["up", "quick"], [0.92, 0.98]]), "rise");
    assert_holds(&facts("sway"), &json!([2.0, null, true, [], [0.9, 0.95]]), "sway");
}

#[test]
fn the_table_of_labels_reads_the_same() {
    let rows = labels::parse(&read(pinned("labels.csv"))).unwrap();
    let takes: Vec<_> = rows.iter().map(|row| (row.take.as_str(), row.subject.as_deref(), row.labels.len())).collect();
    assert_eq!(takes, [("take_0", Some("ann"), 2), ("take_1", Some("bo"), 2), ("take_2", Some("bo"), 1)]);
    assert_eq!(rows[0].labels["weight"], GaitLabel::Number(55.5));
    assert_eq!(rows[1].labels["mood"], GaitLabel::Group("very_sad".into()));
}

#[test]
fn the_recording_holds_what_it_held_and_opens_in_the_viewer() {
    let recording = Recording::from_bytes(&read(pinned("game.sinewrec"))).unwrap();
    assert_holds(&facts::of_recording(&recording), &json(read(pinned("game.facts.json"))), "game.sinewrec");
    let folder = Folder::new("compat-recording");
    run(&folder, "view", "game.sinewrec", &[]);
    assert!(String::from_utf8(folder.read("out/game.html")).unwrap().contains(&recording.title));
}

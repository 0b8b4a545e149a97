//! `sinew demo` and `sinew run`.

use sinew_tools::demos::DEMOS;

use crate::{Folder, TAKE, json};

const SCENE: &str = r#"{"version": 1, "seconds": 1, "title": "../</title>",
    "assets": [{"import": {"path": "take.bvh"}}],
    "characters": [{"name": "../up", "model": "take", "count": 2, "vary": {"position": 1}, "layers": [{"clip": "take"}]}],
    "metrics": [{"measure": {"joint_accel": {}}}],
    "expect": {"joint_accel_p99": {"max": 1}}}"#;

fn with_scene(name: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("in/scene.json", SCENE).write("in/take.bvh", TAKE);
    folder
}

#[test]
fn demos_are_listed_name_first_and_run_without_files() {
    let folder = Folder::new("demo");
    let (list, _) = folder.run("demo --list", 0);
    assert!(list.lines().map(|line| line.split(' ').next().unwrap()).eq(DEMOS.iter().map(|demo| demo.name)));
    assert!(folder.run("demo fcae", 1).1.contains("did you mean \"face\""));
    assert!(folder.list("").is_empty());
    folder.run("demo face --seconds 0.2", 0);
    assert_eq!(folder.list("out"), ["face.glb", "face.html", "face.report.json"]);
}

#[test]
fn a_scene_s_assets_are_written_as_a_package() {
    let folder = Folder::new("package");
    folder.run("demo face --package", 0);
    assert_eq!(folder.list("out"), ["face.sinew"]);
    let scene = r#"{"version": 1, "assets": [{"builtin": {"name": "bird"}},
        {"inline": {"kind": "graph", "version": 1, "name": "flap", "root": "fly"}}]}"#;
    folder.write("bird.json", scene).run("run bird.json --package", 0);
    let library = sinew::Library::new();
    library.load_package(&folder.read("out/bird.sinew")).unwrap();
    assert!([("graph", "flap"), ("clip", "fly")].iter().all(|(kind, name)| library.find(kind, name).is_ok()));
    assert!(folder.run("inspect out/bird.sinew", 0).0.contains("graph \"flap\""));
    assert!(folder.run("run bird.json", 1).1.contains("no characters"));
}

#[test]
fn a_file_of_the_wrong_sort_is_told_where_it_belongs() {
    let folder = with_scene("wrong-sort");
    folder.run("cook in/take.bvh", 0);
    assert!(folder.run("ragdoll in/take.bvh", 1).1.contains("neither a package nor a scene"));
    folder.write("in/a.json", r#"{"version": 1, "assets": [{"file": "take.sinew"}]}"#);
    assert!(folder.run("check in/a.json", 1).1.contains("an `import` step"));
    folder.write("in/b.json", &SCENE.replace("take.bvh\"", "take.sinew\", \"unit\": 2"));
    let (figures, told) = folder.run("run in/b.json --report-only --seconds 0", 3);
    assert!(told.contains("do not apply to a package") && figures.contains("nothing to measure"), "{told}{figures}");
}

#[test]
fn a_run_writes_three_files_into_its_folder() {
    let folder = with_scene("run");
    folder.run("run in/scene.json --out a/b", 0);
    assert_eq!([folder.list(""), folder.list("a")], [vec!["a", "in"], vec!["b"]]);
    assert_eq!(folder.list("a/b"), ["scene.glb", "scene.html", "scene.report.json"]);
    let report = json(folder.read("a/b/scene.report.json"));
    assert_eq!([&report["characters"], &report["frames"]], [2, 30]);
    assert!(report["step_us"].is_f64() && report["phase_us"]["pose"].is_f64());
    assert!(report["metrics"]["joint_accel_p99"].is_f64());
    let baked = gltf::Gltf::from_slice(&folder.read("a/b/scene.glb")).unwrap();
    assert!(baked.nodes().any(|node| node.name() == Some("../up_1/Head")));
    folder.run("view a/b/scene.glb", 0);
}

#[test]
fn flags_change_what_they_name() {
    let folder = with_scene("run-flags");
    folder.write("elsewhere.json", SCENE);
    let report = |flags: &str| {
        folder.run(&format!("run elsewhere.json --data in --report-only {flags}"), 0);
        json(folder.read("out/elsewhere.report.json"))
    };
    let hash = |flags: &str| report(flags)["state_hash"].as_str().unwrap().to_owned();
    assert_eq!(hash("--threads 1"), hash("--threads 7 --simd baseline"));
    assert_ne!(hash(""), hash("--seed 5"));
    assert_eq!(report("--seconds 2 --fps 50")["frames"], 100);
    assert_eq!(report("--copies 5")["characters"], 10);
    assert_eq!(folder.list("out"), ["elsewhere.report.json"]);
}

#[test]
fn a_miss_exits_with_3_and_keeps_the_evidence() {
    let folder = with_scene("miss");
    folder.write("in/scene.json", &SCENE.replace("\"max\": 1", "\"min\": 1"));
    assert!(folder.run("run in/scene.json", 3).1.contains("joint_accel_p99"));
    assert_eq!(folder.list("out").len(), 3);
}

#[test]
fn bad_arguments_write_nothing() {
    let folder = with_scene("bad-run");
    for (flags, code, cause) in [
        ("--seconds -1", 1, "seconds"),
        ("--seconds inf", 1, "seconds"),
        ("--fps 0", 1, "fps"),
        ("--threads 0", 1, "threads"),
        ("--copies 0", 1, "copies"),
        ("--copies 150000", 1, "copies"),
        ("--simd fast", 2, "--simd"),
        ("--data nowhere", 1, "nowhere"),
        ("--out in/take.bvh", 1, "cannot write"),
    ] {
        let (_, told) = folder.run(&format!("run in/scene.json {flags}"), code);
        assert!(told.contains(cause), "{flags}: {told}");
    }
    assert_eq!(folder.list(""), ["in"]);
}

#[test]
fn a_failed_write_leaves_the_earlier_files_whole() {
    let folder = with_scene("blocked");
    folder.write("out/scene.glb", "earlier").write("out/scene.report.json/in the way", "");
    folder.run("run in/scene.json", 1);
    assert_eq!(folder.list("out"), ["scene.glb", "scene.report.json"]);
    assert_eq!(folder.read("out/scene.glb"), b"earlier");
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new("spared");
    folder.write("hero.glb", TAKE).write("hero.json", &SCENE.replace("take.bvh\"", "hero.glb\", \"name\": \"take\""));
    assert!(folder.run("run hero.json --out .", 1).1.contains("one of the inputs"));
    assert_eq!(folder.read("hero.glb"), TAKE.as_bytes());
}

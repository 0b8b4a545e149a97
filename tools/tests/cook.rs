//! `sinew cook`, and shot lists as spreadsheets save them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use sinew::{Clip, Encoding, Library};
use sinew_tools::cooking::shots::{Shot, ShotList};

const LIST: &str = "take,name,first,last,cut,loop,speed,mirror,fps,tags\n\
    a.bvh,stride,10,40,25,yes,1.5,,,walk slow\n\
    b,slowed,0,30,,no,,x,15,\n";

/// A folder with two takes of one actor, 61 frames at 30 fps, that move 1 cm a frame along X.
fn shoot(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    for (take, offset) in [("a", 0), ("b", 50)] {
        let mut text = format!(
            "HIERARCHY\nROOT Hips {{ OFFSET {offset} 90 0 CHANNELS 3 Xposition Yposition Zposition\n\
             JOINT Toe {{ OFFSET 0 -90 0 CHANNELS 1 Xrotation End Site {{ OFFSET 0 0 10 }} }} }}\n\
             MOTION\nFrames: 61\nFrame Time: 0.0333333\n"
        );
        (0..61).for_each(|frame| writeln!(text, "{frame} 95 0 {}", frame % 30).unwrap());
        std::fs::write(folder.join(format!("{take}.bvh")), text).unwrap();
    }
    folder
}

/// Standard output, or else standard error.
fn sinew(folder: &Path, arguments: &str) -> Result<String, String> {
    let output =
        Command::new(env!("CARGO_BIN_EXE_sinew")).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1 | 2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn a_shot_list_is_cut_retimed_and_mirrored() {
    let folder = shoot("shot_list");
    std::fs::write(folder.join("shots.csv"), LIST).unwrap();
    let report = sinew(&folder, "cook shots.csv --unit 0.01 --floor 0 --encoding compact").unwrap();
    assert!(report.contains("lowered by 50.0 mm") && report.contains("skeleton: 1,"), "{report}");
    let library = Library::new();
    library.load_package(&std::fs::read(folder.join("shots.sinew")).unwrap()).unwrap();
    let [stride, slowed] = ["stride", "slowed"].map(|name| library.get::<Clip>(name).unwrap());
    let is_near = |a: f32, b: f32| (a - b).abs() < 2e-4;
    assert!(
        stride.is_looping() && is_near(stride.duration(), 1.0 / 1.5) && is_near(stride.cut_time().unwrap(), 0.5 / 1.5)
    );
    assert!(stride.tags() == ["walk", "slow"] && is_near(stride.local_pose(0.0)[0].translation.x, 0.1));
    assert!(is_near(slowed.duration(), 2.0) && is_near(slowed.local_pose(1.0)[0].translation.x, -0.15));
}

#[test]
fn a_folder_cooks_to_the_same_bytes_and_the_commands_read_it() {
    let folder = shoot("folder");
    sinew(&folder, "cook . -o out/one.sinew --unit 0.01").unwrap();
    sinew(&folder, "cook a.bvh b.bvh -o two.sinew --unit 0.01").unwrap();
    sinew(&folder, "cook two.sinew -o three.sinew").unwrap();
    let [one, two, three] =
        ["out/one", "two", "three"].map(|name| std::fs::read(folder.join(format!("{name}.sinew"))).unwrap());
    assert!(one == two && two == three);
    let pose: serde_json::Value =
        serde_json::from_str(&sinew(&folder, "pose two.sinew --clip b --time 1").unwrap()).unwrap();
    assert!((pose["nodes"][1]["position"][0].as_f64().unwrap() - 0.3).abs() < 1e-4);
    assert!(sinew(&folder, "inspect two.sinew").unwrap().contains("clips: 2"));
    assert!(sinew(&folder, "view two.sinew").unwrap().contains("two.html"));
    std::fs::write(folder.join("cut.sinew"), &one[..one.len() / 2]).unwrap();
    assert!(sinew(&folder, "inspect cut.sinew").unwrap_err().contains("cut.sinew: the package is cut off"));
}

#[test]
fn a_failed_cook_names_the_row_and_spares_every_file() {
    let folder = shoot("failures");
    sinew(&folder, "cook a.bvh -o shots.sinew").unwrap();
    let old = std::fs::read(folder.join("shots.sinew")).unwrap();
    for (row, words) in [
        ("a,x,0,61", "the last frame is 61, but a.bvh has frames 0 to 60"),
        ("aa.bvh,x", "did you mean \"a.bvh\""),
        ("b,stride", "the name \"stride\" is taken by shots.csv: row 2"),
        ("a,x,9,3", "the first frame, 9, comes after"),
        ("a,x,1.5", "first: \"1.5\" is not a frame"),
        ("a,x,1.000", "could be 1 or 1000"),
        ("a,x,,,,maybe", "loop: \"maybe\" is neither"),
        ("a,x,,,,,1,5,no,30,tag", "has no heading"),
        ("a,\"x\nb,y", "quote left open"),
    ] {
        std::fs::write(folder.join("shots.csv"), format!("{LIST}\n{row}\n")).unwrap();
        let message = sinew(&folder, "cook shots.csv").unwrap_err();
        assert!(message.contains("shots.csv: row 5: ") && message.contains(words), "{message}");
    }
    assert!(sinew(&folder, "cook -o a.bvh b.bvh").unwrap_err().contains("no package"));
    assert_eq!(std::fs::read(folder.join("shots.sinew")).unwrap(), old);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn spreadsheets_forms_read_alike() {
    let read = |bytes: &[u8]| -> Vec<Shot> {
        ShotList::parse(bytes).unwrap().shots.into_iter().map(|shot| Shot { row: 0, ..shot }).collect()
    };
    let german = "\u{feff}Dreh, Tag 1;;\r\n;;\r\nTake;NAME;First Frame;Last frame;cut_frame;Loop?;Speed;Mirror;True frame rate;Tags;Notes\r\n\
        a.bvh; stride ;10;40,0;25;WAHR;1,5;;;\"walk; slow\";\"good,\r\nkeep\"\r\n\r\nb;slowed;0;30;-;FALSCH;;X;15 fps\r\n";
    let tabs: Vec<u8> = LIST.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(LIST.as_bytes())[0].speed, Some(1.5));
    assert_eq!(read(german.as_bytes()), read(LIST.as_bytes()));
    assert_eq!(read(&tabs), read(LIST.as_bytes()));
    assert_eq!(read(b"take;name\na;d\xe9part")[0].name.as_deref(), Some("départ"));
    assert!(ShotList::parse(b"take,frist\na,1").unwrap_err().message().contains("did you mean \"first\""));
}

fn load(folder: &Path, name: &str) -> Library {
    let library = Library::new();
    library.load_package(&std::fs::read(folder.join(name)).unwrap()).unwrap();
    library
}

/// Standard error, of a command that succeeds.
fn remarks(folder: &Path, arguments: &str) -> String {
    let output =
        Command::new(env!("CARGO_BIN_EXE_sinew")).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// A shoot, and `pup.gltf`: a rig of half the actor's height, whose toe is called Paw.
fn shoot_with_model(name: &str) -> PathBuf {
    let folder = shoot(name);
    let model = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [
        {"name": "Hips", "translation": [0, 0.45, 0], "children": [1]}, {"name": "Paw", "translation": [0, -0.45, 0]}]}"#;
    std::fs::write(folder.join("pup.gltf"), model).unwrap();
    folder
}

fn leg_length(clip: &Clip) -> f32 {
    clip.skeleton().joints().last().unwrap().rest.translation.length()
}

#[test]
fn import_flags_spare_the_target_and_say_what_they_overrule() {
    let folder = shoot_with_model("import_flags");
    let said = remarks(&folder, "cook a.bvh pup.gltf --retarget ./pup.gltf --unit 0.01 --up y -o out.sinew");
    assert!(!said.contains("resizes"), "{said}");
    assert!((leg_length(&load(&folder, "out.sinew").get::<Clip>("a").unwrap()) - 0.45).abs() < 1e-6);
    let said = remarks(&folder, "cook a.bvh pup.gltf --unit 0.01 --up z -o out.sinew");
    assert!(said.contains("pup.gltf: --unit 0.01 resizes it") && said.contains("pup.gltf: --up z turns it"), "{said}");
    assert!(!said.contains("a.bvh: --u"), "{said}");
    assert!(!remarks(&folder, "cook pup.gltf --unit 1 --up y").contains("--u"));
    assert!(remarks(&folder, "cook out.sinew --unit 2 -o again.sinew").contains("do not apply to a package"));
}

#[test]
fn flags_apply_to_a_packages_clips_or_are_refused() {
    let folder = shoot_with_model("cook_again");
    std::fs::write(folder.join("shots.csv"), LIST).unwrap();
    sinew(&folder, "cook shots.csv --unit 0.01").unwrap();
    let stride = |arguments: &str| {
        sinew(&folder, &format!("cook {arguments} -o out.sinew")).unwrap();
        load(&folder, "out.sinew").get::<Clip>("stride").unwrap()
    };
    let (old, compact) = (stride("shots.sinew"), stride("shots.sinew --encoding compact --max-error 1"));
    assert!(old.encoding() == Encoding::Fast && compact.encoding() == Encoding::Compact);
    assert!(compact.is_looping() && compact.tags() == old.tags());
    assert!((compact.cut_time().unwrap() - old.cut_time().unwrap()).abs() < 1e-5);
    std::fs::rename(folder.join("out.sinew"), folder.join("compact.sinew")).unwrap();
    let lowered = stride("compact.sinew --floor 0");
    assert!(lowered.encoding() == Encoding::Compact && (lowered.local_pose(0.2)[0].translation.y - 0.9).abs() < 3e-3);
    assert!((leg_length(&stride("shots.sinew --retarget pup.gltf")) - 0.45).abs() < 1e-6);
    let message = sinew(&folder, "cook shots.sinew --mend-spikes -o out.sinew").unwrap_err();
    assert!(message.contains("shots.sinew: --mend-spikes needs a take's own frames"), "{message}");
}

#[test]
fn a_map_overrides_a_joint() {
    let folder = shoot_with_model("map");
    let cook = |map: &str| sinew(&folder, &format!("cook a.bvh --unit 0.01 --retarget pup.gltf --map {map}"));
    let bend = |map: &str| {
        cook(map).unwrap();
        let pose = load(&folder, "a.sinew").get::<Clip>("a").unwrap().local_pose(0.5);
        pose.last().unwrap().rotation.to_axis_angle().1.to_degrees()
    };
    assert!((bend("Paw=Toe") - 15.0).abs() < 0.5 && bend("Paw=") < 0.1);
    assert!(cook("Pwa=Toe").unwrap_err().contains("did you mean \"Paw\""));
    assert!(cook("Paw=Teo").unwrap_err().contains("did you mean \"Toe\""));
}

#[test]
fn a_package_cooked_against_another_plays_in_a_scene() {
    let folder = shoot("against");
    let graph = r#"{"kind": "graph", "version": 1, "skeleton": "a", "root": {"clip": "a"}}"#;
    std::fs::write(folder.join("hero.json"), graph).unwrap();
    sinew(&folder, "cook a.bvh --unit 0.01").unwrap();
    assert!(sinew(&folder, "cook hero.json").unwrap_err().contains("there is no skeleton \"a\""));
    assert!(!sinew(&folder, "cook hero.json --against a.sinew").unwrap().contains("clip:"));
    let scene = r#"{"version": 1, "seconds": 0.2,
        "assets": [{"import": {"path": "a.sinew"}}, {"import": {"path": "hero.sinew"}}],
        "characters": [{"name": "one", "model": "a", "components": ["hero"]}]}"#;
    std::fs::write(folder.join("scene.json"), scene).unwrap();
    sinew(&folder, "run scene.json --report-only").unwrap();
}

#[test]
fn a_motion_database_is_stored_built() {
    let folder = shoot("database");
    let database = r#"{"kind": "motion_database", "version": 1, "channels": [{"type": "position", "joints": ["Toe"]}, {"type": "path"}]}"#;
    std::fs::write(folder.join("takes.json"), database).unwrap();
    let report = sinew(&folder, "cook a.bvh b.bvh takes.json --unit 0.01 -o db.sinew").unwrap();
    assert!(report.contains("motion_database: 1,") && !report.contains("json:"), "{report}");
    assert!(load(&folder, "db.sinew").get::<sinew::MotionDatabase>("takes").unwrap().frame_count() > 0);
    let message = sinew(&folder, "cook db.sinew --encoding compact -o out.sinew").unwrap_err();
    assert!(message.contains("cannot be cooked again") && message.contains("takes"), "{message}");
}

//! `sinew inspect` and `sinew view`.

use sinew::recording::{Recorder, Subject};

use crate::{Folder, TAKE, json};

#[test]
fn inspect_lists_joints_clips_and_warnings() {
    let folder = Folder::new("inspect");
    folder.write("take.bvh", &TAKE.replace("Frames: 2", "Frames: 5"));
    let summary = json(folder.run("inspect take.bvh --json", 0).0);
    assert_eq!(summary["joints"][1]["name"], "Head");
    assert_eq!(summary["joints"][1]["parent"], 0);
    assert_eq!(summary["clips"][0]["duration"], 1.0);
    let (text, _) = folder.run("inspect take.bvh", 0);
    assert!(text.contains("Head") && text.contains(summary["warnings"][0].as_str().unwrap()), "{text}");
}

#[test]
fn view_writes_a_page_for_each_file_or_none() {
    let folder = Folder::new("view");
    folder.write("a/take.bvh", TAKE).write("b/take.bvh", TAKE).write("cut.bvh", &TAKE[..60]);
    folder.run("view a/take.bvh cut.bvh --out pages", 1);
    assert!(folder.list("pages").is_empty());
    folder.run("view a/take.bvh b/take.bvh --out pages", 0);
    assert_eq!(folder.list("pages"), ["take-2.html", "take.html"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new("pipe");
    folder.write("take.bvh", TAKE);
    for line in ["demo --list", "inspect take.bvh", "pose take.bvh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(line.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert!(status.unwrap().success(), "{line}");
    }
}

#[test]
fn view_opens_a_recording_and_says_what_is_wrong_with_a_damaged_one() {
    let (folder, mut world) = (Folder::new("recording"), sinew::World::default());
    let (prop, mut recorder) =
        (world.create_prop(Default::default()).unwrap(), Recorder::new(Default::default()).unwrap());
    recorder.track(&world, prop, Subject::new("</script><b>crate")).unwrap();
    recorder.capture(&world, 0.0).unwrap();
    recorder.finish().save(folder.0.join("bug.dat")).unwrap();
    folder.run("view bug.dat", 0);
    let page = String::from_utf8(folder.read("out/bug.html")).unwrap();
    assert!(page.contains("Recording") && !page.contains("<b>crate"));

    std::fs::write(folder.0.join("cut.sinewrec"), &folder.read("bug.dat")[..40]).unwrap();
    assert!(folder.run("view cut.sinewrec", 1).1.contains("cut.sinewrec: the recording is cut off"));
    assert!(folder.run("view bug.dat --clip 0", 1).1.contains("no clips"));
    assert!(folder.run("inspect bug.dat", 1).1.contains("sinew view"));
    assert_eq!(folder.list("out"), ["bug.html"]);
}

#[test]
fn a_model_reads_outside_its_folder_only_with_the_flag() {
    let folder = Folder::new("outside");
    folder.write("points.bin", &"\0".repeat(36)).write(
        "model/a.gltf",
        r#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "../points.bin", "byteLength": 36}]}"#,
    );
    for line in ["inspect model/a.gltf", "cook model/a.gltf -o a.sinew"] {
        assert!(folder.run(line, 1).1.contains("--allow-outside-files"));
        folder.run(&format!("{line} --allow-outside-files"), 0);
    }
}

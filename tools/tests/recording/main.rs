//! The viewer page and the baked GLB. `npm test` in `tools/` goes on to check the files that these tests write, with
//! the Khronos validator and in a browser.

mod glb;
mod pictures;
mod samples;

use std::path::Path;

use glam::Vec3;
use serde_json::json;
use sinew_tools::recording::Recording;
use sinew_tools::{bake, viewer};

#[test]
fn samples_are_written_the_same_way_twice() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("recordings");
    std::fs::create_dir_all(&folder).unwrap();
    for (name, recording) in [
        ("everything", samples::everything()),
        ("single-frame", samples::single_frame()),
        ("crowd", samples::crowd()),
        ("nothing", samples::nothing()),
        ("twisted", samples::twisted()),
    ] {
        let write = || (viewer::page(&recording).unwrap(), bake::glb(&recording).unwrap());
        let (page, glb) = write();
        std::fs::write(folder.join(format!("{name}.html")), &page).unwrap();
        std::fs::write(folder.join(format!("{name}.glb")), &glb).unwrap();
        assert!((page, glb) == write(), "{name}");
    }
    let shots = [
        json!({ "position": [0, 1, 0], "yaw_deg": 170, "distance": 4, "caption": samples::HOSTILE }),
        json!({ "at": 0.5, "fade": 1, "position": [2, 1, 0], "yaw_deg": -170, "distance": 8 }),
        json!({ "at": 1.75, "follow": "knight", "distance": 3, "turn_rate_deg": 100 }),
    ];
    let page = viewer::page_with_shots(&samples::everything(), &shots.map(pictures::shot)).unwrap();
    std::fs::write(folder.join("tour.html"), page).unwrap();
}

#[test]
fn users_text_adds_no_markup() {
    let tags = |recording| viewer::page(&recording).unwrap().matches('<').count();
    assert_eq!(tags(samples::everything()), tags(samples::nothing()));
}

#[test]
fn a_page_takes_a_fraction_of_the_poses_size() {
    let crowd = samples::crowd();
    let poses = crowd.characters.len() * 8 * samples::FRAMES * size_of::<[f32; 10]>();
    let added = viewer::page(&crowd).unwrap().len() - viewer::page(&samples::nothing()).unwrap().len();
    assert!(added < poses / 10, "{added} bytes for {poses}");
}

#[test]
fn a_recording_that_contradicts_itself_is_refused_with_the_cause() {
    type Damage = fn(&mut Recording);
    fn knight(recording: &mut Recording) -> &mut sinew_tools::recording::CharacterFrame {
        recording.frames[3].characters[0].as_mut().unwrap()
    }
    let cases: [(Damage, &str); 14] = [
        (|r| r.frames.clear(), "no frames"),
        (|r| r.fps = f32::NAN, "frame rate"),
        (|r| r.follow = Some(6), "followed character 6 is out of range"),
        (|r| r.characters[0].joints[5].parent = Some(0), "\"knight\": its joints form a cycle"),
        (|r| r.characters[0].joints[5].parent = Some(7), "parent joint 7"),
        (|r| r.meshes[0].indices[0] = 999, "mesh \"body\": vertex 999"),
        (|r| r.meshes[0].joints[0] = 7, "palette entry 7"),
        (|r| r.meshes[0].normals.truncate(2), "2 normals instead of 117"),
        (|r| r.meshes[2].palette[0] = 7, "mesh \"sword\": joint 7"),
        (|r| r.meshes[4].vertex_frames.truncate(1), "vertex frame 1"),
        (|r| r.meshes[4].morph_targets[2].vertices[0] = 117, "morph target \"target 2\": vertex 117"),
        (|r| r.frames[0].bands[0].character = 9, "a band's character 9"),
        (|r| knight(r).joints.truncate(1), "1 joint transforms instead of 7"),
        (|r| knight(r).joints[2].scale = Vec3::NAN, "frame 3: character \"knight\": joint \"joint 2\" is not finite"),
    ];
    for (damage, cause) in cases {
        let mut recording = samples::everything();
        damage(&mut recording);
        let error = viewer::page(&recording).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(bake::glb(&recording).unwrap_err(), error);
    }
}

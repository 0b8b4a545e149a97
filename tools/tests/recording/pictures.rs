//! Pictures that are drawn without a browser, and the gallery that holds them.

use glam::{Vec3, Vec4, vec3};
use serde_json::{Value, json};
use sinew_tools::recording::*;
use sinew_tools::scene::{Files, RunOptions, Scene, run};
use sinew_tools::viewer::{self, Card, Shot};

use crate::samples;

const SIZE: [u16; 2] = [60, 40];

pub fn shot(keys: Value) -> Shot {
    serde_json::from_value(keys).unwrap()
}

/// The rows of a picture. It is written as one chunk of data, in which each row is relative to the one above.
fn rows(recording: &Recording, keys: Value) -> Vec<Vec<[u8; 3]>> {
    let png = viewer::picture(recording, &shot(keys), SIZE).unwrap();
    let data = miniz_oxide::inflate::decompress_to_vec_zlib(&png[41..png.len() - 16]).unwrap();
    let mut above = vec![[0_u8; 3]; SIZE[0].into()];
    let unfilter = |row: &[u8]| {
        above.as_flattened_mut().iter_mut().zip(&row[1..]).for_each(|(byte, &step)| *byte = byte.wrapping_add(step));
        above.clone()
    };
    data.chunks(1 + 3 * usize::from(SIZE[0])).map(unfilter).collect()
}

fn strongest([red, green, blue]: [u8; 3]) -> char {
    [(red, 'r'), (green, 'g'), (blue, 'b')].into_iter().max().unwrap().1
}

/// A red post that steps from X = 0 to X = 5, on a green triangle that reaches far behind any camera.
fn post_on_a_lawn() -> Recording {
    let painted =
        |mesh: Mesh, color: Vec3| Mesh { colors: vec![Vec4::from((color, 1.0)); mesh.positions.len()], ..mesh };
    let corners = vec![vec3(0.0, 0.0, -300.0), vec3(-300.0, 0.0, 300.0), vec3(300.0, 0.0, 300.0)];
    let lawn = Mesh { positions: corners, indices: vec![0, 1, 2], ..Mesh::default() };
    let frame = |x: f32| {
        let (base, worn) = (Transform::from_translation(Vec3::X * x), vec![Worn { mesh: 1, ..Worn::default() }]);
        Frame { characters: vec![Some(CharacterFrame { base, worn, ..Default::default() })], ..Frame::default() }
    };
    Recording {
        fps: 1.0,
        meshes: vec![painted(lawn, Vec3::Y), painted(samples::tube("post", 0.2), Vec3::X)],
        level: vec![Placement::default()],
        characters: vec![Character { name: "post".into(), ..Character::default() }],
        frames: vec![frame(0.0), frame(5.0)],
        ..Recording::default()
    }
}

#[test]
fn a_picture_shows_the_nearest_surface_at_its_moment() {
    let column = |at: f32, follow: Option<&str>| {
        let keys = json!({ "at": at, "follow": follow, "position": [0, 0.5, 0], "distance": 3 });
        let rows = rows(&post_on_a_lawn(), keys);
        [2, 14, 26, 39].map(|y| strongest(rows[y][30])).iter().collect::<String>()
    };
    assert_eq!(column(0.0, None), "brrg");
    // A moment past the end is the last frame, in which the post has gone unless it is followed.
    assert_eq!(column(9.0, None), "bbgg");
    assert_eq!(column(9.0, Some("post")), "brrg");
}

#[test]
fn shadows_fall_away_from_the_sun() {
    let green_at = |x: f32, z: f32| {
        rows(&post_on_a_lawn(), json!({ "position": [x, 0, z], "pitch_deg": 89, "distance": 2 }))[20][30][1]
    };
    assert!(green_at(0.3, -0.47) < green_at(-0.3, 0.47) - 30);
}

#[test]
fn awkward_recordings_are_drawn_and_broken_ones_refused() {
    let keys = json!({ "at": 1, "position": [0, 0.5, 0], "distance": 5 });
    let bare = rows(&samples::nothing(), keys.clone());
    for recording in [samples::everything(), samples::single_frame()] {
        assert!(rows(&recording, keys.clone()) != bare);
    }
    let error = viewer::picture(&Recording { frames: Vec::new(), ..post_on_a_lawn() }, &shot(keys), SIZE).unwrap_err();
    assert!(error.to_string().contains("no frames"));
}

#[test]
fn text_on_a_card_stays_text() {
    let scene = Scene::parse("a", br#"{"version": 1, "seconds": 0.1, "characters": [{"name": "a"}]}"#).unwrap();
    let report = run(&scene.prepare(Files::default()).unwrap(), &RunOptions::default()).unwrap().report;
    let markup = |text: &str| {
        let mut report = report.clone();
        (report.metrics, report.misses) = ([(text.into(), 0.012_345)].into(), vec![text.into()]);
        let card =
            Card { name: text.into(), summary: text.into(), picture: vec![], figures: vec![text.into()], report };
        let page = viewer::gallery(&[card]);
        assert!(page.contains("<dd>0.0123</dd>"));
        page.matches(['<', '>', '"']).count()
    };
    assert_eq!(markup(samples::HOSTILE), markup("plain"));
}

//! The timeline and its actions.

use glam::{DVec3, Vec3};
use sinew_tools::scene::{Player, RunOptions, Stage};

use crate::prepare;

/// Plays a timeline on a walking character `a`, and returns the stage at the end.
fn play(timeline: &str, options: &RunOptions) -> Stage {
    let cast = r#"[{"name": "a", "model": "mannequin", "layers": [{"clip": "idle"}, {"clip": "walk", "weight": 0}],
        "attachments": [{"name": "hand", "model": "sword", "joint": "grip_r"}]}]"#;
    let prepared = prepare(&format!(r#""copy_spacing": 10, "characters": {cast}, "timeline": [{timeline}]"#)).unwrap();
    let mut player = Player::new(&prepared, options).unwrap();
    player.finish().unwrap();
    player.stage
}

fn position(stage: &Stage, actor: usize) -> DVec3 {
    stage.world.base(stage.object(actor)).unwrap().position
}

#[test]
fn a_repeated_cue_fires_as_often_at_any_frame_rate() {
    for fps in [24.0, 30.0, 144.0] {
        let options = RunOptions { fps: Some(fps), ..RunOptions::default() };
        let stage = play(r#"{"at": 0, "every": 0.3, "do": {"teleport": {"by": [1, 0, 0]}}}"#, &options);
        assert_eq!(position(&stage, 0), DVec3::X * 4.0);
        let stage = play(r#"{"at": 0.1, "stagger": 0.7, "do": {"teleport": {"by": [1, 0, 0]}}}"#, &options);
        assert_eq!(position(&stage, 0), DVec3::X);
    }
}

#[test]
fn travel_keeps_to_the_characters_clock() {
    let timeline = r#"{"at": 0, "do": {"travel": {"speed": 1}}}, {"at": 0.2, "do": {"pause": true}},
        {"at": 0.5, "do": {"pause": false}}, {"at": 0.5, "do": {"time_scale": 2}}, {"at": 0.9, "do": {"stop": {}}}"#;
    let stage = play(timeline, &RunOptions::default());
    assert!(position(&stage, 0).distance(DVec3::Z) < 1e-5);
    assert!((stage.world.layer(stage.object(0), 0).unwrap().unwrap().time - 1.2).abs() < 1e-5);
}

#[test]
fn a_path_is_followed_round_its_corner_in_every_copy() {
    let timeline = r#"{"at": 0, "do": {"follow_path": {"points": [[0, 0, 1], [5, 0, 1]], "speed": 3}}}"#;
    let stage = play(timeline, &RunOptions { copies: 2, ..RunOptions::default() });
    assert!(position(&stage, 0).distance(DVec3::new(2.0, 0.0, 1.0)) < 1e-5);
    assert!(position(&stage, 2).distance(DVec3::new(12.0, 0.0, 1.0)) < 1e-5);
    assert!((stage.world.base(stage.object(0)).unwrap().rotation * Vec3::Z).distance(Vec3::X) < 1e-4);
}

#[test]
fn a_fade_is_halfway_at_half_its_time() {
    let timeline = r#"{"at": 0.5, "do": {"fade_layer": {"layer": 1, "weight": 0.8, "seconds": 1}}}"#;
    let stage = play(timeline, &RunOptions::default());
    assert!((stage.world.layer(stage.object(0), 1).unwrap().unwrap().weight - 0.4).abs() < 1e-5);
}

#[test]
fn equipping_replaces_what_is_in_the_slot() {
    let swap = r#"{"at": 0.3, "do": {"equip": {"name": "hand", "model": "sword", "joint": "grip_l"}}}"#;
    let stage = play(swap, &RunOptions::default());
    assert_eq!(stage.world.objects().count(), 2);
    let grip = stage.world.skeleton(stage.object(0)).unwrap().joint_index("grip_l").unwrap();
    let grip = stage.world.joint_in_world(stage.object(0), grip).unwrap().position;
    assert!(position(&stage, stage.find("a.hand", 0).unwrap()).distance(grip) < 1e-5);
    let stage = play(&format!(r#"{swap}, {{"at": 0.6, "do": {{"unequip": "hand"}}}}"#), &RunOptions::default());
    assert_eq!(stage.world.objects().count(), 1);
}

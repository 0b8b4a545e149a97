//! Metrics, expectations and the recording.

use sinew_tools::scene::{Outcome, RunOptions, run};

use crate::prepare;

fn walk(speed: f32, height: f32, keys: &str) -> Outcome {
    let scene = format!(
        r#""characters": [{{"name": "a", "model": "mannequin", "count": 9, "position": [0, {height}, 0],
            "layers": [{{"clip": "walk", "speed": 1.1}}], "start": [{{"travel": {{"speed": {speed}}}}}]}}],
        "metrics": [{{"measure": {{"foot_skate": {{"toes": ["toe_l", "toe_r"]}}}}}}, {{"who": "a_0", "measure": {{"skin": {{}}}}}}]
        {keys}"#
    );
    run(&prepare(&scene).unwrap(), &RunOptions { record: true, ..RunOptions::default() }).unwrap()
}

#[test]
fn metrics_tell_walking_from_sliding_hovering_and_sinking() {
    let figure = |speed, height, name: &str| walk(speed, height, "").report.metrics[name];
    assert!(figure(1.3, 0.0, "foot_skate") < 0.05);
    assert!(figure(0.0, 0.0, "foot_skate") > 0.9);
    assert_eq!(figure(1.3, 0.1, "toe_down_share"), 0.0);
    assert!((figure(1.3, -0.1, "ground_penetration_m") - 0.1).abs() < 0.01);
}

#[test]
fn a_bound_can_be_relative_to_another_figure() {
    let misses = |bound: &str| walk(0.0, 0.0, &format!(r#", "expect": {{"foot_skate": {bound}}}"#)).report.misses.len();
    assert_eq!(misses(r#"{"max": 0.1}"#), 1);
    assert_eq!(misses(r#"{"max": 0.1, "minus": "toe_down_share"}"#), 0);
    assert_eq!(misses(r#"{"min": 2, "over": "toe_down_share"}"#), 1);
}

#[test]
fn a_run_that_is_cut_short_is_not_held_to_a_later_bound() {
    let scene = |after: f32| {
        prepare(&format!(
            r#""characters": [{{"name": "a", "model": "mannequin"}}], "metrics": [{{"measure": {{"skin": {{}}}}}}],
            "expect": {{"vertex_speed_max": {{"min": 1, "after": {after}}}}}"#
        ))
    };
    let misses =
        |seconds| run(&scene(0.5).unwrap(), &RunOptions { seconds, ..Default::default() }).unwrap().report.misses;
    assert_eq!([Some(0.4), Some(0.5), None].map(|seconds| misses(seconds).len()), [0, 1, 1]);
    assert!(scene(2.0).err().unwrap().to_string().contains("after is 2"));
}

#[test]
fn a_crowd_records_a_stated_subset_with_what_the_world_says_of_it() {
    let Outcome { report, recording } = walk(1.3, 0.0, r#", "record": {"max_characters": 3, "follow": "a_8"}"#);
    let recording = recording.unwrap();
    assert_eq!((report.characters, report.recorded_characters), (9, 3));
    assert!(recording.note.contains("3 of 9"));
    assert_eq!(recording.characters[recording.follow.unwrap()].name, "a_8");
    assert_eq!(recording.frames.len(), 31);
    let frame = &recording.frames[10];
    assert!(frame.lines.iter().any(|line| line.category == "bounds"));
    assert!(frame.decisions[0].text.starts_with("walk") && frame.bands[0].label == "walk");
    assert!(recording.frames.iter().flat_map(|frame| &frame.events).any(|event| event.text == "layer looped: walk"));
}

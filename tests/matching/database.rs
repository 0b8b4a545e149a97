//! Building a database, and cooking it.

use sinew::cook::Package;
use sinew::{Clip, Library, MotionDatabase, MotionQuery};

use crate::{database, features, walker};

/// One channel of the frame at a time.
fn channel(database: &MotionDatabase, name: &str, clip: &str, time: f32, mirrored: bool) -> Vec<f32> {
    let range = database.channels()[database.channel_index(name).unwrap()].features();
    features(database, database.find_frame(clip, time, mirrored).unwrap())[range].to_vec()
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    let near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{found:?} is not {expected:?}");
}

#[test]
fn defaults_find_the_feet_and_mirror_every_clip() {
    let moves = database(&walker::library(), "").unwrap();
    assert_eq!((moves.feature_count(), moves.frame_count()), (27, 2 * (4 * 61 + 2 * 91)));
    assert_eq!((moves.channels()[0].joints(), moves.channels()[1].joints()), (&[3, 4][..], &[3, 4, 0][..]));
    for name in ["position", "path", "facing"] {
        let (mut own, mirrored) =
            (channel(&moves, name, "circle", 0.3, false), channel(&moves, name, "circle", 0.3, true));
        let size = if name == "position" { 3 } else { 2 };
        own.iter_mut().step_by(size).for_each(|x| *x = -*x);
        own.rotate_left(if name == "position" { 3 } else { 0 });
        assert_near(&mirrored, &own, 1e-3);
    }
}

#[test]
fn features_are_what_the_clips_do_and_only_loops_wrap() {
    let keys = r#""channels": [{"type": "path", "times": [-1, 1, 3]}, {"type": "facing", "times": [1]},
        {"type": "velocity", "joints": ["foot_l", "hips"]}, {"type": "curve", "curves": ["effort"]}]"#;
    let moves = database(&walker::library(), keys).unwrap();
    assert_near(&channel(&moves, "path", "walk", 1.9, false), &[0.0, -1.5, 0.0, 1.5, 0.0, 4.5], 0.01);
    assert_near(&channel(&moves, "velocity", "walk", 0.2, false), &[0.0, 0.0, 0.0, 0.0, 0.0, 1.5], 0.01);
    assert_near(&channel(&moves, "facing", "circle", 1.5, false), &[1f32.sin(), 1f32.cos()], 0.01);
    assert_near(&channel(&moves, "curve", "run", 1.0, true), &[4.0], 1e-3);
    assert_near(&channel(&moves, "path", "stop", 2.7, false)[2..], &[0.0; 4], 1e-3);
    assert_near(&channel(&moves, "path", "start", 2.7, false)[2..], &[0.0, 4.0, 0.0, 12.0], 0.01);
}

#[test]
fn each_channel_counts_by_its_weight_whatever_its_size() {
    let keys = r#""end_margin": 0, "channels": [{"type": "path", "weight": 2}, {"type": "velocity", "weight": 0.5}]"#;
    let moves = database(&walker::library(), keys).unwrap();
    let count = moves.frame_count();
    let mut mean = vec![0.0; moves.feature_count()];
    (0..count)
        .for_each(|frame| mean.iter_mut().zip(features(&moves, frame)).for_each(|(sum, it)| *sum += it / count as f32));
    let cost =
        |frame, channel: usize| moves.explain_frame(&MotionQuery::new(&mean), frame).unwrap().channel_costs[channel];
    let means = [0, 1].map(|channel| (0..count).map(|frame| cost(frame, channel)).sum::<f32>() / count as f32);
    assert_near(&means, &[2.0, 0.5], 1e-3);
}

#[test]
fn rules_tag_bias_exclude_and_mirror() {
    let keys = r#""end_cost": 0, "odd_posture_cost": 0, "rules": [
        {"clips": ["st*"], "tags": ["change"], "bias": 0.5, "mirror": false},
        {"clips": ["stop"], "range": [1, 2], "tags": ["braking"], "bias": -0.25},
        {"clips": ["walk"], "range": [0, 0.5], "exclude": true}]"#;
    let moves = database(&walker::library(), keys).unwrap();
    let frame = |clip, time| moves.frame(moves.find_frame(clip, time, false).unwrap()).unwrap();
    assert_eq!(moves.tags(), ["braking", "change"]);
    assert_eq!([0.5, 1.5].map(|time| (frame("stop", time).tags, frame("stop", time).bias)), [(2, 0.5), (3, 0.25)]);
    assert_eq!([0.3, 1.0, 1.9].map(|time| frame("walk", time).searchable), [false, true, false]);
    assert!(frame("run", 1.9).searchable && !frame("stop", 2.9).searchable);
    assert!(moves.find_frame("stop", 0.0, true).is_none() && moves.find_frame("run", 0.0, true).is_some());
}

#[test]
fn mistakes_are_refused_by_name_and_place() {
    let library = walker::library();
    for (keys, expected) in [
        (r#""clips": []"#, "the database is empty"),
        (r#""rules": [{"clips": ["*"], "exclude": true}]"#, "the database is empty"),
        (r#""clips": ["wlak"]"#, r#"clips[0]: there is no clip "wlak"; did you mean "walk"?"#),
        (r#""clips": ["walk", "fly*"]"#, r#"clips[1]: there is no clip that fits "fly*""#),
        (r#""fps": 0"#, "fps: it is 0, but must be from 1 to 240"),
        (r#""channels": []"#, "channels: the list is empty"),
        (r#""channels": [{"type": "position", "joints": ["fot_l"]}]"#, r#"did you mean "foot_l"?"#),
        (r#""channels": [{"type": "path", "joints": ["hips"]}]"#, r#"takes "times", not "joints""#),
        (r#""channels": [{"type": "path"}, {"type": "path"}]"#, r#"two channels are called "path""#),
        (r#""channels": [{"type": "path", "times": [-3]}]"#, "channels[0].times[0]: it is -3, but"),
        (r#""channels": [{"type": "path", "weight": -1}]"#, "channels[0].weight"),
        (r#""channels": [{"type": "curve", "curves": ["efort"]}]"#, r#"did you mean "effort"?"#),
        (r#""rules": [{"clips": ["walk"], "range": [2, 1]}]"#, "rules[0].range: 2 s to 1 s runs backwards"),
        (r#""rules": [{"clips": ["wakl"]}]"#, r#"rules[0].clips[0]: there is no clip "wakl""#),
    ] {
        let message = database(&library, keys).unwrap_err().to_string();
        assert!(message.starts_with("moves.json:1:") && message.contains(expected), "{keys}: {message}");
    }
    assert!(database(&Library::new(), "").unwrap_err().message().contains("no clip"));
}

#[test]
fn a_package_holds_it_built() {
    let moves = database(&walker::library(), "").unwrap();
    let (mut package, library) = (Package::default(), Library::new());
    package.add(&moves);
    let assets = library.load_package(&package.to_bytes().unwrap()).unwrap();
    let loaded = library.get::<MotionDatabase>("moves").unwrap();
    assert_eq!(assets.last().unwrap().content_hash(), sinew::Asset::from(&moves).content_hash());
    assert!(library.get::<Clip>("walk").is_ok());
    let wanted = features(&moves, 100);
    assert_eq!(loaded.search(&MotionQuery::new(&wanted)), moves.search(&MotionQuery::new(&wanted)));
}

#[test]
fn a_floor_that_drifts_is_evened_out() {
    let library = walker::library();
    let idle = library.get::<Clip>("idle").unwrap();
    let mut source = idle.to_source();
    source.name = "hover".into();
    sinew::cook::clean::raise(&mut source, idle.skeleton(), 0.05).unwrap();
    library.insert(Clip::new(idle.skeleton(), &source, &sinew::ClipSettings::default()).unwrap());
    for (keys, height) in [("", 0.0), (r#""max_floor_drift": 0"#, 0.05)] {
        assert_near(
            &channel(&database(&library, keys).unwrap(), "position", "hover", 1.0, false)[1..2],
            &[height],
            1e-3,
        );
    }
}

#[test]
fn coverage_names_what_is_missing() {
    let coverage = database(&walker::library(), r#""clips": ["idle", "walk", "circle"]"#).unwrap().coverage(0);
    let gaps = coverage.gaps();
    assert!((coverage.speeds[3].turns[5] - 2.0).abs() < 0.1, "{coverage}");
    for gap in
        ["1.0 m/s: nothing", "1.5 m/s: no turns of -180°, -135°, -90°, 90°, 135°, 180°", "above 1.75 m/s: nothing"]
    {
        assert!(gaps.iter().any(|found| found == gap), "{coverage}");
    }
}

#[test]
fn a_clip_of_two_keys_cannot_claim_gigabytes() {
    let (skeleton, mut source) = (walker::skeleton(), sinew::ClipSource::new("hours"));
    source.curves.push(sinew::CurveTrack {
        name: "effort".into(),
        keys: sinew::Keys::linear(vec![0.0, 30_000.0], vec![0.0, 1.0]),
    });
    let library = sinew::Library::from_iter([sinew::Clip::new(&skeleton, &source, &Default::default()).unwrap()]);
    let refusal = database(&library, "").unwrap_err();
    assert!(refusal.message().contains("too long to measure"), "{refusal}");
}

//! The database: what it derives, and what it refuses.

use serde_json::{Value, json};
use sinew::glam::Vec3;
use sinew::*;

use crate::stage::*;

fn refusal(change: impl FnOnce(&mut Value)) -> String {
    let (library, mut interaction) = (takes(), shake());
    take(&library, "long", 3.0, Vec3::Z, 180.0, Vec3::ZERO);
    change(&mut interaction);
    build(&library, json!({"interactions": [interaction]})).unwrap_err().to_string()
}

#[test]
fn mistakes_are_refused_by_name() {
    let guest = |key: &str, value: Value| refusal(|it| it["roles"][1][key] = value);
    let cases = [
        (guest("clip", json!("long")), r#"role "guest": clip "long" lasts 3 s, but "stand" of role "host" lasts 2 s"#),
        (guest("rules", json!({"tags": ["bal"]})), r#"there is no tag "bal"; did you mean "ball"?"#),
        (guest("rules", json!({"values": {"stamna": {"min": 1}}})), r#"did you mean "stamina"?"#),
        (guest("rules", json!({"tags": ["ball"], "without": ["ball"]})), r#"tag "ball" is both needed and forbidden"#),
        (guest("rules", json!({"speed": {"min": 3, "max": 2}})), "the rule speed is impossible: min 3 is above max 2"),
        (guest("rules", json!({"distance": {"min": 5}})), "the rule distance is impossible: no entry point meets"),
        (guest("rules", json!({"facing_deg": {"within": -1}})), "the rule facing_deg is impossible"),
        (guest("rules", json!({"time": {"within": 1}})), "only a timed locator has one"),
        (guest("ghost", json!("face")), "exactly one of clip, ghost and locator"),
        (guest("name", json!("host")), r#"two are named "host""#),
        (refusal(|it| it["master"] = json!("hots")), r#"did you mean "host"?"#),
        (refusal(|it| it["entry"] = json!([0, 9])), "9 s is outside 0 to 2 s"),
        (refusal(|it| it["contacts"][0]["between"][0]["joint"] = json!("hnad")), r#"did you mean "hand"?"#),
    ];
    for (message, expected) in cases {
        assert!(
            message.contains(expected) && message.contains(r#"interaction "shake""#) && message.starts_with("set.json"),
            "{message}"
        );
    }
}

#[test]
fn the_host_is_refused_names_that_the_set_lacks() {
    let mut stage = Stage::new(&[shake()]);
    let object = stage.add(place(0.0, 0.0, 0.0), &[]);
    let (world, before) = (&stage.world, stage.world.state_hash());
    let errors = [
        (world.set_interaction_tags(object, &["bal".into()]), "ball, wall"),
        (world.set_interaction_value(object, "speed", 1.0), "stamina"),
        (world.set_interaction_value(object, "stamina", f32::NAN), "not finite"),
        (world.set_interaction_requests(object, &[InteractionRequest::new("shake")]), "greet"),
        (world.set_interaction_requests(object, &[InteractionRequest::new("greet").as_role("x")]), "guest, host"),
        (world.set_goal(object, &sinew::Goal::Velocity { velocity: Vec3::NAN, facing: Vec3::ZERO }), "not finite"),
    ];
    errors.into_iter().for_each(|(result, words)| assert!(result.unwrap_err().message().contains(words), "{words}"));
    assert!(stage.world.set_locators(1, &[Locator::point("wall", sinew::glam::DVec3::NAN)]).is_err());
    assert_eq!(stage.world.state_hash(), before);
}

#[test]
fn a_nearly_still_clip_merges_its_entry_points_and_starts_from_the_same_situations() {
    let mut stages = [0.0, 0.1].map(|merge| {
        let (library, seconds) = (takes(), 299.0 / 30.0);
        take(&library, "wait", seconds, Vec3::ZERO, 0.0, Vec3::X * 0.03);
        take(&library, "sway", seconds, Vec3::Z, 180.0, Vec3::new(-0.04, 0.0, 0.1));
        let roles = json!([{"name": "a", "clip": "wait"}, {"name": "b", "clip": "sway"}]);
        let still =
            json!({"name": "still", "roles": roles, "entry": [0, seconds], "exit": [seconds, seconds], "merge": merge});
        Stage::with(library, json!({"interactions": [still]}))
    });
    let counts = stages.each_ref().map(|stage| stage.set.interactions()[0].entry_point_count());
    assert!(counts[0] == 75 && counts[1] <= 6, "{counts:?}");
    let (random, mut started, mut only_merged) = (&mut Random::new(1), 0, 0);
    for _ in 0..3000 {
        let other = place(random.between(-1.3, 1.3), random.between(0.0, 2.0), random.between(120.0, 240.0));
        let [plain, merged] = stages.each_mut().map(|stage| {
            stage.world = World::default();
            let master = stage.add(place(0.0, 0.0, 0.0), &[InteractionRequest::new("still").as_role("a")]);
            stage.add(other, &[InteractionRequest::new("still").as_role("b")]);
            stage.run(DT);
            stage.chosen(master).is_some()
        });
        assert!(merged || !plain);
        (started, only_merged) = (started + usize::from(plain), only_merged + usize::from(merged && !plain));
    }
    println!("{counts:?} entry points; {started} starts, and {only_merged} more when merged");
    assert!(started > 500 && only_merged * 50 <= started, "{only_merged} more than {started}");
}

#[test]
fn the_coverage_map_says_where_interactions_start() {
    let mut stage = Stage::new(&[shake()]);
    let map = stage.set.coverage("greet", None, Some(std::f32::consts::PI), (6, 16)).unwrap();
    assert!(map.counts.contains(&0) && map.counts.contains(&1));
    for (cell, &count) in map.counts.iter().enumerate() {
        let (distance, angle) = map.center(cell / 16, cell % 16);
        stage.world = World::default();
        let host = stage.add(place(0.0, 0.0, 0.0), &[InteractionRequest::new("greet").as_role("host")]);
        stage.asking(place(distance * angle.sin(), distance * angle.cos(), 180.0), "greet");
        stage.run(DT);
        assert_eq!(stage.chosen(host).is_some(), count == 1, "{distance} m at {angle}");
    }
    assert!(stage.set.coverage("gret", None, None, (6, 16)).unwrap_err().message().contains("greet"));
}

#[test]
fn a_set_is_cooked_into_a_package() {
    let mut package = cook::Package::default();
    takes().assets().into_iter().for_each(|asset| package.add(asset));
    let text = json!({"kind": "interactions", "version": 1, "interactions": [shake()]}).to_string();
    package.add_document(JsonDocument::parse("manners.json", text.as_bytes()).unwrap());
    let library = Library::new();
    library.load_package(&package.to_bytes().unwrap()).unwrap();
    assert_eq!(library.get::<InteractionSet>("manners").unwrap().find("shake").unwrap().contacts().len(), 1);
}

#[test]
fn a_take_that_begins_with_a_t_pose_is_refused_with_a_trim_that_skips_it() {
    for (fps, from) in [(120.0, 0.01), (60.0, 0.02), (30.0, 0.04)] {
        let (library, mut source) = (takes(), ClipSource::new("face"));
        let turns = [0.0, 1.4, 1.5].map(sinew::glam::Quat::from_rotation_x);
        let rotation = Some(RotationKeys::linear(vec![0.0, 1.0 / fps, 2.0], turns));
        source.joints.push(JointTrack { joint: 3, rotation, ..Default::default() });
        library.insert(Clip::new(&figure(), &source, &ClipSettings::default()).unwrap());
        let message = build(&library, json!({"interactions": [shake()]})).unwrap_err().to_string();
        assert!(message.contains("--drop-t-pose") && message.contains(&format!("[{from}, 2]")), "{message}");
        let mut trimmed = shake();
        trimmed["trim"] = json!([from, 2]);
        build(&library, json!({"interactions": [trimmed]})).unwrap();
    }
}

#[test]
fn a_graphs_requests_are_checked_against_the_set_whichever_comes_first() {
    for (request, advice) in [("gret", r#"did you mean "greet"?"#), ("greet/hots", r#"did you mean "host"?"#)] {
        let mut stage = Stage::new(&[shake()]);
        let graph = json!({"kind": "graph", "version": 1, "root": {"clip": "stand", "requests": request}});
        let graph = stage.library.load_json("moods.json", graph.to_string().as_bytes()).unwrap();
        let object = stage.add(place(0.0, 0.0, 0.0), &[]);
        let (world, before) = (&stage.world, stage.world.state_hash());
        let second = world.add_component(object, &graph).unwrap_err();
        assert_eq!(world.state_hash(), before);
        let sound = json!({"kind": "graph", "version": 1, "root": {"clip": "stand", "requests": "greet/host"}});
        let sound = stage.library.load_json("moods.json", sound.to_string().as_bytes()).unwrap();
        world.add_component(object, &sound).unwrap();
        let reloaded = stage.world.replace_assets(&[(sound, graph.clone())]).unwrap_err();
        let world = &stage.world;
        world.remove_component(object, &stage.set).and(world.add_component(object, &graph)).unwrap();
        for error in [second, reloaded, world.add_component(object, &stage.set).unwrap_err()] {
            let message = error.to_string();
            assert!(message.contains(r#"graph "moods""#) && message.contains(advice), "{message}");
        }
    }
}

#[test]
fn a_small_file_cannot_ask_for_millions_of_entry_frames() {
    let library = takes();
    take(&library, "long", 16.0, Vec3::ZERO, 0.0, Vec3::ZERO);
    let roles: Vec<Value> = (0..6).map(|index| json!({"name": format!("role{index}"), "clip": "long"})).collect();
    let dense = |index| json!({"name": format!("dense{index}"), "fps": 1000, "frame_step": 1, "entry": [0, 15], "roles": roles});
    let refusal = build(&library, json!({"interactions": (0..1000).map(dense).collect::<Vec<_>>()})).unwrap_err();
    assert!(refusal.message().contains("a set has at most"), "{refusal}");
}

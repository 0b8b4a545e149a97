//! Who does what with whom.

use serde_json::{Value, json};
use sinew::glam::{DVec3, Vec3};
use sinew::*;

use crate::stage::*;

#[test]
fn the_evaluator_chooses_what_an_exhaustive_search_does_and_claims_nobody_twice() {
    let (mut stage, mut chosen) = (many_interactions(1000), 0);
    for seed in 0..6 {
        let [fast, exhaustive] = [false, true].map(|exhaustive| {
            let cast = scatter(&mut stage, 22, seed, InteractionRequest::new("clash"));
            stage.world.match_exhaustively(exhaustive);
            stage.run(0.15);
            for status in cast.iter().filter_map(|&object| stage.world.interaction(object).unwrap()) {
                let mut members = status.start.members.iter().filter_map(|member| member.object());
                assert!(members.all(|other| stage.world.interaction(other).unwrap().unwrap().start == status.start));
                chosen += 1;
            }
            stage.world.state_hash().unwrap()
        });
        assert_eq!(fast, exhaustive, "seed {seed}");
    }
    assert!(chosen > 100, "{chosen}");
}

#[test]
fn widening_holds_a_choice_under_noise() {
    let changes = [0.0, 0.3].map(|widen| {
        let mut stage = many_interactions(200);
        let interactions: Vec<Value> = (0..200)
            .map(|index| {
                let roles =
                    json!([{"name": "first", "clip": "stand"}, {"name": "second", "clip": format!("second{index}")}]);
                json!({"name": format!("clash{index}"), "type": "clash", "entry": [0, 0.9], "roles": roles})
            })
            .collect();
        stage.set = build(&stage.library, json!({"widen": widen, "interactions": interactions})).unwrap();
        let cast = scatter(&mut stage, 44, 1, InteractionRequest::new("clash").previewed());
        let homes: Vec<_> = cast.iter().map(|&object| stage.world.base(object).unwrap()).collect();
        let (random, mut last, mut changes) = (&mut Random::new(2), vec![None; cast.len()], 0);
        for frame in 0..200 {
            for (&object, home) in cast.iter().zip(&homes) {
                let noise = place(random.between(-0.01, 0.01), random.between(-0.01, 0.01), random.between(-1.0, 1.0));
                stage
                    .world
                    .set_base(
                        object,
                        WorldTransform::new(home.position + noise.position, home.rotation * noise.rotation),
                    )
                    .unwrap();
            }
            stage.run(DT);
            for (&object, last) in cast.iter().zip(&mut last) {
                let now = stage
                    .world
                    .interaction(object)
                    .unwrap()
                    .map(|it| (it.start.interaction, it.start.frame, it.start.members));
                changes += usize::from(std::mem::replace(last, now) != now && frame > 0);
            }
        }
        changes
    });
    println!("changes without and with widening: {changes:?}");
    assert!(changes[0] > 100 && changes[1] * 5 <= changes[0], "{changes:?}");
}

#[test]
fn every_rejection_has_its_reason() {
    let mut strict = shake();
    strict["roles"][1]["rules"] = json!({"tags": ["ball"], "without": ["wall"], "values": {"stamina": {"min": 0.5}}});
    let mut stage = Stage::new(&[strict]);
    let host = stage.add(place(0.0, 0.0, 0.0), &[InteractionRequest::new("greet").as_role("host")]);
    let expect = |stage: &mut Stage, reason: RejectionReason| {
        stage.run(DT);
        assert_eq!((stage.chosen(host), stage.reason(host)), (None, reason));
    };
    expect(&mut stage, RejectionReason::Nobody);
    let guest = stage.add(place(0.0, 3.0, 180.0), &[]);
    expect(&mut stage, RejectionReason::MissingTag);
    stage.world.set_interaction_tags(guest, &["ball".into(), "wall".into()]).unwrap();
    expect(&mut stage, RejectionReason::ForbiddenTag);
    stage.world.set_interaction_tags(guest, &["ball".into()]).unwrap();
    expect(&mut stage, RejectionReason::Value);
    stage.world.set_interaction_value(guest, "stamina", 1.0).unwrap();
    expect(&mut stage, RejectionReason::Unwilling);
    stage.world.set_interaction_requests(guest, &[InteractionRequest::new("greet").as_role("guest")]).unwrap();
    expect(&mut stage, RejectionReason::Distance);
    assert!(
        stage
            .world
            .explain(host)
            .unwrap()
            .iter()
            .any(|it| it.detail == "guest: distance is 3.00, outside 0.30 to 1.50")
    );
    let above = WorldTransform { position: DVec3::new(0.0, 1.0, 1.0), ..place(0.0, 0.0, 180.0) };
    for (base, reason) in [
        (place(1.0, 0.0, 180.0), RejectionReason::Angle),
        (place(0.0, 1.0, 90.0), RejectionReason::Facing),
        (above, RejectionReason::Height),
    ] {
        stage.world.teleport(guest, base).unwrap();
        expect(&mut stage, reason);
    }
    stage
        .world
        .teleport(guest, place(0.0, 1.0, 180.0))
        .and(stage.world.set_goal(guest, &sinew::Goal::Velocity { velocity: Vec3::X * 5.0, facing: Vec3::ZERO }))
        .unwrap();
    expect(&mut stage, RejectionReason::Speed);
    stage.run(0.3);
    assert_eq!(stage.chosen(host), Some("shake"));
}

#[test]
fn the_path_rule_rejects_a_clip_that_leads_away_from_the_player() {
    let roles = json!([{"name": "a", "clip": "walk"}, {"name": "b", "clip": "face", "unasked": true}]);
    let mut stage = Stage::new(&[json!({"name": "meet", "roles": roles})]);
    let walker = stage.asking(place(0.0, 0.0, 0.0), "meet");
    stage.add(place(0.0, 1.8, 180.0), &[]);
    stage.world.set_goal(walker, &sinew::Goal::Velocity { velocity: Vec3::NEG_Z, facing: Vec3::ZERO }).unwrap();
    stage.run(0.1);
    assert_eq!((stage.chosen(walker), stage.reason(walker)), (None, RejectionReason::Path));
    stage.world.set_goal(walker, &sinew::Goal::Velocity { velocity: Vec3::Z, facing: Vec3::ZERO }).unwrap();
    stage.run(DT);
    assert_eq!(stage.chosen(walker), Some("meet"));
}

#[test]
fn the_pose_ranks_frames_that_the_rules_cannot_tell_apart() {
    let (library, mut source) = (takes(), ClipSource::new("raise"));
    let turns = [0.0, -1.5].map(sinew::glam::Quat::from_rotation_x);
    source.joints.push(JointTrack {
        joint: 3,
        rotation: Some(RotationKeys::linear(vec![0.0, 2.0], turns)),
        ..Default::default()
    });
    let raise = Clip::new(&figure(), &source, &ClipSettings::default()).unwrap();
    library.insert(&raise);
    let roles =
        json!([{"name": "a", "clip": "raise", "pose_weight": 10}, {"name": "b", "clip": "face", "unasked": true}]);
    let set = json!({"pose_joints": ["hand"], "interactions": [{"name": "hail", "entry": [0, 1.5], "roles": roles}]});
    let mut stage = Stage::with(library, set);
    let (hailer, _) = (stage.add(place(0.0, 0.0, 0.0), &[]), stage.add(place(0.0, 0.9, 180.0), &[]));
    stage.world.set_layers(hailer, &[Layer::new(&raise).at(0.8).with_speed(0.0)]).unwrap();
    stage.run(0.1);
    stage.world.set_interaction_requests(hailer, &[InteractionRequest::new("hail")]).unwrap();
    stage.run(DT);
    assert_eq!(stage.world.interaction(hailer).unwrap().unwrap().start.frame, 24);
}

#[test]
fn a_ghost_is_neither_claimed_nor_moved_and_requery_follows_it_when_it_turns() {
    let hit = |name: &str| json!({"name": name, "type": "hit", "entry": [0, 1], "roles": [{"name": "hitter", "clip": "stand"}, {"name": "victim", "ghost": name}]});
    let mut stage = Stage::new(&[hit("face"), hit("back"), shake()]);
    let (hitter, victim) = (stage.asking(place(0.0, 0.0, 0.0), "hit"), stage.add(place(0.1, 1.0, 180.0), &[]));
    stage.run(0.3);
    assert_eq!((stage.chosen(hitter), stage.chosen(victim)), (Some("face"), None));
    assert_eq!(stage.world.base(victim).unwrap(), place(0.1, 1.0, 180.0));
    stage.world.set_base(victim, place(0.1, 1.0, 0.0)).unwrap();
    stage.world.set_interaction_requests(victim, &[InteractionRequest::new("greet")]).unwrap();
    stage.asking(place(0.1, 1.9, 180.0), "greet");
    let events = stage.run(0.1);
    assert_eq!((stage.chosen(hitter), stage.chosen(victim)), (Some("back"), Some("shake")));
    assert_eq!(events.iter().filter(|event| event.kind == EventKind::InteractionSwitched).count(), 1);
}

#[test]
fn a_third_character_joins_a_running_interaction() {
    let mut trio = shake();
    trio["roles"].as_array_mut().unwrap().push(json!({"name": "third", "clip": "beside"}));
    (trio["name"], trio["priority"]) = (json!("trio"), json!(1));
    let mut stage = Stage::new(&[shake(), trio]);
    let host = stage.add(place(0.0, 0.0, 0.0), &[InteractionRequest::new("greet").as_role("host").only_once()]);
    let guest = stage.asking(place(0.0, 1.0, 180.0), "greet");
    stage.run(0.15);
    assert_eq!(stage.chosen(guest), Some("shake"));
    let third = stage.asking(place(1.1, 0.0, -90.0), "greet");
    let kinds: Vec<_> = stage.run(DT).iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::InteractionSwitched, EventKind::InteractionSwitched, EventKind::InteractionStarted]);
    assert!([host, guest, third].iter().all(|&object| stage.chosen(object) == Some("trio")));
}

#[test]
fn crossing_paths_are_chosen_ahead_and_start_at_the_best_moment() {
    let mut planned = shake();
    planned["approach"] = json!(1.5);
    let mut stage = Stage::new(&[planned]);
    let (host, guest) = (stage.asking(place(0.0, 0.0, 0.0), "greet"), stage.asking(place(0.0, 3.5, 180.0), "greet"));
    stage.world.set_goal(guest, &sinew::Goal::Velocity { velocity: Vec3::NEG_Z, facing: Vec3::ZERO }).unwrap();
    let (mut z, mut planned_at) = (3.5, 0.0_f32);
    while z > 0.0 && stage.world.interaction(host).unwrap().is_none_or(|it| it.stage == InteractionStage::Approaching) {
        z -= DT;
        stage.world.set_base(guest, place(0.0, z, 180.0)).unwrap();
        stage.run(DT);
        planned_at = planned_at.max(if stage.chosen(host).is_some() { z } else { 0.0 });
    }
    assert!(planned_at > 2.5 && (z - 0.9).abs() < 0.1, "planned at {planned_at} m, started at {z} m");
}

#[test]
fn graph_states_request_interactions_and_host_them_below_later_layers() {
    let mut stage = Stage::new(&[shake()]);
    let mut source = ClipSource::new("swing");
    let turn = sinew::glam::Quat::from_rotation_y(1.0);
    source.joints.push(JointTrack {
        joint: HAND,
        rotation: Some(RotationKeys::linear(vec![0.0, 1.0], [turn; 2])),
        ..Default::default()
    });
    stage.library.insert(Clip::new(&figure(), &source, &ClipSettings::default()).unwrap());
    let moods = json!([{"clip": "stand", "when": "friendly", "requests": "greet/host"}, {"clip": "stand"}]);
    let graph = json!({
        "kind": "graph", "version": 1, "parameters": {"friendly": "bool"}, "masks": {"hand": {"hand": 1}},
        "root": {"layers": [{"select": moods, "interaction": true}, {"clip": "swing", "mask": "hand"}]}
    });
    let (host, _) = (stage.add(place(0.0, 0.0, 0.0), &[]), stage.asking(place(0.0, 0.9, 180.0), "greet"));
    stage
        .world
        .add_component(host, stage.library.load_json("moods.json", graph.to_string().as_bytes()).unwrap())
        .unwrap();
    stage.run(0.2);
    assert_eq!(stage.chosen(host), None);
    stage.world.set_parameter(host, "friendly", true).unwrap();
    stage.run(0.5);
    let mut locals = [Transform::IDENTITY; 6];
    stage.world.read_pose(host, &mut locals).unwrap();
    assert_eq!(stage.world.interaction(host).unwrap().unwrap().weight, 1.0);
    assert!(locals[HAND].rotation.angle_between(turn) < 0.01);
}

#[test]
fn motion_matching_steers_a_participant_to_its_entry() {
    let roles = json!([{"name": "a", "clip": "walk"}, {"name": "b", "clip": "face", "share": 0, "unasked": true}]);
    let astray = [0.0, 2.0].map(|approach| {
        let mut stage = Stage::new(&[json!({"name": "meet", "entry": [0, 0], "approach": approach, "roles": roles})]);
        let mut source = ClipSource::new("stride");
        let translation = Some(Keys::linear(vec![0.0, 12.0], vec![Vec3::ZERO, Vec3::Z * 12.0]));
        source.joints.push(JointTrack { joint: 0, translation, ..Default::default() });
        stage.library.insert(Clip::new(&figure(), &source, &ClipSettings::default()).unwrap());
        let channels = json!([{"type": "path", "times": [0.3, 0.6]}, {"type": "facing", "times": [0.3, 0.6]}]);
        let database = json!({"kind": "motion_database", "version": 1, "clips": ["stride"], "channels": channels});
        let graph = json!({"kind": "graph", "version": 1, "root": {"match": {"database": "strides"}}});
        stage.library.load_json("strides.json", database.to_string().as_bytes()).unwrap();
        let graph = stage.library.load_json("walker.json", graph.to_string().as_bytes()).unwrap();
        let (walker, _) = (stage.asking(place(0.45, -4.0, 0.0), "meet"), stage.add(place(0.0, 0.9, 180.0), &[]));
        stage.world.add_component(walker, graph).unwrap();
        stage.world.set_goal(walker, &Goal::Velocity { velocity: Vec3::Z, facing: Vec3::ZERO }).unwrap();
        stage.world.set_goal(walker, &sinew::Goal::Velocity { velocity: Vec3::Z, facing: Vec3::ZERO }).unwrap();
        let started = (0..400).any(|_| stage.run(DT).iter().any(|event| event.kind == EventKind::InteractionStarted));
        assert!(started, "with an approach of {approach} s");
        stage.world.base(walker).unwrap().position.distance(DVec3::NEG_Z)
    });
    println!("metres from the entry, without and with an approach: {astray:?}");
    assert!(astray[0] > 0.45 && astray[1] < 0.25, "{astray:?}");
}

#[test]
fn a_far_rejection_gives_the_range_of_all_entry_points() {
    let roles = json!([{"name": "a", "clip": "walk"}, {"name": "b", "clip": "face", "unasked": true}]);
    let mut stage = Stage::new(&[json!({"name": "meet", "entry": [0, 0.8], "roles": roles})]);
    let walker = stage.asking(place(0.0, 0.0, 0.0), "meet");
    let says = |stage: &Stage, words: &str| {
        let decisions = stage.world.explain(walker).unwrap();
        assert!(decisions.iter().any(|it| it.detail.contains(words)), "{decisions:?}");
    };
    says(&stage, "b: no other character with this interaction set");
    stage.add(place(0.0, 5.0, 180.0), &[]);
    stage.run(DT);
    says(&stage, "b: distance is 5.00, outside 0.50 to 2.50");
}

#[test]
fn a_ghosts_pose_is_compared_with_its_track_and_left_alone() {
    let (library, mut source) = (takes(), ClipSource::new("guard"));
    let (times, turn) = (vec![0.0, 1.0, 2.0], sinew::glam::Quat::from_rotation_x(-1.5));
    let places = vec![Vec3::Z * 0.9, Vec3::Z * 0.9, Vec3::new(0.01, 0.0, 0.9)];
    let translation = Some(Keys::linear(times.clone(), places));
    source.joints.push(JointTrack { joint: 0, translation, ..Default::default() });
    let raised = JointTrack { joint: 3, rotation: Some(RotationKeys::linear(times, [turn; 3])), ..Default::default() };
    source.joints.push(raised);
    library.insert(Clip::new(&figure(), &source, &ClipSettings::default()).unwrap());
    source.joints.remove(0);
    let raise = Clip::new(&figure(), &source, &ClipSettings::default()).unwrap();
    let hit = |name: &str| {
        let roles = json!([{"name": "hitter", "clip": "stand"}, {"name": "victim", "ghost": name, "pose_weight": 1}]);
        json!({"name": name, "type": "hit", "roles": roles})
    };
    let mut stage = Stage::with(library, json!({"pose_joints": ["hand"], "interactions": [hit("back"), hit("guard")]}));
    for (layers, expected) in [(vec![], "back"), (vec![Layer::new(&raise)], "guard")] {
        stage.world = World::default();
        let (hitter, victim) = (stage.add(place(0.0, 0.0, 0.0), &[]), stage.add(place(0.0, 0.9, 0.0), &[]));
        stage.world.set_layers(victim, &layers).unwrap();
        stage.run(0.1);
        let hand = stage.hand(victim);
        stage.world.set_interaction_requests(hitter, &[InteractionRequest::new("hit")]).unwrap();
        stage.run(0.3);
        assert_eq!(stage.chosen(hitter), Some(expected));
        assert!(stage.hand(victim).distance(hand) < 1e-4);
    }
}

#[test]
fn six_roles_are_filled_from_a_throng_in_which_everybody_fits() {
    let role =
        |index: usize| json!({"name": format!("role{index}"), "clip": if index == 0 { "stand" } else { "face" }});
    let mut stage =
        Stage::new(&[json!({"name": "huddle", "entry": [0, 0], "roles": (0..6).map(role).collect::<Vec<_>>()})]);
    // There are over a hundred million casts.
    let throng: Vec<Object> =
        (0..45).map(|index| stage.asking(place(0.0, 0.905 + 0.01 * index as f32, 180.0), "huddle")).collect();
    let master = stage.add(place(0.0, 0.0, 0.0), &[InteractionRequest::new("huddle").with_partner(throng[40])]);
    stage.run(DT);
    let playing: Vec<usize> = (0..45).filter(|&index| stage.chosen(throng[index]).is_some()).collect();
    assert_eq!((stage.chosen(master), playing), (Some("huddle"), vec![0, 1, 2, 3, 40]));
}

#[test]
fn a_partner_that_is_too_fast_for_the_grid_is_still_approached() {
    let roles = json!([{"name": "host", "clip": "stand"}, {"name": "guest", "clip": "face", "rules": {"speed": {"within": 100}}}]);
    let mut stage = Stage::new(&[json!({"name": "meet", "approach": 2, "roles": roles})]);
    let (host, guest) = (stage.asking(place(0.0, 0.0, 0.0), "meet"), stage.asking(place(0.0, 31.9, 180.0), "meet"));
    for bystander in 1..20 {
        stage.add(place(10.0 * bystander as f32, 0.0, 0.0), &[]);
    }
    stage.run(DT);
    for z in [30.9, 29.9, 28.9, 27.9] {
        stage.world.set_base(guest, place(0.0, z, 180.0)).unwrap();
        stage.run(DT);
    }
    assert_eq!(
        stage.world.interaction(host).unwrap().map(|it| (it.stage, it.wait)),
        Some((InteractionStage::Approaching, 0.45))
    );
}

use serde_json::{Value as Json, json};
use sinew::*;

use crate::rig::*;

fn version(states: Json, speed: f32) -> Json {
    json!({
        "parameters": {"go": "bool"},
        "clips": {"ramp": {"speed": speed, "events": [{"name": "open", "time": 0.1, "end": 0.9}]}},
        "root": {"machine": {"start": "idle", "states": states, "transitions": [{"to": "act", "when": "go", "seconds": 0}]}},
    })
}

fn acting() -> (Actor, Asset) {
    let mut actor = Actor::new(version(json!({"idle": "a", "act": "ramp"}), 1.0));
    actor.set("go", true).step(0.4).log.clear();
    let graph = actor.library.find("graph", "moves").unwrap();
    (actor, graph)
}

#[test]
fn an_edited_graph_keeps_states_times_parameters_and_windows() {
    let (mut actor, old) = acting();
    let mut edited = version(json!({"aaa": "c", "idle": "b", "act": "ramp"}), 2.0);
    edited["parameters"]["added"] = json!("float");
    actor.world.replace_assets(&[(old, build(&actor.library, edited).unwrap())]).unwrap();
    near(actor.step(0.1).hand(), 0.6, 1e-4);
    assert_eq!(actor.world.parameter(actor.object, "go"), Ok(Value::Bool(true)));
    assert_eq!(actor.step(0.18).log, ["WindowEnded open"]);
}

#[test]
fn a_state_that_is_gone_ends_its_windows_and_the_machine_starts_again() {
    let (mut actor, old) = acting();
    let mut edited = version(json!({"idle": "a", "other": "b"}), 1.0);
    edited["root"]["machine"]["transitions"] = json!([]);
    actor.world.replace_assets(&[(old, build(&actor.library, edited).unwrap())]).unwrap();
    near(actor.step(0.1).hand(), 1.0, 1e-4);
    assert_eq!(actor.log, ["WindowEnded open!", "StateExited ", "StateEntered idle"]);
}

#[test]
fn a_reloaded_clip_reaches_the_graphs_that_use_it() {
    let (mut actor, graph) = acting();
    let doubled = clip("ramp", 1.0, false, |share, pose| pose[HAND].translation.x = 2.0 * share);
    actor.world.replace_assets(&[(actor.clip("ramp").into(), (&doubled).into())]).unwrap();
    near(actor.step(0.1).hand(), 1.0, 1e-4);

    // The host still knows the graph by the version that it loaded.
    let edited = build(&actor.library, version(json!({"idle": "a", "act": "c"}), 1.0)).unwrap();
    actor.world.replace_assets(&[(graph, edited)]).unwrap();
    near(actor.step(0.1).hand(), 4.0, 1e-4);
}

#[test]
fn a_version_that_does_not_fit_is_refused_and_the_old_one_stays() {
    let (mut actor, old) = acting();
    let before = actor.world.state_hash();
    let short = clip("ramp", 0.5, false, |_, _| {});
    let refusal = actor.world.replace_assets(&[(actor.clip("ramp").into(), short.into())]).unwrap_err();
    assert!(refusal.message().contains("clips.ramp.events[0].end: 0.9 s is outside"), "{refusal}");
    actor.library.insert(crate::synthetic::clip(&crate::synthetic::skeleton(5, 1), 1));
    let foreign = build(&actor.library, json!({"root": "swing1"})).unwrap();
    assert_eq!(actor.world.replace_assets(&[(old, foreign)]).unwrap_err().kind(), ErrorKind::Mismatch);
    assert_eq!(actor.world.state_hash(), before);
    near(actor.step(0.1).hand(), 0.5, 1e-4);
}

#[test]
fn clips_and_moves_that_the_host_plays_reload_too() {
    let mut actor = Actor::bare();
    let played = actor
        .library
        .load_json("half.json", br#"{"kind": "move", "version": 1, "clip": "ramp", "start": 0.5}"#)
        .unwrap();
    near(actor.play(&played.downcast::<Move>().unwrap(), Play::default()).step(0.1).hand(), 0.6, 1e-4);
    let doubled = clip("ramp", 1.0, false, |share, pose| pose[HAND].translation.x = 2.0 * share);
    actor.world.replace_assets(&[(actor.clip("ramp").into(), doubled.into())]).unwrap();
    near(actor.step(0.1).hand(), 1.4, 1e-4);
}

#[test]
fn any_graph_can_replace_any_other_at_any_moment() {
    let others = [
        json!({"root": "a"}),
        json!({"skeleton": "rig", "root": {"slot": "action"}}),
        json!({"root": {"layers": [{"mix": ["b", "c"]}, {"slot": "action"}, "a"]}}),
    ];
    for (frames, other) in (1..60).zip(others.iter().cycle()) {
        let mut actor = Actor::new(busy_graph());
        actor.play("lunge", Play::default()).steps(frames, 0.07);
        let (busy, other) =
            (actor.library.find("graph", "moves").unwrap(), build(&actor.library, other.clone()).unwrap());
        for pair in [(busy.clone(), other.clone()), (other, busy.clone())] {
            actor.world.replace_assets(&[pair]).unwrap();
            actor.world.begin_frame(0.0).and(actor.world.run_phase(Phase::Pose, &Inline)).unwrap();
            assert!(actor.steps(3, 0.07).hand().is_finite());
        }
        actor.world.remove_component(actor.object, busy).unwrap();
        actor.step(0.0);
        assert_eq!(actor.heard("WindowBegan").len(), actor.heard("WindowEnded").len(), "{:?}", actor.log);
        assert_eq!(actor.heard("StateEntered").len(), actor.heard("StateExited").len(), "{:?}", actor.log);
    }
}

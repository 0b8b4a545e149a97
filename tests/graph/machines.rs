use serde_json::{Value as Json, json};
use sinew::*;

use crate::rig::*;

fn machine(transitions: Json) -> Actor {
    let events = json!([{"name": "beat", "time": 0.25}, {"name": "combo", "time": 0.5, "end": 0.7}]);
    Actor::new(json!({
        "parameters": {"go": "trigger", "soon": {"type": "trigger", "lasts": 0.3}, "on": "bool"},
        "transition": {"seconds": 0},
        "clips": {"first": {"clip": "a", "cut": 0.8, "events": events}},
        "root": {"machine": {"start": "first", "states": {"first": "first", "b": "b", "c": "c", "ramp": "ramp"}, "transitions": transitions}},
    }))
}

#[test]
fn time_left_over_from_a_transition_goes_to_the_next_state() {
    for (key, value, at) in [
        ("after", json!(0.3), 0.3),
        ("at", json!("cut"), 0.8),
        ("at", json!("end"), 1.0),
        ("on", json!("beat"), 0.25),
        ("during", json!("combo"), 0.5),
    ] {
        near(machine(json!([{"from": "first", "to": "ramp", key: value}])).step(1.1).hand(), 1.1 - at, 1e-4);
    }
    near(machine(json!([{"to": "ramp", "after": 1, "start": 0.5}])).step(1.1).hand(), 0.6, 1e-4);
}

#[test]
fn priority_wins_and_then_order() {
    let mut actor = machine(
        json!([{"from": "first", "to": "b", "when": "go or on"}, {"to": "c", "when": "go && on", "priority": 1}]),
    );
    near(actor.step(0.1).set("go", Value::Trigger).set("on", true).step(0.1).hand(), 4.0, 1e-4);
    assert_eq!(actor.heard("State"), ["StateEntered first", "StateExited first", "StateEntered c"]);
    let why = &actor.world.explain(actor.object).unwrap()[0];
    assert_eq!((&*why.choice, &*why.detail), ("c", "entered 0.10 s ago, when go && on"));
}

#[test]
fn a_trigger_is_used_once_and_waits_only_as_long_as_it_lasts() {
    let mut actor =
        machine(json!([{"from": "first", "to": "b", "when": "go"}, {"from": "b", "to": "c", "when": "go"}]));
    near(actor.step(0.1).set("go", Value::Trigger).steps(3, 0.1).hand(), 2.0, 1e-4);
    for (trigger, pressed, hand) in [("go", 0.4, 1.0), ("soon", 0.3, 2.0), ("soon", 0.1, 1.0), ("go", 0.6, 2.0)] {
        let mut actor = machine(json!([{"to": "b", "when": trigger, "during": "combo"}]));
        near(actor.step(pressed).set(trigger, Value::Trigger).step(1.0).hand(), hand, 1e-4);
        assert_eq!(actor.world.parameter(actor.object, trigger), Ok(Value::Bool(false)));
    }
}

#[test]
fn a_bridge_plays_between_two_states_and_can_be_interrupted() {
    let transitions = json!([{"from": "first", "to": "b", "when": "on", "via": "ramp"}, {"to": "c", "when": "go"}]);
    let mut actor = machine(transitions.clone());
    near(actor.step(0.1).set("on", true).step(0.6).hand(), 0.6, 1e-4);
    near(actor.step(0.6).hand(), 2.0, 1e-4);
    near(machine(transitions).set("on", true).step(0.6).set("go", Value::Trigger).step(0.1).hand(), 4.0, 1e-4);
}

#[test]
fn a_state_can_fade_into_itself() {
    let mut actor =
        machine(json!([{"from": ["first", "ramp"], "to": "ramp", "when": "go", "seconds": 0.2, "ease": "linear"}]));
    actor.set("go", Value::Trigger).step(0.6).set("go", Value::Trigger).step(0.1);
    near(actor.hand(), 0.5 * 0.7 + 0.5 * 0.1, 1e-4);
    near(actor.world.state_weight(actor.object, "ramp").unwrap(), 1.0, 1e-6);
}

#[test]
fn states_that_hand_over_forever_still_let_time_pass() {
    let mut actor =
        machine(json!([{"from": "first", "to": "b", "when": true}, {"from": "b", "to": "first", "when": true}]));
    assert!((200..300).contains(&actor.step(1.0).heard("StateEntered").len()));
}

#[test]
fn selectors_subgraphs_and_other_graphs_nest() {
    let actor = Actor::bare();
    let inner = br#"{"kind": "graph", "version": 1, "parameters": {"go": "trigger"}, "root": {"machine": {"start": "x",
        "states": {"x": "a", "y": "b"}, "transitions": [{"to": "y", "when": "go", "seconds": 0}]}}}"#;
    actor.library.load_json("inner.graph.json", inner).unwrap();
    let mut actor = actor.running(json!({
        "parameters": {"mode": {"type": "choice", "choices": ["both", "other"]}},
        "nodes": {"pair": {"graph": "inner"}},
        "root": {"select": [
            {"when": "mode == both", "mix": [{"use": "pair"}, {"use": "pair"}]},
            {"clip": "c", "transition": {"seconds": 1, "ease": "linear"}},
        ]},
    }));
    near(actor.step(0.1).hand(), 1.0, 1e-4);
    near(actor.set("go", Value::Trigger).step(0.1).hand(), 2.0, 1e-4);
    near(actor.set("mode", "other").step(0.5).hand(), 3.0, 1e-4);
    assert_eq!(actor.heard("StateEntered").len(), actor.heard("StateExited").len());
    near(actor.step(1.0).set("mode", "both").step(1.0).hand(), 1.0, 1e-4);
}

#[test]
fn an_empty_state_lets_the_layer_below_show() {
    let upper = json!({"start": "off", "states": {"off": {"empty": true}, "on": "c"}, "transitions": [{"to": "on", "after": 1, "seconds": 1}]});
    let mut actor = Actor::new(json!({"root": {"layers": ["b", {"machine": upper}]}}));
    [(0.5, 2.0), (1.0, 3.0), (1.0, 4.0)].into_iter().for_each(|(dt, hand)| near(actor.step(dt).hand(), hand, 1e-4));
}

use serde_json::{Value as Json, json};
use sinew::*;

use crate::rig::*;

#[test]
fn mistakes_are_refused_with_their_place_and_a_suggestion() {
    let transition = |keys: Json| {
        json!({"parameters": {"speed": "float", "jump": "trigger", "stance": {"type": "choice", "choices": ["stand"]}},
        "root": {"machine": {"start": "idle", "states": {"idle": "walk"}, "transitions": [keys]}}})
    };
    let when = |text: &str| transition(json!({"to": "idle", "when": text}));
    let cases = [
        (json!({"root": {"mix": ["a", "wakl"]}}), "root.mix[1]: there is no clip \"wakl\"; did you mean \"walk\"?"),
        (
            json!({"masks": {"m": {"spien": 1}}, "root": "a"}),
            "masks.m.spien: skeleton \"rig\": there is no joint \"spien\"; did you mean \"spine\"?",
        ),
        (
            json!({"feet": {"left": "fot_l"}, "root": "a"}),
            "feet.left: skeleton \"rig\": there is no joint \"fot_l\"; did you mean \"foot_l\"?",
        ),
        (json!({"root": {"clip": "a", "sped": 2}}), "root.sped: there is no key \"sped\"; did you mean \"speed\"?"),
        (json!({"root": {"clip": "a", "weight": 2}}), "root.weight: only a part of a mix"),
        (json!({"root": {"clip": "a", "slot": "s"}}), "this has clip and slot"),
        (json!({"root": {"slot": "s"}}), "give it a \"skeleton\""),
        (
            json!({"nodes": {"x": {"use": "y"}, "y": {"use": "x"}}, "root": {"use": "x"}}),
            "nodes.y.use: the nodes form a cycle: \"x\" uses \"y\" uses \"x\"",
        ),
        (
            json!({"nodes": {"unused": "rnu"}, "root": "a"}),
            "nodes.unused: there is no clip \"rnu\"; did you mean \"run\"?",
        ),
        (json!({"clips": {"a": {"end": 7}}, "root": "a"}), "clips.a.end: 7 s is outside 0 to 1 s"),
        (json!({"clips": {"a": {"play": "pingpong"}}, "root": "a"}), "did you mean \"ping_pong\"?"),
        (
            json!({"parameters": {"x": "flaot"}, "root": "a"}),
            "parameters.x: there is no type \"flaot\"; did you mean \"float\"?",
        ),
        (when("sped > 1"), "transitions[0].when: there is no parameter \"sped\"; did you mean \"speed\"?"),
        (when("speed"), "\"speed\" is a number, but true or false is needed here; did you mean \"speed > 0\"?"),
        (when("jump > 1"), "\">\" cannot take true or false and a number"),
        (when("stance == stnad"), "did you mean \"stand\"?"),
        (when("speed = 1"), "did you mean \"==\"?"),
        (when("(speed > 1"), "has the end where \")\" should be"),
        (when(&"(".repeat(9999)), "at most 256 parts"),
        (
            transition(json!({"to": "idel", "after": 1})),
            "transitions[0].to: there is no state \"idel\"; did you mean \"idle\"?",
        ),
        (transition(json!({"to": "idle", "on": "footstpe"})), "did you mean \"footstep\"?"),
        (transition(json!({"to": "idle"})), "needs a condition"),
        (transition(json!({"to": "idle", "after": 1, "seconds": -1})), "transitions[0].seconds: a transition takes 0"),
    ];
    for (graph, expected) in cases {
        let message = build(&library(), graph).unwrap_err().to_string();
        let line: u32 =
            message.strip_prefix("moves.json:").and_then(|rest| rest.split(':').next()?.parse().ok()).unwrap();
        assert!(line > 0 && message.contains(expected), "{message}");
    }
}

#[test]
fn subgraphs_that_multiply_hit_a_limit() {
    let level = |depth: u32| {
        (format!("n{depth}"), json!({"mix": [{"use": format!("n{}", depth + 1)}, {"use": format!("n{}", depth + 1)}]}))
    };
    let nodes: serde_json::Map<_, _> = (0..20).map(level).chain([("n20".into(), json!("a"))]).collect();
    assert_eq!(
        build(&library(), json!({"nodes": nodes, "root": {"use": "n0"}})).unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
}

#[test]
fn what_a_subgraph_holds_counts_at_each_use() {
    let ways = vec![json!({"to": "only", "after": 1}); 1000];
    for leaf in [
        json!({"machine": {"start": "only", "states": {"only": "a"}, "transitions": ways}}),
        json!({"clip": "a", "name": "n".repeat(100_000)}),
    ] {
        let uses = |name: &str| json!({"mix": vec![json!({"use": name}); 48]});
        let graph = json!({"nodes": {"leaf": leaf, "row": uses("leaf")}, "root": uses("row")});
        let refusal = build(&library(), graph).unwrap_err();
        assert!(refusal.message().contains("the graph is too large"), "{refusal}");
    }
}

#[test]
fn a_step_with_too_many_events_is_cut_short() {
    let events = vec![json!({"name": "tick", "time": 0.5}); 1000];
    let mut actor = Actor::new(json!({"clips": {"a": {"speed": 1000, "events": events}}, "root": "a"}));
    actor.world.step(3600.0).unwrap();
    assert!(actor.world.events().len() < 300_000 && actor.world.warnings()[0].message.contains("too much happens"));
}

#[test]
fn refused_calls_change_nothing() {
    let mut actor = Actor::new(busy_graph());
    actor.step(0.1);
    let (world, object, before) = (&actor.world, actor.object, actor.world.state_hash());
    let foreign = crate::synthetic::clip(&crate::synthetic::skeleton(5, 1), 1);
    let refusals = [
        (world.set_parameter(object, "sped", 1.0), "it has flip, go, lean, speed"),
        (world.set_parameter(object, "speed", true), "has the type float"),
        (
            world.set_parameters([1.0, f32::NAN].map(|value| (object, "speed".into(), value.into()))),
            "item 1: the value NaN",
        ),
        (world.play(object, "lunge", &Play::in_slot("legs")), "it has action"),
        (world.play(object, &foreign, &Play::default()), "was made for skeleton"),
        (world.play(object, "lunge", &Play::default().with_speed(f32::NAN)), "the speed NaN"),
        (world.cross_fade(object, "lunge", -1.0), "not -1"),
        (world.seek(object, "action", 0.5, Seek::Jump), "nothing is playing"),
    ];
    for (result, expected) in refusals {
        assert!(result.as_ref().is_err_and(|error| error.message().contains(expected)), "{result:?}");
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn any_number_in_any_place_is_refused_or_runs() {
    fn leaves(json: &Json, path: String, found: &mut Vec<String>) {
        match json {
            Json::Object(keys) => keys.iter().for_each(|(key, value)| leaves(value, format!("{path}/{key}"), found)),
            Json::Array(items) => {
                items.iter().enumerate().for_each(|(at, value)| leaves(value, format!("{path}/{at}"), found))
            }
            _ => found.push(path),
        }
    }
    let mut paths = Vec::new();
    leaves(&busy_graph(), String::new(), &mut paths);
    for path in &paths {
        for value in [json!(0), json!(-1), json!(1e-30), json!(1e9), json!(-3e38), json!(""), json!([]), json!(null)] {
            let (mut graph, mut actor) = (busy_graph(), Actor::bare());
            *graph.pointer_mut(path).unwrap() = value.clone();
            let Ok(graph) = build(&actor.library, graph) else { continue };
            actor.world.add_component(actor.object, graph).unwrap();
            (0..12).for_each(|_| actor.world.step(0.3).unwrap());
            assert!(actor.place().is_finite() && actor.local(HAND).to_matrix().is_finite(), "{path}: {value}");
            actor
                .world
                .restore(&actor.world.snapshot().unwrap(), &actor.library)
                .unwrap_or_else(|error| panic!("{path}: {value}: {error}"));
        }
    }
}

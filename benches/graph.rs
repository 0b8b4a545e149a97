//! A thousand characters on a graph of 20 states, beside the same pose tasks with no graph behind them.
//!
//! The two worlds take turns every few frames, so that a busy machine slows both alike.
#![allow(missing_docs)]

#[path = "../tests/synthetic/mod.rs"]
mod synthetic;

use serde_json::json;
use sinew::*;

const CHARACTERS: usize = 1000;
const STATES: usize = 20;
const DT: f32 = 1.0 / 60.0;

/// Every other state is a synced blend space. Each has three ways out, and two more lead out of any.
fn graph(library: &Library) -> Asset {
    let (mut states, mut clips, mut transitions) = (json!({}), json!({}), Vec::new());
    for index in 0..STATES {
        let (name, clip) =
            (|step| format!("s{}", (index + step) % STATES), |step| format!("swing{}", (index + step) % STATES));
        let points = json!([{"at": 0, "clip": clip(0)}, {"at": 1, "clip": clip(1)}, {"at": 2, "clip": clip(2)}]);
        states[name(0)] =
            if index % 2 == 0 { json!({"blend": {"by": "speed", "points": points}}) } else { json!(clip(0)) };
        clips[clip(0)] =
            json!({"root_motion": "none", "events": [{"name": "step", "time": 0.3}, {"name": "step", "time": 1.3}]});
        transitions.push(json!({"from": name(0), "to": name(1), "when": "next"}));
        transitions.push(json!({"from": name(0), "to": name(7), "when": "speed > 3 && !hurt"}));
        transitions.push(json!({"from": name(0), "to": name(3), "after": 4}));
    }
    transitions.extend([json!({"to": "s1", "when": "hurt", "priority": 1}), json!({"to": "s2", "when": "speed < 0"})]);
    let graph = json!({
        "kind": "graph", "version": 1, "parameters": {"speed": "float", "next": "trigger", "hurt": "bool"}, "clips": clips,
        "root": {"machine": {"start": "s0", "states": states, "transitions": transitions}},
    });
    library.load_json("bench.json", graph.to_string().as_bytes()).unwrap()
}

/// Layers that sample and blend what a character's graph does now.
fn same_tasks(world: &World, object: Object, library: &Library) -> Vec<Layer> {
    let clips = world.explain(object).unwrap().into_iter().filter(|it| it.source.ends_with("clips") && it.weight > 0.0);
    let layer = |(index, clip): (usize, Decision)| {
        let time = clip.detail.split(' ').next().unwrap().parse().unwrap();
        Layer::new(&library.get(&clip.choice).unwrap()).at(time).with_weight(1.0 / (index + 1) as f32)
    };
    clips.enumerate().map(layer).collect()
}

/// Nanoseconds for each character in the animate, pose and output phases.
fn frame(world: &mut World) -> [f64; 3] {
    world.step(DT).unwrap();
    [Phase::Animate, Phase::Pose, Phase::Output]
        .map(|phase| world.phase_time(phase).as_nanos() as f64 / CHARACTERS as f64)
}

fn median(frames: &[[f64; 3]], phase: usize) -> f64 {
    let mut times: Vec<f64> = frames.iter().map(|frame| frame[phase]).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let skeleton = synthetic::skeleton(67, 0);
    let library: Library = (0..STATES as u64).map(|seed| synthetic::clip(&skeleton, seed)).collect();
    let graph = graph(&library);
    let mut settings = WorldSettings::default();
    settings.time_phases = true;
    let rounds = if std::env::args().any(|argument| argument == "--bench") { 12 } else { 1 };
    for (name, steered) in [("a tenth steered each frame", 10), ("all steered each frame", 1)] {
        let (mut running, mut bare, mut random) = (World::new(settings), World::new(settings), Random::new(1));
        let create = |world: &mut World| world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
        let pairs: Vec<_> = (0..CHARACTERS).map(|_| (create(&mut running), create(&mut bare))).collect();
        pairs.iter().for_each(|pair| running.add_component(pair.0, &graph).unwrap());
        // Each character changes state about every two seconds.
        let mut steer = |world: &World| {
            for &(object, _) in &pairs {
                if random.below(steered) == 0 {
                    world.set_parameter(object, "speed", random.between(0.0, 2.0)).unwrap();
                }
                if random.below(120) == 0 {
                    world.set_parameter(object, "next", Value::Trigger).unwrap();
                }
            }
        };
        for _ in 0..10 * rounds {
            steer(&running);
            running.step(4.0 * DT).unwrap();
        }
        let (mut with_graph, mut without, mut samples) = (Vec::new(), Vec::new(), 0);
        for _ in 0..rounds {
            for &(object, twin) in &pairs {
                let layers = same_tasks(&running, object, &library);
                samples += layers.len();
                bare.set_layers(twin, &layers).unwrap();
            }
            for _ in 0..10 {
                steer(&running);
                with_graph.push(frame(&mut running));
            }
            without.extend((0..10).map(|_| frame(&mut bare)));
        }
        let ([animate, pose, output], [_, tasks, bare_output]) =
            ([0, 1, 2].map(|it| median(&with_graph, it)), [0, 1, 2].map(|it| median(&without, it)));
        println!("graph, {name}: {:.2} samples a character", samples as f64 / (rounds * CHARACTERS) as f64);
        println!(
            "  animate {animate:.0} ns + pose {pose:.0} ns; bare pose tasks {tasks:.0} ns; ratio {:.2}",
            (animate + pose) / tasks
        );
        println!(
            "  with matrices ({output:.0} and {bare_output:.0} ns): ratio {:.2}",
            (animate + pose + output) / (tasks + bare_output)
        );
    }
}

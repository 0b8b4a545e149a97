use serde_json::json;
use sinew::*;

use crate::rig::*;

#[test]
fn an_event_at_the_start_of_a_loop_fires_once_a_lap_at_any_step() {
    for (count, dt) in [(210, 1.0 / 60.0), (14, 0.25), (1, 3.5)] {
        for speed in [1, -1] {
            let mut actor = Actor::new(
                json!({"clips": {"a": {"speed": speed, "events": [{"name": "tick", "time": 0}]}}, "root": "a"}),
            );
            // Backwards it starts from the end, so it has three laps and no start.
            assert_eq!(actor.steps(count, dt).heard("Point tick").len(), if speed > 0 { 4 } else { 3 }, "{dt}");
        }
    }
}

fn slotted() -> Actor {
    let events =
        json!([{"name": "last", "time": 1}, {"name": "middle", "time": 0.5}, {"name": "hit", "time": 0.2, "end": 0.6}]);
    Actor::new(json!({"clips": {"ramp": {"events": events}, "a": {}}, "root": {"layers": ["b", {"slot": "action"}]}}))
}

#[test]
fn an_event_on_the_last_frame_fires_once() {
    for (count, dt) in [(1, 1.0), (4, 0.25), (70, 1.0 / 60.0), (1, 5.0)] {
        let mut actor = slotted();
        actor.play("ramp", Play::default()).steps(count, dt).play("a", Play::default()).step(0.0).steps(9, 0.1);
        assert_eq!((actor.heard("Point last").len(), actor.heard("ClipFinished").len()), (1, 1), "{:?}", actor.log);
    }
}

#[test]
fn every_window_that_begins_ends_once() {
    let mut interrupted = slotted();
    interrupted.play("ramp", Play::default()).step(0.4).play("a", Play::default()).steps(20, 0.1);
    assert_eq!(interrupted.log, ["WindowBegan hit", "WindowEnded hit!"]);
    let mut crossed = slotted();
    assert_eq!(
        crossed.play("ramp", Play::default()).step(0.9).log,
        ["WindowBegan hit", "Point middle", "WindowEnded hit"]
    );
    let mut backwards = slotted();
    backwards.play("ramp", Play::default().with_speed(-1.0)).step(2.0);
    assert_eq!(
        backwards.log,
        ["Point last", "WindowBegan hit", "Point middle", "WindowEnded hit", "ClipFinished ramp"]
    );
}

#[test]
fn a_window_that_a_clip_starts_in_begins_and_removing_the_graph_ends_it() {
    let mut actor = slotted();
    actor.play("ramp", Play::default().at(0.3)).step(0.1);
    actor.world.remove_component(actor.object, actor.library.find("graph", "moves").unwrap()).unwrap();
    assert_eq!(actor.step(0.1).log, ["WindowBegan hit", "WindowEnded !"]);
    assert_eq!(actor.world.events()[0].name, NameId::of("hit"));
}

#[test]
fn a_sweep_fires_what_it_passes_and_a_jump_does_not() {
    for (how, fired) in [(Seek::Sweep, 1), (Seek::Jump, 0)] {
        let mut actor = slotted();
        actor.play("ramp", Play::default().with_transition(Transition::CUT)).step(0.4);
        actor.world.seek(actor.object, "action", 0.6, how).unwrap();
        near(actor.step(0.0).hand(), 0.6, 1e-4);
        actor.step(0.1);
        assert_eq!((actor.heard("Point middle").len(), actor.heard("WindowEnded").len()), (fired, 1));
    }
}

#[test]
fn events_of_several_layers_come_in_the_order_of_their_times() {
    let at = |name: &str, time: f32| json!({"events": [{"name": name, "time": time}]});
    let mut actor = Actor::new(
        json!({"clips": {"a": at("late", 0.7), "b": at("early", 0.3)}, "root": {"layers": ["a", {"clip": "b", "weight": 0.3}]}}),
    );
    assert_eq!(actor.step(2.0).log, ["Point early", "Point late", "Point early", "Point late"]);
}

#[test]
fn trims_speeds_and_ping_pong_set_the_time() {
    let hand_after =
        |settings, seconds| Actor::new(json!({"clips": {"ramp": settings}, "root": "ramp"})).step(seconds).hand();
    near(hand_after(json!({"start": 0.2, "end": 0.6}), 0.1), 0.3, 1e-4);
    near(hand_after(json!({"start": 0.2, "end": 0.6}), 9.0), 0.6, 1e-4);
    near(hand_after(json!({"start": 0.2, "end": 0.6, "play": "loop"}), 0.5), 0.3, 1e-4);
    near(hand_after(json!({"start": 0.2, "end": 0.6, "play": "ping_pong"}), 0.5), 0.5, 1e-4);
    near(hand_after(json!({"start": 0.2, "end": 0.6, "speed": -2}), 0.05), 0.5, 1e-4);
    near(hand_after(json!({"start": 0.4, "end": 0.4, "play": "loop"}), 3.0), 0.4, 1e-4);
}

#[test]
fn a_walk_faded_to_a_run_keeps_its_feet_and_one_footstep_a_step() {
    let machine = json!({"start": "walk", "states": {"walk": "walk", "run": "run"}, "transitions": [{"to": "run", "when": "go", "seconds": 2}]});
    for delay in [7, 31, 55] {
        let mut actor = Actor::new(json!({"parameters": {"go": "bool"}, "root": {"sync": "gait", "machine": machine}}));
        actor.steps(delay, 1.0 / 60.0).set("go", true);
        for _ in 0..200 {
            actor.step(1.0 / 60.0);
            for event in actor.world.events().iter().filter(|event| event.kind == EventKind::Footstep) {
                let [landed, other] = if event.index == 0 { [FOOT_L, FOOT_R] } else { [FOOT_R, FOOT_L] };
                // Both clips have that foot down and ahead, or the blend would not.
                near(actor.local(landed).translation.y, -1.0, 0.01);
                assert!(actor.local(landed).translation.z > 0.15 && actor.local(other).translation.z < -0.1);
                near(actor.world.foot_contact(actor.object, landed).unwrap(), 1.0, 1e-4);
            }
        }
        let steps = actor.heard("Footstep");
        assert!(steps.len() >= 7 && steps.windows(2).all(|pair| pair[0] != pair[1]), "{steps:?}");
    }
}

#[test]
fn a_whole_hour_in_one_step_loses_nothing() {
    let mut actor = Actor::new(json!({"clips": {"a": {"events": [{"name": "tick", "time": 0.5}]}}, "root": "a"}));
    assert_eq!(actor.step(3600.0).log.len(), 3600);
    assert!(actor.world.warnings().is_empty());
}

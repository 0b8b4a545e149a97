//! The choice of an action, its space check, and how it is played.

use serde_json::json;
use sinew::glam::{DVec3, Vec3};
use sinew::*;

use crate::yard::*;

fn verdicts(yard: &Yard) -> Vec<Verdict> {
    let mut choices = Vec::new();
    yard.world.action_choices(yard.animal, &mut choices).unwrap();
    choices.iter().map(|choice| choice.verdict).collect()
}

#[test]
fn actions_whose_motion_would_touch_the_surroundings_are_dropped() {
    use Verdict::*;
    let roofed = Level::floor(5.0).with([-2.0, 1.4, 0.0], [2.0, 1.6, 5.0]);
    let cramped = roofed.clone().with([0.9, 0.0, 0.0], [1.2, 1.4, 5.0]);
    for (level, action, expected) in [
        (Level::floor(5.0), "rear", [Clear, Untried, Untried]),
        (roofed, "swipe", [Touches, Clear, Untried]),
        (cramped, "sniff", [Touches, Touches, Clear]),
    ] {
        let mut yard = Yard::on(&level, json!({}), at(0.0, -2.0));
        yard.lure("toy", at(0.0, 3.0));
        let began = yard.until(EventKind::ActionBegan);
        assert_eq!((yard.world.event_name(&began).unwrap(), verdicts(&yard)), (action.into(), expected.into()));
        let rest = yard.world.joint_in_world(yard.animal, 1).unwrap().position;
        yard.run(0.5);
        assert!(yard.world.joint_in_world(yard.animal, 1).unwrap().position.distance(rest) > 0.6, "the clip plays");
    }
}

/// Runs a host that answers some frames late, and has a ceiling over everything.
fn with_late_host(yard: &mut Yard, delay: usize, body: u64) -> Event {
    let mut asked = Vec::new();
    for frame in 0..300 {
        yard.step();
        asked.push(Vec::new());
        yard.world.scene_queries(&mut asked[frame]).unwrap();
        let answer = |query: &SceneQuery| {
            let hit = SceneHit::new(query.origin, Vec3::NEG_Y, 0.0).on_body(body, WorldTransform::IDENTITY);
            query.answer((query.origin.y > 1.2).then_some(hit))
        };
        let due = frame.checked_sub(delay).map_or(&[][..], |frame| &asked[frame]);
        yard.world.answer_scene_queries(due.iter().map(answer)).unwrap();
    }
    yard.of_kind(EventKind::ActionBegan)[0]
}

#[test]
fn a_late_hosts_answers_count_and_the_target_itself_may_be_touched() {
    for (delay, body, action) in [(0, 5, "swipe"), (3, 5, "swipe"), (1, 9, "rear")] {
        let mut yard = Yard::open(json!({}), at(0.0, 0.0));
        let (toy, mut lure) = (yard.lure("toy", at(0.0, 3.0)), Lure::new("toy", 0.2));
        lure.body = 9;
        yard.world.set_lure(toy, Some(lure)).unwrap();
        assert_eq!(with_late_host(&mut yard, delay, body).name, NameId::of(action), "{delay} frames late");
    }
}

#[test]
fn with_no_answers_it_prefers_an_action_that_needs_no_space() {
    for (changes, action) in [
        (json!({}), "rear"),
        (json!({"interests": {"toy": {"actions": {"watch": 0.1}}}, "actions": {"watch": {}}}), "watch"),
    ] {
        let mut yard = Yard::open(changes, at(0.0, 0.0));
        yard.lure("toy", at(0.0, 3.0));
        assert_eq!(yard.until(EventKind::ActionBegan).name, NameId::of(action));
        assert_eq!(verdicts(&yard)[..3], [Verdict::Unanswered; 3]);
    }
}

#[test]
fn a_target_with_no_room_for_any_action_is_given_up() {
    let large = json!({"space": {"nose": 0.3}});
    let changes = json!({"actions": {"rear": large, "swipe": large, "sniff": large}});
    let mut yard = Yard::on(&Level::floor(5.0).with([-2.0, 1.0, 0.0], [2.0, 1.2, 5.0]), changes, at(0.0, -2.0));
    yard.lure("toy", at(0.0, 3.0));
    assert_eq!(yard.until(EventKind::GaveUp).index, MindReason::NoAction as u32);
}

#[test]
fn an_action_that_was_just_done_makes_way_and_the_host_can_pick_another() {
    let mut yard = Yard::on(&Level::floor(5.0), json!({"actions": {"rear": {"recovery": 60}}}), at(0.0, 0.0));
    yard.lure("toy", at(0.0, 3.0));
    assert_eq!([(); 2].map(|()| yard.until(EventKind::ActionBegan).name), ["rear", "swipe"].map(NameId::of));
    yard.order(Order::Act("sniff".into()));
    assert_eq!(yard.until(EventKind::ActionBegan).name, NameId::of("sniff"));
    yard.until(EventKind::ActionEnded);
    assert_eq!(yard.of_kind(EventKind::ActionEnded).len(), 3, "each action has one end");
}

#[test]
fn it_drives_a_graph_as_it_does_layers() {
    let mut yard = Yard::on(&Level::floor(6.0), json!({"movement": {"clip": null}}), at(0.0, -4.0));
    let graph = json!({
        "kind": "graph", "version": 1, "parameters": {"speed": "float"}, "clips": {"rear": {}},
        "root": {"layers": ["walk", {"slot": "actions"}]},
    });
    let graph = yard.library.load_json("graph.json", graph.to_string().as_bytes()).unwrap();
    yard.world.set_layers(yard.animal, &[]).and(yard.world.add_component(yard.animal, graph)).unwrap();
    yard.lure("toy", at(0.0, 4.0));
    yard.run(1.5);
    assert_eq!(yard.world.parameter(yard.animal, "speed").unwrap(), Value::Float(SPEED));
    yard.until(EventKind::ActionBegan);
    yard.run(0.2);
    assert_eq!(yard.world.playing(yard.animal, "actions").unwrap().unwrap().0, NameId::of("rear"));
    yard.order(Order::GoTo(DVec3::X * 3.0));
    yard.run(0.5);
    assert_eq!(yard.world.playing(yard.animal, "actions").unwrap(), None);
    assert!(yard.world.warnings().is_empty());
}

//! Levels of interest, and the choice of a target.

use serde_json::json;
use sinew::glam::DVec3;
use sinew::*;

use crate::yard::*;

#[test]
fn a_level_rises_with_time_falls_with_distance_and_is_spent() {
    let mut yard = Yard::open(json!({"interests": {"toy": {"start_urge": 0, "near": 4, "far": 20}}}), at(0.0, 0.0));
    let [near, far, beyond] = [3.0, 12.0, 21.0].map(|z| yard.lure("toy", at(0.0, z)));
    yard.lure("stone", at(3.0, 0.0));
    yard.run(2.0);
    assert!((yard.level(near).level - 0.2).abs() < 1e-3 && (yard.level(far).level - 0.1).abs() < 1e-3);
    let mut levels = Vec::new();
    yard.world.interest_levels(yard.animal, &mut levels).unwrap();
    assert!(levels.len() == 2 && levels.iter().all(|it| it.object != beyond));
    assert_eq!(yard.status().stage, MindStage::Idle, "nothing is over the threshold yet");
    assert_eq!(yard.until(EventKind::ActionEnded).other, near);
    assert_eq!((yard.level(near).urge, yard.level(near).outcome), (0.0, MindReason::Done));
    assert_eq!(yard.until(EventKind::TargetChosen).other, far);
}

#[test]
fn equal_lures_take_turns_and_none_is_left_on_the_way() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    let lures = [(-6.0, 2.0), (6.0, 2.0), (0.0, -7.0)].map(|(x, z)| yard.lure("toy", at(x, z)));
    yard.run(120.0);
    let (chosen, acted) = (yard.of_kind(EventKind::TargetChosen), yard.of_kind(EventKind::ActionBegan));
    assert!(chosen.len() - acted.len() <= 1, "{} chosen, {} acted on", chosen.len(), acted.len());
    assert!(lures.iter().all(|&lure| acted.iter().filter(|it| it.other == lure).count() >= 4));
}

#[test]
fn a_flickering_rival_is_ignored_and_a_steady_one_wins() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    let (first, rival) = (yard.lure("toy", at(0.0, 25.0)), yard.lure("toy", at(25.0, 5.0)));
    yard.order(Order::Urge { target: first, urge: 2.0 });
    for frame in 0..120 {
        yard.order(Order::Urge { target: rival, urge: if frame / 20 % 2 == 1 { 50.0 } else { 0.0 } });
        yard.step();
        assert_eq!(yard.status().target, first);
    }
    yard.run(1.0);
    assert_eq!((yard.status().target, yard.status().reason), (rival, MindReason::Outdone));
    assert!(yard.hardest_jolt() < 8.0, "{}", yard.hardest_jolt());
}

#[test]
fn of_too_many_lures_it_keeps_the_nearest() {
    let mut yard = Yard::open(json!({"attention": {"threshold": 100}}), at(0.0, 0.0));
    (0..100).for_each(|index| _ = yard.lure("toy", at(index as f32 * 0.3 - 29.9, 3.0)));
    yard.run(1.0);
    let mut levels = Vec::new();
    yard.world.interest_levels(yard.animal, &mut levels).unwrap();
    assert_eq!(levels.len(), limits::MAX_INTERESTS);
    assert!(levels.iter().all(|it| it.distance < 10.0 && (it.urge - 0.6).abs() < 1e-3), "{levels:?}");
}

#[test]
fn it_stops_for_a_throw_and_then_carries_on() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    let (toy, food) = (yard.lure("toy", at(0.0, 15.0)), yard.lure("food", at(3.0, 12.0)));
    yard.run(2.0);
    for frame in 1..=30 {
        let time = f64::from(frame) / 30.0;
        let position = DVec3::new(3.0, 4.9 * time * (1.0 - time), 12.0 - 6.0 * time);
        yard.world.set_base(food, WorldTransform { position, ..at(0.0, 0.0) }).unwrap();
        yard.step();
        assert_eq!((yard.status().stage, yard.status().target), (MindStage::Catching, food));
    }
    assert_eq!(yard.status().speed, 0.0);
    assert_eq!(yard.until(EventKind::ActionBegan).other, toy);
}

#[test]
fn the_host_can_pick_the_target_hold_it_still_and_let_go() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    let (toy, stone) = (yard.lure("toy", at(0.0, 5.0)), yard.lure("stone", at(-5.0, 0.0)));
    yard.order(Order::Attend(stone));
    let arrived = yard.until(EventKind::Arrived);
    assert_eq!((arrived.other, arrived.index), (stone, MindReason::Ordered as u32));
    yard.order(Order::Wait);
    let place = yard.place();
    yard.run(3.0);
    assert!(yard.place().distance(place) < 1e-4 && yard.status().stage == MindStage::Idle);
    yard.order(Order::Release);
    assert_eq!(yard.until(EventKind::TargetChosen).other, toy);
    yard.order(Order::GiveUp);
    assert_eq!(yard.until(EventKind::GaveUp).index, MindReason::Ordered as u32);
    assert!(yard.level(toy).shunned > 19.0);
    let said: Vec<_> = yard.world.explain(yard.animal).unwrap().into_iter().map(|it| it.detail).collect();
    assert!(said.iter().any(|detail| detail.contains("given up for 20 s more, since the host said so")), "{said:?}");
}

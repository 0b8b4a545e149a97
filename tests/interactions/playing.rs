//! Alignment, contacts, events and the host's last word.

use serde_json::{Value, json};
use sinew::EventKind::*;
use sinew::glam::{DVec3, Vec3};
use sinew::*;

use crate::stage::*;

fn pair(interaction: Value, guest: WorldTransform) -> (Stage, Object, Object) {
    let mut stage = Stage::new(&[interaction]);
    let host = stage.add(place(0.0, 0.0, 0.0), &[InteractionRequest::new("greet").as_role("host").only_once()]);
    let guest = stage.asking(guest, "greet");
    (stage, host, guest)
}

fn kinds(events: &[Event], object: Object) -> Vec<EventKind> {
    events.iter().filter(|event| event.object == object).map(|event| event.kind).collect()
}

/// Steps until an object's clips reach a time.
fn run_to(stage: &mut Stage, object: Object, time: f32) -> Vec<Event> {
    let mut events = stage.run(DT);
    while stage.world.interaction(object).unwrap().unwrap().time < time {
        events.extend(stage.run(DT));
    }
    events
}

#[test]
fn hands_meet_across_sizes_and_each_takes_its_share_of_the_way() {
    let mut uneven = shake();
    (uneven["roles"][1]["share"], uneven["entry"]) = (json!(3), json!([0, 0]));
    let start = WorldTransform { scale: 1.1, ..place(0.0, 1.345, 180.0) };
    let (mut stage, host, guest) = pair(uneven, start);
    let mut events = run_to(&mut stage, host, 1.1);
    assert!(stage.hand(host).distance(stage.hand(guest)) < 0.002);
    let moved = [stage.world.base(host).unwrap().position.z, 1.345 - stage.world.base(guest).unwrap().position.z];
    assert!((moved[0] - 0.1).abs() < 0.005 && (moved[1] - 0.3).abs() < 0.005, "{moved:?}");
    let mut lines = Vec::new();
    stage.world.debug_lines(host, Overlay::Contacts.bit(), &mut lines).unwrap();
    assert!(lines[0].from.midpoint(lines[0].to).distance(stage.hand(host)) < 0.002);
    events.extend(stage.run(1.2));
    assert_eq!(kinds(&events, guest), [InteractionStarted, InteractionContact, InteractionEnded]);
    assert_eq!(stage.world.interaction(host).unwrap(), None);
}

#[test]
fn a_role_that_keeps_its_path_stays_on_it_and_its_partner_comes_along() {
    let mut strolling = shake();
    strolling["roles"][0]["align"] = json!("keep_path");
    let (mut stage, host, guest) = pair(strolling, place(0.3, 1.2, 160.0));
    let mut touches = 0;
    for time in (0..150).map(|frame| frame as f32 * DT) {
        let path = place(0.3 * time * time, 0.8 * time, 20.0 * time);
        stage.world.set_base(host, path).unwrap();
        stage.run(DT);
        assert!(stage.world.base(host).unwrap().position.distance(path.position) < 1e-6);
        if stage.world.interaction(host).unwrap().is_some_and(|it| (1.0..1.3).contains(&it.time)) {
            assert!(stage.hand(host).distance(stage.hand(guest)) < 0.005);
            touches += 1;
        }
    }
    assert!(touches > 15);
}

fn touching(locator: Value, tag: &str) -> Value {
    json!({
        "name": "touch", "entry": [0, 0.5],
        "roles": [{"name": "user", "clip": "stand"}, {"name": "thing", "locator": locator, "rules": {"tags": [tag]}}],
        "contacts": [{"name": "palm", "during": [1.0, 1.3], "between": [point("user"), {"role": "thing"}]}]
    })
}

#[test]
fn a_wall_is_met_anywhere_along_it_and_is_shared() {
    let mut stage = Stage::new(&[touching(json!({"joint": "hand", "line": true}), "wall")]);
    let wall = Locator::line("wall", DVec3::new(-3.0, 1.4, 5.0), DVec3::new(3.0, 1.4, 5.0));
    stage.world.set_locators(77, &[wall]).unwrap();
    let users = [place(-2.0, 4.3, 20.0), place(1.0, 5.6, 170.0)].map(|base| stage.asking(base, "touch"));
    let beyond = stage.asking(place(3.1, 4.5, 0.0), "touch");
    run_to(&mut stage, users[0], 1.0);
    run_to(&mut stage, users[1], 1.0);
    for user in users {
        assert_eq!(stage.world.interaction(user).unwrap().unwrap().start.members[1], Member::Locator { id: 77 });
        assert!((stage.hand(user) - wall.position).with_x(0.0).length() < 0.05, "{}", stage.hand(user));
    }
    assert_eq!((stage.chosen(beyond), stage.reason(beyond)), (None, RejectionReason::PastTheEnd));
}

#[test]
fn a_catch_meets_the_ball_where_and_when_it_will_be_and_one_ball_is_caught_once() {
    let mut stage = Stage::new(&[touching(json!({"joint": "hand", "timed": true}), "ball")]);
    let ball = |time: f32| DVec3::new(0.1, f64::from(1.3 + 2.0 * (0.83 - time)), f64::from(0.6 + 5.0 * (0.83 - time)));
    let arc: Vec<_> =
        (1..90).map(|step| step as f32 * DT).map(|time| Locator::point("ball", ball(time)).due_in(time)).collect();
    stage.world.set_locators(5, &arc).unwrap();
    let (catcher, rival) = (stage.asking(place(0.1, 0.1, 0.0), "touch"), stage.asking(place(0.3, 0.0, 0.0), "touch"));
    run_to(&mut stage, catcher, 0.999);
    assert!(stage.hand(catcher).distance(ball(stage.world.frame().time as f32)) < 0.005);
    assert_eq!(stage.chosen(rival), None);
}

#[test]
fn destroying_a_participant_releases_the_other_and_so_does_cancelling() {
    for destroy in [true, false] {
        let (mut stage, host, guest) = pair(shake(), place(0.0, 1.0, 180.0));
        stage.run(0.2);
        if destroy { stage.world.destroy(host) } else { stage.world.cancel_interaction(host) }.unwrap();
        assert_eq!(kinds(&stage.run(0.6), guest), [InteractionAborted]);
        assert_eq!(stage.world.interaction(guest).unwrap(), None);
    }
}

#[test]
fn a_vetoed_start_never_shows_and_waits_out_its_time() {
    let mut stage = Stage::new(&[shake()]);
    let [host, guest] =
        [place(0.0, 0.0, 0.0), place(0.2, 1.2, 170.0)].map(|base| stage.add(base, &[InteractionRequest::new("greet")]));
    stage.world.begin_frame(DT).and(stage.world.run_phase(Phase::Match, &Inline)).unwrap();
    assert_eq!(kinds(stage.world.events(), host), [InteractionStarted]);
    stage.world.veto_interaction(guest, 1.0).unwrap();
    Phase::ALL[2..].iter().for_each(|&phase| stage.world.run_phase(phase, &Inline).unwrap());
    assert!(stage.run(0.9).is_empty());
    assert_eq!((stage.world.base(host).unwrap(), stage.reason(host)), (place(0.0, 0.0, 0.0), RejectionReason::Vetoed));
    assert_eq!(kinds(&stage.run(0.2), host), [InteractionStarted]);
}

#[test]
fn a_client_that_forces_the_servers_start_plays_the_same() {
    let (mut server, host, guest) = pair(shake(), place(0.2, 1.2, 170.0));
    let mut client = Stage::new(&[shake()]);
    let twins = [place(0.1, 0.0, 5.0), place(0.0, 2.0, 140.0)].map(|base| client.add(base, &[]));
    server.run(DT);
    let mut start = server.world.interaction(host).unwrap().unwrap().start;
    let before = client.world.state_hash();
    assert!(client.world.force_interaction(&start).unwrap_err().message().contains("member 0"));
    start.members[..2].copy_from_slice(&twins.map(Member::from));
    for wrong in
        [InteractionStart::new("shake", 999, &start.members), InteractionStart::new("shake", 0, &start.members[..1])]
    {
        assert!(client.world.force_interaction(&wrong).is_err());
    }
    let late = client.world.force_interaction(&InteractionStart::new("shake", 124, &start.members)).unwrap_err();
    assert!(late.message().contains("frames 0 to 50, counted at 30 a second"), "{late}");
    assert_eq!(client.world.state_hash(), before);
    client.world.force_interaction(&start).unwrap();
    run_to(&mut server, host, 1.1);
    assert_eq!(kinds(&run_to(&mut client, twins[0], 1.1), twins[1]), [InteractionStarted, InteractionContact]);
    assert!(client.hand(twins[1]).distance(server.hand(guest)) < 0.002);
}

#[test]
fn a_player_that_steers_leaves_within_the_exit_and_the_other_plays_on() {
    let mut early = shake();
    early["exit"] = json!([1.3, 1.9]);
    let (mut stage, host, guest) = pair(early, place(0.0, 1.0, 180.0));
    stage.run(0.1);
    stage.world.set_goal(host, &sinew::Goal::Velocity { velocity: Vec3::X, facing: Vec3::ZERO }).unwrap();
    let events = run_to(&mut stage, guest, 1.5);
    assert_eq!(
        (kinds(&events, host), stage.chosen(guest)),
        (vec![InteractionContact, InteractionEnded], Some("shake"))
    );
}

#[test]
fn a_role_reports_its_events_and_its_footsteps_in_place_of_the_graphs() {
    let library = crate::walker::library();
    library
        .load_json("graph.json", br#"{"kind": "graph", "version": 1, "root": {"clip": "walk", "speed": 3}}"#)
        .unwrap();
    let events = json!([{"name": "off", "time": 0}, {"name": "wave", "time": 1.2, "value": 3}]);
    let roles = json!([{"name": "host", "clip": "start", "events": events}, {"name": "guest", "clip": "stop"}]);
    let mut stage = Stage::with(library, json!({"interactions": [{"name": "part", "fade": 0, "roles": roles}]}));
    let [host, guest] = [(); 2].map(|()| {
        let object = stage.world.create(&crate::walker::skeleton(), WorldTransform::IDENTITY).unwrap();
        stage.world.add_component(object, stage.library.find("graph", "graph").unwrap()).unwrap();
        stage.world.add_component(object, &stage.set).map(|()| object).unwrap()
    });
    stage.world.force_interaction(&InteractionStart::new("part", 0, &[host.into(), guest.into()])).unwrap();
    let events = stage.run(2.8);
    let heard = |kind| {
        let own = events.iter().filter(|event| event.kind == kind && event.object == host);
        own.map(|event| format!("{} {}", stage.world.event_name(event).unwrap(), event.value)).collect::<Vec<_>>()
    };
    assert_eq!(heard(Point), ["off 0", "wave 3"]);
    // It sets off after 0.5 s, at two steps a second. Its graph would have taken six a second.
    let steps = heard(Footstep);
    assert!((3..=5).contains(&steps.len()) && steps.array_windows().all(|[a, b]| a != b), "{steps:?}");
}

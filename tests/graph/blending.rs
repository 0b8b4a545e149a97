use serde_json::json;
use sinew::glam::Quat;
use sinew::*;

use crate::rig::*;

#[test]
fn a_line_blends_its_neighbours_and_holds_at_its_ends() {
    let points = json!([{"at": 3, "clip": "c"}, {"at": 0, "clip": "a"}, {"at": 1, "clip": "b"}]);
    let mut actor = Actor::new(json!({"parameters": {"x": "float"}, "root": {"blend": {"by": "x", "points": points}}}));
    for (x, hand, clips) in [(-5.0, 1.0, 1), (0.25, 1.25, 2), (1.0, 2.0, 1), (2.5, 3.5, 2), (9.0, 4.0, 1)] {
        near(actor.set("x", x).step(0.1).hand(), hand, 1e-4);
        let decisions = actor.world.explain(actor.object).unwrap();
        assert_eq!(
            decisions.iter().filter(|it| it.source == "graph clips").count(),
            clips,
            "only what has weight is live"
        );
    }
    actor.set("x", 0.25).step(0.1);
    near(actor.world.curve(actor.object, "in_b").unwrap(), 0.25, 1e-5);
}

#[test]
fn a_plane_reproduces_linear_functions_and_is_continuous_outside() {
    let mut actor = Actor::bare();
    let mut points = Vec::new();
    for (x, y) in [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-90.0, 0.0, 90.0].map(|y| (x, y))) {
        let name = format!("{x} {y}");
        actor.library.insert(clip(&name, 1.0, true, |_, pose| pose[HAND].translation.x = x + y / 45.0));
        points.push(json!({"at": [x, y], "clip": name}));
    }
    actor = actor.running(
        json!({"parameters": {"x": "float", "y": "float"}, "root": {"blend": {"by": ["x", "y"], "points": points}}}),
    );
    let mut random = Random::new(1);
    for _ in 0..500 {
        let (x, y) = (random.between(-1.5, 1.5), random.between(-130.0, 130.0));
        near(actor.set("x", x).set("y", y).step(0.01).hand(), x.clamp(-1.0, 1.0) + y.clamp(-90.0, 90.0) / 45.0, 1e-3);
    }
}

#[test]
fn a_mix_follows_formulas_and_smoothing() {
    let mut actor = Actor::new(json!({
        "parameters": {"w": {"type": "float", "smoothing": 0.5}, "n": {"type": "int", "default": 2}},
        "root": {"mix": ["a", {"clip": "c", "weight": "max(w, 0) * (n + 1) / abs(-3)"}]},
    }));
    near(actor.step(0.1).hand(), 1.0, 1e-4);
    let weight = 1.0 - libm::expf(-1.0);
    near(actor.set("w", 1.0).steps(5, 0.1).hand(), (1.0 + 4.0 * weight) / (1.0 + weight), 1e-3);
    near(actor.steps(99, 0.1).hand(), 2.5, 1e-5);
}

#[test]
fn an_additive_layer_adds_its_difference_in_the_joints_own_frame() {
    let [x30, y40, z50] = [
        Quat::from_rotation_x(30f32.to_radians()),
        Quat::from_rotation_y(40f32.to_radians()),
        Quat::from_rotation_z(50f32.to_radians()),
    ];
    let mut actor = Actor::bare();
    for (name, rotation) in [("reference", x30), ("source", x30 * y40), ("base", z50)] {
        actor.library.insert(clip(name, 1.0, true, |_, pose| pose[HAND].rotation = rotation));
    }
    actor = actor.running(json!({"parameters": {"w": "float"}, "root": {"layers": ["base", {"clip": "source", "additive": "reference", "weight": "w"}]}}));
    assert!(actor.step(0.1).local(HAND).rotation.abs_diff_eq(z50, 1e-4));
    assert!(actor.set("w", 1.0).step(0.1).local(HAND).rotation.abs_diff_eq(z50 * y40, 1e-4));
}

#[test]
fn a_slot_fades_in_through_its_mask_and_leaves_at_its_cut() {
    let mut actor = Actor::new(json!({
        "clips": {"shot": {"clip": "c", "play": "hold", "cut": 0.5, "transition": {"seconds": 0.2, "ease": "linear"}}},
        "masks": {"upper": {"spine": 0.5, "hand": 1}},
        "root": {"layers": ["b", {"slot": "arms", "mask": "upper"}]},
    }));
    actor.step(0.1).play("shot", Play::in_slot("arms"));
    for (dt, hand) in [(0.1, 3.0), (0.2, 4.0), (0.3, 3.0), (0.2, 2.0)] {
        near(actor.step(dt).hand(), hand, 1e-3);
        near(actor.local(SPINE).translation.x, 1.0 + hand / 2.0, 1e-3);
    }
    assert_eq!(
        (actor.world.playing(actor.object, "arms").unwrap(), &actor.log[..]),
        (None, &["ClipFinished shot".to_owned()][..])
    );
}

#[test]
fn with_no_graph_clips_cross_fade_and_host_layers_lie_on_top() {
    let mut actor = Actor::bare();
    actor.world.cross_fade(actor.object, &actor.clip("a"), 1.0).unwrap();
    near(actor.step(0.1).hand(), 1.0, 1e-4);
    actor.world.cross_fade(actor.object, &actor.clip("b"), 1.0).unwrap();
    near(actor.step(0.5).hand(), 1.5, 1e-4);
    for (weight, hand) in [(0.5, 3.0), (1.0, 4.0)] {
        actor.world.set_layers(actor.object, &[Layer::new(&actor.clip("c")).with_weight(weight)]).unwrap();
        near(actor.step(0.5).hand(), hand, 1e-4);
    }
    actor.world.set_layers(actor.object, &[]).and(actor.world.stop(actor.object, NameId::NONE, None)).unwrap();
    near(actor.steps(9, 0.1).hand(), 2.0, 1e-4);
}

#[test]
fn a_new_state_on_every_frame_makes_no_jump_and_takes_no_more_memory() {
    for mode in ["fade", "inertialize"] {
        let to = |state: &str| json!({"to": state, "when": format!("want == {state}"), "mode": mode, "seconds": 0.3});
        let mut actor = Actor::new(json!({
            "parameters": {"want": {"type": "choice", "choices": ["a", "b", "c"]}},
            "root": {"machine": {"start": "a", "states": {"a": "a", "b": "b", "c": "c"}, "transitions": [to("a"), to("b"), to("c")]}},
        }));
        let mut before = actor.step(0.1).set("want", "c").steps(9, 1.0 / 60.0).hand();
        near(before, 2.5, 0.01);
        let mut frames = |actor: &mut Actor| {
            for want in ["b", "a", "c"].into_iter().cycle().take(300) {
                actor.set("want", want).world.step(1.0 / 60.0).unwrap();
                // The fastest that one whole fade from a to c moves is 0.25 a frame.
                near(actor.hand(), before, 0.3);
                before = actor.hand();
                near(before, 2.5, 1.6);
            }
        };
        frames(&mut actor);
        assert_eq!(crate::counting::measure(|| frames(&mut actor)).0, 0);
        near(actor.steps(30, 1.0 / 60.0).hand(), 4.0, 1e-4);
    }
}

#[test]
fn inertialization_keeps_place_and_speed_and_then_arrives() {
    let mut actor = Actor::bare();
    actor.play(&actor.clip("ramp"), Play::default()).step(0.5);
    actor.play(&actor.clip("c"), Play::default().with_transition(Transition::inertialize(1.0)));
    near(actor.step(0.0).hand(), 0.5, 1e-4);
    near(actor.world.curve(actor.object, "in_ramp").unwrap(), 1.0, 1e-4);
    near((actor.step(0.002).hand() - 0.5) / 0.002, 1.0, 0.05);
    near(actor.step(1.0).hand(), 4.0, 1e-4);

    actor.play(&actor.clip("wave"), Play::default().with_transition(Transition::CUT)).step(0.1);
    let before = actor.local(HAND).rotation;
    actor.play(&actor.clip("a"), Play::default().with_transition(Transition::inertialize(0.3)));
    assert!(actor.step(0.0).local(HAND).rotation.abs_diff_eq(before, 1e-4));
    assert!(actor.step(0.01).local(HAND).rotation.z > before.z + 0.015, "the hand carries on its swing");
}

#[test]
fn a_layer_in_base_space_keeps_its_aim_over_turned_hips() {
    let (lean, aim) = (Quat::from_rotation_x(0.6), Quat::from_rotation_y(0.4));
    for (base_space, expected) in [(false, lean * aim), (true, aim)] {
        let mut actor = Actor::bare();
        actor.library.insert(clip("lean", 1.0, true, |_, pose| pose[HIPS].rotation = lean));
        actor.library.insert(clip("aim", 1.0, true, |_, pose| pose[HAND].rotation = aim));
        let layers = json!(["lean", {"clip": "aim", "mask": "upper", "base_space": base_space}]);
        actor = actor.running(json!({"masks": {"upper": {"spine": 0.5, "hand": 1}}, "root": {"layers": layers}}));
        assert!(actor.step(0.1).local(HIPS).rotation.abs_diff_eq(lean, 1e-4));
        assert!(actor.world.joint_in_world(actor.object, HAND).unwrap().rotation.abs_diff_eq(expected, 1e-4));
    }
}

use sinew::glam::DVec3;
use sinew::*;

use crate::body;

const ARM: &str = r#"{"solver": "two_bone", "root": "upper_arm_l", "targets": [{"joint": "hand_l"}]}"#;

/// What goes wrong when an asset is loaded and given to a body.
fn refusal(kind: &str, keys: &str) -> String {
    let mut world = World::default();
    let object = world.create(&body::skeleton(1.0), WorldTransform::IDENTITY).unwrap();
    let error = body::authored(kind, keys).and_then(|asset| world.add_component(object, asset)).unwrap_err();
    assert!(world.components(object).unwrap().is_empty());
    error.to_string()
}

#[test]
fn mistakes_in_a_rig_are_named_with_their_place() {
    let chain = |from: &str, to: &str| format!(r#""chains": [{}]"#, ARM.replace(from, to));
    let joint = |keys: &str| format!(r#""joints": {{"spine": {{{keys}}}}}, "chains": [{ARM}]"#);
    let cases = [
        (chain("hand_l", "hnad_l"), "chains[0].targets[0].joint", "did you mean \"hand_l\""),
        (chain("hand_l", "hand_r"), "chains[0].targets[0].joint", "does not hang from"),
        (chain("hand_l", "forearm_l"), "chains[0]", "a joint between"),
        (chain("two_bone", "twobone"), "chains[0].solver", "did you mean \"two_bone\""),
        (chain("\"root\"", "\"restarts\": 3, \"root\""), "chains[0].restarts", "only a ccd or jacobian"),
        (chain("\"root\"", "\"pole\": [0, 0, 0], \"root\""), "chains[0].pole", "zero"),
        (chain("{\"joint\": \"hand_l\"}", ""), "chains[0].targets", "one target"),
        (format!(r#""chains": [{ARM}, {ARM}]"#), "chains[1].targets[0]", "two targets"),
        (r#""chains": []"#.into(), "chains", "at least one"),
        (format!(r#""chains": [{}]"#, [ARM; 257].join(",")), "chains", "at most 256"),
        (joint(r#""comfort": 0"#), "joints.spine.comfort", "from 0.01"),
        (joint(r#""hinge": {"axis": [1, 0, 0], "range_deg": [9, 0]}"#), "joints.spine.hinge.range_deg", "least angle"),
    ];
    for (keys, place, cause) in cases {
        let message = refusal("ik_rig", &keys);
        assert!(message.starts_with("test.json:1:") && message.contains(place) && message.contains(cause), "{message}");
    }
}

#[test]
fn mistakes_in_foot_placement_are_named_with_their_place() {
    let leg = |side: &str| format!(r#"{{"hip": "thigh_{side}", "knee": "shin_{side}", "ankle": "foot_{side}"}}"#);
    let legs = format!(r#""legs": [{}, {}]"#, leg("l"), leg("r"));
    let cases = [
        (legs.replace("shin_r", "shin_l"), "legs[1]: \"shin_l\" does not hang from \"thigh_r\""),
        (legs.replace("_r", "_l"), "one leg hangs from the other"),
        (r#""pelvis": "spine""#.into(), "pelvis: it must carry both legs"),
        (r#""max_drift": -1"#.into(), "max_drift: it is -1"),
    ];
    for (keys, cause) in cases {
        assert!(refusal("foot_placement", &keys).contains(cause), "{cause}");
    }
    let mut world = World::default();
    let prop = world.create_prop(WorldTransform::IDENTITY).unwrap();
    assert!(
        world.add_component(prop, FootPlacement::automatic().unwrap()).unwrap_err().message().contains("name them")
    );
    let object = world.create(&body::skeleton(0.01), WorldTransform::IDENTITY).unwrap();
    world.add_component(object, body::authored("foot_placement", &legs).unwrap()).unwrap();
    world.step(0.1).unwrap();
    assert!((body::position(&world, object, "toe_l").y - 0.02).abs() < 1e-3);
}

#[test]
fn a_bad_target_changes_nothing_and_a_reloaded_rig_keeps_its_targets() {
    let keys = format!(r#""chains": [{ARM}]"#);
    let (mut world, object) = body::rigged(&keys);
    let (good, hash) = (IkTarget::new(object, "hand_l", DVec3::new(0.3, 1.2, 0.3)), world.state_hash());
    for bad in
        [good.with_weight(1.5), IkTarget::new(object, "hand_l", DVec3::NAN), IkTarget::new(object, "hand", DVec3::ZERO)]
    {
        assert!(world.set_ik_targets([good, bad]).unwrap_err().message().starts_with("item 1"));
    }
    assert!(world.set_ik_obstacles(object, [Obstacle::sphere(DVec3::ZERO, 1.0); 33]).is_err());
    let old = body::authored("ik_rig", &keys).unwrap();
    assert!(world.add_component(object, &old).unwrap_err().message().contains("already"));
    assert_eq!(world.state_hash(), hash);

    let rest = body::pose(&world, object);
    world.set_ik_targets([good]).unwrap();
    let new = body::authored("ik_rig", &keys.replace("two_bone", "jacobian")).unwrap();
    world.replace_assets(&[(old, new.clone())]).unwrap();
    world.step(0.1).unwrap();
    assert_eq!(world.ik_target(object, "hand_l"), Ok(good));
    assert!(body::position(&world, object, "hand_l").distance(good.position) < 1e-3);
    world.remove_component(object, &new).unwrap();
    assert_eq!(body::pose(&world, object), rest);
}

#[test]
fn a_damaged_snapshot_of_a_rig_is_refused_or_runs() {
    let (mut world, object) = body::rigged(&format!(r#""chains": [{ARM}]"#));
    world.set_ik_targets([IkTarget::new(object, "hand_l", DVec3::new(0.3, 1.2, 0.3))]).unwrap();
    world.step(0.1).unwrap();
    let library: Library = world.components(object).unwrap().into_iter().chain([body::skeleton(1.0).into()]).collect();
    crate::damage::is_refused_or_plays_on(&world, &library, object);
}

#[test]
fn a_cone_finds_its_axis_at_the_top_of_a_very_long_chain() {
    let joint = |at: u16| {
        Joint::new(format!("j{at}"), at.checked_sub(1), Transform::from_translation(sinew::glam::Vec3::Y * 0.001))
    };
    let library = Library::from_iter([Skeleton::new("rope", (0..20_000).map(joint).collect(), Some(0)).unwrap()]);
    let rig = br#"{"kind": "ik_rig", "version": 1, "skeleton": "rope", "joints": {"j0": {"cone": {"swing_deg": 20}}},
        "chains": [{"solver": "two_bone", "root": "j0", "targets": [{"joint": "j2"}]}]}"#;
    assert_eq!(library.load_json("rope.json", rig).unwrap().kind(), "ik_rig");
}

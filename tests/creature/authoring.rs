//! Reading a rig, and proposing one.

use serde_json::{Value, json};
use sinew::*;

use crate::animal::{SPEED, animal, build};

#[test]
fn mistakes_are_refused_with_their_place_and_cause() {
    let animal = animal(2, true);
    let cases: [(&str, Value, &str); 10] = [
        ("/spine", json!([]), "at least one joint"),
        ("/spine/1", json!("spin1"), "spine1"),
        ("/spine", json!(["spine1", "spine0"]), "\"spine0\" does not hang from \"spine1\""),
        ("/legs/0/joints", json!(["hip0", "foot0"]), "needs 3 to 6"),
        ("/legs/1/toes/0", json!("ball0"), "\"ball0\" does not hang from \"foot1\""),
        ("/legs/1", animal.rig["legs"][0].clone(), "which is in another part"),
        ("/tail", json!(["neck0"]), "the spine's first joint"),
        ("/footing", json!({"max_slope": 30}), "max_slope_deg"),
        ("/footing", json!({"max_step": -1}), "must be from 0.02 to 0.6"),
        ("/bend", json!({"weight": 2}), "must be from 0 to 1"),
    ];
    for (path, value, words) in cases {
        let (mut rig, mut world) = (animal.rig.clone(), World::default());
        (rig["footing"], rig["bend"]) = (json!({}), json!({}));
        *rig.pointer_mut(path).unwrap() = value;
        let object = world.create(&animal.skeleton, WorldTransform::IDENTITY).unwrap();
        let error = build(&rig).and_then(|rig| world.add_component(object, rig)).unwrap_err().to_string();
        assert!(error.contains("rig.json") && error.contains(words), "{path}: {error}");
        assert!(world.components(object).unwrap().is_empty());
    }
}

#[test]
fn a_rig_needs_no_legs_tail_or_head() {
    let (animal, mut world) = (animal(2, true), World::default());
    let object = world.create(&animal.skeleton, WorldTransform::IDENTITY).unwrap();
    let rig = build(&json!({"kind": "creature_rig", "version": 1, "spine": ["spine0"]})).unwrap();
    world.add_component(object, &rig).and(world.step(0.1)).and(world.step(0.1)).unwrap();
    assert!((world.joint_in_world(object, 1).unwrap().position.y - 1.0).abs() < 1e-6);
}

fn proposal(skeleton: &Skeleton) -> Value {
    serde_json::from_str(&CreatureRig::propose(skeleton).unwrap()).unwrap()
}

#[test]
fn a_proposal_goes_by_shape_and_not_by_names() {
    for (pairs, hocks) in [(2, true), (3, false), (4, true)] {
        let animal = animal(pairs, hocks);
        let odd = |name: &str| format!("\"{}\\", NameId::of(name).0);
        let rename = |joint: &Joint| Joint::new(odd(&joint.name), joint.parent, joint.rest);
        let renamed = Skeleton::new("odd", animal.skeleton.joints().iter().map(rename).collect(), None).unwrap();
        let mut expected = animal.rig.to_string();
        for joint in animal.skeleton.joints() {
            expected = expected.replace(&json!(joint.name).to_string(), &json!(odd(&joint.name)).to_string());
        }
        assert_eq!(proposal(&renamed).to_string(), expected);

        let rig = build(&animal.rig).unwrap().downcast::<CreatureRig>().unwrap();
        for clip in [&animal.walk, &animal.travelling_walk] {
            assert!((rig.clip_velocity(clip).unwrap().z - SPEED).abs() < 0.01);
        }
    }
    let stick = Skeleton::new("stick", vec![Joint::new("only", None, Transform::IDENTITY)], None).unwrap();
    assert!(CreatureRig::propose(&stick).unwrap_err().to_string().contains("two or more legs"));
}

#[test]
#[cfg(feature = "import")]
fn real_skeletons_get_their_legs_spine_and_head() {
    let Some(data) = crate::common::data_dir() else { return };
    let cases = [
        ("characters/mesh2motion_horse", "spine_4", "front_humerus_l", "back_leg_foot_r", "head"),
        ("characters/mesh2motion_fox", "Spine_2.001", "Front_Leg_Upper_L", "Back_Leg_Foot_R", "Head"),
        ("khronos/Fox", "b_Spine02_03", "b_LeftUpperArm_09", "b_RightFoot02_022", "b_Head_05"),
    ];
    for (file, chest, shoulder, hind_foot, head) in cases {
        let model = import::load(data.join(format!("gltf/{file}.glb")), &Default::default()).unwrap();
        let rig = proposal(&model.skeleton);
        let last = |list: &Value| list.as_array().unwrap().last().unwrap().clone();
        let found = [last(&rig["spine"]), rig["legs"][0]["joints"][0].clone(), last(&rig["legs"][3]["joints"])];
        assert_eq!(found, [chest, shoulder, hind_foot].map(Value::from));
        assert!(rig["head"]["joint"] == head && rig["legs"][4].is_null());
        assert_eq!(build(&rig).unwrap().downcast::<CreatureRig>().unwrap().tips(&model.skeleton).unwrap().len(), 4);
    }
}

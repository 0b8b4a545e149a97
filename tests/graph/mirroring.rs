use serde_json::json;
use sinew::glam::{Mat4, Quat, Vec3};
use sinew::*;

use crate::rig::*;
use crate::synthetic;

/// Checks that a mirrored clip has each joint where its twin's reflection is.
pub fn check_mirror(library: &Library, clip: &str, twin: impl Fn(&str) -> String, tolerance: f32) {
    let skeleton = library.get::<Clip>(clip).unwrap().skeleton().clone();
    let mut world = World::default();
    let objects = [false, true].map(|mirror| {
        let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
        world
            .add_component(object, build(library, json!({"root": {"clip": clip, "mirror": mirror}})).unwrap())
            .unwrap();
        object
    });
    for _ in 0..10 {
        world.step(0.07).unwrap();
        for (index, joint) in skeleton.joints().iter().enumerate() {
            let plain = world.joint_in_world(objects[0], skeleton.joint_index(&twin(&joint.name)).unwrap()).unwrap();
            let mirrored = world.joint_in_world(objects[1], index).unwrap().position.as_vec3();
            let gap = mirrored.distance(plain.position.as_vec3() * Vec3::new(-1.0, 1.0, 1.0));
            assert!(gap < tolerance, "{} is {gap} m off", joint.name);
        }
    }
}

#[test]
fn mirroring_works_whatever_way_the_bones_point() {
    let random = &mut Random::new(3);
    let mut places = vec![("hips".to_owned(), None, Vec3::Y), ("chest".into(), Some(0), Vec3::Y * 1.4)];
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let first = places.len() as u16;
        places
            .extend([("Arm", 1, 0.2), ("Hand", first, 0.6), ("Tip", first + 1, 0.7)].map(|(name, parent, out)| {
                (format!("{side}{name}"), Some(parent), Vec3::new(x * out, 1.4, out * out))
            }));
    }
    let model: Vec<Mat4> =
        places.iter().map(|it| Mat4::from_rotation_translation(synthetic::rotation(random), it.2)).collect();
    let joints = places.iter().zip(&model).map(|((name, parent, _), own)| {
        let local = parent.map_or(*own, |parent| model[parent as usize].inverse() * *own);
        Joint::new(name, *parent, Transform::from_matrix(&local))
    });
    let skeleton = Skeleton::new("twisted", joints.collect(), Some(0)).unwrap();
    let library: Library = [synthetic::clip(&skeleton, 1)].into_iter().collect();
    let twin =
        |name: &str| if name.contains("Left") { name.replace("Left", "Right") } else { name.replace("Right", "Left") };
    check_mirror(&library, "swing1", twin, 1e-4);
}

#[test]
fn mirroring_turns_root_motion_and_swaps_footsteps() {
    let mut actor = Actor::new(json!({"root": {"clip": "arc", "mirror": true}}));
    assert!(actor.step(1.0).place().abs_diff_eq(Vec3::new(-1.0, 0.0, 1.0), 2e-3));
    assert!(actor.local(HIPS).rotation.angle_between(Quat::IDENTITY) < 2e-3);
    assert_eq!(
        Actor::new(json!({"root": {"clip": "walk", "mirror": true}})).step(1.0).log,
        ["Footstep right", "Footstep left"]
    );
}

#[test]
fn flipping_a_synced_gait_keeps_its_rhythm_and_makes_no_jump() {
    let mut actor =
        Actor::new(json!({"parameters": {"flip": "bool"}, "root": {"clip": "walk", "sync": "gait", "mirror": "flip"}}));
    let before = actor.step(0.3).local(FOOT_L).translation;
    assert!(actor.set("flip", true).step(0.0).local(FOOT_L).translation.abs_diff_eq(before, 1e-4));
    assert_eq!(actor.step(1.5).log, ["Footstep left", "Footstep right", "Footstep left"]);
}
